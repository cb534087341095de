import * as Q from "./rational";

/** `inexact` stands for a value that is irrational or too long to write down, or may be undefined. */
export type ExactValue = Q.Rational | "undefined" | "inexact";

export const LONGEST_POWER_BITS = 1 << 17;

export function exactPower(
  base: Q.Rational,
  exponent: Q.Rational,
  mostBits = LONGEST_POWER_BITS,
): ExactValue {
  if (Q.isZero(base)) return Q.sign(exponent) < 0 ? "undefined" : Q.isZero(exponent) ? Q.ONE : Q.ZERO;
  if (!Q.isInteger(exponent) && Q.sign(base) < 0) return "undefined";
  const rooted = Q.isInteger(exponent) ? base : Q.root(base, exponent.denominator);
  if (!rooted) return "inexact";
  if (Q.equals(Q.abs(rooted), Q.ONE)) return Q.power(rooted, exponent.numerator % 2n);
  const longer = Math.max(Math.abs(Number(rooted.numerator)), Number(rooted.denominator));
  const bits =
    (longer < Infinity ? Math.log2(longer) : Q.size(rooted)) * Math.abs(Number(exponent.numerator));
  return bits > mostBits ? "inexact" : Q.power(rooted, exponent.numerator);
}
