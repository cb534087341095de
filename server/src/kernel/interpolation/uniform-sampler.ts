/**
 * Independent uniform points of a bounded region, by rejection from boxes that cover it. A box is picked
 * by volume afresh for every attempt, so the points are uniform however the boxes were cut.
 */
import { compileCondition, type Compiled } from "../../algebra/compile";
import { all, type Condition } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import type { Deadline } from "../../core/deadline";
import { deciderOf, type Decider } from "../../provers/intervals/balls";
import { placesOf, type Box } from "../../provers/intervals/box";
import { constraintOf, contract, type Constraint } from "../../provers/intervals/enclosure";
import { cuttingComparisons, withoutSlivers, type Region } from "../../provers/points/region";

/** Fills the target with independent numbers, uniform on the multiples of 2^-53 in [0, 1). */
export type Uniform = (target: Float64Array) => void;

/** Why a region cannot be sampled. `thin` is said of one that fills too little of its finest cover. */
export type Unsampled =
  { readonly kind: "flat" | "thin" } | { readonly kind: "unbounded"; readonly name: string };

export function uniformSampler(
  region: Region,
  uniform: Uniform,
  deadline: Deadline,
): UniformSampler | Unsampled {
  const { variables, box } = region;
  const comparisons = cuttingComparisons(region);
  const isFlat = box.some((side) => I.isBounded(side) && I.width(side) <= 1e-15 * I.magnitude(side));
  if (isFlat || comparisons.some(({ relation }) => relation === "==")) return { kind: "flat" };
  const name = variables.find((_, place) => !Number.isFinite(I.width(box[place]!)));
  if (name !== undefined) return { kind: "unbounded", name };
  const cutting = all(comparisons);
  const [accepts, constraint] = [
    compileCondition(cutting, variables),
    constraintOf(cutting, placesOf(variables)),
  ];
  const mostCells = Math.min(MOST_CELLS, MOST_SIDES / variables.length);
  let cells: Cell[] = [{ box, logVolume: logVolumeOf(box), isInside: false }];
  for (let splits = 0; cells.length > 0; splits += cells.length) {
    const sampler = new UniformSampler(region, cutting, accepts, cells, uniform, deadline);
    const wanted = splits < CHEAP_SPLITS ? GOOD_ACCEPTANCE : FAIR_ACCEPTANCE;
    if (sampler.acceptance(PILOT_ATTEMPTS) >= wanted) return sampler;
    if (cells.length >= mostCells || splits >= 4 * mostCells)
      return sampler.acceptance(LAST_PILOT_ATTEMPTS) >= LEAST_ACCEPTANCE ? sampler : { kind: "thin" };
    cells = refined(cells, constraint, box);
  }
  return { kind: "thin" };
}

export class UniformSampler {
  /** The logarithm of the volume of the cover. */
  readonly logCoverVolume: number;
  /** For each cell, the lower end and the width of each side. */
  private readonly sides: Float64Array;
  private readonly cumulativeShares: Float64Array;
  /** A point in doubles stands for a uniform real point that lies within these distances of it. */
  private readonly radii: readonly number[];
  private readonly point: Float64Array;
  /** It holds every point that is drawn. */
  private readonly reach: Box;
  /** For each of some equal parts of [0, 1), the first cell that a share in it may pick. */
  private readonly firstCells = new Int32Array(GUIDES);
  private readonly numbers: Float64Array;
  private used: number;
  private isMember?: Decider;

  constructor(
    readonly region: Region,
    private readonly cutting: Condition,
    private readonly accepts: Compiled<boolean>,
    cells: readonly Cell[],
    private readonly uniform: Uniform,
    private readonly deadline: Deadline,
  ) {
    this.sides = Float64Array.from(
      cells.flatMap(({ box }) => box.flatMap((side) => [side.low, I.width(side)])),
    );
    const largest = Math.max(...cells.map(({ logVolume }) => logVolume));
    let total = 0;
    const running = cells.map(({ logVolume }) => (total += Math.exp(logVolume - largest)));
    this.cumulativeShares = Float64Array.from(running, (volume) => volume / total);
    this.logCoverVolume = largest + Math.log(total);
    this.radii = region.box.map((side) => 4 * Number.EPSILON * I.magnitude(side) + 1e-300);
    this.reach = region.box.map((side, place) => I.add(side, I.of(-this.radii[place]!, this.radii[place]!)));
    this.point = new Float64Array(region.variables.length);
    this.numbers = new Float64Array((this.point.length + 1) * Math.ceil(BATCH / (this.point.length + 1)));
    this.used = this.numbers.length;
    for (let part = 0, cell = 0; part < GUIDES; part++) {
      while (this.cumulativeShares[cell]! <= part / GUIDES) cell++;
      this.firstCells[part] = cell;
    }
  }

  /** Whether the region is its box. */
  get fillsCover(): boolean {
    return this.cutting.kind === "truth";
  }

  /**
   * A trial succeeds only if the goal holds at the first point of the stream that lies in the region. Where rounding
   * leaves open which point that is, the goal must hold at each one that it may be.
   */
  trialOf(goal: Condition): () => boolean {
    const holds = deciderOf(goal, this.region.variables, this.reach, this.radii);
    return () => {
      for (
        let attempts = 1, undecided = 0;
        attempts < MOST_ATTEMPTS && undecided < MOST_UNDECIDED;
        attempts++
      ) {
        if (attempts % 256 === 0) this.deadline.check();
        const isMember = this.decideNext();
        if (isMember === false) continue;
        if (holds(this.point) !== true) return false;
        if (isMember) return true;
        undecided++;
      }
      return false;
    };
  }

  /** Whether the next point of the cover lies in the region as written, unless rounding leaves that open. */
  decideNext(): boolean | undefined {
    this.isMember ??= membership(this.region, this.cutting, this.reach, this.radii);
    return this.isMember(this.drawFromCover(this.point));
  }

  /** For learners: a point of the region as doubles see it. It is written into the given one, if there is one. */
  draw(point: Float64Array = new Float64Array(this.point.length)): Float64Array {
    for (let attempts = 1; !this.accepts(this.drawFromCover(point), 0); attempts++) {
      if (attempts % 256 === 0) this.deadline.check();
    }
    return point;
  }

  /** An estimate of the share of the cover that the region fills. */
  acceptance(attempts: number): number {
    if (this.fillsCover) return 1;
    this.deadline.check();
    let hits = 0;
    for (let made = 0; made < attempts; made++) if (this.accepts(this.drawFromCover(this.point), 0)) hits++;
    return hits / attempts;
  }

  private drawFromCover(point: Float64Array): Float64Array {
    const { sides, numbers, cumulativeShares } = this;
    if (this.used >= numbers.length) {
      this.uniform(numbers);
      this.used = 0;
    }
    const start = this.used + 1;
    this.used = start + point.length;
    const share = numbers[start - 1]!;
    let cell = this.firstCells[(share * GUIDES) | 0]!;
    while (cumulativeShares[cell]! <= share) cell++;
    for (let place = 0, at = 2 * point.length * cell; place < point.length; place++, at += 2)
      point[place] = sides[at]! + sides[at + 1]! * numbers[start + place]!;
    return point;
  }
}

const BATCH = 600;
/** A power of 2, so that products with it are exact. */
const GUIDES = 256;
const PILOT_ATTEMPTS = 200;
const LAST_PILOT_ATTEMPTS = 50_000;
const CHEAP_SPLITS = 16;
const GOOD_ACCEPTANCE = 0.6;
const FAIR_ACCEPTANCE = 0.1;
const LEAST_ACCEPTANCE = 2e-4;
/** A trial that finds no sure member within these is an error. */
const MOST_ATTEMPTS = 50 / LEAST_ACCEPTANCE;
const MOST_UNDECIDED = 1000;
const MOST_CELLS = 4096;
const MOST_SIDES = 20_000;

interface Cell {
  readonly box: Box;
  readonly logVolume: number;
  readonly isInside: boolean;
}

/** The comparisons that do not cut the box are known to hold only away from its faces. */
function membership(
  { variables, box }: Region,
  cutting: Condition,
  reach: Box,
  radii: readonly number[],
): Decider {
  const satisfiesCutting = deciderOf(cutting, variables, reach, radii);
  const inside = withoutSlivers(box);
  const lows = Float64Array.from(inside, ({ low }, place) => low + 2 * radii[place]!);
  const highs = Float64Array.from(inside, ({ high }, place) => high - 2 * radii[place]!);
  return (point) => {
    const outcome = satisfiesCutting(point);
    for (let place = 0; outcome && place < point.length; place++)
      if (point[place]! < lows[place]! || point[place]! > highs[place]!) return undefined;
    return outcome;
  };
}

/** Halves the larger of the cells that stick out of the region, each across its relatively widest side. */
function refined(cells: readonly Cell[], constraint: Constraint, whole: Box): Cell[] {
  const largest = Math.max(...cells.map(({ logVolume, isInside }) => (isInside ? -Infinity : logVolume)));
  return cells.flatMap((cell) => {
    if (cell.isInside || cell.logVolume < largest - 3) return [cell];
    const shares = cell.box.map((side, place) => I.width(side) / I.width(whole[place]!));
    const place = shares.indexOf(Math.max(...shares));
    const side = cell.box[place]!;
    return [I.of(side.low, I.midpoint(side)), I.of(I.midpoint(side), side.high)].flatMap((half) => {
      const box = contract(constraint, cell.box.with(place, half));
      if (!box || box.some(({ low, high }) => low === high)) return [];
      return [{ box, logVolume: logVolumeOf(box), isInside: constraint.holdsOn(box) === true }];
    });
  });
}

function logVolumeOf(box: Box): number {
  return box.reduce((total, side) => total + Math.log(I.width(side)), 0);
}
