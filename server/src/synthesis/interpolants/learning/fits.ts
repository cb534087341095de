/** The linear programs that fit h to examples. */
import type { Deadline } from "../../../core/deadline";
import type { LinearSolution, Row } from "../../../provers/linear-program";
import { solveByRowGeneration } from "../../../provers/row-generation";
import {
  lowestExamples,
  requiredAt,
  rowOf,
  rowsPerRound,
  shortfallFinder,
  type Examples,
  type Required,
} from "./examples";

export interface Fit {
  readonly coefficients: Float64Array;
  /** The highest slope that every example meets. Where all demand 1 over a base of 0, it is the lowest margin. */
  readonly slope: number;
}

interface Aim {
  readonly meanDifference: Float64Array;
  /** The examples that this finds hardest are tried first. */
  readonly guess: Float64Array;
  readonly base?: number;
  /** The fit is given up once its slope cannot reach this. */
  readonly least: number;
}

/**
 * The coefficients that meet the highest slope, among those whose product with `meanDifference` is 1.
 * That rules out h = 0, so sets that touch get a useful h with a margin of 0.
 */
export function widestFit(
  examples: Examples,
  { meanDifference, guess, base = 0, least }: Aim,
  deadline: Deadline,
): Fit | undefined {
  const { width, count, demands } = examples;
  const constraintOf = (index: number): Row => ({
    coefficients: [...rowOf(examples, index), -demands[index]!],
    lower: base,
  });
  const free = Array.from({ length: width }, () => ({}));
  const steps = rowsPerRound(examples);
  const spread = Array.from({ length: steps }, (_, step) => Math.floor((step * count) / steps));
  const findShortfalls = shortfallFinder(examples);
  const solveFrom = (start: readonly number[]): LinearSolution =>
    solveByRowGeneration(
      {
        maximise: [...free.map(() => 0), 1],
        unknowns: [...free, { upper: 1 }],
        rows: [
          { coefficients: meanDifference, lower: 1, upper: 1 },
          ...[...new Set(start)].map(constraintOf),
        ],
      },
      (values) =>
        values[width]! < least
          ? []
          : findShortfalls(values, { base, slope: values[width]! }).map(constraintOf),
      deadline,
    );
  let solution = solveFrom([...lowestExamples(examples, guess, 3 * width + 10), ...spread]);
  // The hardest examples are often nearly equal, which can make the simplex method fail.
  if (solution.kind !== "optimal") solution = solveFrom(spread);
  if (solution.kind !== "optimal" || solution.values[width]! < least) return undefined;
  return { coefficients: solution.values.slice(0, width), slope: solution.values[width]! };
}

/**
 * The coefficients with the least weighted sum of magnitudes that give each example its required margin.
 * Most of them tend to be 0, the later ones first. `start` lists examples that are likely to decide them.
 */
export function sparsestFit(
  examples: Examples,
  required: Required,
  { largest, start }: { largest: number; start: readonly number[] },
  deadline: Deadline,
): Float64Array | undefined {
  const { width } = examples;
  // Each coefficient is the difference of two unknowns that are not negative.
  const coefficientsOf = (values: Float64Array): Float64Array =>
    values.slice(0, width).map((value, column) => value - values[column + width]!);
  const constraintOf = (index: number): Row => {
    const row = [...rowOf(examples, index)];
    return {
      coefficients: [...row, ...row.map((value) => -value)],
      lower: requiredAt(examples, index, required),
    };
  };
  const maximise = Array.from({ length: 2 * width }, (_, unknown) => -1 - (unknown % width) / width);
  const findShortfalls = shortfallFinder(examples);
  const solution = solveByRowGeneration(
    { maximise, unknowns: maximise.map(() => ({ lower: 0, upper: largest })), rows: start.map(constraintOf) },
    (values) => findShortfalls(coefficientsOf(values), required).map(constraintOf),
    deadline,
  );
  return solution.kind === "optimal" ? coefficientsOf(solution.values) : undefined;
}
