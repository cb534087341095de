/** A comparison as the difference of its sides. */
import type { Comparison } from "./condition";
import { polynomialOf } from "./expand";
import { subtract, type Expression } from "./expression";
import * as P from "./polynomial";

/** The side that should be the larger, less the other. For `==` and `!=`, the left side less the right. */
export function gapOf({ left, relation, right }: Comparison): Expression {
  return relation[0] === "<" ? subtract(right, left) : subtract(left, right);
}

/** The left side less the right, if that is a polynomial of degree 1. */
export function linearDifference({ left, right }: Comparison): P.Polynomial | undefined {
  const difference = polynomialOf(subtract(left, right));
  return difference && P.degree(difference) === 1 ? difference : undefined;
}
