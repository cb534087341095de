/** The linear program of a barrier. It is solved hundreds of times a query, where glpk.js would cost ten times more. */
import { dot } from "../../algebra/vectors";
import { balance } from "../../provers/intervals/balance";

export interface Margin {
  readonly coefficients: Float64Array;
  /** The least product of a row with the coefficients, for coefficients of length 1. A negative one only ranks near misses. */
  readonly margin: number;
}

/** A margin below this cannot be told from 0. */
export const NOISE = 1e-7;
/** How much longer than they must be the coefficients may be. */
const REACH = 30;
const MOST_ROUNDS = 60;

/**
 * Maximises the least product with the rows, among coefficients whose product with `direction` is 1. That rules out
 * 0, so a program with no solution still gives its nearest miss. Rows are added as they turn out to matter.
 */
export function widestMargin(
  rows: Float64Array,
  direction: Float64Array,
  guess: Float64Array = direction,
): Margin {
  const width = direction.length;
  const count = rows.length / width;
  const pivot = direction.reduce(
    (best, value, at) => (Math.abs(value) > Math.abs(direction[best]!) ? at : best),
    0,
  );
  const reach = REACH / Math.abs(direction[pivot]!);
  // The pivot's coefficient follows from the others, and its place holds the constant of the row.
  const affine = (index: number): Float64Array => {
    const share = rows[index * width + pivot]! / direction[pivot]!;
    const row = new Float64Array(width);
    for (let at = 0; at < width; at++) row[at] = reach * (rows[index * width + at]! - share * direction[at]!);
    row[pivot] = row[0]!;
    row[0] = share;
    return row;
  };
  const values = new Float64Array(count);
  let [coefficients, least, active] = [guess, Infinity, new Array<number>()];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    // The worst row of each of some interleaved groups, which needs no sorting.
    const worst = new Array<number>(width + 4).fill(-1);
    for (let index = 0; index < count; index++) {
      const value = (values[index] = dot(coefficients, rows, index * width));
      const group = index % worst.length;
      if (value < least - 1e-9 - 0.02 * (round && Math.abs(least)) && !(value >= values[worst[group]!]!))
        worst[group] = index;
    }
    const added = worst.filter((index) => index >= 0 && !active.includes(index));
    if (added.length === 0) break;
    if (active.length > 3 * width)
      active = active.sort((a, b) => values[a]! - values[b]!).slice(0, round < 20 ? 2 * width : 5 * width);
    active.push(...added);
    const solution = balance(active.map(affine));
    least = solution.least;
    coefficients = new Float64Array(width);
    for (let at = 1; at < width; at++) coefficients[at === pivot ? 0 : at] = reach * solution.point[at - 1]!;
    coefficients[pivot] = (1 - dot(coefficients, direction)) / direction[pivot]!;
  }
  let lowest = Infinity;
  for (let index = 0; index < count; index++)
    lowest = Math.min(lowest, dot(coefficients, rows, index * width));
  const length = Math.sqrt(dot(coefficients, coefficients));
  return {
    coefficients: coefficients.map((value) => value / length),
    margin: lowest > 0 ? lowest / length : lowest,
  };
}
