/** The signs that a polynomial can take on a box of exact ranges. */
import * as P from "../../algebra/polynomial";
import * as R from "../../algebra/range";
import * as Q from "../../algebra/rational";
import { ANY_SIGN, mirrored, NEGATIVE, POSITIVE, signOf, ZERO, type Signs } from "./formula";

export type Box = (name: string) => R.Range;

/** The signs of `x - threshold` for x in the range. */
export function signsAround(range: R.Range, threshold: Q.Rational): Signs {
  const { 0: least, 1: greatest } = R.extremeSigns(range, threshold);
  return (
    (least < 0 ? NEGATIVE : 0) | (least <= 0 && greatest >= 0 ? ZERO : 0) | (greatest > 0 ? POSITIVE : 0)
  );
}

/** Contains every sign that the polynomial takes on the box. */
export function signsOnBox(polynomial: P.Polynomial, box: Box): Signs {
  const signs = signsAround(rangeOnBox(polynomial, box), Q.ZERO);
  if (signs === POSITIVE || signs === NEGATIVE || P.degree(polynomial) < 2) return signs;
  return signs & signsByExpansion(polynomial, box, { left: MOST_EXPANDED_TERMS });
}

export function rangeOfMonomial(monomial: P.Monomial, box: Box): R.Range {
  if (monomial.length === 0) return R.exactly(Q.ONE);
  if (monomial.length === 1) return R.naturalPower(box(monomial[0]![0]), monomial[0]![1]);
  return monomial.map((factor) => R.naturalPower(box(factor[0]), factor[1])).reduce(R.multiplyNonNegative);
}

export function rangeOnBox(polynomial: P.Polynomial, box: Box): R.Range {
  let total = R.exactly(Q.ZERO);
  for (const { monomial, coefficient } of polynomial.values()) {
    total = R.add(total, R.scale(rangeOfMonomial(monomial, box), coefficient));
    if (!total.lower && !total.upper) break;
  }
  return total;
}

const MOST_EXPANDED_TERMS = 3000;

/**
 * Writes the polynomial, one indeterminate x at a time, in the basis (x - lower)^i (upper - x)^(d - i),
 * without the factor of an infinite end. Each of those is positive inside the range, so the polynomial
 * has a sign if all of its coefficients have.
 */
function signsByExpansion(polynomial: P.Polynomial, box: Box, work: { left: number }): Signs {
  const value = P.constantOf(polynomial);
  if (value) return signOf(value);
  if ((work.left -= polynomial.size) < 0) return ANY_SIGN;
  const [name] = P.indeterminatesOf(polynomial);
  const { lower, upper } = box(name!);
  let coefficients = P.coefficientsIn(polynomial, name!);
  if ((work.left -= coefficients.length ** 2) < 0) return ANY_SIGN;
  const start = lower ?? upper;
  const bits = Math.max(...[lower, upper].map((end) => (end ? Q.size(end.value) : 0)));
  if (bits * (coefficients.length - 2) > R.LONGEST_END_BITS) return ANY_SIGN;
  if (start) coefficients = shifted(coefficients, start.value);
  if (lower && upper) {
    const width = Q.subtract(upper.value, lower.value);
    const scaled = coefficients.map((coefficient, index) => P.scale(coefficient, Q.power(width, index)));
    coefficients = shifted(scaled.reverse(), Q.ONE).reverse();
  }
  const parts: Signs[] = [];
  let taken = 0;
  for (const [index, coefficient] of coefficients.entries()) {
    let signs = signsByExpansion(coefficient, box, work);
    if (index % 2 === 1 && !lower) signs = upper ? mirrored(signs) : signs | mirrored(signs);
    parts.push(signs);
    taken |= signs;
    if (taken & NEGATIVE && taken & POSITIVE) return ANY_SIGN;
  }
  const vanishesAtStart = !start?.isOpen && parts[0]! & ZERO;
  const vanishesAtEnd = lower && upper && !upper.isOpen && parts.at(-1)! & ZERO;
  return vanishesAtStart || vanishesAtEnd || parts.every((signs) => signs & ZERO)
    ? taken | ZERO
    : taken & ~ZERO;
}

/** The coefficients of f(x + offset), from those of f. */
function shifted(coefficients: P.Polynomial[], offset: Q.Rational): P.Polynomial[] {
  if (Q.isZero(offset)) return coefficients;
  const result = [...coefficients];
  for (let first = 0; first < result.length - 1; first++) {
    for (let index = result.length - 2; index >= first; index--) {
      result[index] = P.add(result[index]!, P.scale(result[index + 1]!, offset));
    }
  }
  return result;
}
