/** Trains the leaves of a tree whose splits are hard, and rounds their coefficients one by one. */
import * as Q from "../../../../algebra/rational";
import { addMultiple, dot } from "../../../../algebra/vectors";
import type { Deadline } from "../../../../core/deadline";
import { descend, type Loss } from "./descent";
import { leafOf, type Split } from "./splits";
import type { TrainingSet } from "./training-set";

export interface Leaves {
  /** For each leaf, the coefficient of each feature. */
  readonly coefficients: readonly (readonly Q.Rational[])[];
  /** The mean hinge loss of the rounded tree; 0 if it meets every constraint. */
  readonly loss: number;
}

/** After each coefficient is rounded, the others are trained again to make up for it. */
export function learnLeaves(set: TrainingSet, splits: readonly Split[], deadline: Deadline): Leaves {
  const leafSize = set.featureScales.length;
  const hinges = hingesOf(set, splits);
  const scaleAt = (index: number): number => set.featureScales[index % leafSize]!;
  const parameters = new Float64Array((splits.length + 1) * leafSize);
  const fixed = new Map<number, Q.Rational>();
  const rounded = (tolerance: number): Q.Rational[] =>
    Array.from(
      parameters,
      (value, index) => fixed.get(index) ?? Q.simplestNear(value / scaleAt(index), tolerance),
    );
  let best = { values: rounded(1), loss: Infinity };
  while (best.loss > 0 && fixed.size < parameters.length) {
    deadline.check();
    const free = [...parameters.keys()].filter((index) => !fixed.has(index));
    train(hinges, parameters, free, fixed.size === 0 ? 1500 : 400);
    for (const values of TOLERANCES.map(rounded)) {
      const loss = meanExcess(
        hinges,
        Float64Array.from(values, (value, index) => Q.toNumber(value) * scaleAt(index)),
      );
      if (loss < best.loss) best = { values, loss };
    }
    for (const [index, value] of nextToFix(parameters, free, scaleAt)) {
      fixed.set(index, value);
      parameters[index] = Q.toNumber(value) * scaleAt(index);
    }
  }
  return {
    coefficients: Array.from({ length: splits.length + 1 }, (_, leaf) =>
      best.values.slice(leaf * leafSize, (leaf + 1) * leafSize),
    ),
    loss: best.loss,
  };
}

const TOLERANCES = [0.5, 0.2, 0.05, 0.01];
/** Pulls coefficients towards 0, so that few features remain. */
const PENALTY = 1e-3;
/** A scaled coefficient below this adds nothing. */
const NEGLIGIBLE = 2e-3;
const ROUNDING_ERROR = 1e-9;

/** `constant + row · parameters` must not be positive. */
interface Hinge {
  readonly row: Float64Array;
  readonly constant: number;
}

function hingesOf({ rows, constraints, featureScales }: TrainingSet, splits: readonly Split[]): Hinge[] {
  const offsets = rows.map(({ inputs }) => leafOf(splits, inputs) * featureScales.length);
  return constraints.map(({ terms, constant }) => {
    const combined = new Float64Array((splits.length + 1) * featureScales.length);
    for (const { row, weight } of terms) addMultiple(combined, weight, rows[row]!.features, offsets[row]);
    return { row: combined, constant };
  });
}

function meanExcess(hinges: readonly Hinge[], parameters: Float64Array): number {
  const excesses = hinges.map(({ row, constant }) => constant + dot(row, parameters));
  return (
    excesses.reduce((total, excess) => total + (excess > ROUNDING_ERROR ? excess : 0), 0) / hinges.length
  );
}

function train(
  hinges: readonly Hinge[],
  parameters: Float64Array,
  free: readonly number[],
  steps: number,
): void {
  const trained = Float64Array.from(free, (index) => parameters[index]!);
  for (const index of free) parameters[index] = 0;
  const reduced = hinges.map(({ row, constant }) => ({
    row: Float64Array.from(free, (index) => row[index]!),
    constant: constant + dot(row, parameters),
  }));
  const loss: Loss = (values, gradient) => {
    let total = 0;
    for (const { row, constant } of reduced) {
      const excess = constant + dot(row, values);
      if (excess <= 0) continue;
      total += excess / reduced.length;
      addMultiple(gradient, 1 / reduced.length, row);
    }
    values.forEach((value, index) => {
      total += PENALTY * Math.abs(value);
      gradient[index]! += PENALTY * Math.sign(value);
    });
    return total;
  };
  descend(loss, trained, { steps, firstRate: 0.05, lastRate: 1e-4 });
  free.forEach((index, at) => (parameters[index] = trained[at]!));
}

/** All the negligible coefficients; or else the one that is nearest to a simple fraction. */
function nextToFix(
  parameters: Float64Array,
  free: readonly number[],
  scaleAt: (index: number) => number,
): [index: number, value: Q.Rational][] {
  const negligible = free.filter((index) => Math.abs(parameters[index]!) < NEGLIGIBLE);
  if (negligible.length > 0) return negligible.map((index) => [index, Q.ZERO]);
  const choices = free.map((index) => {
    const value = Q.simplestNear(parameters[index]! / scaleAt(index), 0.05);
    const distance = Math.abs(Q.toNumber(value) * scaleAt(index) - parameters[index]!);
    return { index, value, cost: (distance + NEGLIGIBLE) * Number(value.denominator) ** 2 };
  });
  const { index, value } = choices.reduce((a, b) => (b.cost < a.cost ? b : a));
  return [[index, value]];
}
