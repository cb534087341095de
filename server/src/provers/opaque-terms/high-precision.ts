/** Irrational constants to many digits, from mathjs. Import it on demand, since mathjs is slow to load. */
import { bignumberDependencies, create, type BigNumber } from "mathjs";
import * as Q from "../../algebra/rational";

export type PreciseFunction = keyof typeof FUNCTIONS;

/** Two fractions with the value between them. The operand is in the function's domain, and at most 1,000 in size. */
export function fenceOf(name: PreciseFunction, operand: Q.Rational): [low: Q.Rational, high: Q.Rational] {
  const precise = FUNCTIONS[name](bignumber(`${operand.numerator}`).div(`${operand.denominator}`));
  const value = Q.fromDecimal(precise.toFixed(TRUSTED_DIGITS + 5));
  const margin = Q.multiply(Q.of(Q.ceil(Q.abs(value)) + 1n), Q.power(Q.of(10), -TRUSTED_DIGITS));
  return [Q.subtract(value, margin), Q.add(value, margin)];
}

const TRUSTED_DIGITS = 60;
const { bignumber } = create(
  { bignumberDependencies: bignumberDependencies! },
  { precision: 2 * TRUSTED_DIGITS },
);

const FUNCTIONS = {
  sin: (x: BigNumber): BigNumber => x.sin(),
  cos: (x: BigNumber): BigNumber => x.cos(),
  acos: (x: BigNumber): BigNumber => x.acos(),
  exp: (x: BigNumber): BigNumber => x.exp(),
  log: (x: BigNumber): BigNumber => x.ln(),
  sqrt: (x: BigNumber): BigNumber => x.sqrt(),
};
