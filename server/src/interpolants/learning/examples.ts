/**
 * The rows of the linear programs that fit h. Each holds the template's values at one sample, negated if the
 * sample is of psi, so that its product with the coefficients is the margin by which h is right about it.
 */
import type { Deadline } from "../../core/deadline";
import { solveByRowGeneration } from "../../solvers/linear-program";

export interface Examples {
  /** The size of the template. */
  readonly width: number;
  readonly count: number;
  readonly rows: Float64Array;
}

export function rowOf({ width, rows }: Examples, index: number): Float64Array {
  return rows.subarray(index * width, (index + 1) * width);
}

export function marginAt({ width, rows }: Examples, index: number, coefficients: Float64Array): number {
  let total = 0;
  for (let column = 0, at = index * width; column < width; column++, at++)
    total += rows[at]! * coefficients[column]!;
  return total;
}

/** The examples with the lowest margins, lowest first. */
export function lowestExamples(examples: Examples, coefficients: Float64Array, count: number): number[] {
  const margins = new Float64Array(examples.count).map((_, index) => marginAt(examples, index, coefficients));
  return [...margins.keys()].sort((a, b) => margins[a]! - margins[b]!).slice(0, count);
}

/**
 * Up to `most` examples whose margin falls short of the required one by more than a linear program's
 * tolerance: the worst of each of that many interleaved groups, which needs no sorting.
 */
export function worstExamples(
  examples: Examples,
  coefficients: Float64Array,
  required: (index: number) => number,
  most: number,
): number[] {
  const shortfalls = new Float64Array(most);
  const worst = new Int32Array(most).fill(-1);
  for (let index = 0, group = 0; index < examples.count; index++, group = group + 1 < most ? group + 1 : 0) {
    const shortfall = required(index) - marginAt(examples, index, coefficients);
    if (shortfall <= shortfalls[group]! || shortfall <= toleranceAt(examples, index, required(index)))
      continue;
    shortfalls[group] = shortfall;
    worst[group] = index;
  }
  return [...worst].filter((index) => index >= 0);
}

/**
 * The coefficients with the least weighted sum of magnitudes that give each example its required margin.
 * Most of them tend to be 0. `start` lists examples that are likely to decide them.
 */
export async function sparsestFit(
  examples: Examples,
  required: (index: number) => number,
  { weights, largest, start }: { weights: readonly number[]; largest: number; start: readonly number[] },
  deadline: Deadline,
): Promise<Float64Array | undefined> {
  // Each coefficient is the difference of two unknowns that are not negative.
  const coefficientsOf = (values: Float64Array): Float64Array =>
    Float64Array.from(weights, (_, column) => values[column]! - values[column + examples.width]!);
  const constraintOf = (index: number): { coefficients: number[]; lower: number } => {
    const row = [...rowOf(examples, index)];
    return { coefficients: [...row, ...row.map((value) => -value)], lower: required(index) };
  };
  const maximise = [...weights, ...weights].map((weight) => -weight);
  const solution = await solveByRowGeneration(
    { maximise, unknowns: maximise.map(() => ({ lower: 0, upper: largest })), rows: start.map(constraintOf) },
    (values) =>
      worstExamples(examples, coefficientsOf(values), required, rowsPerRound(examples)).map(constraintOf),
    deadline,
  );
  return solution.kind === "optimal" ? coefficientsOf(solution.values) : undefined;
}

export function rowsPerRound({ width }: Examples): number {
  return width + 10;
}

/** A little more than glpk.js overlooks, so that no row is added twice. */
function toleranceAt({ width, rows }: Examples, index: number, required: number): number {
  let largest = 1;
  for (let at = index * width; at < (index + 1) * width; at++)
    largest = Math.max(largest, Math.abs(rows[at]!));
  return 2e-7 * (largest + Math.abs(required));
}
