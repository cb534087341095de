/**
 * Polynomial bounds on a transcendental term that hold when its operand is known to be near 0 (near 1, for
 * a logarithm) or far from it. Those are the places that intervals cannot finish: where curves touch, and infinity.
 */
import { compare, type Condition } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Series } from "../../algebra/functions/built-in";
import { FUNCTIONS } from "../../algebra/functions/table";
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
  const { series } = FUNCTIONS[term.name];
  const near = series ? factsOfSeries(term, operand, series, rangeOf) : [];
  if (term.name === "log") return [...near, ...outgrows(operand, E.ONE, term, 1)];
  if (term.name !== "exp") return near;
  return [...near, ...outgrows(term, E.ONE, operand, 1), ...outgrows(E.ONE, term, E.negate(operand), 1)];
}

/** An odd power of t is first given a factor of its own sign. */
function factsOfSeries(
  term: E.Expression,
  operand: E.Expression,
  series: Series,
  rangeOf: RangeOf,
): Condition[] {
  const t = E.subtract(operand, E.number(series.centre));
  const range = rangeOf(t);
  if (I.magnitude(range) > series.radius) return [];
  const sign = series.power % 2 === 0 || range.low >= 0 ? E.ONE : range.high <= 0 ? E.number(-1) : t;
  return series.factor.map((factor, side) => {
    const bound = E.add(series.leading(t), E.multiply(E.number(factor), E.power(t, series.power)));
    return compare(E.multiply(sign, E.subtract(term, bound)), side === 0 ? ">=" : "<=", E.ZERO);
  });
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
