import type { FunctionName } from "./expression";
import * as Q from "./rational";

/** `inexact` stands for a value that is irrational or too long to write down, or may be undefined. */
export type ExactValue = Q.Rational | "undefined" | "inexact";

const LONGEST_POWER_BITS = 1 << 17;

export function exactPower(base: Q.Rational, exponent: Q.Rational): ExactValue {
  if (Q.isZero(base)) return Q.sign(exponent) < 0 ? "undefined" : Q.isZero(exponent) ? Q.ONE : Q.ZERO;
  if (!Q.isInteger(exponent) && Q.sign(base) < 0) return "undefined";
  const rooted = Q.isInteger(exponent) ? base : Q.root(base, exponent.denominator);
  if (!rooted) return "inexact";
  if (Q.equals(Q.abs(rooted), Q.ONE)) return Q.power(rooted, exponent.numerator % 2n);
  const bits = Q.size(rooted) * Math.abs(Number(exponent.numerator));
  return bits > LONGEST_POWER_BITS ? "inexact" : Q.power(rooted, exponent.numerator);
}

export function exactCall(name: FunctionName, operands: readonly Q.Rational[]): ExactValue {
  const operand = operands[0]!;
  switch (name) {
    case "sin":
    case "tan":
      return Q.isZero(operand) ? Q.ZERO : "inexact";
    case "cos":
    case "exp":
      return Q.isZero(operand) ? Q.ONE : "inexact";
    case "log":
      return Q.sign(operand) <= 0 ? "undefined" : Q.equals(operand, Q.ONE) ? Q.ZERO : "inexact";
    case "sqrt":
      return exactPower(operand, Q.of(1, 2));
    case "abs":
      return Q.abs(operand);
    case "min":
      return operands.reduce(Q.min);
    case "max":
      return operands.reduce(Q.max);
    case "floor":
      return Q.of(Q.floor(operand));
    case "ceil":
      return Q.of(Q.ceil(operand));
  }
}
