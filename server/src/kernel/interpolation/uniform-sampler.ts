/**
 * Independent uniform points of a bounded region, by rejection from boxes that cover it. A box is picked
 * by volume afresh for every attempt, so the points are exactly uniform however the boxes were cut.
 */
import { compileCondition, type Compiled } from "../../algebra/compile";
import { all } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import type { Context } from "../../core/context";
import { placesOf, type Box } from "../../provers/intervals/box";
import { constraintOf, contract, type Constraint } from "../../provers/intervals/enclosure";
import { cuttingComparisons, type Region } from "../../provers/points/region";

/** Nothing, if the region fills too little of the finest cover. Its box must be bounded and not flat. */
export function uniformSampler(region: Region, context: Context): UniformSampler | undefined {
  const cutting = all(cuttingComparisons(region));
  const accepts = cutting.kind === "truth" ? undefined : compileCondition(cutting, region.variables);
  const constraint = constraintOf(cutting, placesOf(region.variables));
  const mostCells = Math.min(MOST_CELLS, MOST_SIDES / region.variables.length);
  let cells: Cell[] = [{ box: region.box, logVolume: logVolumeOf(region.box), isInside: !accepts }];
  for (let splits = 0; cells.length > 0; splits += cells.length) {
    const sampler = new UniformSampler(region, cells, accepts, context);
    if (!accepts) return sampler;
    const wanted = splits < CHEAP_SPLITS ? GOOD_ACCEPTANCE : FAIR_ACCEPTANCE;
    if (sampler.countHits(PILOT_ATTEMPTS) >= wanted * PILOT_ATTEMPTS) return sampler;
    if (cells.length >= mostCells || splits >= 4 * mostCells) {
      return sampler.countHits(LAST_PILOT_ATTEMPTS) >= LEAST_ACCEPTANCE * LAST_PILOT_ATTEMPTS
        ? sampler
        : undefined;
    }
    cells = refined(cells, constraint, region.box);
  }
  return undefined;
}

export class UniformSampler {
  /** The logarithm of the volume of the cover. */
  readonly logCoverVolume: number;
  /** For each cell, the lower end and the width of each side. */
  private readonly sides: Float64Array;
  private readonly cumulativeShares: Float64Array;

  constructor(
    readonly region: Region,
    cells: readonly Cell[],
    private readonly accepts: Compiled<boolean> | undefined,
    private readonly context: Context,
  ) {
    this.sides = Float64Array.from(
      cells.flatMap(({ box }) => box.flatMap((side) => [side.low, I.width(side)])),
    );
    const largest = Math.max(...cells.map(({ logVolume }) => logVolume));
    let total = 0;
    const running = cells.map(({ logVolume }) => (total += Math.exp(logVolume - largest)));
    this.cumulativeShares = Float64Array.from(running, (volume) => volume / total);
    this.logCoverVolume = largest + Math.log(total);
  }

  /** Whether the region is its box. */
  get fillsCover(): boolean {
    return !this.accepts;
  }

  /** The next sample. It is written into the given point, if there is one. */
  draw(point: Float64Array = new Float64Array(this.region.variables.length)): Float64Array {
    for (let attempts = 1; !this.attempt(point); attempts++) {
      if (attempts % 256 === 0) this.context.deadline.check();
    }
    return point;
  }

  /** How many of this many uniform points of the cover lie in the region. */
  countHits(attempts: number): number {
    this.context.deadline.check();
    const point = new Float64Array(this.region.variables.length);
    let hits = 0;
    for (let made = 0; made < attempts; made++) if (this.attempt(point)) hits++;
    return hits;
  }

  /** Overwrites the point with a uniform point of the cover. */
  drawNearby(point: Float64Array): void {
    const { sides } = this;
    const { random } = this.context;
    let at = 2 * point.length * this.pickCell();
    for (let place = 0; place < point.length; place++, at += 2) {
      point[place] = sides[at]! + sides[at + 1]! * random.next();
    }
  }

  private attempt(point: Float64Array): boolean {
    this.drawNearby(point);
    return !this.accepts || this.accepts(point, 0);
  }

  private pickCell(): number {
    const shares = this.cumulativeShares;
    let low = 0;
    let high = shares.length - 1;
    const share = high > 0 ? this.context.random.next() : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (shares[middle]! > share) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

const PILOT_ATTEMPTS = 200;
const LAST_PILOT_ATTEMPTS = 50_000;
const CHEAP_SPLITS = 16;
const GOOD_ACCEPTANCE = 0.4;
const FAIR_ACCEPTANCE = 0.1;
const LEAST_ACCEPTANCE = 2e-4;
const MOST_CELLS = 4096;
const MOST_SIDES = 20_000;

interface Cell {
  readonly box: Box;
  readonly logVolume: number;
  readonly isInside: boolean;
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
