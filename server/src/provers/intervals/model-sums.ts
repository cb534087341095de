/**
 * Uses Taylor models of functions that must not be negative. Any sum of them with weights that are not
 * negative is another such function, and a well chosen sum rules out a box that none of them rules out alone.
 */
import * as I from "../../algebra/interval";
import { balance } from "./balance";
import type { Frame, Model } from "./taylor";

export interface Relaxation {
  /** The best sum. */
  readonly model: Model;
  /** For each variable, how much of the gap that is left it seems to cause. */
  readonly blame: Float64Array;
}

/** The weight of a function that the best sum leaves out, in the choice of a variable to split. */
const IDLE_WEIGHT = 0.02;
/** Splitting gains little from a term that is linear, or that is negative throughout. */
const LINEAR_BLAME = 0.01;
const CONCAVE_BLAME = 0.5;

export function relax(models: readonly Model[], frame: Frame): Relaxation {
  const rows = models.map((model) => linearBound(model, frame));
  const scales = rows.map((row, index) =>
    normalise(row, Math.abs(row[0]! - models[index]!.coefficients[0]!)),
  );
  const weights = models.length > 1 ? balance(rows).weights : [1];
  const coefficients = new Float64Array(frame.size);
  const blame = new Float64Array(frame.dimension);
  let [error, size] = [0, 0];
  models.forEach((model, index) => {
    addBlame(blame, model, (weights[index]! + IDLE_WEIGHT) * scales[index]!, frame);
    const weight = weights[index]! * scales[index]!;
    if (!(weight > 0)) return;
    error += weight * model.error;
    for (let number = 0; number < coefficients.length; number++) {
      const term = weight * model.coefficients[number]!;
      coefficients[number]! += term;
      size += Math.abs(term);
    }
  });
  return { model: { coefficients, error: error + rounding(size + error, models.length) }, blame };
}

export function negateModel({ coefficients, error, errorShares }: Model): Model {
  return { coefficients: coefficients.map((value) => -value), error, errorShares };
}

/** Whether the function is surely positive on the whole box. */
export function isPositive({ coefficients, error }: Model): boolean {
  let size = error;
  for (let number = 1; number < coefficients.length; number++) size += Math.abs(coefficients[number]!);
  return coefficients[0]! > size + rounding(size, coefficients.length);
}

/** Narrows the box in place, losing no point where the function is 0 or more. False if none is left. */
export function narrowByModel(model: Model, frame: Frame, box: I.Interval[]): boolean {
  const { coefficients } = model;
  const { dimension, centre, radius } = frame;
  let size = model.error;
  for (let number = 0; number < coefficients.length; number++) size += Math.abs(coefficients[number]!);
  let highest = ceiling(model, frame, 1 + 2 * dimension) + rounding(size, coefficients.length);
  for (let place = 0; place < dimension; place++) {
    highest += crest(coefficients[1 + place]!, coefficients[1 + dimension + place]!);
  }
  if (highest < 0) return false;
  for (let place = 0; place < dimension; place++) {
    const slope = coefficients[1 + place]!;
    const bend = coefficients[1 + dimension + place]!;
    // Each point left has slope * d >= -reach.
    const reach = highest - crest(slope, bend) + Math.max(0, bend);
    if (!(reach < 0.9 * Math.abs(slope))) continue;
    const offsets = I.divide(I.of(-reach, Infinity), I.of(slope));
    const side = I.add(I.of(centre[place]!), I.multiply(I.of(radius[place]!), offsets));
    box[place] = I.intersect(box[place]!, side);
    if (I.isEmpty(box[place]!)) return false;
  }
  return true;
}

/** Scales a row's slopes, together with `extra`, to a total size of 1, and returns the factor. */
export function normalise(row: Float64Array, extra: number): number {
  let size = extra + 1e-12 * Math.abs(row[0]!) + 1e-200;
  for (let index = 1; index < row.length; index++) size += Math.abs(row[index]!);
  for (let index = 0; index < row.length; index++) row[index]! /= size;
  return 1 / size;
}

/** A constant and slopes that lie above the function, give or take rounding. */
function linearBound(model: Model, frame: Frame): Float64Array {
  const row = model.coefficients.slice(0, 1 + frame.dimension);
  row[0] = ceiling(model, frame, 1 + frame.dimension);
  return row;
}

/** The most that the constant, the error and the terms from a number on can add up to. */
function ceiling({ coefficients, error }: Model, { isSquare }: Frame, from: number): number {
  let total = coefficients[0]! + error;
  for (let number = from; number < coefficients.length; number++) {
    const value = coefficients[number]!;
    if (value > 0 || !isSquare[number]) total += Math.abs(value);
  }
  return total;
}

/** The maximum of slope * d + bend * d^2 on [-1, 1]. */
function crest(slope: number, bend: number): number {
  return Math.abs(slope) < -2 * bend ? (slope / (-4 * bend)) * slope : Math.abs(slope) + bend;
}

/** Well above the rounding error of a few operations on each of `count` numbers whose sizes add up to `size`. */
function rounding(size: number, count: number): number {
  return 4 * (count + 8) * Number.EPSILON * size + 1e-290;
}

function addBlame(blame: Float64Array, model: Model, weight: number, { factors, isSquare }: Frame): void {
  for (let number = 1; number < factors.length; number++) {
    const value = model.coefficients[number]!;
    if (value === 0) continue;
    const places = factors[number]!;
    const kind = places.length === 1 ? LINEAR_BLAME : value < 0 && isSquare[number] ? CONCAVE_BLAME : 1;
    const share = (weight * kind * Math.abs(value)) / places.length;
    for (const place of places) blame[place]! += share;
  }
  model.errorShares?.forEach((share, place) => (blame[place]! += weight * share));
}
