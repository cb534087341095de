/**
 * Polynomial bounds on a transcendental term that hold when its operand is known to be near 0 (near 1, for
 * a logarithm) or far from it. Those are the places that intervals cannot finish: where curves touch, and infinity.
 */
import { compare, type Condition } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as F from "../../algebra/interval-functions";
import * as Q from "../../algebra/rational";

type RangeOf = (part: E.Expression) => I.Interval;

/** A stronger bound would only make a certificate hard to find numerically. */
const LARGEST_FACTOR = 2 ** 10;

/** They hold wherever the term is defined and each subterm is in its range. They compare it with powers up to `degree`. */
export function localFactsOf(term: E.Expression, rangeOf: RangeOf, degree: number): Condition[] {
  /** Given `large >= small * exp(rate * s)` with `small >= 0`. From s = k / rate on, exp(rate * s) / s^k grows. */
  const outgrows = (large: E.Expression, small: E.Expression, s: E.Expression, rate: number): Condition[] => {
    const start = I.of(Math.min(rangeOf(s).low, 1e6));
    if (!(start.low > 0 && rate > 0 && rate < Infinity)) return [];
    const scaled = I.multiply(start, I.of(rate));
    return Array.from({ length: Math.min(degree, Math.floor(scaled.low)) }, (_, index) => {
      const least = Math.min(LARGEST_FACTOR, I.divide(F.exp(scaled), I.integerPower(start, index + 1)).low);
      const factor = Q.simplestBetween(Q.fromNumber(0.99 * least), Q.fromNumber(least));
      return compare(large, ">=", E.multiply(E.number(factor), small, E.power(s, index + 1)));
    });
  };
  if (term.kind === "power") {
    const { base, exponent } = term;
    if (E.constantOf(exponent) || !(rangeOf(base).low >= 0)) return [];
    const rates = F.log(rangeOf(base));
    const growth = rangeOf(base).low > 0 ? outgrows(term, E.ONE, exponent, rates.low) : [];
    return [
      ...growth,
      ...outgrows(E.ONE, term, exponent, -rates.high),
      ...decayOf(term, base, exponent, rangeOf),
    ];
  }
  if (term.kind !== "call") return [];
  const operand = term.operands[0]!;
  const near = factsNearZero(
    term,
    term.name,
    term.name === "log" ? E.subtract(operand, E.ONE) : operand,
    rangeOf,
  );
  if (term.name === "log") return [...near, ...outgrows(operand, E.ONE, term, 1)];
  if (term.name !== "exp") return near;
  return [...near, ...outgrows(term, E.ONE, operand, 1), ...outgrows(E.ONE, term, E.negate(operand), 1)];
}

/** From the first terms of the function's series in t. */
function factsNearZero(
  term: E.Expression,
  name: E.FunctionName,
  t: E.Expression,
  rangeOf: RangeOf,
): Condition[] {
  const range = rangeOf(t);
  if (I.magnitude(range) > (name === "log" ? 1 / 2 : 1)) return [];
  /** The gap lies between two multiples of a power of t. An odd power is first given a factor of its own sign. */
  const between = (gap: E.Expression, power: number, least: Q.Rational, most: Q.Rational): Condition[] => {
    const factor = power % 2 === 0 || range.low >= 0 ? E.ONE : range.high <= 0 ? E.number(-1) : t;
    const excess = (multiple: Q.Rational): E.Expression =>
      E.multiply(factor, E.subtract(gap, E.multiply(E.number(multiple), E.power(t, power))));
    return [compare(excess(least), ">=", E.ZERO), compare(excess(most), "<=", E.ZERO)];
  };
  switch (name) {
    case "sin":
      return between(E.subtract(t, term), 3, Q.of(1, 7), Q.of(1, 6));
    case "tan":
      return between(E.subtract(term, t), 3, Q.of(1, 3), Q.of(3, 5));
    case "cos":
      return between(E.subtract(E.ONE, term), 2, Q.of(9, 20), Q.of(1, 2));
    case "exp":
      return between(E.subtract(term, E.add(E.ONE, t)), 2, Q.of(1, 3), Q.of(3, 4));
    case "log":
      return between(E.subtract(t, term), 2, Q.of(1, 3), Q.of(4, 5));
    default:
      return [];
  }
}

/** With a base in [0, 1], the power is at most exp(-u), where u = exponent * (1 - base). */
function decayOf(
  term: E.Expression,
  base: E.Expression,
  exponent: E.Expression,
  rangeOf: RangeOf,
): Condition[] {
  if (rangeOf(base).high > 1 || rangeOf(exponent).low < 0) return [];
  const u = E.multiply(exponent, E.subtract(E.ONE, base));
  const series = [E.add(E.ONE, u), E.add(E.ONE, u, E.divide(E.power(u, 2), E.number(2)))];
  return series.map((part) => compare(E.multiply(term, part), "<=", E.ONE));
}
