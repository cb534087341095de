/** The boundaries at which a loop's value may pass from one piece to another. */
import { entryOf, pairsOf } from "../../algebra/collections";
import { linearDifference } from "../../algebra/comparison";
import { compare, type Comparison, type Relation } from "../../algebra/condition";
import { expressionOf } from "../../algebra/expand";
import { ZERO, type Expression } from "../../algebra/expression";
import { choiceOf } from "../../algebra/piecewise";
import { distinct } from "../../algebra/queries";
import type * as Q from "../../algebra/rational";
import { nodesOf, type Node } from "../../algebra/traverse";
import { shapeOf } from "../../provers/arithmetic/formula";

/** The comparisons under the roots, and those that `abs`, `min` and `max` make, which get the given relation. */
export function boundariesIn(roots: readonly Node[], relation: Relation): Comparison[] {
  const boundaries = nodesOf(...roots).flatMap((node) => {
    if (node.kind !== "call" || !choiceOf(node)) return [node];
    const sides = node.name === "abs" ? [...node.operands, ZERO] : node.operands;
    return pairsOf(sides).map(([a, b]) => compare(a, relation, b));
  });
  return distinct(boundaries.filter((node) => node.kind === "comparison"));
}

/** A linear form, with the numbers that it is compared with. */
export interface Axis {
  readonly form: Expression;
  readonly thresholds: readonly Q.Rational[];
}

/** One for each linear form that the comparisons are about. */
export function axesOf(comparisons: readonly Comparison[]): Axis[] {
  const axes = new Map<string, { form: Expression; thresholds: Q.Rational[] }>();
  for (const difference of comparisons.flatMap((comparison) => linearDifference(comparison) ?? [])) {
    const { key, form, threshold } = shapeOf(difference);
    entryOf(axes, key, () => ({ form: expressionOf(form), thresholds: [] })).thresholds.push(threshold);
  }
  return [...axes.values()];
}
