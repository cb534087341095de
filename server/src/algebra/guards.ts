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

/** Whether it is a comparison in the normal form. */
export function isLimit(condition: Condition): boolean {
  return limits.has(condition);
}

/** Adds guards to a result of this function. It is sorted, or nothing where the guards contradict each other. */
export function conjoin(
  guards: readonly Condition[],
  added: readonly Condition[],
): readonly Condition[] | undefined {
  let result = guards;
  for (let index = 0; index < added.length; index++) {
    const guard = added[index]!;
    if (isTruth(guard, false) || result.some((other) => excludes(other, guard))) return undefined;
    if (result.some((other) => implies(other, guard))) continue;
    const kept = result.filter((other) => !implies(guard, other));
    const place = kept.findIndex((other) => print(guard) < print(other));
    kept.splice(place < 0 ? kept.length : place, 0, guard);
    result = kept;
  }
  return result;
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
  const a = limits.get(first);
  const b = limits.get(second);
  if (!a || !b || a.subject !== b.subject) return false;
  const order = Q.compare(a.value, b.value);
  const holds = (toA: number, toB: number): boolean =>
    test(signSatisfies(toA, a.relation), signSatisfies(toB, b.relation));
  return holds(-1, -1) && holds(0, order) && holds(-order, order) && holds(-order, 0) && holds(1, 1);
}
