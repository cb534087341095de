/**
 * Solves (D - W) x = b in doubles, for a diagonally dominant matrix with W >= 0. A small one is factored. A large one
 * takes Notay's multigrid by aggregation, with minimal residual steps on every level.
 */
import { addMultiple, dot } from "../../../algebra/vectors";
import type { Budget } from "../../../core/budget";

export interface Matrix {
  readonly diagonal: Float64Array;
  /** Row i of W is the entries from `starts[i]` to `starts[i + 1]`. */
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly weights: Float64Array;
}

/** Improves x until its largest residual is within the tolerance, or stops falling. */
export type Solver = (b: Float64Array, x: Float64Array, tolerance: (x: Float64Array) => number) => void;

export const LARGEST_DIRECT = 150;

export function solverOf(matrix: Matrix, budget: Budget): Solver {
  const size = matrix.diagonal.length;
  const cycle = cycleOf(matrix, budget);
  if (size <= LARGEST_DIRECT) return (b, x) => cycle(b, x);
  const steps = minimalResidual(matrix, cycle, RESTART);
  const residual = new Float64Array(size);
  return (b, x, tolerance) => {
    for (let [least, stalls] = [Infinity, 0]; stalls < MOST_STALLS;) {
      apply(matrix, x, residual);
      for (let row = 0; row < size; row++) residual[row] = b[row]! - residual[row]!;
      const [largest, wanted] = [largestOf(residual), tolerance(x)];
      if (!(largest > wanted)) return;
      [least, stalls] = largest < 0.7 * least ? [largest, 0] : [least, stalls + 1];
      steps(residual, x, () => largestOf(residual) <= wanted);
    }
  };
}

export function largestOf(vector: Float64Array): number {
  let largest = 0;
  for (let index = 0; index < vector.length; index++) largest = Math.max(largest, Math.abs(vector[index]!));
  return largest;
}

const RESTART = 6;
const MOST_STALLS = 3;

/** Writes an approximate solution for b into x. */
type Cycle = (b: Float64Array, x: Float64Array) => void;

function cycleOf(matrix: Matrix, budget: Budget): Cycle {
  const size = matrix.diagonal.length;
  if (size <= LARGEST_DIRECT) return factored(matrix, budget);
  const pairs = pairsOf(matrix);
  const halved = merged(matrix, pairs);
  const pairsOfPairs = pairsOf(halved);
  const [groups, coarse] = [pairs.map((pair) => pairsOfPairs[pair]!), merged(halved, pairsOfPairs)];
  const isSmaller = coarse.diagonal.length < 0.7 * size;
  const isSparser = coarse.weights.length < 0.45 * matrix.weights.length;
  const steps = isSmaller ? minimalResidual(coarse, cycleOf(coarse, budget), isSparser ? 2 : 1) : undefined;
  const [residual, correction] = [coarse.diagonal.slice(), coarse.diagonal.slice()];
  const product = new Float64Array(size);
  return (b, x) => {
    budget.spend(4 * (size + matrix.weights.length));
    relax(matrix, b, x.fill(0), 0, 1);
    apply(matrix, x, product);
    residual.fill(0);
    for (let row = 0; row < size; row++) residual[groups[row]!]! += b[row]! - product[row]!;
    correction.fill(0);
    steps?.(residual, correction, () => false);
    for (let row = 0; row < size; row++) x[row]! += correction[groups[row]!]!;
    relax(matrix, b, x, size - 1, -1);
  };
}

/** Steps of the generalised conjugate residual method. They add to x, and keep its residual up to date. */
function minimalResidual(
  matrix: Matrix,
  cycle: Cycle,
  count: number,
): (residual: Float64Array, x: Float64Array, isDone: () => boolean) => void {
  const vectors = (): Float64Array[] =>
    Array.from({ length: count }, () => new Float64Array(matrix.diagonal.length));
  const [directions, images, squares] = [vectors(), vectors(), new Float64Array(count)];
  return (residual, x, isDone) => {
    for (let step = 0; step < count && !isDone(); step++) {
      const [direction, image] = [directions[step]!, images[step]!];
      cycle(residual, direction);
      apply(matrix, direction, image);
      for (let earlier = 0; earlier < step; earlier++) {
        const share = dot(image, images[earlier]!) / squares[earlier]!;
        addMultiple(image, -share, images[earlier]!);
        addMultiple(direction, -share, directions[earlier]!);
      }
      squares[step] = dot(image, image);
      if (!(squares[step]! > 0)) return;
      const length = dot(residual, image) / squares[step]!;
      addMultiple(x, length, direction);
      addMultiple(residual, -length, image);
    }
  };
}

/** Each row joins its strongest free neighbour or, if all its strong ones are taken, the group of the strongest. */
function pairsOf({ starts, columns, weights }: Matrix): Int32Array {
  const groups = new Int32Array(starts.length - 1).fill(-1);
  let count = 0;
  for (let row = 0; row < groups.length; row++) {
    if (groups[row]! >= 0) continue;
    let [strongest, free] = [-1, -1];
    for (let entry = starts[row]!; entry < starts[row + 1]!; entry++) {
      if (strongest < 0 || weights[entry]! > weights[strongest]!) strongest = entry;
      if (groups[columns[entry]!]! < 0 && (free < 0 || weights[entry]! > weights[free]!)) free = entry;
    }
    if (free >= 0 && weights[free]! >= weights[strongest]! / 4)
      groups[row] = groups[columns[free]!] = count++;
    else groups[row] = strongest >= 0 ? groups[columns[strongest]!]! : count++;
  }
  return groups;
}

/** The matrix with the rows and the columns of each group added up. */
function merged({ diagonal, starts, columns, weights }: Matrix, groups: Int32Array): Matrix {
  const size = groups.reduce((most, group) => Math.max(most, group), -1) + 1;
  const [firstMembers, nextMembers] = [new Int32Array(size).fill(-1), new Int32Array(groups.length)];
  for (let row = 0; row < groups.length; row++) {
    nextMembers[row] = firstMembers[groups[row]!]!;
    firstMembers[groups[row]!] = row;
  }
  const sum = {
    diagonal: new Float64Array(size),
    starts: new Int32Array(size + 1),
    columns: new Int32Array(columns.length),
    weights: new Float64Array(weights.length),
  };
  const places = new Int32Array(size).fill(-1);
  let filled = 0;
  for (let group = 0; group < size; group++) {
    for (let row = firstMembers[group]!; row >= 0; row = nextMembers[row]!) {
      sum.diagonal[group]! += diagonal[row]!;
      for (let entry = starts[row]!; entry < starts[row + 1]!; entry++) {
        const other = groups[columns[entry]!]!;
        if (other === group) sum.diagonal[group]! -= weights[entry]!;
        else {
          if (places[other]! < sum.starts[group]!) sum.columns[(places[other] = filled++)] = other;
          sum.weights[places[other]!]! += weights[entry]!;
        }
      }
    }
    sum.starts[group + 1] = filled;
  }
  return { ...sum, columns: sum.columns.slice(0, filled), weights: sum.weights.slice(0, filled) };
}

/** Dense Gaussian elimination. Such a matrix needs no pivoting. */
function factored({ diagonal, starts, columns, weights }: Matrix, budget: Budget): Cycle {
  const size = diagonal.length;
  const table = new Float64Array(size * size);
  const rows = Array.from(diagonal, (_, row) => table.subarray(row * size, (row + 1) * size));
  rows.forEach((own, row) => {
    own[row] = diagonal[row]!;
    for (let entry = starts[row]!; entry < starts[row + 1]!; entry++)
      own[columns[entry]!]! -= weights[entry]!;
    for (let pivot = 0; pivot < row; pivot++) {
      const share = (own[pivot]! /= rows[pivot]![pivot]!);
      for (let column = pivot + 1; share !== 0 && column < size; column++)
        own[column]! -= share * rows[pivot]![column]!;
    }
  });
  return (b, x) => {
    budget.spend(size * size);
    x.set(b);
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < row; column++) x[row]! -= table[row * size + column]! * x[column]!;
    }
    for (let row = size - 1; row >= 0; row--) {
      for (let column = row + 1; column < size; column++) x[row]! -= table[row * size + column]! * x[column]!;
      x[row]! /= table[row * size + row]!;
    }
  };
}

/** One sweep of Gauss and Seidel. */
function relax(
  { diagonal, starts, columns, weights }: Matrix,
  b: Float64Array,
  x: Float64Array,
  first: number,
  step: number,
): void {
  for (let row = first; row >= 0 && row < x.length; row += step) {
    let total = b[row]!;
    for (let entry = starts[row]!, end = starts[row + 1]!; entry < end; entry++)
      total += weights[entry]! * x[columns[entry]!]!;
    x[row] = total / diagonal[row]!;
  }
}

function apply({ diagonal, starts, columns, weights }: Matrix, x: Float64Array, product: Float64Array): void {
  for (let row = 0; row < x.length; row++) {
    let total = diagonal[row]! * x[row]!;
    for (let entry = starts[row]!, end = starts[row + 1]!; entry < end; entry++)
      total -= weights[entry]! * x[columns[entry]!]!;
    product[row] = total;
  }
}
