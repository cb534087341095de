/**
 * Finds the combination of symmetric block matrices whose least eigenvalue is largest, for a limited trace.
 * It is a primal-dual interior point method (the HKM direction, with Mehrotra's corrector) in floating point.
 * Where no combination is positive definite, it ends near a positive semidefinite one of the highest rank.
 */
import { dot } from "../../algebra/vectors";
import type { Deadline } from "../../core/deadline";
import * as D from "./matrices";

/** Both of two mirrored entries are listed. */
export interface Entry {
  readonly block: number;
  readonly row: number;
  readonly column: number;
  readonly value: number;
}

export interface Combination {
  readonly weights: Float64Array;
  readonly blocks: Blocks;
  /** No eigenvalue is lower. The mean of the eigenvalues is at most 1. */
  readonly margin: number;
}

type Blocks = readonly Float64Array[];

const MOST_ITERATIONS = 40;
const LEAST_GAP = 1e-11;

/** The operations in one iteration, roughly. */
export function iterationCost(sizes: readonly number[], matrices: readonly (readonly Entry[])[]): number {
  const entries = matrices.flat();
  const products = entries.reduce((total, { block }) => total + sizes[block]! ** 2, 0);
  const cubes = sizes.reduce((total, size) => total + size ** 3 + 50, 0);
  return (
    matrices.length ** 3 / 6 +
    matrices.length * (entries.length / 2) +
    Math.min(products, matrices.length * cubes) +
    10 * cubes
  );
}

export function mostDefinite(
  blockSizes: readonly number[],
  given: readonly (readonly Entry[])[],
  deadline: Deadline,
): Combination {
  // The slack is the combination minus margin times the identity, and then a block with the trace that is left.
  const last = blockSizes.length;
  const sizes = [...blockSizes, 1];
  const order = blockSizes.reduce((a, b) => a + b, 0);
  const matrices = given.map((entries) => {
    const trace = entries.reduce((total, { row, column, value }) => total + (row === column ? value : 0), 0);
    return [...entries, { block: last, row: 0, column: 0, value: -trace / order }];
  });
  matrices.push(
    blockSizes.flatMap((size, block) =>
      Array.from({ length: size }, (_, row) => ({ block, row, column: row, value: -1 })),
    ),
  );
  const count = matrices.length;
  const combine = (weights: Float64Array): Blocks => {
    const blocks = sizes.map((size) => new Float64Array(size * size));
    matrices.forEach((entries, index) => {
      for (const { block, row, column, value } of entries)
        blocks[block]![row * sizes[block]! + column]! += weights[index]! * value;
    });
    return blocks;
  };
  const times = (a: Blocks, b: Blocks): Blocks =>
    a.map((block, index) => D.multiply(block, b[index]!, sizes[index]!));

  let weights: Float64Array = new Float64Array(count).fill(-1, count - 1);
  let slack: Blocks = sizes.map((size) => D.identity(size));
  let dual: Blocks = sizes.map((size, block) => D.identity(size, block === last ? 1 : 1 / order));
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    deadline.check();
    const gap = inner(slack, dual);
    if (gap < Math.max(LEAST_GAP, weights[count - 1]!)) break;
    const inverse = slack.map((block, index) => D.invert(block, sizes[index]!));
    if (!inverse.every((block) => block !== undefined)) break;
    const schur = schurFactor(matrices, dual, inverse, sizes);
    if (!schur) break;
    /** Newton's step towards dual * slack = target * slack. */
    const direction = (target: Blocks): { ofWeights: Float64Array; ofSlack: Blocks; ofDual: Blocks } => {
      const right = Float64Array.from(matrices, (entries) => pair(entries, target, sizes));
      right[count - 1]! += 1;
      const ofWeights = D.solveInPlace(schur, right);
      const ofSlack = combine(ofWeights);
      const next = addScaled(target, times(times(dual, ofSlack), inverse), -1);
      return {
        ofWeights,
        ofSlack,
        ofDual: addScaled(
          next.map((block, index) => symmetrise(block, sizes[index]!)),
          dual,
          -1,
        ),
      };
    };
    const zero = sizes.map((size) => new Float64Array(size * size));
    const { ofSlack, ofDual } = direction(zero);
    const reached = inner(
      addScaled(slack, ofSlack, longestStep(slack, ofSlack, sizes)),
      addScaled(dual, ofDual, longestStep(dual, ofDual, sizes)),
    );
    const centre = (Math.max(0.02, (reached / gap) ** 2) * gap) / (order + 1);
    const step = direction(
      addScaled(addScaled(zero, inverse, centre), times(times(ofDual, ofSlack), inverse), -1),
    );
    const forward = 0.95 * longestStep(slack, step.ofSlack, sizes);
    const backward = 0.95 * longestStep(dual, step.ofDual, sizes);
    if (forward + backward < 1e-2) break;
    weights = D.addScaled(weights, step.ofWeights, forward);
    slack = addScaled(slack, step.ofSlack, forward);
    dual = addScaled(dual, step.ofDual, backward);
  }
  return { weights, blocks: combine(weights.with(count - 1, 0)), margin: weights[count - 1]! };
}

/** The Cholesky factor of the matrix of trace(F[i] * dual * F[j] * inverse). */
function schurFactor(
  matrices: readonly (readonly Entry[])[],
  dual: Blocks,
  inverse: Blocks,
  sizes: readonly number[],
): Float64Array | undefined {
  const count = matrices.length;
  const schur = new Float64Array(count * count);
  const image = sizes.map((size) => new Float64Array(size * size));
  const line = new Float64Array(Math.max(...sizes));
  matrices.forEach((entries, i) => {
    entries.forEach(({ block, row, column, value }, at) => {
      const size = sizes[block]!;
      const [left, right, target] = [dual[block]!, inverse[block]!, image[block]!];
      for (let k = 0; k < size; k++) line[k]! += value * right[column * size + k]!;
      // Neighbouring entries of one row share an outer product.
      if (entries[at + 1]?.block === block && entries[at + 1]!.row === row) return;
      for (let r = 0; r < size; r++) {
        const factor = left[row * size + r]!;
        for (let k = 0; k < size; k++) target[r * size + k]! += factor * line[k]!;
      }
      line.fill(0, 0, size);
    });
    for (let j = 0; j <= i; j++) schur[i * count + j] = pair(matrices[j]!, image, sizes);
    for (const block of new Set(entries.map(({ block }) => block))) image[block]!.fill(0);
  });
  for (const damping of [1e-14, 1e-10]) {
    const factor = schur.slice();
    for (let i = 0; i < count; i++) factor[i * count + i]! *= 1 + damping;
    if (D.factorInPlace(factor, count)) return factor;
  }
  return undefined;
}

/** Nearly the longest step, up to 1, that keeps every block positive definite. */
function longestStep(blocks: Blocks, change: Blocks, sizes: readonly number[]): number {
  let step = 1;
  blocks.forEach((block, index) => {
    while (step > 0 && !D.factorInPlace(D.addScaled(block, change[index]!, step), sizes[index]!)) {
      step = step > 1e-3 ? step * (step > 0.8 ? 0.92 : 0.75) : 0;
    }
  });
  return step;
}

function pair(entries: readonly Entry[], blocks: Blocks, sizes: readonly number[]): number {
  let total = 0;
  for (const { block, row, column, value } of entries)
    total += value * blocks[block]![row * sizes[block]! + column]!;
  return total;
}

function symmetrise(matrix: Float64Array, size: number): Float64Array {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++)
      matrix[i * size + j] = matrix[j * size + i] = (matrix[i * size + j]! + matrix[j * size + i]!) / 2;
  }
  return matrix;
}

function addScaled(a: Blocks, b: Blocks, scale: number): Blocks {
  return a.map((block, index) => D.addScaled(block, b[index]!, scale));
}

function inner(a: Blocks, b: Blocks): number {
  return a.reduce((total, block, index) => total + dot(block, b[index]!), 0);
}
