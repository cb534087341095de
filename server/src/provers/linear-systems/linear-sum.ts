import * as Q from "../../algebra/rational";

/** Coefficients other than 0, by the number of their unknown. */
export type LinearSum = ReadonlyMap<number, Q.Rational>;

/** Adds a multiple of the sum to the target. */
export function addMultipleOfSum(target: Map<number, Q.Rational>, factor: Q.Rational, sum: LinearSum): void {
  sum.forEach((coefficient, unknown) => {
    const total = Q.add(target.get(unknown) ?? Q.ZERO, Q.multiply(factor, coefficient));
    if (Q.isZero(total)) target.delete(unknown);
    else target.set(unknown, total);
  });
}
