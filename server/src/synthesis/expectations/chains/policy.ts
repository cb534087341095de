/** A chain's best policy in words: for each choice, a short list of rules that each name a best option. */
import { groupedBy, pairsOf } from "../../../algebra/collections";
import { compare, type Condition } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { number, variable } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import type { PolicyRule } from "../../../core/expectation-details";
import type { ChainProof } from "../../../kernel/chains/values";
import { successorsOf, type Chain } from "../../../program/chain";
import { idleStates } from "../../../program/reachability";
import { isAt } from "../../../program/states";

/** A state, and the names of its best options. */
interface Case {
  readonly state: Valuation;
  readonly best: readonly string[];
}

export function policyInWords(chain: Chain, { policy, numerators }: ChainProof): PolicyRule[] {
  const values = numerators.at(-1)!;
  // Where a run can idle, options that are each as good as the best may together put off its end for ever.
  const mayIdle = idleStates(chain, (index) => !Q.isZero(chain.costs[index]!)).includes(1);
  const caseAt = (index: number): Case => {
    const state = chain.valuationOf(index);
    const best = successorsOf(chain, index).flatMap((next, option, { length }) =>
      option === (policy.get(index) ?? 0) ||
      (!mayIdle && values[index] !== 0n && values[next] === values[index])
        ? namesOf(chain, index, state, option, length)
        : [],
    );
    return { state, best };
  };
  return [...groupedBy(chain.choices, (index) => chain.locations[index]!.command!.site)]
    .sort(([a], [b]) => a - b)
    .map(([site, states]) => ({ site, description: rulesFor(states.slice(0, MOST_CASES + 1).map(caseAt)) }));
}

const MOST_CASES = 1500;
const MOST_RULES = 8;
const MOST_THRESHOLDS = 40;

function namesOf(chain: Chain, index: number, state: Valuation, option: number, options: number): string[] {
  const command = chain.locations[index]!.command!;
  if (command.kind !== "choose") return [option === 0 ? "left" : "right"];
  const low = mentionsOnly(command.low, state) ? rationalValue(command.low, state) : undefined;
  if (!low) return ["any value"];
  const value = `${Q.ceil(low) + BigInt(option)}`;
  const isLowEnd = option === 0 && Q.isInteger(low);
  const isHighEnd =
    option === options - 1 &&
    mentionsOnly(command.high, state) &&
    Q.isInteger(rationalValue(command.high, state) ?? HALF);
  return [value, ...(isLowEnd ? [print(command.low)] : []), ...(isHighEnd ? [print(command.high)] : [])];
}

const HALF = Q.of(1, 2);

/** Greedily takes the test that settles the most cases. */
function rulesFor(cases: readonly Case[]): string {
  const rules: string[] = [];
  let left = cases;
  while (cases.length <= MOST_CASES && rules.length < MOST_RULES) {
    const option = commonOption(left);
    if (option)
      return rules.length === 0 ? `always ${option}` : `${rules.join(", else ")}, and else ${option}`;
    const [rule] = testsFor(left)
      .map((test) => ({
        test,
        met: left.filter(({ state }) => !mentionsOnly(test, state) || holds(test, state)),
      }))
      .filter(({ met }) => commonOption(met))
      .sort((a, b) => b.met.length - a.met.length);
    if (!rule) break;
    rules.push(`${commonOption(rule.met)} where ${print(rule.test)}`);
    const settled = new Set(rule.met);
    left = left.filter((own) => !settled.has(own));
  }
  const varying = [...cases[0]!.state].flatMap(([name, value]) =>
    cases.every(({ state }) => Q.equals(state.get(name) ?? value, value)) ? [] : name,
  );
  return `it depends on ${varying.join(", ")} in a way that has no short rule`;
}

function commonOption(cases: readonly Case[]): string | undefined {
  return cases[0]?.best.find((name) => cases.every(({ best }) => best.includes(name)));
}

function testsFor(cases: readonly Case[]): Condition[] {
  const names = [...cases[0]!.state.keys()].filter((name) => cases.every(({ state }) => state.has(name)));
  const thresholds = names.flatMap((name) => {
    const values = [
      ...groupedBy(
        cases.map(({ state }) => state.get(name)!),
        Q.toString,
      ).values(),
    ].map(([value]) => value!);
    return values
      .slice(0, MOST_THRESHOLDS)
      .flatMap((value) =>
        (["==", "<=", ">="] as const).map((relation) => compare(variable(name), relation, number(value))),
      );
  });
  const orders = pairsOf(names).flatMap(([a, b]) =>
    (["<", ">", "=="] as const).map((relation) => compare(variable(a), relation, variable(b))),
  );
  const pairs = cases.length > MOST_THRESHOLDS ? [] : cases.map(({ state }) => isAt(state));
  return [...thresholds, ...orders, ...pairs];
}
