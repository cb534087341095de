/**
 * The rows of the linear programs that fit h. Each holds the template's values at one sample, negated if the
 * sample is of psi, so that its product with the coefficients is the margin by which h is right about it.
 */
import { dot } from "../../../algebra/vectors";

export interface Examples {
  /** The size of the template. */
  readonly width: number;
  readonly count: number;
  /** The examples of phi come first. */
  readonly phiCount: number;
  readonly rows: Float64Array;
  /** See `Required`. */
  readonly demands: Float64Array;
}

export function rowOf({ width, rows }: Examples, index: number): Float64Array {
  return rows.subarray(index * width, (index + 1) * width);
}

export function marginAt({ width, rows }: Examples, index: number, coefficients: Float64Array): number {
  return dot(coefficients, rows, index * width);
}

/** The examples with the lowest margins, lowest first. */
export function lowestExamples(examples: Examples, coefficients: Float64Array, count: number): number[] {
  const margins = new Float64Array(examples.count).map((_, index) => marginAt(examples, index, coefficients));
  return [...margins.keys()].sort((a, b) => margins[a]! - margins[b]!).slice(0, count);
}

/** An example's margin must reach `base`, and `slope` times its demand on top of that. */
export interface Required {
  readonly base: number;
  readonly slope?: number;
}

export function requiredAt({ demands }: Examples, index: number, { base, slope = 0 }: Required): number {
  return base + slope * demands[index]!;
}

/**
 * Lets each example demand up to 1 by its squared distance from the nearest example of the other side. Where the
 * sets nearly touch, this keeps a fit from being as close to them everywhere as it has to be there.
 */
export function withDemandsByRoom(examples: Examples): Examples {
  const { width, count, phiCount, rows } = examples;
  const demands = new Float64Array(count).fill(1);
  for (let first = 0; first < phiCount; first++) {
    for (let second = phiCount; second < count; second++) {
      const enough = Math.max(demands[first]!, demands[second]!);
      let squares = 0;
      for (let column = 0; column < width && squares < enough; column++) {
        squares += (rows[first * width + column]! + rows[second * width + column]!) ** 2;
      }
      demands[first] = Math.min(demands[first]!, squares);
      demands[second] = Math.min(demands[second]!, squares);
    }
  }
  return { ...examples, demands };
}

/**
 * Gives a round's worth of examples that fall short of their margin, or none if there are none. Where looking at
 * all examples costs more than a solve, it looks at a shortlist first: a thinned-out share, and all that ever fell short.
 */
export function shortfallFinder(
  examples: Examples,
): (coefficients: Float64Array, required: Required) => number[] {
  const keepsShortlist = examples.count > 200 * examples.width;
  let shortlist = Array.from(
    { length: keepsShortlist ? examples.count / THINNING : 0 },
    (_, step) => step * THINNING,
  );
  return (values, required) => {
    const coefficients = values.subarray(0, examples.width);
    const fallsShort = (index: number): boolean => {
      const wanted = requiredAt(examples, index, required);
      const shortfall = wanted - marginAt(examples, index, coefficients);
      return shortfall > 0 && shortfall > toleranceAt(examples, index, wanted);
    };
    let found = shortlist.filter(fallsShort);
    if (found.length === 0) {
      const failing = failingExamples(examples, coefficients, required);
      if (keepsShortlist) shortlist = shortlist.concat(failing);
      found = failing.filter(fallsShort);
    }
    return worstOf(found, examples, coefficients, required);
  };
}

export function without(examples: Examples, dropped: ReadonlySet<number>): Examples {
  const { width } = examples;
  const rows = new Float64Array(examples.rows.length);
  let [count, phiCount] = [0, 0];
  for (let index = 0; index < examples.count; index++) {
    if (dropped.has(index)) continue;
    rows.set(rowOf(examples, index), width * count++);
    if (index < examples.phiCount) phiCount++;
  }
  return {
    width,
    count,
    phiCount,
    rows,
    demands: examples.demands.filter((_, index) => !dropped.has(index)),
  };
}

export function rowsPerRound({ width }: Examples): number {
  return width + 10;
}

const THINNING = 37;

export function failingExamples(
  { width, count, rows, demands }: Examples,
  coefficients: Float64Array,
  { base, slope = 0 }: Required,
): number[] {
  const failing: number[] = [];
  // Two rows at a time, so that no addition waits for the one before.
  for (let index = 0; index < count; index += 2) {
    const other = Math.min(index + 1, count - 1);
    let first = -slope * demands[index]!;
    let second = -slope * demands[other]!;
    for (let column = 0; column < width; column++) {
      first += coefficients[column]! * rows[index * width + column]!;
      second += coefficients[column]! * rows[other * width + column]!;
    }
    if (first < base) failing.push(index);
    if (second < base && other > index) failing.push(other);
  }
  return failing;
}

/** The worst of each of several interleaved groups, which needs no sorting. */
export function worstOf(
  indices: readonly number[],
  examples: Examples,
  coefficients: Float64Array,
  required: Required,
): number[] {
  const groups = rowsPerRound(examples);
  const shortfalls = new Float64Array(groups).fill(-Infinity);
  const worst = indices.slice(0, groups);
  indices.forEach((index, position) => {
    const group = position % groups;
    const shortfall = requiredAt(examples, index, required) - marginAt(examples, index, coefficients);
    if (shortfall <= shortfalls[group]!) return;
    shortfalls[group] = shortfall;
    worst[group] = index;
  });
  return worst;
}

/** A little more than the simplex method overlooks, so that no row is added twice. */
function toleranceAt({ width, rows }: Examples, index: number, required: number): number {
  let largest = 1;
  for (let at = index * width; at < (index + 1) * width; at++)
    largest = Math.max(largest, Math.abs(rows[at]!));
  return 2e-7 * (largest + Math.abs(required));
}
