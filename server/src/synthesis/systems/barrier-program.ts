/**
 * The conditions on a barrier g >= 0 at sample points, as rows that are linear in its coefficients: g is positive on
 * reached states and negative on unsafe ones, Lg >= λ g along a flow, and g' >= μ g across a jump.
 */
import { compileCondition } from "../../algebra/compile";
import { ZERO } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { lieDerivative } from "../../algebra/smoothness";
import { substitute } from "../../algebra/traverse";
import { dot } from "../../algebra/vectors";
import type { Transition } from "../../core/system";
import { typicalSizes } from "../interpolants/learning/feature-space";
import { compileTemplate, type Template } from "../interpolants/learning/template";
import type { Patch } from "../interpolants/sample-pool";
import type { Falsifier } from "./falsification";
import type { StateSpace } from "./state-space";
import { NOISE, widestMargin, type Margin } from "./widest-margin";

/** Where a condition is asked. Without a finder, it is asked at these points only. */
export interface Site extends Partial<Patch> {
  readonly kind: "reached" | "unsafe" | Transition["kind"];
  readonly mode: number;
  readonly transition?: Transition;
  readonly points: Float64Array[];
}

/**
 * Any multiplier will do, and it may differ from point to point. Following `guide`, a barrier near the one that is
 * sought, it asks less the farther a point lies from the boundary. With no `focus` it is constant.
 */
export interface Multipliers {
  readonly lambda: number;
  readonly mu: number;
  readonly focus: number;
  readonly guide?: Float64Array;
}

interface Values {
  /** The template's values at a point, and their length. */
  readonly here: Float64Array;
  readonly size: number;
  /** Their rates along the flow or their values after the jump, and the length of those. */
  readonly next: Float64Array | undefined;
  readonly nextSize: number;
  /** Of its row. */
  readonly weight: number;
}

/** What the reached and the unsafe states ask, which no multiplier changes. */
interface Ends {
  readonly points: number;
  readonly rows: Float64Array;
  /** The rows that also ask for a share of the classifier's margin. */
  readonly firm: Float64Array;
  readonly classifier: Margin;
}

const CONSTANT: Multipliers = { lambda: 0, mu: 1, focus: 0 };
/** A near miss keeps this share of the classifier's margin, by rows that weigh this much more. */
const FIRM_SHARE = 0.1;
const FIRMNESS = 30;
const CHALLENGE_WORK = 5_000;
const SHORTEST_STRIDE = 2e-3;
const CLOSE_MISS = 0.1;

export class BarrierProgram {
  /** A coefficient is this many times that of the function itself. */
  readonly sizes: Float64Array;
  readonly width: number;
  private readonly evaluators = new Map<Site, (point: Float64Array) => Values | undefined>();
  /** From the mean of the unsafe points to that of the reached ones. */
  private readonly direction: Float64Array;
  private knownEnds?: Ends;
  private readonly known = new Map<Site, (Values | undefined)[]>();

  /** With `blocks`, each mode has coefficients of its own, and a mode that is not listed has none. */
  constructor(
    private readonly space: StateSpace,
    falsifier: Falsifier,
    readonly sites: readonly Site[],
    readonly template: Template,
    readonly blocks: readonly number[] | undefined,
    /** The slowest rate that matters. */
    private readonly pace: number,
  ) {
    const { names, withInputs, modes, system } = space;
    const { simulator } = falsifier;
    const size = template.length;
    const writeValues = compileTemplate(template, names);
    const sizesOn = (kind: Site["kind"], share: number): Float64Array =>
      typicalSizes(
        size,
        writeValues,
        sites.flatMap((site) => (site.kind === kind ? site.points : [])),
        share,
      );
    const unsafeSizes = sizesOn("unsafe", 0.5);
    const sizes = sizesOn("reached", 0.75)
      .map((own, column) => Math.max(own, unsafeSizes[column]!))
      .map((own) => (own > 1e-12 && own < Infinity ? own : 1));
    this.width = size * (blocks?.length ?? 1);
    this.direction = new Float64Array(this.width);
    this.sizes = new Float64Array(this.width).map((_, column) => sizes[column % size]!);
    const scaled = (
      write: typeof writeValues,
      point: Float64Array,
      mode: number,
    ): Float64Array | undefined => {
      const start = blocks ? size * blocks.indexOf(mode) : 0;
      if (start < 0) return undefined;
      const values = new Float64Array(this.width);
      write(point, values, start);
      let total = 0;
      for (let column = 0; column < size; column++) total += values[start + column]! /= sizes[column]!;
      return Number.isFinite(total) ? values : undefined;
    };
    const isInRanges = compileCondition(system.ranges, simulator.names);
    const rates = new Map<string, typeof writeValues>();
    for (const site of sites) {
      const { transition, mode } = site;
      const index = transition ? system.transitions.indexOf(transition) : -1;
      if (transition?.kind === "flow" && !rates.has(`${mode} ${index}`)) {
        const terms = template.map((feature) =>
          substitute(lieDerivative(feature, transition.equations) ?? ZERO, modes[mode]!),
        );
        rates.set(`${mode} ${index}`, compileTemplate(terms, withInputs));
      }
      const writeRates = rates.get(`${mode} ${index}`);
      const state = simulator.stateOf(
        names.map(() => 0),
        mode,
      );
      this.known.set(site, []);
      this.evaluators.set(site, (point) => {
        const here = scaled(writeValues, point, mode);
        if (!here || !transition) return here && valuesOf(here, undefined, 1);
        if (!writeRates) state.set(point);
        const after = writeRates ? undefined : simulator.valuesOf(index, state);
        const next = after
          ? isInRanges(after) && scaled(writeValues, after, simulator.modeOf(after))
          : scaled(writeRates!, point, mode);
        return next ? valuesOf(here, next, after ? remoteness(space, point) : 1) : undefined;
      });
    }
  }

  /** The coefficients that best tell the reached states from the unsafe ones, if any do. Call this before `fit`. */
  classifier(): Float64Array | undefined {
    const { direction, width } = this;
    for (const wanted of ["reached", "unsafe"]) {
      const rows = this.rows(
        CONSTANT,
        this.sites.filter(({ kind }) => kind === wanted),
      );
      for (let at = 0; at < rows.length; at++) direction[at % width]! += (width / rows.length) * rows[at]!;
    }
    if (!direction.every(Number.isFinite) || direction.every((value) => value === 0)) return undefined;
    const { coefficients, margin } = this.ends().classifier;
    return margin > NOISE ? coefficients : undefined;
  }

  /** Coefficients that wrap the reached states closely, by telling them from all points outside a box around them. */
  wrapper(): Float64Array {
    const reached = this.sites.filter(({ kind }) => kind === "reached");
    const points = reached.flatMap((site) => site.points);
    const sides = this.space.names.map((_, place) =>
      points.map((point) => I.of(point[place]!)).reduce(I.hull),
    );
    const isOutside = (point: Float64Array): boolean =>
      sides.some((side, place) => Math.abs(point[place]! - I.midpoint(side)) > 0.8 * I.width(side));
    const rows = [
      ...this.rows(
        CONSTANT,
        this.sites.filter(({ transition }) => !transition),
      ),
    ];
    for (const site of this.sites.filter(({ transition }) => transition)) {
      this.valuesAt(site).forEach((values, at) => {
        if (values && isOutside(site.points[at]!))
          rows.push(...values.here.map((value) => -value / values.size));
      });
    }
    return widestMargin(Float64Array.from(rows), this.direction, this.space.context.deadline).coefficients;
  }

  /** Where there is no solution, the nearest miss among those that still tell the reached states from the unsafe ones. */
  fit(multipliers: Multipliers, guess?: Float64Array): Margin {
    const { direction } = this;
    const { deadline } = this.space.context;
    const ends = this.ends();
    if (!(ends.classifier.margin > NOISE)) return { ...ends.classifier, margin: -Infinity };
    const rows = this.rows(
      multipliers,
      this.sites.filter(({ transition }) => transition),
      ends.firm,
    );
    this.space.work += rows.length;
    const near = widestMargin(rows, direction, deadline, guess);
    if (near.margin < -CLOSE_MISS) return near;
    rows.set(ends.rows);
    const even = widestMargin(rows, direction, deadline, near.coefficients);
    return even.margin > NOISE ? even : near;
  }

  /** The product of each with the coefficients should be positive. */
  rows(multipliers: Multipliers, sites = this.sites, first: ArrayLike<number> = []): Float64Array {
    const rows = new Float64Array(first.length + this.width * pointsIn(sites));
    rows.set(first);
    let start = first.length;
    for (const site of sites) {
      const known = this.valuesAt(site);
      for (let at = 0; at < known.length; at++)
        if (this.writeRow(site, known[at], multipliers, rows, start)) start += this.width;
    }
    return rows.subarray(0, start);
  }

  /** Searches each site from its worst points, keeps what it finds below `wanted`, and returns the lowest margin met. */
  challenge(coefficients: Float64Array, multipliers: Multipliers, wanted: number): number {
    const row = new Float64Array(this.width);
    this.space.work += CHALLENGE_WORK * this.width;
    let lowest = Infinity;
    for (const site of this.sites) {
      const { finder, points } = site;
      if (!finder) continue;
      const marginOf = (values: Values | undefined): number =>
        this.writeRow(site, values, multipliers, row, 0) ? dot(row, coefficients) : Infinity;
      const evaluate = this.evaluators.get(site)!;
      const marginAt = (point: Float64Array): number => marginOf(evaluate(point));
      const margins = this.valuesAt(site).map(marginOf);
      const searches = site.transition ? 2 + Math.min(6, this.template.length / 3) : 2;
      const starts: Float64Array[] = [];
      for (let tries = 0; tries < 8 * searches && starts.length < searches; tries++) {
        const margin = Math.min(...margins);
        if (!(margin < Infinity)) break;
        const at = margins.indexOf(margin);
        margins[at] = Infinity;
        if (starts.some((other) => finder.separation(points[at]!, other) < 0.01)) continue;
        starts.push(points[at]!);
        const found = finder.descend(points[at]!, marginAt, SHORTEST_STRIDE);
        const least = marginAt(found);
        lowest = Math.min(lowest, least);
        if (least < Math.min(wanted, margin)) points.push(found);
        if (least > 2 * wanted && starts.length >= searches / 2) break;
      }
    }
    return lowest;
  }

  private ends(): Ends {
    const { direction, width, knownEnds } = this;
    const sites = this.sites.filter(({ transition }) => !transition);
    if (knownEnds?.points === pointsIn(sites)) return knownEnds;
    const rows = this.rows(CONSTANT, sites);
    const classifier = widestMargin(
      rows,
      direction,
      this.space.context.deadline,
      knownEnds?.classifier.coefficients,
    );
    const kept = (FIRM_SHARE * classifier.margin) / dot(classifier.coefficients, direction);
    const firm = rows.map((value, at) => FIRMNESS * (value - kept * direction[at % width]!));
    return (this.knownEnds = { points: pointsIn(sites), rows, firm, classifier });
  }

  private valuesAt(site: Site): readonly (Values | undefined)[] {
    const known = this.known.get(site)!;
    while (known.length < site.points.length)
      known.push(this.evaluators.get(site)!(site.points[known.length]!));
    return known;
  }

  /** False where the point asks nothing. */
  private writeRow(
    { kind }: Site,
    values: Values | undefined,
    { lambda, mu, focus, guide }: Multipliers,
    rows: Float64Array,
    start: number,
  ): boolean {
    if (!values) return false;
    const { here, size, next, nextSize, weight } = values;
    const { width } = this;
    let factor = kind === "unsafe" ? -1 : 1;
    if (next) {
      const lean = guide && focus > 0 ? (focus * dot(guide, here)) / size : 0;
      factor = kind === "flow" ? lean * (nextSize / size + this.pace) - lambda : -jumpFactor(mu, lean);
    }
    let squares = 0;
    for (let column = 0; column < width; column++) {
      const value = factor * here[column]! + (next ? next[column]! : 0);
      rows[start + column] = value;
      squares += value * value;
    }
    if (!(squares > 1e-22 * size * size)) return false;
    const scale = weight / Math.sqrt(squares);
    for (let column = 0; column < width; column++) rows[start + column]! *= scale;
    return true;
  }
}

function valuesOf(here: Float64Array, next: Float64Array | undefined, weight: number): Values {
  return {
    here,
    size: Math.sqrt(dot(here, here)),
    next,
    nextSize: next ? Math.sqrt(dot(next, next)) : 0,
    weight,
  };
}

function pointsIn(sites: readonly Site[]): number {
  return sites.reduce((total, { points }) => total + points.length, 0);
}

/** Far out along an unbounded variable, a jump's condition holds by a margin that shrinks with the distance. */
function remoteness({ names, box, frames }: StateSpace, point: Float64Array): number {
  let most = 1;
  for (let place = 0; place < names.length; place++) {
    const { centre, unit } = frames.get(names[place]!)!;
    if (!I.isBounded(box[place]!)) most = Math.max(most, Math.abs(point[place]! - centre) / unit / 4);
  }
  return most;
}

/** Small inside the barrier and large outside. A step that changes little has its μ near 1, and needs a light touch. */
function jumpFactor(mu: number, lean: number): number {
  return mu * Math.exp(Math.max(-20, Math.min(20, -lean * Math.max(0.05, 1 - mu))));
}
