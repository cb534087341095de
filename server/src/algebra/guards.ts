/** Conjunctions of guards, kept short: one that another implies is dropped, and a contradiction is seen. */
import { isTruth, signSatisfies, type Condition, type Relation } from "./condition";
import { print } from "./print";
import * as Q from "./rational";

/** A comparison of some polynomial, known by its text, with a number. */
export interface Limit {
  readonly subject: string;
  readonly relation: Relation;
  readonly value: Q.Rational;
}

export function recordLimit(comparison: Condition, limit: Limit): void {
  limits.set(comparison, limit);
}

/** Adds guards to a result of this function. It is sorted, or nothing where the guards contradict each other. */
export function conjoin(
  guards: readonly Condition[],
  added: readonly Condition[],
): readonly Condition[] | undefined {
  if (added.length === 0) return guards;
  let result = guards;
  for (const guard of added) {
    if (isTruth(guard, false) || result.some((other) => excludes(other, guard))) return undefined;
    if (result.some((other) => implies(other, guard))) continue;
    result = [...result.filter((other) => !implies(guard, other)), guard];
  }
  return result.toSorted((a, b) => (print(a) < print(b) ? -1 : 1));
}

/** Whether the form of two guards alone shows that the second holds wherever the first does. */
export function implies(premise: Condition, conclusion: Condition): boolean {
  return print(premise) === print(conclusion) || onEveryStretch(premise, conclusion, (a, b) => !a || b);
}

const limits = new WeakMap<Condition, Limit>();

function excludes(first: Condition, second: Condition): boolean {
  return onEveryStretch(first, second, (a, b) => !a || !b);
}

/** Two limits on one subject cut the line into at most five stretches, on each of which both are constant. */
function onEveryStretch(
  first: Condition,
  second: Condition,
  test: (a: boolean, b: boolean) => boolean,
): boolean {
  const [a, b] = [limits.get(first), limits.get(second)];
  if (!a || !b || a.subject !== b.subject) return false;
  const order = Q.compare(a.value, b.value);
  const signs = [
    [-1, -1],
    [0, order],
    [-order, order],
    [-order, 0],
    [1, 1],
  ] as const;
  return signs.every(([toA, toB]) => test(signSatisfies(toA, a.relation), signSatisfies(toB, b.relation)));
}
