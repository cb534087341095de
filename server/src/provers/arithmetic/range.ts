/** Exact intervals with open or closed ends, and the signs that a polynomial can take on a box of them. */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import {
  ANY_SIGN,
  AT_LEAST_ZERO,
  AT_MOST_ZERO,
  mirrored,
  NEGATIVE,
  POSITIVE,
  signOf,
  ZERO,
  type Signs,
} from "./formula";

export interface End {
  readonly value: Q.Rational;
  readonly isOpen: boolean;
}

/** An end that is left out is infinite. */
export interface Range {
  readonly lower?: End | undefined;
  readonly upper?: End | undefined;
}

export type Box = (name: string) => Range;

export function closed(value: Q.Rational): End {
  return { value, isOpen: false };
}

/** Of two lower ends (`inward` is 1) or two upper ends (-1), the one that allows less. */
export function tighter(earlier: End | undefined, end: End, inward: 1 | -1): End {
  if (!earlier) return end;
  const order = inward * Q.compare(end.value, earlier.value);
  return order > 0 || (order === 0 && end.isOpen) ? end : earlier;
}

/** The signs of `x - threshold` for x in the range. */
export function signsAround({ lower, upper }: Range, threshold: Q.Rational): Signs {
  let signs = ANY_SIGN;
  const [below, above] = [
    lower ? Q.compare(lower.value, threshold) : -1,
    upper ? Q.compare(upper.value, threshold) : 1,
  ];
  if (below >= 0) signs &= below > 0 || lower!.isOpen ? POSITIVE : AT_LEAST_ZERO;
  if (above <= 0) signs &= above < 0 || upper!.isOpen ? NEGATIVE : AT_MOST_ZERO;
  return signs;
}

/** Contains every sign that the polynomial takes on the box. */
export function signsOnBox(polynomial: P.Polynomial, box: Box): Signs {
  const signs = signsAround(rangeOnBox(polynomial, box), Q.ZERO);
  if (signs === POSITIVE || signs === NEGATIVE || P.degree(polynomial) < 2) return signs;
  return signs & signsByExpansion(polynomial, box, { left: MOST_EXPANDED_TERMS });
}

export function rangeOfMonomial(monomial: P.Monomial, box: Box): Range {
  if (monomial.length === 1 && monomial[0]![1] === 1) return box(monomial[0]![0]);
  let lower = closed(Q.ONE);
  let upper: End | undefined = lower;
  for (const [name, exponent] of monomial) {
    let range = box(name);
    if (!range.lower || Q.sign(range.lower.value) < 0) {
      if (exponent % 2 === 1) return {};
      range = { lower: closed(Q.ZERO) };
    }
    const isTooLong = (end: End | undefined): boolean =>
      !!end && exponent * Q.size(end.value) > LONGEST_END_BITS;
    if (exponent > 1 && (isTooLong(range.lower) || isTooLong(range.upper))) {
      range = { lower: { value: Q.ZERO, isOpen: signsAround(range, Q.ZERO) === POSITIVE } };
    }
    lower = timesPower(lower, range.lower!, exponent);
    upper = upper && range.upper && timesPower(upper, range.upper, exponent);
  }
  return { lower, upper };
}

export function rangeOnBox(polynomial: P.Polynomial, box: Box): Range {
  let lower: End | undefined = closed(Q.ZERO);
  let upper: End | undefined = lower;
  for (const { monomial, coefficient } of polynomial.values()) {
    const range = rangeOfMonomial(monomial, box);
    const isRising = Q.sign(coefficient) > 0;
    lower = plusMultiple(lower, coefficient, isRising ? range.lower : range.upper);
    upper = plusMultiple(upper, coefficient, isRising ? range.upper : range.lower);
    if (!lower && !upper) break;
  }
  return { lower, upper };
}

const MOST_EXPANDED_TERMS = 3000;
const LONGEST_END_BITS = 8192;

function plusMultiple(total: End | undefined, factor: Q.Rational, end: End | undefined): End | undefined {
  if (!total || !end) return undefined;
  return { value: Q.add(total.value, Q.multiply(factor, end.value)), isOpen: total.isOpen || end.isOpen };
}

/** For ends that are not negative. A closed 0 is reached whatever the other factor is. */
function timesPower(a: End, b: End, exponent: number): End {
  const reachesZero = [a, b].some(({ value, isOpen }) => !isOpen && Q.isZero(value));
  return {
    value: Q.multiply(a.value, Q.power(b.value, exponent)),
    isOpen: !reachesZero && (a.isOpen || b.isOpen),
  };
}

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
  if (bits * (coefficients.length - 2) > LONGEST_END_BITS) return ANY_SIGN;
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
