import { and, compare, or, type Condition } from "../condition";
import type { ExactValue } from "../exact-power";
import { ZERO, type Expression } from "../expression";
import type { Interval } from "../interval";
import * as Q from "../rational";

/** All that is known of a built-in function. Leaving out an optional field is safe, but for the two about its domain. */
export interface BuiltIn {
  readonly parameters: readonly string[];
  /** Whether it takes any number of operands. */
  readonly isVariadic?: boolean;
  readonly description: string;
  /** The provers split a `piecewise` linear function into cases, and know the others by their `facts`. */
  readonly kind: "piecewise" | "algebraic" | "transcendental";
  /** Given the operands' LaTeX. By default the name stands upright before them. */
  readonly latex?: (operands: readonly string[], enclosed: Delimit) => string;

  /** Exactly where it has a value. Left out where that is everywhere. */
  readonly domain?: (...operands: Expression[]) => Condition;
  /** Whether it surely has a value at every choice of operands. Needed with `domain`. */
  readonly isDefinedOn?: (...operands: Interval[]) => boolean;

  readonly exact: (...operands: Q.Rational[]) => ExactValue;
  /** NaN where it has no value. */
  readonly double: (...operands: number[]) => number;
  /** For operands that are not empty, holds its value at every choice where it has one. */
  readonly range: (...operands: Interval[]) => Interval;
  /** For each of the first operands, an interval that holds it wherever the value is defined and in `result`. */
  readonly invert?: (result: Interval, ...operands: Interval[]) => readonly Interval[];
  /** Holds each partial derivative, or at a corner each one-sided one. All the reals stand for a jump. */
  readonly slopes: (result: Interval, ...operands: Interval[]) => readonly Interval[];
  /** Its partial derivatives. They have no value wherever it is not continuously differentiable. */
  readonly derivative?: (...operands: Expression[]) => Expression[];
  /** The method of mathjs's long decimals that computes it. */
  readonly precise?:
    "sin" | "cos" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp" | "ln" | "sqrt";

  /** Conditions that hold wherever `value`, a call with these operands, is defined. */
  readonly facts?: (value: Expression, ...operands: Expression[]) => Condition[];
  /** The square of its value, where that is simpler. */
  readonly square?: (operand: Expression) => Expression;
  readonly series?: Series;
  readonly isPositive?: boolean;
  /** Whether it never falls as an operand rises. */
  readonly isIncreasing?: boolean;
  readonly parity?: "odd" | "even";
  /** Whether 2π is a period. */
  readonly isPeriodic?: boolean;
  /** Whether its value is an integer `always`, or at least at `integers`. */
  readonly isInteger?: "always" | "at integers";
  /**
   * How its magnitude grows. `linear`: at most a constant plus the greatest magnitude of an operand. `logarithmic`:
   * the same, but for a pole at 0. `finite`: bounded wherever the operands are.
   */
  readonly growth?: "linear" | "logarithmic" | "finite";
}

/** Puts delimiters of a fitting height around some LaTeX. */
type Delimit = (open: string, contents: string, close: string) => string;

/** For t = operand - centre within the radius, the value less `leading` is t^power times a number in `factor`. */
export interface Series {
  readonly centre: number;
  readonly radius: number;
  readonly leading: (t: Expression) => Expression;
  readonly power: number;
  readonly factor: readonly [least: Q.Rational, most: Q.Rational];
}

/** `exact` for a total function that is taken to be rational at one operand only. */
export function exactOnlyAt(operand: Q.Rational, value: Q.Rational): BuiltIn["exact"] {
  return (given) => (Q.equals(given, operand) ? value : "inexact");
}

/** Says that `first <= value <= second` where `sign` is at least 0, and the reverse where it is at most 0. */
export function liesBetween(
  value: Expression,
  first: Expression,
  second: Expression,
  sign: Expression,
): Condition[] {
  return (["<=", ">="] as const).map((relation) =>
    or(
      compare(sign, relation === "<=" ? "<" : ">", ZERO),
      and(compare(first, relation, value), compare(value, relation, second)),
    ),
  );
}
