/** How far a state is from failing a guard, and the drift by which one iteration moves that distance. */
import { gapOf } from "../../algebra/comparison";
import { conjunctsOf, type Comparison, type Condition } from "../../algebra/condition";
import { polynomialOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { simplify, simplifyCondition } from "../../algebra/guarded-sum";
import { comparisonsIn, distinct, mentionsAny } from "../../algebra/queries";
import { changedBy, loopsOf, type Loop } from "../../core/program";
import type { Variables } from "../../core/variables";
import { isIntegerValued, isNonNegative } from "../../program/form/evident";
import { afterIteration } from "./calculus";
import { flagTestsOf } from "./supports/flags";
import type { LoopTask } from "./task";

export function isInequality({ relation }: Comparison): boolean {
  return relation !== "==" && relation !== "!=";
}

/** The gap between the sides of a comparison. Between integers, it is positive just where an inequality holds. */
export function distanceOf(comparison: Comparison, variables: Variables): Expression {
  const gap = gapOf(comparison);
  const holdsAtZero = comparison.relation === "<=" || comparison.relation === ">=";
  return holdsAtZero && isIntegerValued(gap, variables) ? E.add(gap, E.ONE) : gap;
}

/** The distances that the loop moves: for each conjunct of its guard, for all together, and for the tests that set a flag. */
export function exitDistancesOf(loop: Loop, variables: Variables): Expression[] {
  const changed = changedBy(loop);
  const isFlag = (node: Expression): boolean =>
    node.kind === "variable" && variables.get(node.name) === "bool";
  const perConjunct = conjunctsOf(simplifyCondition(loop.guard))
    .filter((test) => mentionsAny(test, changed) && !(test.kind === "comparison" && isFlag(test.left)))
    .map(distancesTo)
    .filter((distances) => distances.length > 0);
  const byFlags = flagTestsOf(loop, (name) => variables.get(name) === "bool").flatMap(({ goesOn }) =>
    conjunctsOf(goesOn).flatMap(distancesTo),
  );
  const together = perConjunct.length > 1 ? [E.sum(perConjunct.map((distances) => distances[0]!))] : [];
  return distinct(
    [...(loop.hint?.ranking ? [loop.hint.ranking] : []), ...perConjunct.flat(), ...together, ...byFlags].map(
      simplify,
    ),
  ).filter((distance) => mentionsAny(distance, changed));
}

function distancesTo(test: Condition): Expression[] {
  if (test.kind === "truth") return [];
  if (test.kind === "comparison") {
    const gap = gapOf(test);
    if (test.relation === "!=") return [gap, E.negate(gap), E.call("abs", [gap])];
    return isInequality(test) ? [gap] : [];
  }
  const parts = test.operands.flatMap((operand) => distancesTo(operand).slice(0, 1));
  if (parts.length === 0) return [];
  return [E.sum(parts), E.sum(parts.map((part) => E.call("max", [part, E.ZERO])))];
}

/** The sum of the magnitudes, and that of the squares, of the gaps that must close for a guard to fail. */
export function normsOf(
  loop: Loop,
  variables: Variables,
): { sum: Expression; squares: Expression; count: number } | undefined {
  const tests = comparisonsIn(simplifyCondition(loop.guard)).filter((test) =>
    mentionsAny(test, changedBy(loop)),
  );
  const magnitudes = tests.map((test) => {
    const gap = simplify(gapOf(test));
    if (isNonNegative(gap, variables) || (isInequality(test) && tests.length === 1))
      return { gap, magnitude: gap };
    return { gap, magnitude: isInequality(test) ? E.call("max", [gap, E.ZERO]) : E.call("abs", [gap]) };
  });
  if (tests.length === 0) return undefined;
  const sum = E.sum(magnitudes.map(({ magnitude }) => magnitude));
  return { sum, squares: E.sum(magnitudes.map(({ gap }) => E.power(gap, 2))), count: tests.length };
}

/** The mean change of a quantity over one iteration. */
async function driftOf(task: LoopTask, quantity: Expression): Promise<Expression | undefined> {
  const after = await afterIteration({ ...task, cost: "none" }, quantity);
  return after && simplify(E.subtract(after.value, quantity));
}

/** The drifts across the guard's comparisons that depend on the loop's parameters, and on nothing else. */
export async function parametricDriftsOf(task: LoopTask): Promise<Expression[]> {
  const { loop } = task;
  const drifts: Expression[] = [];
  for (const { left, right } of loopsOf(loop.body).length > 0 ? [] : comparisonsIn(loop.guard)) {
    const drift = await driftOf(task, E.subtract(left, right));
    if (drift && isParametric(drift, loop)) drifts.push(drift);
  }
  return distinct(drifts);
}

/** Whether an expression is a polynomial, other than a number, in variables that the loop never changes. */
export function isParametric(value: Expression, loop: Loop): boolean {
  return !E.constantOf(value) && polynomialOf(value) !== undefined && !mentionsAny(value, changedBy(loop));
}
