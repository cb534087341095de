/**
 * The conditions on a barrier g >= 0 at sample points, as rows that are linear in its coefficients: g is positive on
 * reached states and negative on unsafe ones, Lg >= λ g along a flow, and g' >= μ g across a jump.
 */
import { compileCondition } from "../../algebra/compile";
import { ZERO } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { lieDerivative } from "../../algebra/smoothness";
import { substitute } from "../../algebra/traverse";
import { addMultiple, dot } from "../../algebra/vectors";
import type { Transition } from "../../core/system";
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

/** The template's values at a point, and then their rates along the flow or their values after the jump, and the weight of its row. */
type Values = readonly [here: Float64Array, next?: Float64Array, weight?: number];

const CONSTANT: Multipliers = { lambda: 0, mu: 1, focus: 0 };
/** A near miss keeps this share of the classifier's margin, by rows that weigh this much more. */
const FIRM_SHARE = 0.1;
const FIRMNESS = 30;
const CHALLENGE_WORK = 5_000;
const CLOSE_MISS = 0.1;

export class BarrierProgram {
  /** A coefficient is this many times that of the function itself. */
  readonly sizes: Float64Array;
  readonly width: number;
  private readonly evaluators = new Map<Site, (point: Float64Array) => Values | undefined>();
  /** From the mean of the unsafe points to that of the reached ones. */
  private readonly direction: Float64Array;
  private firmMargin = 0;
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
    const sizes = typicalSizes(size, sites, (point, values) => writeValues(point, values, 0));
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
        if (!here || !transition) return here && [here];
        if (!writeRates) state.set(point);
        const after = writeRates ? undefined : simulator.valuesOf(index, state);
        const next = after
          ? isInRanges(after) && scaled(writeValues, after, simulator.modeOf(after))
          : scaled(writeRates!, point, mode);
        return next ? [here, next, after ? remoteness(space, point) : 1] : undefined;
      });
    }
  }

  /** The coefficients that best tell the reached states from the unsafe ones, if any do. Call this before `fit`. */
  classifier(): Float64Array | undefined {
    const { direction, width } = this;
    const ends = (kinds: readonly string[]): Float64Array =>
      this.rows(
        CONSTANT,
        this.sites.filter(({ kind }) => kinds.includes(kind)),
      );
    for (const rows of [ends(["reached"]), ends(["unsafe"])]) {
      for (let start = 0; start < rows.length; start += width)
        addMultiple(direction, width / rows.length, rows.subarray(start, start + width));
    }
    if (!direction.every(Number.isFinite) || direction.every((value) => value === 0)) return undefined;
    const { coefficients, margin } = widestMargin(ends(["reached", "unsafe"]), direction);
    this.firmMargin = (FIRM_SHARE * margin) / dot(coefficients, direction);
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
          rows.push(...values[0].map((value) => -value / Math.hypot(...values[0])));
      });
    }
    return widestMargin(Float64Array.from(rows), this.direction).coefficients;
  }

  /** Where there is no solution, the nearest miss among those that still tell the reached states from the unsafe ones. */
  fit(multipliers: Multipliers, guess?: Float64Array): Margin {
    const { direction, width, firmMargin } = this;
    this.space.context.deadline.check();
    const [ends, steps] = [false, true].map((isStep) =>
      this.sites.filter(({ transition }) => !!transition === isStep),
    ) as [Site[], Site[]];
    const rows = this.rows(multipliers, [...ends, ...steps]);
    this.space.work += rows.length;
    const firm = rows.slice();
    const past = this.rows(multipliers, ends).length;
    for (let at = 0; at < past; at++) firm[at] = FIRMNESS * (rows[at]! - firmMargin * direction[at % width]!);
    const near = widestMargin(firm, direction, guess);
    if (near.margin < -CLOSE_MISS) return near;
    const even = widestMargin(rows, direction, near.coefficients);
    return even.margin > NOISE ? even : near;
  }

  /** The product of each with the coefficients should be positive. */
  rows(multipliers: Multipliers, sites = this.sites): Float64Array {
    const rows = new Float64Array(this.width * sites.reduce((total, { points }) => total + points.length, 0));
    let start = 0;
    for (const site of sites) {
      for (const values of this.valuesAt(site))
        if (this.writeRow(site, values, multipliers, rows, start)) start += this.width;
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
      const marginAt = (point: Float64Array): number => marginOf(this.evaluators.get(site)!(point));
      const ranked = this.valuesAt(site)
        .map((values, at) => ({ point: points[at]!, margin: marginOf(values) }))
        .sort((a, b) => a.margin - b.margin);
      const searches = site.transition ? 2 + Math.min(6, this.template.length / 3) : 2;
      const starts: Float64Array[] = [];
      for (const { point, margin } of ranked) {
        if (starts.length >= searches || margin === Infinity) break;
        if (starts.some((other) => finder.separation(point, other) < 0.01)) continue;
        starts.push(point);
        const found = finder.descend(point, marginAt);
        lowest = Math.min(lowest, marginAt(found));
        if (marginAt(found) < Math.min(wanted, margin)) points.push(found);
      }
    }
    return lowest;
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
    const [here, next, weight = 1] = values;
    const size = Math.sqrt(dot(here, here));
    let factor = kind === "unsafe" ? -1 : 1;
    if (next) {
      const lean = guide && focus > 0 ? (focus * dot(guide, here)) / size : 0;
      factor =
        kind === "flow"
          ? lean * (Math.sqrt(dot(next, next)) / size + this.pace) - lambda
          : -jumpFactor(mu, lean);
    }
    let squares = 0;
    for (let column = 0; column < this.width; column++)
      squares += (rows[start + column] = factor * here[column]! + (next ? next[column]! : 0)) ** 2;
    if (!(squares > 1e-22 * size * size)) return false;
    const scale = weight / Math.sqrt(squares);
    for (let column = 0; column < this.width; column++) rows[start + column]! *= scale;
    return true;
  }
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

/** Of each function, the larger of its upper quartile on the reached states and its median on the unsafe ones. */
function typicalSizes(
  size: number,
  sites: readonly Site[],
  write: (point: Float64Array, values: Float64Array) => void,
): Float64Array {
  const sizes = new Float64Array(size);
  for (const [kind, share] of [
    ["reached", 0.75],
    ["unsafe", 0.5],
  ] as const) {
    const points = sites.flatMap((site) => (site.kind === kind ? site.points : []));
    const rows = points
      .filter((_, at) => at % Math.ceil(points.length / 60) === 0)
      .map((point) => {
        const values = new Float64Array(size);
        write(point, values);
        return values;
      });
    for (let column = 0; column < size; column++) {
      const magnitudes = Float64Array.from(rows, (values) => Math.abs(values[column]!)).sort();
      sizes[column] = Math.max(sizes[column]!, magnitudes[Math.floor(share * rows.length)] || 0);
    }
  }
  return sizes.map((value) => (value > 1e-12 && value < Infinity ? value : 1));
}
