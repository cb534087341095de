import * as Q from "../../algebra/rational";

/** Coefficients other than 0, by the number of their unknown. */
export type LinearSum = ReadonlyMap<number, Q.Rational>;

/** Adds a multiple of the sum to the target. */
export function addMultipleOfSum(target: Map<number, Q.Rational>, factor: Q.Rational, sum: LinearSum): void {
  for (const [unknown, coefficient] of sum) {
    const [earlier, added] = [target.get(unknown), Q.multiply(factor, coefficient)];
    const total = earlier ? Q.add(earlier, added) : added;
    if (Q.isZero(total)) target.delete(unknown);
    else target.set(unknown, total);
  }
}
