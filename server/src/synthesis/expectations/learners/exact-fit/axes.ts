/** The measures by which states are sorted into kinds. */
import { linearDifference } from "../../../../algebra/comparison";
import { compare, type Comparison, type Condition } from "../../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { expressionOf } from "../../../../algebra/expand";
import { number, type Expression } from "../../../../algebra/expression";
import * as P from "../../../../algebra/polynomial";
import { signedContent } from "../../../../algebra/polynomial-division";
import { print } from "../../../../algebra/print";
import * as Q from "../../../../algebra/rational";
import { plain } from "./distances";

export interface Axis {
  readonly measure: Expression;
  /** Values above this one count as one. */
  readonly ceiling?: Q.Rational;
}

/** One for each linear form that the comparisons are about. */
export function axesOf(comparisons: readonly Comparison[]): Axis[] {
  const axes = new Map<string, Required<Axis>>();
  for (const difference of comparisons.flatMap((comparison) => linearDifference(comparison) ?? [])) {
    const offset = P.coefficientOf(difference, []);
    const varying = P.subtract(difference, P.constant(offset));
    const scale = Q.reciprocal(signedContent(varying));
    const measure = plain(expressionOf(P.scale(varying, scale)));
    const threshold = Q.negate(Q.multiply(offset, scale));
    axes.set(print(measure), {
      measure,
      ceiling: Q.max(threshold, axes.get(print(measure))?.ceiling ?? threshold),
    });
  }
  return [...axes.values()];
}

export function placeOn({ measure, ceiling }: Axis, state: Valuation): Condition {
  const value = rationalValue(measure, state)!;
  return ceiling && Q.compare(value, ceiling) > 0
    ? compare(measure, ">", number(ceiling))
    : compare(measure, "==", number(value));
}
