/** Splits a box, breadth first, until every piece is ruled out. It can be stopped and resumed. */
import { holds } from "../../algebra/evaluate";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import type { Deadline } from "../../core/deadline";
import { descend } from "../points/descent";
import { conditionOf, type Conjunction } from "../conjunctions/conjunction";
import { boundedPart, type Box } from "./box";
import { Pruner, type Cell, type Pruned } from "./pruner";

/** Is told of points that seem to satisfy the conjunction, and returns true to end the search. */
export type Inspector = (point: readonly number[]) => boolean;

interface Piece extends Cell {
  readonly depth: number;
}

const NARROWEST = 1e-11;
const FARTHEST = 1e30;
const MOST_STUCK_PIECES = 8;
/** The share of the work that goes to local searches. */
const DESCENT_SHARE = 0.2;

export class BranchAndBound {
  /** The start after contraction, or nothing if that ruled it out. */
  readonly root: Cell | undefined;
  private readonly pruner: Pruner;
  private layer: Piece[] = [];
  private nextLayer: Piece[] = [];
  /** Pieces too small or too far out to split, as happens where sets touch. */
  private readonly stuck: Box[] = [];
  private descentWork = 0;
  private splits = 0;
  private inspections = 0;

  constructor(
    private readonly conjunction: Conjunction,
    private readonly inspect: Inspector,
    start: Box,
  ) {
    this.pruner = new Pruner(conjunction);
    this.root = this.pruner.contract(start);
    if (this.root) this.layer.push({ ...this.root, depth: 0 });
  }

  get isStuck(): boolean {
    return this.stuck.length > 0;
  }

  /** They hold every point of the conjunction in the start. */
  boxesLeft(): Box[] {
    return [...this.stuck, ...[...this.nextLayer, ...this.layer].map(({ box }) => box)];
  }

  /** The centres of a few pieces that are left, spread over the search. */
  suspects(most: number): number[][] {
    const left = this.isStuck ? this.stuck : this.boxesLeft();
    const stride = Math.ceil(left.length / most);
    return left.filter((_, index) => index % stride === 0).map((box) => boundedPart(box).map(I.midpoint));
  }

  /** Whether every piece was ruled out before the work done since the start reached `mostWork`. */
  run(mostWork: number, deadline: Deadline): boolean {
    while (this.stuck.length < MOST_STUCK_PIECES) {
      if (this.layer.length === 0) [this.layer, this.nextLayer] = [this.nextLayer, this.layer];
      if (this.layer.length === 0) return !this.isStuck;
      if (this.pruner.work >= mostWork) return false;
      const piece = this.layer.pop()!;
      const pruned = this.pruner.prune(piece);
      if (!pruned) continue;
      if (this.splits++ % 64 === 0) deadline.check();
      const place = this.placeToSplit(pruned, piece.depth);
      if (place === undefined && this.isFalsePoint(pruned.box)) continue;
      if (place === undefined) this.stuck.push(pruned.box);
      else this.split(pruned, place, piece.depth + 1);
      if (this.probe(pruned, place === undefined)) return false;
    }
    return false;
  }

  /** Exact arithmetic settles a piece that is a single point. */
  private isFalsePoint(box: Box): boolean {
    if (box.some(({ low, high }) => low !== high || !Number.isFinite(low))) return false;
    const point = new Map(
      [...this.conjunction.variables.keys()].map((name, place) => [name, Q.fromNumber(box[place]!.low)]),
    );
    return holds(conditionOf(this.conjunction), point) === false;
  }

  private probe({ box, isPromising }: Pruned, isStuck: boolean): boolean {
    const { pruner } = this;
    const isDue = this.splits <= 1 || this.descentWork < DESCENT_SHARE * pruner.work * (isPromising ? 3 : 1);
    if (!isDue && !isStuck) return false;
    const before = pruner.work;
    const start = boundedPart(box);
    const point = isStuck ? start.map(I.midpoint) : descend(pruner, this.root!, start);
    // Exact checks cost as much as many boxes, and one that failed makes the next less likely to succeed.
    if (point) pruner.work += 20 * pruner.parts.reduce((total, { cost }) => total + cost, 0);
    this.descentWork += (pruner.work - before) * (point ? ++this.inspections : 1);
    return point !== undefined && this.inspect(point);
  }

  /** Parts without a model have their variables split in turn, at every other depth. */
  private placeToSplit({ box, blame, unmodelled, open }: Pruned, depth: number): number | undefined {
    const canSplit = (place: number): boolean => cutOf(box[place]!) !== undefined;
    const inTurn = (parts: Pruned["open"], turn: number): number | undefined => {
      const places = [...new Set(parts.flatMap(({ used }) => used))].filter(canSplit);
      return places[turn % places.length];
    };
    let worst: number | undefined;
    blame?.forEach((share, place) => {
      if (share > (worst === undefined ? 0 : blame[worst]!) && canSplit(place)) worst = place;
    });
    if (worst === undefined) return inTurn(open, depth);
    return depth % 2 === 0 && unmodelled.length > 0 ? (inTurn(unmodelled, depth / 2) ?? worst) : worst;
  }

  private split({ box, open }: Cell, place: number, depth: number): void {
    const side = box[place]!;
    const cut = cutOf(side)!;
    const isGapped = this.pruner.isInteger[place] && Math.abs(cut) < 2 ** 52;
    const [below, above] = isGapped ? [Math.floor(cut), Math.floor(cut) + 1] : [cut, cut];
    for (const half of [I.of(side.low, below), I.of(above, side.high)]) {
      if (!I.isEmpty(half)) this.nextLayer.push({ box: box.with(place, half), open, depth });
    }
  }
}

/** Where to split a side. A very long side is split by orders of magnitude. */
function cutOf(side: I.Interval): number | undefined {
  const { low, high } = side;
  const nearest = I.abs(side).low;
  if (I.magnitude(side) > 1e4 * (1 + nearest)) {
    if (low < 0 && high > 0) return 0;
    const outward = nearest < 1e3 ? 4 * nearest + 1 : Math.min(nearest ** 1.5, I.magnitude(side) / 2);
    return nearest < FARTHEST ? (high > 0 ? outward : -outward) : undefined;
  }
  return I.width(side) > NARROWEST * Math.max(I.magnitude(side), 1e-9) ? I.midpoint(side) : undefined;
}
