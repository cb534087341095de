/** Irrational constants to many digits, from mathjs. Import it on demand, since mathjs is slow to load. */
import { bignumberDependencies, create } from "mathjs";
import type { BuiltIn } from "../../algebra/functions/built-in";
import * as Q from "../../algebra/rational";

export type PreciseFunction = NonNullable<BuiltIn["precise"]>;

/** Two fractions with the value between them. The operand is in the function's domain, and at most 1,000 in size. */
export function fenceOf(name: PreciseFunction, operand: Q.Rational): [low: Q.Rational, high: Q.Rational] {
  const precise = bignumber(`${operand.numerator}`).div(`${operand.denominator}`)[name]();
  const value = Q.fromDecimal(precise.toFixed(TRUSTED_DIGITS + 5));
  const margin = Q.multiply(Q.of(Q.ceil(Q.abs(value)) + 1n), Q.power(Q.of(10), -TRUSTED_DIGITS));
  return [Q.subtract(value, margin), Q.add(value, margin)];
}

const TRUSTED_DIGITS = 60;
const { bignumber } = create(
  { bignumberDependencies: bignumberDependencies! },
  { precision: 2 * TRUSTED_DIGITS },
);
