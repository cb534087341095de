/** Linear algebra modulo a prime: a quick way to see which columns of an exact system matter. */
import { of, type Rational } from "../../algebra/rational";

/** Below 2^21, so that a double holds a sum of 2,000 products without a reduction. */
const PRIME = 2_097_143;

/** NaN stays NaN. */
export function reduce(integer: number): number {
  return integer - PRIME * Math.floor(integer / PRIME);
}

/** NaN where the prime divides the denominator. */
export function residueOf({ numerator, denominator }: Rational): number {
  const top = reduce(Number(numerator % LONG_PRIME));
  return denominator === 1n ? top : reduce(top * inverse(Number(denominator % LONG_PRIME)));
}

/** The fraction with this residue, if there is one of a few digits. */
export function fractionOf(residue: number): Rational | undefined {
  for (let denominator = 1; denominator <= 360; denominator++) {
    const numerator = reduce(residue * denominator + 2000) - 2000;
    if (numerator <= 2000) return of(numerator, denominator);
  }
  return undefined;
}

/** NaN for 0. */
export function inverse(residue: number, prime = PRIME): number {
  if (!residue) return NaN;
  let [larger, smaller, factor, nextFactor] = [prime, residue, 0, 1];
  while (smaller > 0) {
    const quotient = Math.floor(larger / smaller);
    const rest = larger - quotient * smaller;
    const combined = factor - quotient * nextFactor;
    larger = smaller;
    smaller = rest;
    factor = nextFactor;
    nextFactor = combined;
  }
  return factor < 0 ? factor + prime : factor;
}

export function raise(base: number, exponent: bigint): number {
  if (exponent < 0n) return raise(inverse(base), -exponent);
  if (!base) return exponent === 0n ? 1 : base;
  let [result, square] = [1, base];
  for (let rest = Number(exponent % (LONG_PRIME - 1n)); rest > 0; rest >>= 1) {
    if (rest & 1) result = reduce(result * square);
    square = reduce(square * square);
  }
  return result;
}

/** Rows in echelon form. Its pivots are the columns that do not depend on earlier columns. */
export class Echelon {
  private readonly rowByPivot: (Float64Array | undefined)[];

  constructor(private readonly width: number) {
    this.rowByPivot = new Array<undefined>(width).fill(undefined);
  }

  /** Takes the row over, and says whether it is independent of those before it. */
  insert(row: Float64Array): boolean {
    const { width } = this;
    for (let column = 0; column < width; column++) {
      const leading = reduce(row[column]!);
      if (leading === 0) continue;
      const pivotRow = this.rowByPivot[column];
      if (pivotRow) {
        column += this.eliminate(row, column, leading, pivotRow) - 1;
        continue;
      }
      const scale = inverse(leading);
      for (let later = column; later < width; later++) row[later] = reduce(reduce(row[later]!) * scale);
      this.rowByPivot[column] = row;
      return true;
    }
    return false;
  }

  /** Clears the column, and with the same pass over the row the next three if they have pivots. Says how many. */
  private eliminate(row: Float64Array, column: number, a: number, first: Float64Array): number {
    const { width, rowByPivot } = this;
    const second = rowByPivot[column + 1];
    const third = second && rowByPivot[column + 2];
    const fourth = third && rowByPivot[column + 3];
    if (!fourth) {
      for (let later = column + 1; later < width; later++) row[later]! -= a * first[later]!;
      return 1;
    }
    const b = reduce(row[column + 1]! - a * first[column + 1]!);
    const c = reduce(row[column + 2]! - a * first[column + 2]! - b * second[column + 2]!);
    const d = reduce(
      row[column + 3]! - a * first[column + 3]! - b * second[column + 3]! - c * third[column + 3]!,
    );
    for (let later = column + 4; later < width; later++)
      row[later]! -= a * first[later]! + b * second[later]! + c * third[later]! + d * fourth[later]!;
    return 4;
  }

  isPivot(column: number): boolean {
    return this.rowByPivot[column] !== undefined;
  }

  /** For a column that is no pivot: factors for it and the earlier pivots that add those columns up to 0. */
  dependency(column: number): Map<number, number> {
    const factors = new Map([[column, 1]]);
    for (let pivot = column - 1; pivot >= 0; pivot--) {
      const row = this.rowByPivot[pivot];
      if (!row) continue;
      let total = 0;
      for (const [later, factor] of factors) total -= factor * row[later]!;
      if (reduce(total) !== 0) factors.set(pivot, reduce(total));
    }
    return factors;
  }
}

const LONG_PRIME = BigInt(PRIME);
