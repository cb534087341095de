/**
 * Long chains of steps, as in an unrolled loop, where substitution would give a polynomial of huge degree. Bounds on
 * the few variables that cross each cut are proved from those at the cut before, and stand in for all that precedes.
 */
import {
  all,
  and,
  compare,
  conjunctsOf,
  FALSE,
  MIRRORED,
  type Comparison,
  type Condition,
} from "../algebra/condition";
import { constantOf, number, variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { distinct, mentionsOnly, namesIn } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { substitute, variablesOf } from "../algebra/traverse";
import type { Claim, Verdict } from "../core/claim";
import type { Variables } from "../core/variables";
import { supremum } from "./supremum";

type Decide = (claim: Claim) => Promise<Verdict>;

const FEWEST_STEPS = 4;
const WIDEST_CUT = 4;

/** The conjuncts in their order, in groups between which few variables cross; or nothing, if there are few groups. */
export function stepsOf(condition: Condition): Condition[] | undefined {
  const parts = conjunctsOf(condition);
  const links = parts.filter((part) => namesIn(part).size > 1);
  if (links.length < FEWEST_STEPS) return undefined;
  const cuts = crossings(links);
  const widths = cuts.map(({ length }) => length);
  const narrowest = Math.min(
    WIDEST_CUT,
    [...widths].sort((a, b) => a - b)[Math.floor(widths.length / WIDEST_CUT)]!,
  );
  const steps: Condition[][] = [[]];
  for (const [place, link] of links.entries()) {
    steps.at(-1)!.push(link);
    // A cut that every variable of its step crosses leaves nothing behind.
    if (widths[place]! <= narrowest && !mentionsOnly(all(steps.at(-1)!), new Set(cuts[place])))
      steps.push([]);
  }
  for (const part of parts.filter((own) => namesIn(own).size <= 1)) {
    const [name] = namesIn(part);
    const hosts = steps.filter((step) => step.some((link) => namesIn(link).has(name!)));
    for (const step of hosts.length > 0 ? hosts : [steps[0]!]) step.push(part);
  }
  return steps.length >= FEWEST_STEPS ? steps.map(all) : undefined;
}

/**
 * For each step but the last, a condition on the variables that cross the cut behind it. Each follows from the one
 * before and its step, and the last contradicts the last step. Loose bounds are tried first, since they are cheap.
 */
export async function boundsAtCuts(
  steps: readonly Condition[],
  variables: Variables,
  decide: Decide,
): Promise<Condition[] | undefined> {
  for (const isTight of [false, true]) {
    const found = await propagated(steps, variables, isTight, decide);
    if (found) return found;
  }
  return undefined;
}

async function propagated(
  steps: readonly Condition[],
  types: Variables,
  isTight: boolean,
  decide: Decide,
): Promise<Condition[] | undefined> {
  const cuts = crossings(steps);
  const found: Condition[] = [];
  let known: Comparison[] = [];
  for (const [place, step] of steps.entries()) {
    const assumption = and(...known, step);
    const mentioned = variablesOf(assumption);
    const cut = cuts[place] ?? [];
    const set = {
      variables: new Map([...types].filter(([name]) => mentioned.has(name) || cut.includes(name))),
      assumption,
    };
    if ((await decide({ ...set, goal: FALSE })).kind === "valid")
      return [...found, ...cuts.slice(place).map(() => FALSE)];
    if (cut.length === 0 || cut.length > WIDEST_CUT) return undefined;
    // What bounded the last cut's variables, or the first step's own, may well bound these.
    const before = cuts[place - 1] ?? [...set.variables.keys()].slice(0, cut.length);
    const ordered = (names: readonly string[]): string[] =>
      [...types.keys()].filter((name) => names.includes(name));
    const renaming = new Map(ordered(before).map((name, at) => [name, variable(ordered(cut)[at] ?? name)]));
    const stated = conjunctsOf(step).flatMap(asBound);
    const guesses = [
      ...stated,
      ...[...known, ...(place === 0 ? stated : [])].flatMap((own) => asBound(substitute(own, renaming))),
    ];
    const plain = cut.flatMap((name) =>
      (["<=", ">="] as const).map((relation) => ({ left: variable(name), relation, right: undefined })),
    );
    const bounds = new Map<string, Comparison | undefined>();
    for (const { left, relation, right } of [
      ...distinct(guesses).filter((own) => mentionsOnly(own, new Set(cut))),
      ...plain,
    ]) {
      const key = `${print(left)} ${relation}`;
      if (!bounds.has(key))
        bounds.set(key, await boundOn(set, left, relation, isTight ? undefined : right, isTight, decide));
    }
    known = [...bounds.values()].filter((own) => own !== undefined);
    if (known.length === 0) return undefined;
    found.push(all(known));
  }
  return undefined;
}

async function boundOn(
  set: Omit<Claim, "goal">,
  value: Expression,
  relation: "<=" | ">=",
  guess: Expression | undefined,
  isTight: boolean,
  decide: Decide,
): Promise<Comparison | undefined> {
  const bounded = (end: Expression): Comparison => ({
    kind: "comparison",
    left: value,
    relation,
    right: end,
  });
  if (guess && (await decide({ ...set, goal: bounded(guess) })).kind === "valid") return bounded(guess);
  const pick = (low: number, high: number): Q.Rational =>
    Q.simplestBetween(Q.fromNumber(low), Q.fromNumber(high));
  const { bound } = await supremum(set, value, relation, { decide, precision: isTight ? 1e-3 : 0.03, pick });
  return bound && bounded(number(bound));
}

type Bound = Comparison & { readonly relation: "<=" | ">=" };

/** A comparison with a number, with the number on the right. */
function asBound(condition: Condition): Bound[] {
  if (condition.kind !== "comparison" || condition.relation === "!=") return [];
  const { left, relation, right } = condition;
  if (constantOf(left) && !constantOf(right)) return asBound(compare(right, MIRRORED[relation], left));
  const relations = (["<=", ">="] as const).filter((own) => relation === "==" || own[0] === relation[0]);
  return constantOf(right) ? relations.map((own) => ({ ...condition, relation: own })) : [];
}

/** For each place between two parts, the variables that occur on both sides of it. */
function crossings(parts: readonly Condition[]): string[][] {
  const lastPlaces = new Map(
    parts.flatMap((part, place) => [...namesIn(part)].map((name) => [name, place] as const)),
  );
  let open: string[] = [];
  return parts.slice(0, -1).map((part, place) => {
    open = [...new Set([...open, ...namesIn(part)])].filter((name) => lastPlaces.get(name)! > place);
    return open;
  });
}
