/** Program (12) of Xue and Zhan: the h that leaves the thickest slab between the samples of the two formulas. */
import type { Deadline } from "../../../core/deadline";
import type { InterpolationOptions } from "../../../core/problem";
import { scaleOf, type Row } from "../../../provers/linear-program";
import { solveByRowGeneration } from "../../../provers/row-generation";
import {
  failingExamples,
  marginAt,
  requiredAt,
  rowOf,
  shortfallFinder,
  worstOf,
  type Examples,
  type Required,
} from "./examples";
import { sparsestFit } from "./fits";
import { supportVectorFit } from "./support-vectors";

/** `gap` is the paper's γ. The examples of phi demand 1, and those of psi 0. A string says why there is no solution. */
export function thickestSlab(
  examples: Examples,
  { margin, maxCoefficient, maxGap }: InterpolationOptions,
  deadline: Deadline,
): { coefficients: Float64Array; gap: number } | string {
  const { width, phiCount } = examples;
  const wide =
    width > WIDEST_FOR_SIMPLEX ? thickSlab(examples, margin, maxCoefficient, maxGap, deadline) : undefined;
  if (wide) return wide;
  const requiredFor = (gap: number): Required => ({ base: gap, slope: margin });
  const constraintOf = (index: number): Row => {
    const coefficients = new Float64Array(width + 1).fill(-1);
    coefficients.set(rowOf(examples, index));
    return { coefficients, lower: requiredAt(examples, index, requiredFor(0)) };
  };
  const bounded = Array.from({ length: width }, () => ({ lower: -maxCoefficient, upper: maxCoefficient }));
  const findShortfalls = shortfallFinder(examples);
  const solution = solveByRowGeneration(
    {
      maximise: [...bounded.map(() => 0), 1],
      unknowns: [...bounded, { lower: 0, upper: maxGap }],
      rows: outermostExamples(examples).map(constraintOf),
    },
    (values) => findShortfalls(values, requiredFor(values[width]!)).map(constraintOf),
    deadline,
  );
  if (solution.kind === "infeasible") return INFEASIBLE;
  if (solution.kind !== "optimal") return ILL_CONDITIONED;
  const gap = solution.values[width]!;
  // At the largest gap there are many optima, of which the one with the smallest coefficients reads best.
  const optimum =
    gap < maxGap
      ? solution.values.subarray(0, width)
      : sparsestFit(examples, requiredFor(gap), { largest: maxCoefficient, start: [] }, deadline);
  if (!optimum) return ILL_CONDITIONED;
  const coefficients = shortened(optimum);
  const isWrong = (index: number): boolean => index < phiCount || marginAt(examples, index, coefficients) < 0;
  return failingExamples(examples, coefficients, { base: Number.MIN_VALUE }).some(isWrong)
    ? ILL_CONDITIONED
    : { coefficients, gap };
}

/** A feasible solution, which need not be the best: the widest separator, scaled to the bounds. */
function thickSlab(
  examples: Examples,
  margin: number,
  maxCoefficient: number,
  maxGap: number,
  deadline: Deadline,
): { coefficients: Float64Array; gap: number } | undefined {
  const { coefficients, least } = supportVectorFit(examples, deadline);
  const scale = Math.min(maxCoefficient / scaleOf(coefficients), (maxGap + margin) / least);
  const gap = Math.min(maxGap, scale * least - margin);
  return least > 0 && gap >= 0
    ? { coefficients: shortened(coefficients.map((value) => scale * value)), gap }
    : undefined;
}

/** A solver's own error is far larger than what lies past twelve digits. */
function shortened(coefficients: Float64Array): Float64Array {
  return coefficients.map((value) => Number(value.toPrecision(12)));
}

/** The examples of each side that reach farthest towards the other side's mean. They tend to decide the optimum. */
function outermostExamples(examples: Examples): number[] {
  const { width, count, phiCount, rows } = examples;
  const stride = Math.ceil(count / (100 * width));
  const direction = new Float64Array(width);
  for (let index = 0; index < count; index += stride) {
    const weight = 1 / (index < phiCount ? phiCount : count - phiCount);
    for (let column = 0; column < width; column++)
      direction[column]! += weight * rows[index * width + column]!;
  }
  const indices = Array.from({ length: Math.ceil(count / stride) }, (_, step) => step * stride);
  const sides = [indices.filter((index) => index < phiCount), indices.filter((index) => index >= phiCount)];
  return sides.flatMap((side) => worstOf(side, examples, direction, { base: 0 }));
}

/** The simplex method's cost grows with about the cube of the template's size. */
const WIDEST_FOR_SIMPLEX = 200;
const INFEASIBLE =
  "No combination of the template separates the samples: the sets may overlap. Raise the degree or max_coefficient, lower the margin, or use the default method.";
const ILL_CONDITIONED =
  "The scenario program is too badly scaled to solve in floating point. Rescale the variables, lower the degree, or use the default method.";
