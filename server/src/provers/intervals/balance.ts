/**
 * Maximises the least of a few linear functions over the cube [-1, 1]^n, by a dense simplex method. It runs
 * once for each box, where a call to glpk.js would cost a hundred times more. Nothing trusts its answer.
 */

export interface Balance {
  /** The least value at `point`. */
  readonly least: number;
  readonly point: Float64Array;
  /** Not negative. The sum of the functions with these weights is at most `least` on the whole cube. */
  readonly weights: Float64Array;
}

const NEGLIGIBLE = 1e-11;

/** Each row holds a constant and then n slopes. The rows are overwritten. */
export function balance(rows: readonly Float64Array[]): Balance {
  const dimension = rows[0]!.length - 1;
  // Unknown 0 is the least value, unknowns 1 to n are the point, and the rest are the slacks of the rows.
  const values = new Float64Array(1 + dimension + rows.length);
  const inColumn = Int32Array.from(rows[0]!.keys());
  const inRow = Int32Array.from(rows, (_, row) => 1 + dimension + row);
  const top = rows.reduce((best, row, index) => (row[0]! < rows[best]![0]! ? index : best), 0);
  const objective = rows[top]!;
  values[0] = objective[0]!;
  rows.forEach((row, index) => {
    values[inRow[index]!] = row[0]! - values[0]!;
    row[0] = -1;
  });
  const room = (unknown: number, direction: number): number => {
    if (unknown > dimension) return direction > 0 ? Infinity : values[unknown]!;
    return unknown === 0 ? Infinity : 1 - Math.sign(direction) * values[unknown]!;
  };
  const exchange = (row: number, column: number): void => {
    pivot(rows, rows[row]!, column);
    [inRow[row], inColumn[column]] = [inColumn[column]!, inRow[row]!];
  };
  exchange(top, 0);
  for (let round = 0; round < 4 * values.length; round++) {
    let [column, steepest] = [-1, NEGLIGIBLE];
    for (let other = 0; other <= dimension; other++) {
      const slope = objective[other]!;
      if (Math.abs(slope) <= steepest || room(inColumn[other]!, slope) <= NEGLIGIBLE) continue;
      column = other;
      steepest = Math.abs(slope);
    }
    if (column < 0) break;
    const direction = Math.sign(objective[column]!);
    let [blocking, step] = [-1, room(inColumn[column]!, direction)];
    for (let row = 0; row < rows.length; row++) {
      const rate = direction * rows[row]![column]!;
      const reach =
        Math.abs(rate) > NEGLIGIBLE ? Math.max(0, room(inRow[row]!, rate)) / Math.abs(rate) : Infinity;
      if (reach >= step) continue;
      blocking = row;
      step = reach;
    }
    if (step === Infinity) break;
    values[inColumn[column]!]! += direction * step;
    for (let row = 0; row < rows.length; row++)
      values[inRow[row]!]! += direction * step * rows[row]![column]!;
    if (blocking >= 0) exchange(blocking, column);
  }
  const weights = new Float64Array(rows.length);
  inColumn.forEach((unknown, column) => {
    if (unknown > dimension && objective[column]! < 0) weights[unknown - dimension - 1] = -objective[column]!;
  });
  return { least: values[0], point: values.subarray(1, 1 + dimension), weights };
}

/** Solves one row for the unknown in a column, and puts that into the other rows. */
function pivot(rows: readonly Float64Array[], solved: Float64Array, column: number): void {
  const inverse = 1 / solved[column]!;
  for (let other = 0; other < solved.length; other++) solved[other]! *= -inverse;
  solved[column] = inverse;
  for (const row of rows) {
    const factor = row[column]!;
    if (row === solved || factor === 0) continue;
    row[column] = 0;
    for (let other = 0; other < row.length; other++) row[other]! += factor * solved[other]!;
  }
}
