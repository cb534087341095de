/** Memoryless policies: the greedy one for given values, and one in words. */
import { all, and, compare, FALSE, isTruth, not, or, TRUE, type Condition } from "../../../algebra/condition";
import { holds } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify, simplifyCondition } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import { comparisonsIn, distinct } from "../../../algebra/queries";
import { nodesOf, rewrite } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { PolicyRule } from "../../../core/expectation-details";
import { statementsOf, type Site, type Statement } from "../../../core/program";
import { claimsFor, type Demand } from "../../../kernel/calculus/demands";
import type { Scope } from "../../../kernel/loop-view";
import { decide } from "../../../kernel/verification-condition";
import type { Decision, Policy } from "../../../program/policy";
import { samplesOf } from "../rules/establish";
import { respelled } from "../tidy/spelling";

/** What the calculus has met at a choice: the value after each option. */
export interface Choice {
  readonly site: Site;
  readonly values: readonly Expression[];
  readonly options: readonly Expression[];
}

/** A statement, with what holds at its start. */
export interface Stretch {
  readonly setting: Scope;
  readonly statement: Statement;
  readonly assumption: Condition;
}

/** Always the left side and the low end, or always the others. */
export function constantPolicy(statement: Statement, index: 0 | 1): Policy {
  return new Map(
    statementsOf(statement).flatMap((part): [Site, Decision][] => {
      if (part.kind === "adversary") return [[part.site, [{ where: TRUE, index }]]];
      return part.kind === "choose"
        ? [[part.site, [{ where: TRUE, index, option: [part.low, part.high][index] }]]]
        : [];
    }),
  );
}

export function inWords(policy: Policy): PolicyRule[] {
  return [...policy]
    .sort(([a], [b]) => a - b)
    .map(([site, decision]) => {
      const names = decision.map(({ index, option }) =>
        option ? print(option) : index === 0 ? "left" : "right",
      );
      const cases = decision.slice(0, -1).map(({ where }, place) => `${names[place]} where ${print(where)}`);
      return {
        site,
        description:
          cases.length === 0 ? `always ${names[0]}` : `${cases.join(", else ")}, and else ${names.at(-1)}`,
      };
    });
}

/** Takes a best option everywhere, under conditions that are as plain as can be proved. */
export async function greedyPolicy(
  choices: readonly Choice[],
  stretch: Stretch,
  context: Context,
): Promise<Policy> {
  const policy = new Map<Site, Decision>();
  for (const choice of choices) policy.set(choice.site, await greedyDecision(choice, stretch, context));
  return policy;
}

async function greedyDecision(
  { site, values, options }: Choice,
  stretch: Stretch,
  context: Context,
): Promise<Decision> {
  const { setting, statement, assumption } = stretch;
  const holdsThere = async (goal: Condition): Promise<boolean> => {
    const before = (part: Statement): Demand<0>[] =>
      "site" in part && part.site === site ? [{ tag: 0, goal }] : [];
    for (const { claim } of claimsFor(statement, { ...setting, assumption, before })) {
      if ((await decide(claim, context, "quick")).kind !== "valid") return false;
    }
    return true;
  };
  const gainOver = (index: number, other: number): Expression => {
    const gain = E.subtract(values[index]!, values[other]!);
    return simplify(setting.optimum === "min" ? E.negate(gain) : gain);
  };
  const decision: Decision[number][] = [];
  for (const index of values.keys()) {
    const gains = [...values.keys()].slice(index + 1).map((other) => gainOver(index, other));
    const [isBest, isNeedless] = [
      all(gains.map((gain) => compare(gain, ">=", E.ZERO))),
      or(...gains.map((gain) => compare(gain, "<=", E.ZERO))),
    ];
    const earlier = or(...decision.map(({ where }) => where));
    let where = gains.length === 0 ? TRUE : undefined;
    for (const guess of where ? [] : [TRUE, FALSE, ...plainConditions(gains, setting)]) {
      if (!(await holdsThere(or(earlier, and(or(not(guess), isBest), or(guess, isNeedless)))))) continue;
      where = guess;
      break;
    }
    where ??= simplifyCondition(isBest);
    if (!isTruth(where, false))
      decision.push({ where: respelled(where, setting.variables, []), index, option: options[index] });
    if (isTruth(where, true)) break;
  }
  return decision;
}

const MOST_GUESSES = 12;
const LARGEST_GAIN = 3000;

/** That a gain's piece at some sampled state is positive, or one of the tests that part its pieces. */
function plainConditions(gains: readonly Expression[], { variables }: Scope): Condition[] {
  if (nodesOf(...gains).length > LARGEST_GAIN) return [];
  const states = samplesOf({ variables, condition: TRUE });
  const pieces = gains.flatMap((gain) =>
    states.map((state) =>
      simplify(
        rewrite(gain, {
          expression: (node) =>
            node.kind === "bracket" ? E.number(Number(holds(node.condition, state) === true)) : node,
        }),
      ),
    ),
  );
  const guesses = [
    ...pieces.map((piece) => compare(piece, ">=", E.ZERO)),
    ...comparisonsIn(...gains).flatMap((test) => [test, not(test)]),
  ];
  return distinct(guesses.map(simplifyCondition))
    .filter(({ kind }) => kind !== "truth")
    .slice(0, MOST_GUESSES);
}
