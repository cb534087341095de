/**
 * Rounds coefficients one at a time, from the last to the first, and lets those not yet rounded make up for the
 * error (Babai's nearest plane). High powers nearly cancel each other, so rounding each alone needs many more digits.
 */
import { addMultiple, dot } from "../../../algebra/vectors";
import { marginAt, type Examples } from "./examples";

/** Given the step of each coefficient's grid, returns how many steps each should be. Zeros stay zeros. */
export function compensatedRounding(
  examples: Examples,
  coefficients: Float64Array,
): (steps: readonly number[]) => number[] {
  const { width, count, rows } = examples;
  const used = [...coefficients.keys()].filter((column) => coefficients[column] !== 0);
  // An error counts in proportion to the margin that it eats into.
  const weights = new Float64Array(count).map(
    (_, index) => 1 / Math.max(marginAt(examples, index, coefficients), 1e-9),
  );
  const columns = used.map((column) =>
    weights.map((weight, index) => weight * rows[index * width + column]!),
  );
  // Gram-Schmidt: `shares[i][j]` is how much of function j the part of function i that is new can stand in for.
  const shares = columns.map((column, first) => {
    const squares = dot(column, column);
    return columns.map((later, second) => {
      const share = second > first && squares > 0 ? dot(column, later) / squares : 0;
      if (share !== 0) addMultiple(later, -share, column);
      return share;
    });
  });
  return (steps) => {
    const multiples = new Array<number>(width).fill(0);
    const errors = new Array<number>(used.length).fill(0);
    for (let position = used.length - 1; position >= 0; position--) {
      const column = used[position]!;
      const target = shares[position]!.reduce(
        (total, share, later) => total + share * errors[later]!,
        coefficients[column]!,
      );
      multiples[column] = Math.round(target / steps[column]!);
      errors[position] = coefficients[column]! - multiples[column] * steps[column]!;
    }
    return multiples;
  };
}
