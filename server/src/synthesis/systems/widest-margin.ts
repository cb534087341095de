/** The linear program of a barrier. It is solved hundreds of times a query, where glpk.js would cost ten times more. */
import { dot } from "../../algebra/vectors";
import type { Deadline } from "../../core/deadline";
import { scaleOf, type Row } from "../../provers/linear-program";
import { solveByRowGeneration } from "../../provers/row-generation";

export interface Margin {
  readonly coefficients: Float64Array;
  /** The least product of a row with the coefficients, for coefficients of length 1. A negative one only ranks near misses. */
  readonly margin: number;
}

/** A margin below this cannot be told from 0. */
export const NOISE = 1e-7;
/** How much longer than they must be the coefficients may be. */
const REACH = 30;
const MOST_ROUNDS = 30;

/**
 * Maximises the least product with the rows, among coefficients whose product with `direction` is 1. That rules out
 * 0, so a program with no solution still gives its nearest miss. Rows are added as they turn out to matter.
 */
export function widestMargin(
  rows: Float64Array,
  direction: Float64Array,
  deadline: Deadline,
  guess: Float64Array = direction,
): Margin {
  const width = direction.length;
  const count = rows.length / width;
  const reach = REACH / scaleOf(direction);
  let [coefficients, lowest, roundsLeft] = [guess, -Infinity, MOST_ROUNDS + width];
  /** The worst row of each of some interleaved groups, which needs no sorting. */
  const rowsBelow = (level: number): Row[] => {
    const levels = new Array<number>(width + 4).fill(level);
    const worst = levels.map(() => -1);
    let least = Infinity;
    for (let index = 0; index < count; index++) {
      const value = dot(coefficients, rows, index * width);
      const group = index % worst.length;
      if (value < least) least = value;
      if (!(value < levels[group]!)) continue;
      levels[group] = value;
      worst[group] = index;
    }
    lowest = least;
    return worst
      .filter((index) => index >= 0)
      .map((index) => {
        const row = new Float64Array(width + 1).fill(-1);
        for (let at = 0; at < width; at++) row[at] = rows[index * width + at]!;
        return { coefficients: row, lower: 0 };
      });
  };
  solveByRowGeneration(
    {
      maximise: new Float64Array(width + 1).fill(1, width),
      unknowns: [...Array.from(direction, () => ({ lower: -reach, upper: reach })), { upper: REACH * reach }],
      rows: [{ coefficients: direction, lower: 1, upper: 1 }, ...rowsBelow(Infinity)],
    },
    (values) => {
      coefficients = values.slice(0, width);
      const added = rowsBelow(values[width]! - 1e-8 - 0.02 * Math.abs(values[width]!));
      return --roundsLeft > 0 ? added : [];
    },
    deadline,
  );
  const length = Math.sqrt(dot(coefficients, coefficients));
  return {
    coefficients: coefficients.map((value) => value / length),
    margin: lowest > 0 ? lowest / length : lowest,
  };
}
