/**
 * Finds points of any region, be it thin, unbounded or of high dimension, by Newton's method, and moves
 * within it. The points are not uniform, and may miss the region by a rounding error.
 */
import { gapOf } from "../../algebra/comparison";
import { arraySlots, expressionCode, generate } from "../../algebra/compile";
import type { Relation } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { variablesOf } from "../../algebra/traverse";
import { dot } from "../../algebra/vectors";
import type { Deadline } from "../../core/deadline";
import { solveEqualities } from "./equalities";
import { HUGE, type Frame } from "./frames";
import { linearisedStep, type Plane } from "./linearised-step";
import { cuttingComparisons, type Region } from "./region";

/** The caller's source of chance, for the starting points. */
export interface Draws {
  next(): number;
  between(low: number, high: number): number;
  normal(): number;
}

export class PointFinder {
  readonly definitions: ReadonlyMap<string, Expression>;
  private readonly axes: readonly Axis[];
  private readonly relations: readonly Relation[];
  /** Fills in the defined variables, and writes how far each comparison is from failing. */
  private readonly measure: (point: Float64Array, slacks: Float64Array) => void;
  private readonly slacks: Float64Array;
  private readonly nearbySlacks: Float64Array;

  constructor(
    readonly region: Region,
    frames: ReadonlyMap<string, Frame>,
    private readonly deadline: Deadline,
  ) {
    const { definitions, remaining } = solveEqualities(region.comparisons);
    const cutting = new Set(cuttingComparisons(region));
    const checked = remaining.filter(
      (comparison) =>
        cutting.has(comparison) || [...variablesOf(comparison)].some((name) => definitions.has(name)),
    );
    const slots = arraySlots(region.variables);
    const steps = [
      ...[...definitions].map(([name, value]) => `${slots(name)} = ${expressionCode(value, slots)};`),
      ...checked.map(
        (comparison, index) => `slacks[${index}] = ${expressionCode(gapOf(comparison), slots)};`,
      ),
    ];
    this.definitions = definitions;
    this.measure = generate(`const at = 0; return (x, slacks) => { ${steps.join("")} };`);
    this.relations = checked.map(({ relation }) => relation);
    this.slacks = new Float64Array(checked.length);
    this.nearbySlacks = new Float64Array(checked.length);
    this.axes = region.variables.flatMap((name, place) => {
      const side = region.box[place]!;
      const isBounded = I.width(side) < HUGE;
      const frame = isBounded ? { centre: I.midpoint(side), unit: I.width(side) / 2 } : frames.get(name)!;
      return definitions.has(name) ? [] : [{ place, isBounded, ...side, ...frame }];
    });
  }

  /** A point of the region, or nothing if this attempt found none. Most lie near the frames; some lie far out. */
  randomPoint(random: Draws): Float64Array | undefined {
    const point = this.guess(random, random.next() < FAR_SHARE ? random.between(0, 4) : 0);
    return this.project(point) ? point : undefined;
  }

  /** A point near the frames, if it happens to lie in the region. That costs much less than moving it there. */
  luckyPoint(random: Draws): Float64Array | undefined {
    const point = this.guess(random, 0);
    this.measure(point, this.slacks);
    return point.every(Number.isFinite) && this.satisfiesAll() ? point : undefined;
  }

  /** Moves the point into the region, and says whether it got there. */
  project(point: Float64Array): boolean {
    this.deadline.check();
    const still = new Float64Array(this.axes.length);
    this.move(point, still);
    let shortest = Infinity;
    let stalls = 0;
    for (let iteration = 0; iteration < MOST_ITERATIONS && stalls < MOST_STALLS; iteration++) {
      if (!point.every(Number.isFinite) || !this.slacks.every(Number.isFinite)) return false;
      if (this.satisfiesAll()) return true;
      const planes = this.planesAt(point);
      const distance = planes.reduce(
        (most, { value, isEquality }) => Math.max(most, isEquality ? Math.abs(value) : -value),
        0,
      );
      if (distance < CLOSE && this.satisfiesStrictComparisons()) return true;
      if (distance > 0.9 * shortest) stalls++;
      shortest = Math.min(shortest, distance);
      this.move(point, this.stepFrom(point, planes, still));
    }
    return false;
  }

  /** A point of the region near a local minimum of the objective, by projected gradient descent. */
  descend(
    start: Float64Array,
    objective: (point: Float64Array) => number,
    shortestStride = 1e-5,
  ): Float64Array {
    let [point, value, stride] = [start.slice(), objective(start), 0.2];
    let local: { planes: Plane[]; downhill: Float64Array } | undefined;
    for (let iteration = 0; iteration < MOST_DESCENTS && stride > shortestStride; iteration++) {
      local ??= { planes: this.planesAt(point), downhill: this.downhillAt(point, objective) };
      const length = stride * this.distanceOut(point);
      const step = this.stepFrom(
        point,
        local.planes,
        local.downhill.map((slope) => slope * length),
      );
      if (!(dot(step, step) > 1e-15)) break;
      const next = point.slice();
      this.move(next, step);
      const nextValue = this.project(next) && this.distanceOut(next) < FARTHEST ? objective(next) : Infinity;
      const isLower = nextValue < value;
      stride = isLower ? Math.min(2 * stride, 4) : stride / 4;
      if (!isLower) continue;
      point = next;
      value = nextValue;
      local = undefined;
    }
    return point;
  }

  /** The squared distance between two points, in units of the frames. Far out, only their directions count. */
  separation(a: Float64Array, b: Float64Array): number {
    const [aOut, bOut] = [this.distanceOut(a), this.distanceOut(b)];
    let total = 0;
    for (const { place, centre, unit } of this.axes) {
      if (unit > 0) total += (((a[place]! - centre) / aOut - (b[place]! - centre) / bOut) / unit) ** 2;
    }
    return total + (1 / aOut - 1 / bOut) ** 2;
  }

  /** Unbounded coordinates reach up to this many powers of ten past their frames. */
  private guess(random: Draws, decades: number): Float64Array {
    const point = new Float64Array(this.region.variables.length);
    for (const { place, isBounded, low, high, centre, unit } of this.axes) {
      const reach = decades === 0 ? 2 : 2 * 10 ** (decades * Math.min(1, 2 * random.next()));
      point[place] = isBounded
        ? random.between(low, high)
        : Math.min(high, Math.max(low, centre + reach * unit * random.normal()));
    }
    return point;
  }

  private satisfiesAll(): boolean {
    return this.relations.every((relation, index) => isSatisfied(relation, this.slacks[index]!));
  }

  private satisfiesStrictComparisons(): boolean {
    return this.relations.every(
      (relation, index) =>
        (relation !== "!=" && relation[1] === "=") || isSatisfied(relation, this.slacks[index]!),
    );
  }

  /** The comparisons to first order, in units of the frames. One that has no slope is infinitely far or near. */
  private planesAt(point: Float64Array): Plane[] {
    const { slacks, nearbySlacks, relations } = this;
    if (relations.length === 0) return [];
    const normals = relations.map(() => new Float64Array(this.axes.length));
    this.probe(point, (axis, weight) => {
      for (let index = 0; index < normals.length; index++)
        normals[index]![axis]! += weight * nearbySlacks[index]!;
    });
    this.measure(point, slacks);
    const planes: Plane[] = [];
    normals.forEach((normal, index) => {
      const relation = relations[index]!;
      const length = Math.sqrt(dot(normal, normal));
      const hasSlope = length > 0 && length < Infinity;
      if ((relation === "!=" || !hasSlope) && isSatisfied(relation, slacks[index]!)) return;
      for (let axis = 0; axis < normal.length; axis++) normal[axis] = hasSlope ? normal[axis]! / length : 0;
      const isEquality = relation === "==";
      const value = hasSlope ? slacks[index]! / length - (isEquality ? 0 : INSIDE) : -Infinity;
      planes.push({ normal, value, isEquality });
    });
    return planes;
  }

  private downhillAt(point: Float64Array, objective: (point: Float64Array) => number): Float64Array {
    const slopes = new Float64Array(this.axes.length);
    this.probe(point, (axis, weight) => (slopes[axis]! -= weight * objective(point)));
    const length = Math.sqrt(dot(slopes, slopes));
    return slopes.map((slope) => slope / length);
  }

  /** Visits both ends of a central difference along each axis, without leaving the box. */
  private probe(point: Float64Array, visit: (axis: number, weight: number) => void): void {
    this.axes.forEach(({ place, unit, low, high }, axis) => {
      const value = point[place]!;
      const reach = 1e-6 * unit + 1e-9 * Math.abs(value);
      const below = Math.max(low, value - reach);
      const above = Math.min(high, value + reach);
      if (below === above) return;
      point[place] = above;
      this.measure(point, this.nearbySlacks);
      visit(axis, unit / (above - below));
      point[place] = below;
      this.measure(point, this.nearbySlacks);
      visit(axis, -unit / (above - below));
      point[place] = value;
    });
    this.measure(point, this.nearbySlacks);
  }

  private stepFrom(point: Float64Array, planes: readonly Plane[], wish: Float64Array): Float64Array {
    const reach = 8 * this.distanceOut(point);
    const lowest = new Float64Array(wish.length);
    const highest = new Float64Array(wish.length);
    this.axes.forEach(({ place, unit, low, high }, axis) => {
      if (unit === 0) return;
      lowest[axis] = Math.max(-reach, (low - point[place]!) / unit);
      highest[axis] = Math.min(reach, (high - point[place]!) / unit);
    });
    return linearisedStep(planes, wish, lowest, highest);
  }

  private move(point: Float64Array, step: Float64Array): void {
    this.axes.forEach(({ place, unit, low, high }, axis) => {
      point[place] = Math.min(high, Math.max(low, point[place]! + unit * step[axis]!));
    });
    this.measure(point, this.slacks);
  }

  /** How many units the point lies from the centre of the frames, and at least 1. */
  private distanceOut(point: Float64Array): number {
    let most = 1;
    for (const { place, centre, unit, isBounded } of this.axes) {
      if (!isBounded) most = Math.max(most, Math.abs(point[place]! - centre) / unit);
    }
    return most;
  }
}

const FAR_SHARE = 0.2;
const FARTHEST = 1e6;
const MOST_ITERATIONS = 80;
const MOST_STALLS = 8;
const MOST_DESCENTS = 24;
/** In units of the frames: how near to the region is as good as in it, and how far inside a step aims. */
const CLOSE = 1e-10;
const INSIDE = 1e-12;

/** A variable that is not defined by an equality. */
interface Axis extends Frame, I.Interval {
  readonly place: number;
  readonly isBounded: boolean;
}

function isSatisfied(relation: Relation, slack: number): boolean {
  if (relation === "==" || relation === "!=") return (slack === 0) === (relation === "==");
  return relation[1] === "=" ? slack >= 0 : slack > 0;
}
