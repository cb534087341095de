/**
 * The exact check of a Positivstellensatz certificate that some polynomial conditions have no common solution. It is an identity
 *
 *   sum of (sum of squares) * g  +  sum of (any polynomial) * e  =  0
 *
 * in which each g is 0 or more and each e is 0 at a solution. One product of the first kind is positive
 * there, so the left side would be positive too.
 */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";

/** A polynomial that stands in the relation to 0 at every solution. */
export interface Premise {
  readonly polynomial: P.Polynomial;
  readonly relation: ">" | ">=" | "==";
}

export interface PositivstellensatzIdentity {
  /** The multiplier is basis' * gram * basis, where the basis starts with the monomial 1. */
  readonly squares: readonly {
    readonly premise: Premise;
    readonly basis: readonly P.Monomial[];
    /** Row i of a symmetric matrix, up to its diagonal. */
    readonly gram: readonly (readonly Q.Rational[])[];
  }[];
  readonly multiples: readonly { readonly premise: Premise; readonly multiplier: P.Polynomial }[];
}

export function isRefutation({ squares, multiples }: PositivstellensatzIdentity): boolean {
  let hasPositiveTerm = false;
  for (const { premise, basis, gram } of squares) {
    const corner = leastValue(gram);
    if (corner === "indefinite") return false;
    hasPositiveTerm ||= corner === "positive" && premise.relation === ">" && basis[0]?.length === 0;
  }
  if (!hasPositiveTerm || multiples.some(({ premise }) => premise.relation !== "==")) return false;
  const terms = [
    ...squares.map(({ premise, basis, gram }) => P.multiply(quadraticForm(basis, gram), premise.polynomial)),
    ...multiples.map(({ premise, multiplier }) => P.multiply(multiplier, premise.polynomial)),
  ];
  return P.sum(terms).size === 0;
}

/**
 * For a positive semidefinite matrix, the sign of the least value of its quadratic form on vectors that start
 * with 1. This is the LDL' decomposition from the last row up, in Bareiss's form without fractions.
 */
export function leastValue(gram: readonly (readonly Q.Rational[])[]): "positive" | "zero" | "indefinite" {
  const scale = Q.commonDenominator(gram.flat());
  const rows = gram.map((row) => row.map(({ numerator, denominator }) => numerator * (scale / denominator)));
  let previous = 1n;
  for (let last = rows.length - 1; last >= 0; last--) {
    const pivotRow = rows[last]!;
    const pivot = pivotRow[last]!;
    if (pivot < 0n || (pivot === 0n && pivotRow.some((entry) => entry !== 0n))) return "indefinite";
    if (pivot === 0n) continue;
    if (last === 0) return "positive";
    for (let i = 0; i < last; i++) {
      const row = rows[i]!;
      for (let j = 0; j <= i; j++) {
        if (row[j] !== 0n || pivotRow[i] !== 0n)
          row[j] = (pivot * row[j]! - pivotRow[i]! * pivotRow[j]!) / previous;
      }
    }
    previous = pivot;
  }
  return "zero";
}

function quadraticForm(basis: readonly P.Monomial[], gram: readonly (readonly Q.Rational[])[]): P.Polynomial {
  return P.fromTerms(
    gram.flatMap((row, i) =>
      row.flatMap((entry, j) => {
        if (Q.isZero(entry)) return [];
        return {
          monomial: P.multiplyMonomials(basis[i]!, basis[j]!),
          coefficient: i === j ? entry : Q.add(entry, entry),
        };
      }),
    ),
  );
}
