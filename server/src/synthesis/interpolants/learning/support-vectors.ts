/** A hard-margin support vector machine, by dual coordinate descent. A pass costs one product for each example. */
import { addMultiple, dot } from "../../../algebra/vectors";
import type { Deadline } from "../../../core/deadline";
import { marginAt, rowOf, type Examples } from "./examples";

const MOST_PASSES = 12;
/** Over the support vectors alone, between two passes over all examples. */
const SHORT_PASSES = 5;
/** The margins tend to 1 or more. */
const ENOUGH = 0.7;
const SAMPLES_FOR_SCALES = 1000;

/** `least` is the lowest margin, which is positive if the coefficients separate the examples. */
export function supportVectorFit(
  examples: Examples,
  deadline: Deadline,
): { coefficients: Float64Array; least: number } {
  const { width, count } = examples;
  const [coefficients, step, weights] = [
    new Float64Array(width),
    new Float64Array(width),
    new Float64Array(count),
  ];
  const writeStep = preconditioner(examples);
  const visit = (index: number): void => {
    const shortfall = 1 - marginAt(examples, index, coefficients);
    if (shortfall <= 0 && weights[index] === 0) return;
    deadline.check();
    const row = rowOf(examples, index);
    writeStep(row, step);
    const change = Math.max(-weights[index]!, shortfall / dot(row, step));
    weights[index]! += change;
    addMultiple(coefficients, change, step);
  };
  // The two sides take turns.
  let order = Array.from(weights.keys(), (at) => (at % 2 === 0 ? at / 2 : count - (at + 1) / 2));
  const everyOne = order;
  let least = -Infinity;
  for (let pass = 0; pass < MOST_PASSES && least < ENOUGH; pass++) {
    order.forEach(visit);
    for (let short = 0; short < SHORT_PASSES; short++)
      (order = order.filter((index) => weights[index]! > 0)).forEach(visit);
    least = Infinity;
    order = everyOne.filter((index) => {
      const margin = marginAt(examples, index, coefficients);
      least = Math.min(least, margin);
      return margin < 1 || weights[index]! > 0;
    });
  }
  return { coefficients, least };
}

/** Writes the step for a row as if each function had variance 1 and, where the template has a constant, mean 0. */
function preconditioner(examples: Examples): (row: Float64Array, step: Float64Array) => void {
  const { width, count, phiCount, rows } = examples;
  const [means, variances] = [new Float64Array(width), new Float64Array(width)];
  const stride = Math.ceil(count / SAMPLES_FOR_SCALES);
  const taken = Array.from({ length: Math.ceil(count / stride) }, (_, at) => at * stride);
  const valueAt = (index: number, column: number): number =>
    (index < phiCount ? 1 : -1) * rows[index * width + column]!;
  const constant = means.findIndex(
    (_, column) => rows[column] !== 0 && taken.every((index) => valueAt(index, column) === rows[column]),
  );
  for (let column = 0; column < width; column++) {
    if (constant >= 0 && column !== constant)
      for (const index of taken) means[column]! += valueAt(index, column) / taken.length;
    for (const index of taken)
      variances[column]! += (valueAt(index, column) - means[column]!) ** 2 / taken.length;
    variances[column] ||= 1;
  }
  return (row, step) => {
    const sign = constant < 0 ? 0 : row[constant]! / rows[constant]!;
    for (let column = 0; column < width; column++)
      step[column] = (row[column]! - sign * means[column]!) / variances[column]!;
    if (constant >= 0) step[constant]! -= dot(step, means) / rows[constant]!;
  };
}
