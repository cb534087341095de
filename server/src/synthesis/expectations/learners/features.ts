/** What the leaves of model trees and soft trees combine, and what those trees split on. */
import { pairsOf } from "../../../algebra/collections";
import { linearDifference } from "../../../algebra/comparison";
import { compare, not, type Comparison, type Condition } from "../../../algebra/condition";
import {
  add,
  divide,
  multiply,
  ONE,
  power,
  subtract,
  variable,
  type Expression,
} from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { comparisonsIn, distinct } from "../../../algebra/queries";
import { allOperandsOf } from "../../../core/program";
import type { VariableType } from "../../../core/variables";
import { distanceOf, isInequality } from "../distances";
import { relevantVariables } from "../slice";
import type { LoopTask } from "../task";

export interface Features {
  /** For leaves that add: hints, variables, and products of a few of them. The simplest come first. */
  readonly linear: readonly Expression[];
  /** For leaves that multiply: hints, variables, and their sums and differences. */
  readonly product: readonly Expression[];
  /** The comparisons of the loop and the post, and each `bool` being 1. */
  readonly splits: readonly Condition[];
}

/** Features over the variables that can affect the value of the task. */
export function featuresOf(task: LoopTask, hints: readonly Expression[]): Features {
  const relevant = relevantVariables(task);
  const ofType = (...types: VariableType[]): Expression[] =>
    [...task.variables]
      .filter(([name, type]) => relevant.has(name) && types.includes(type))
      .map(([name]) => variable(name));
  const [chances, numbers, flags] = [ofType("prob"), ofType("nat", "int", "real"), ofType("bool")];
  const comparisons = comparisonsOf(task);
  const quadratics = [
    ...numbers.map((x) => power(x, 2)),
    ...pairsOf(numbers).map(([x, y]) => multiply(x, y)),
  ];
  const withChances = (terms: readonly Expression[]): Expression[] =>
    chances.flatMap((p) => terms.map((term) => multiply(p, term)));
  const overChances = [ONE, ...numbers].flatMap((term) => chances.map((p) => divide(term, p)));
  return {
    linear: distinct([
      ...hints,
      ...numbers,
      ...flags,
      ...chances,
      ...withChances(numbers),
      ...overChances,
      ...quadratics,
      ...pairsOf(chances).map(([p, q]) => multiply(p, q)),
      ...chances.map((p) => divide(ONE, power(p, 2))),
      ...withChances(quadratics),
    ]).slice(0, MOST_FEATURES),
    product: distinct([
      ...hints,
      ...numbers,
      ...chances,
      ...chances.map((p) => subtract(ONE, p)),
      ...comparisons
        .filter((test) => isInequality(test) && linearDifference(test))
        .map((test) => distanceOf(test, task.variables)),
      ...numbers.map((x) => add(x, ONE)),
      ...pairsOf(chances).flatMap(([p, q]) => [add(p, q), subtract(add(p, q), multiply(p, q))]),
      ...pairsOf(numbers).flatMap(([x, y]) => [add(x, y), subtract(x, y), subtract(y, x)]),
    ]).slice(0, MOST_FEATURES),
    splits: distinctSplits([...comparisons, ...flags.map((flag) => compare(flag, "==", ONE))]),
  };
}

/** The comparisons in the text of the loop and of the post, the guard's first. */
export function comparisonsOf({ loop, post }: LoopTask): Comparison[] {
  return comparisonsIn(...allOperandsOf(loop), post);
}

const MOST_FEATURES = 120;

function distinctSplits(conditions: readonly Condition[]): Condition[] {
  const splits = distinct(conditions);
  const texts = splits.map(print);
  return splits.filter((split, index) => !texts.slice(0, index).includes(print(not(split))));
}
