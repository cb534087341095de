/** The bounds that linear comparisons put on one variable, once others have values. */
import { linearDifference } from "../algebra/comparison";
import { MIRRORED, type Comparison } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import * as P from "../algebra/polynomial";
import { rememberedByValue } from "../algebra/queries";
import { tighter, type End } from "../algebra/range";
import * as Q from "../algebra/rational";

/** `constant + Σ coefficient · variable`, in some relation to 0. */
export interface Constraint {
  readonly coefficients: ReadonlyMap<string, Q.Rational>;
  readonly constant: Q.Rational;
  readonly relation: Comparison["relation"];
}

export const linearConstraint = rememberedByValue((comparison: Comparison): Constraint | undefined => {
  const { relation } = comparison;
  const difference = relation === "!=" ? undefined : linearDifference(comparison);
  return (
    difference && {
      coefficients: P.slopesOf(difference),
      constant: P.coefficientOf(difference, []),
      relation,
    }
  );
});

export function boundsOn(
  name: string,
  constraints: readonly Constraint[],
  drawn: Valuation,
): { low?: End; high?: End } {
  let low: End | undefined;
  let high: End | undefined;
  for (const { coefficients, constant, relation } of constraints) {
    const slope = coefficients.get(name);
    if (!slope) continue;
    let rest: Q.Rational | undefined = constant;
    coefficients.forEach((factor, other) => {
      const value = other === name ? Q.ZERO : drawn.get(other);
      rest = rest && value && Q.add(rest, Q.multiply(factor, value));
    });
    if (!rest) continue;
    const solved = Q.sign(slope) > 0 ? relation : MIRRORED[relation];
    const bound = { value: Q.divide(Q.negate(rest), slope), isOpen: solved.length === 1 };
    if (solved[0] !== "<") low = tighter(low, bound, 1);
    if (solved[0] !== ">") high = tighter(high, bound, -1);
  }
  return { low, high };
}

export function integersBetween(low: End, high: End): [first: bigint, last: bigint] {
  return [
    low.isOpen ? Q.floor(low.value) + 1n : Q.ceil(low.value),
    high.isOpen ? Q.ceil(high.value) - 1n : Q.floor(high.value),
  ];
}
