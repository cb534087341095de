/** Sparse LU factors of I - P modulo a prime, block by block. Every pivot is on the diagonal. */
import type { Budget } from "../../../core/budget";
import { inverse } from "../../../provers/linear-systems/modular";
import type { System } from "./system";

/** Turns the residues of b into those of the solution. Each may be a prime or two away from the least. */
export type ModularSolver = (vector: Float64Array) => void;

/** `residues` are those of the entries of P. The prime is below 2^25. Nothing if it divides a pivot. */
export function modularSolver(
  { starts, columns, blockEnds }: System,
  residues: Float64Array,
  prime: number,
  budget: Budget,
): ModularSolver | undefined {
  const size = starts.length - 1;
  const reciprocal = 1 / prime;
  const reduce = (integer: number): number => integer - prime * Math.floor(integer * reciprocal);
  const blockStarts = new Int32Array(size);
  blockEnds.forEach((end, block) =>
    blockStarts.fill(blockEnds[block - 1] ?? 0, blockEnds[block - 1] ?? 0, end),
  );
  // Each entry within a block belongs to the later of its row and its column.
  const borders: number[][] = [];
  const rows = new Int32Array(residues.length);
  for (let row = 0; row < size; row++) {
    for (let entry = starts[row]!; entry < starts[row + 1]!; entry++) {
      rows[entry] = row;
      if (columns[entry]! >= blockStarts[row]!) (borders[Math.max(row, columns[entry]!)] ??= []).push(entry);
    }
  }
  // For each pivot: the later places, and there the entries of its column of L and of its row of U, in turn.
  const factors: number[][] = [];
  const inverses = new Float64Array(size);
  const [across, down] = [new Float64Array(size), new Float64Array(size)];
  const [parents, visits, pattern] = [0, 0, 0].map(() => new Int32Array(size).fill(-1)) as [
    Int32Array,
    Int32Array,
    Int32Array,
  ];
  let stored = 0;
  for (let k = 0; k < size; k++) {
    let [top, work] = [size, 0];
    visits[k] = k;
    across[k] = 1;
    for (const entry of borders[k] ?? []) {
      const other = Math.min(rows[entry]!, columns[entry]!);
      (rows[entry] === k ? across : down)[other]! -= residues[entry]!;
      // The elimination tree lists the earlier pivots that take part, each before those that depend on it.
      let length = 0;
      for (let pivot = other; visits[pivot] !== k; pivot = parents[pivot]!) {
        if (parents[pivot]! < 0) parents[pivot] = k;
        pattern[length++] = pivot;
        visits[pivot] = k;
      }
      while (length > 0) pattern[--top] = pattern[--length]!;
    }
    for (; top < size; top++) {
      const pivot = pattern[top]!;
      const lower = reduce(reduce(across[pivot]!) * inverses[pivot]!) | 0;
      const upper = reduce(down[pivot]!) | 0;
      across[pivot] = down[pivot] = 0;
      const entries = (factors[pivot] ??= []);
      for (let at = 0; at < entries.length; at += 3) {
        const place = entries[at]!;
        down[place] = reduce(down[place]! - entries[at + 1]! * upper);
        across[place] = reduce(across[place]! - entries[at + 2]! * lower);
      }
      across[k] = reduce(across[k]! - lower * upper);
      work += entries.push(k, lower, upper);
      stored += 2;
    }
    inverses[k] = inverse(((across[k]! % prime) + prime) % prime, prime);
    across[k] = 0;
    if (Number.isNaN(inverses[k])) return undefined;
    budget.spend(work);
  }
  return (vector) => {
    budget.spend(stored + residues.length);
    let first = 0;
    for (const end of blockEnds) {
      for (let row = first; row < end; row++) {
        let value = vector[row]!;
        for (let entry = starts[row]!; entry < starts[row + 1]!; entry++)
          if (columns[entry]! < first) value = reduce(value + residues[entry]! * vector[columns[entry]!]!);
        vector[row] = value;
        const entries = factors[row] ?? NONE;
        for (let at = 0; at < entries.length; at += 3)
          vector[entries[at]!] = reduce(vector[entries[at]!]! - entries[at + 1]! * value);
      }
      for (let row = end - 1; row >= first; row--) {
        let value = vector[row]!;
        const entries = factors[row] ?? NONE;
        for (let at = 0; at < entries.length; at += 3)
          value = reduce(value - entries[at + 2]! * vector[entries[at]!]!);
        vector[row] = reduce(value * inverses[row]!);
      }
      first = end;
    }
  };
}

const NONE: number[] = [];
