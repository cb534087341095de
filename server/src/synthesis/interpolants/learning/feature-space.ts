/**
 * A template, scaled so that linear programs over it are well conditioned: each function by its typical
 * magnitude, and each example to length 1, so that points far out count as directions.
 */
import { isBounded } from "../../../algebra/interval";
import { addMultiple, dot } from "../../../algebra/vectors";
import type { InterpolationProblem } from "../../../core/problem";
import type { Patch, Pool } from "../sample-pool";
import { bySide, SIDES, type BySide, type Side } from "../../../core/sides";
import type { Examples } from "./examples";
import { compileTemplate, type Template, type TemplateValues } from "./template";

export type Points = BySide<readonly Float64Array[]>;

export function pointsOf(pool: Pool): Points {
  return bySide((side) => pool[side].flatMap(({ points }) => points));
}

export class FeatureSpace {
  /** A coefficient of a scaled function is this many times that of the function itself. */
  readonly sizes: Float64Array;
  private readonly writeValues: BySide<TemplateValues>;
  private readonly row: Float64Array;

  /** Leaves out the functions that are undefined at one of the points. */
  static definedOn(template: Template, problem: InterpolationProblem, points: Points): FeatureSpace {
    const space = new FeatureSpace(template, problem, points);
    const defined = template.filter((_, column) => Number.isFinite(space.sizes[column]));
    return defined.length === template.length ? space : new FeatureSpace(defined, problem, points);
  }

  private constructor(
    readonly template: Template,
    problem: InterpolationProblem,
    points: Points,
  ) {
    this.writeValues = bySide((side) => compileTemplate(template, problem[side].variables));
    this.row = new Float64Array(template.length);
    const [ofPhi, ofPsi] = SIDES.map((side) =>
      typicalSizes(template.length, this.writeValues[side], points[side]),
    );
    this.sizes = ofPhi!
      .map((size, column) => Math.max(size, ofPsi![column]!))
      .map((size) => (size === 0 ? 1 : size));
  }

  /** Leaves out the points at which a function is undefined or overflows. */
  examplesOf(points: Points): Examples {
    const width = this.template.length;
    const rows = new Float64Array((points.phi.length + points.psi.length) * width);
    let [count, phiCount] = [0, 0];
    for (const side of SIDES) {
      phiCount = count;
      for (const point of points[side]) if (this.writeRow(side, point)) rows.set(this.row, width * count++);
    }
    // Entries many orders of magnitude below the others change no margin, and derail the simplex method.
    for (let at = 0; at < rows.length; at++) if (Math.abs(rows[at]!) < 1e-12) rows[at] = 0;
    return { width, count, phiCount, rows, demands: new Float64Array(count).fill(1) };
  }

  /** The direction from the mean of psi's points to that of phi's, where points far out count for little. */
  meanDifference(points: Points): Float64Array {
    const [ofPhi, ofPsi] = SIDES.map((side) => {
      const total = new Float64Array(this.template.length);
      let weight = 0;
      for (const point of points[side]) {
        const factor = this.writeRow(side, point);
        if (!factor) continue;
        weight += factor;
        addMultiple(total, 1, this.row);
      }
      return { mean: total.map((value) => value / weight), weight: weight / points[side].length };
    });
    const scale = Math.min(ofPhi!.weight, ofPsi!.weight);
    return ofPhi!.mean.map((value, column) => scale * (value + ofPsi!.mean[column]!));
  }

  /**
   * Searches every disjunct for points with a low margin, adds those below `wanted` to the pool, and returns
   * the lowest margin that it met.
   */
  challenge(pool: Pool, coefficients: Float64Array, wanted: number): number {
    let lowest = Infinity;
    for (const side of SIDES) {
      const marginOf = (point: Float64Array): number =>
        this.writeRow(side, point) ? dot(this.row, coefficients) : Infinity;
      const searches = Math.ceil(
        Math.min(MOST_SEARCHES, 2 + this.template.length / 2) / Math.sqrt(pool[side].length),
      );
      // Far out, every margin can be near 0. The plain value of h then finds the faults that lie close by.
      const plainValueOf = (point: Float64Array): number => {
        const factor = this.writeRow(side, point);
        return factor ? dot(this.row, coefficients) / factor : Infinity;
      };
      for (const patch of pool[side]) {
        const { finder } = patch;
        const added: Float64Array[] = [];
        for (const objective of finder.region.box.every(isBounded) ? [marginOf] : [marginOf, plainValueOf]) {
          for (const start of promisingStarts(patch, objective, searches)) {
            const point = finder.descend(start, objective);
            const margin = marginOf(point);
            lowest = Math.min(lowest, margin);
            const isNew =
              margin < marginOf(start) && added.every((other) => finder.separation(point, other) > 1e-8);
            if (margin < wanted && isNew) added.push(point);
          }
        }
        patch.points.push(...added);
      }
    }
    return lowest;
  }

  /** Returns the factor by which the row was shortened: 0 or NaN where it is of no use. */
  private writeRow(side: Side, point: Float64Array): number {
    const { row, sizes } = this;
    this.writeValues[side](point, row, 0);
    let squares = 1;
    for (let column = 0; column < row.length; column++) squares += (row[column]! /= sizes[column]!) ** 2;
    const factor = (side === "phi" ? 1 : -1) / Math.sqrt(squares);
    for (let column = 0; column < row.length; column++) row[column]! *= factor;
    return Math.abs(factor);
  }
}

const MOST_SEARCHES = 16;
const MOST_POINTS_FOR_SIZES = 200;

/** A quantile of each function's magnitude, which points far out do not move. */
export function typicalSizes(
  width: number,
  writeValues: TemplateValues,
  points: readonly Float64Array[],
  share = 0.75,
): Float64Array {
  const stride = Math.ceil(points.length / MOST_POINTS_FOR_SIZES);
  const chosen = points.filter((_, index) => index % stride === 0);
  const values = new Float64Array(chosen.length * width);
  chosen.forEach((point, index) => writeValues(point, values, index * width));
  const magnitudes = new Float64Array(chosen.length);
  return new Float64Array(width).map((_, column) => {
    for (let index = 0; index < chosen.length; index++)
      magnitudes[index] = Math.abs(values[index * width + column]!);
    const largest = magnitudes.sort().at(-1) ?? 0;
    const quantile = magnitudes[Math.floor(share * chosen.length)] ?? 0;
    return Number.isNaN(largest) || (quantile < 1e-9 && largest > 1e6 * quantile)
      ? Math.min(largest, 1)
      : quantile;
  });
}

/** The points with the lowest margins, but no two close together. */
function promisingStarts(
  { finder, points }: Patch,
  marginOf: (point: Float64Array) => number,
  count: number,
): Float64Array[] {
  const ranked = points
    .map((point) => ({ point, margin: marginOf(point) }))
    .sort((a, b) => a.margin - b.margin);
  const starts: Float64Array[] = [];
  for (const { point } of ranked) {
    if (starts.every((other) => finder.separation(point, other) > 0.04)) starts.push(point);
    if (starts.length === count) break;
  }
  return starts;
}
