import type { Deadline } from "../../core/deadline";
import { solveByRowGeneration, type Row } from "../../solvers/linear-program";
import { lowestExamples, rowOf, rowsPerRound, worstExamples, type Examples } from "./examples";

export interface Fit {
  readonly coefficients: Float64Array;
  /** The lowest margin of any example. */
  readonly margin: number;
}

/**
 * The coefficients that make the lowest margin as high as it can be, among those whose product with
 * `meanDifference` is 1. That rules out h = 0, so sets that touch get a useful h with a margin of 0.
 * Nothing, if the margin cannot reach `least`. The examples that `guess` finds hardest are tried first.
 */
export async function widestFit(
  examples: Examples,
  { meanDifference, guess, least }: { meanDifference: Float64Array; guess: Float64Array; least: number },
  deadline: Deadline,
): Promise<Fit | undefined> {
  const { width } = examples;
  const constraintOf = (index: number): Row => ({ coefficients: [...rowOf(examples, index), -1], lower: 0 });
  const bounds = Array.from({ length: width }, () => ({
    lower: -LARGEST_COEFFICIENT,
    upper: LARGEST_COEFFICIENT,
  }));
  const spread = Array.from({ length: rowsPerRound(examples) }, (_, step) =>
    Math.floor((step * examples.count) / rowsPerRound(examples)),
  );
  const start = new Set([...lowestExamples(examples, guess, 3 * width + 10), ...spread]);
  const solution = await solveByRowGeneration(
    {
      maximise: [...bounds.map(() => 0), 1],
      unknowns: [...bounds, { lower: least, upper: 1 }],
      rows: [{ coefficients: meanDifference, lower: 1, upper: 1 }, ...[...start].map(constraintOf)],
    },
    (values) =>
      worstExamples(examples, values, () => values[width]!, rowsPerRound(examples)).map(constraintOf),
    deadline,
  );
  if (solution.kind !== "optimal") return undefined;
  return { coefficients: solution.values.slice(0, width), margin: solution.values[width]! };
}

const LARGEST_COEFFICIENT = 1e4;
