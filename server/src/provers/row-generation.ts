/**
 * Dense linear programs with too many rows to write down, by the dual simplex method. A new row leaves the last
 * basis dual feasible, so each round starts warm, which glpk.js cannot. A solution is a proposal and never a proof.
 */
import { addMultiple, dot } from "../algebra/vectors";
import type { Deadline } from "../core/deadline";
import { scaleOf, type LinearProgram, type LinearSolution, type Row } from "./linear-program";

/**
 * Solves the program on its rows, adds those that `violatedRows` returns for the solution, and repeats until it
 * returns none. Each unknown of the objective must have a bound in its direction.
 */
export function solveByRowGeneration(
  program: LinearProgram,
  violatedRows: (values: Float64Array) => readonly Row[],
  deadline: Deadline,
): LinearSolution {
  const simplex = new DualSimplex(program, deadline);
  for (let [round, rows] = [0, program.rows]; round < MOST_ROUNDS; round++) {
    const pivots = simplex.pivots;
    const kind = simplex.solveWith(rows);
    if (kind !== "optimal") return { kind };
    const values = simplex.point.slice();
    rows = violatedRows(values);
    if (rows.length === 0)
      return { kind, values, objective: dot(Float64Array.from(program.maximise), values) };
    if (round > 0 && simplex.pivots === pivots) break;
  }
  return { kind: "failed" };
}

const MOST_ROUNDS = 500;
const FEASIBILITY = 1e-9;
/** As shares of the largest rate. A small pivot spoils the edges, so one is taken only where there is no other. */
const SAFE_PIVOT = 1e-6;
const SMALLEST_PIVOT = 1e-9;
/** Multipliers are kept about this far from 0, which moves the objective as little and prevents stalling. */
const PERTURBATION = 1e-11;

/** `normal . x >= level`, with a largest coefficient of 1. */
interface Constraint {
  readonly normal: Float64Array;
  readonly level: number;
  slack: number;
  /** Devex's estimate of the squared length of its dual edge. */
  weight: number;
  /** The other side of an equation. Once one is in the basis it stays, and the other is dropped. */
  opposite?: Constraint;
}

/** The point is where the constraints of the basis meet. A place without one holds an unknown that is still free. */
class DualSimplex {
  readonly point: Float64Array;
  pivots = 0;
  private readonly basis: (Constraint | undefined)[];
  /** The direction that loosens each constraint of the basis by 1, and keeps the others. */
  private readonly edges: Float64Array[];
  private readonly multipliers: Float64Array;
  private readonly rates: Float64Array;
  private others: Constraint[] = [];

  constructor(
    private readonly program: LinearProgram,
    private readonly deadline: Deadline,
  ) {
    const { maximise, unknowns } = program;
    const scale = scaleOf(maximise);
    this.multipliers = Float64Array.from(unknowns, (_, at) => Math.abs(maximise[at] ?? 0) / scale);
    this.rates = new Float64Array(unknowns.length);
    this.basis = unknowns.map((_, at) =>
      maximise[at] ? this.bound(at, -Math.sign(maximise[at])) : undefined,
    );
    this.edges = this.basis.map((own, at) => own?.normal.slice() ?? this.bound(at, 1).normal);
    this.point = Float64Array.from(this.basis, (own, at) => (own ? own.level * own.normal[at]! : 0));
  }

  solveWith(rows: readonly Row[]): LinearSolution["kind"] {
    const { point } = this;
    this.others = [
      ...this.others.sort((a, b) => a.slack - b.slack).slice(0, point.length),
      ...rows.flatMap((row) => sidesOf(row, point.length)),
    ];
    const mostPivots = this.pivots + 1000 + 50 * point.length;
    for (let entering; (entering = this.refresh());) {
      if (!Number.isFinite(entering.slack)) return "failed";
      do {
        if (this.pivots % 16 === 0) this.deadline.check();
        if (++this.pivots > mostPivots) return "failed";
        if (!this.pivot(entering)) return "infeasible";
      } while ((entering = this.mostViolated()));
    }
    return "optimal";
  }

  /** Undoes the drift of rounding, and takes in the bounds that the point breaks. */
  private refresh(): Constraint | undefined {
    const { point } = this;
    for (const [at, own] of this.basis.entries())
      if (own) addMultiple(point, own.level - dot(own.normal, point), this.edges[at]!);
    for (const [at, { lower = -Infinity, upper = Infinity }] of this.program.unknowns.entries()) {
      if (point[at]! < lower - FEASIBILITY) this.others.push(this.bound(at, 1));
      if (point[at]! > upper + FEASIBILITY) this.others.push(this.bound(at, -1));
    }
    for (const own of this.others) own.slack = dot(own.normal, point) - own.level;
    return this.others.find(({ slack }) => !Number.isFinite(slack)) ?? this.mostViolated();
  }

  private mostViolated(): Constraint | undefined {
    let [worst, greatest] = [undefined as Constraint | undefined, 0];
    for (const own of this.others) {
      const score = own.slack < -FEASIBILITY ? own.slack ** 2 / own.weight : 0;
      if (score > greatest) [worst, greatest] = [own, score];
    }
    return worst;
  }

  /** False if no edge helps the constraint, so that the program has no solution. */
  private pivot(entering: Constraint): boolean {
    const { basis, edges, multipliers, rates, others } = this;
    for (let at = 0; at < rates.length; at++) rates[at] = dot(entering.normal, edges[at]!);
    const place = this.leavingPlace(SAFE_PIVOT) ?? this.leavingPlace(SMALLEST_PIVOT);
    if (place === undefined) return false;
    const [edge, rate, leaving] = [edges[place]!, rates[place]!, basis[place]];
    const [price, step] = [leaving ? multipliers[place]! / rate : 0, -entering.slack];
    for (let at = 0; at < edge.length; at++) edge[at]! /= rate;
    for (let at = 0; at < rates.length; at++) {
      if (at === place || rates[at] === 0) continue;
      addMultiple(edges[at]!, -rates[at]!, edge);
      multipliers[at] = Math.max(0, multipliers[at]! - price * rates[at]!);
    }
    multipliers[place] = price + PERTURBATION * (1 + ((this.pivots * Math.SQRT2) % 1));
    addMultiple(this.point, step, edge);
    for (const own of [entering, entering.opposite])
      if (others.includes(own!)) others.splice(others.indexOf(own!), 1);
    for (const own of others) {
      const change = dot(own.normal, edge);
      own.slack += step * change;
      own.weight = Math.max(own.weight, change * change * entering.weight);
    }
    basis[place] = entering;
    if (leaving)
      others.push({ ...leaving, slack: step / rate, weight: Math.max(1, entering.weight / rate ** 2) });
    if (entering.weight > 1e6) for (const own of others) own.weight = 1;
    return true;
  }

  /** Harris's ratio test: the largest pivot among those that lose next to nothing. A free unknown loses nothing. */
  private leavingPlace(share: number): number | undefined {
    const { basis, multipliers, rates } = this;
    const least = share * Math.max(1, scaleOf(rates));
    const sizeAt = (at: number): number =>
      !basis[at] ? Math.abs(rates[at]!) : basis[at].opposite ? 0 : rates[at]!;
    const lossAt = (at: number): number => (basis[at] ? multipliers[at]! : 0);
    let [limit, place] = [Infinity, -1];
    for (let at = 0; at < rates.length; at++)
      if (sizeAt(at) > least) limit = Math.min(limit, (lossAt(at) + PERTURBATION / 10) / sizeAt(at));
    for (let at = 0; at < rates.length; at++)
      if (sizeAt(at) > (place < 0 ? least : sizeAt(place)) && lossAt(at) <= limit * sizeAt(at)) place = at;
    return place < 0 ? undefined : place;
  }

  private bound(at: number, sign: number): Constraint {
    const { lower = -Infinity, upper = Infinity } = this.program.unknowns[at]!;
    const normal = new Float64Array(this.program.unknowns.length).fill(sign, at, at + 1);
    return { normal, level: sign > 0 ? lower : -upper, slack: 0, weight: 1, opposite: undefined };
  }
}

function sidesOf({ coefficients, lower, upper }: Row, size: number): Constraint[] {
  const side = (level: number, factor: number): Constraint => {
    const normal = new Float64Array(size);
    for (let at = 0; at < coefficients.length; at++) normal[at] = factor * coefficients[at]!;
    return { normal, level: factor * level, slack: 0, weight: 1, opposite: undefined };
  };
  const scale = scaleOf(coefficients);
  const sides = [
    ...(lower === undefined ? [] : [side(lower, 1 / scale)]),
    ...(upper === undefined ? [] : [side(upper, -1 / scale)]),
  ];
  if (lower === upper) sides.forEach((own, at) => (own.opposite = sides[1 - at]));
  return sides;
}
