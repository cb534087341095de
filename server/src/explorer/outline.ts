/** The outline of a region of the plane, by marching squares. */
import type { Pair } from "../report/plot";

const CELLS = 140;
const BISECTIONS = 6;

/** Closed curves with the region on their left, so that a hole winds the other way. They stay in the window. */
export function outlinesOf(
  contains: (x: number, y: number) => boolean,
  xRange: Pair,
  yRange: Pair,
): Pair[][] {
  const place = ([column, row]: Pair): Pair => [scaled(column, xRange), scaled(row, yRange)];
  // A frame of nodes that are outside closes every curve.
  const isInside = (node: Pair): boolean =>
    node.every((at) => at >= 0 && at <= CELLS) && contains(...place(node));
  const side = CELLS + 3;
  const nodeAt = (index: number): Pair => [(index % side) - 1, Math.floor(index / side) - 1];
  const inside = Array.from({ length: side * side }, (_, index) => isInside(nodeAt(index)));

  // A crossing is an edge of the grid, named by its node inside and its node outside.
  const crossing = (from: number, to: number): number => from * inside.length + to;
  const successors = new Map<number, number>();
  for (let index = 0; index < side * (side - 1) - 1; index++) {
    const corners = [index, index + 1, index + side + 1, index + side];
    const corner = (turn: number): number => corners[turn % 4]!;
    for (let exit = 0; exit < 4; exit++) {
      if (!inside[corner(exit)] || inside[corner(exit + 1)]) continue;
      let entry = exit + 1;
      while (!inside[corner(entry + 1)]) entry++;
      successors.set(crossing(corner(exit), corner(exit + 1)), crossing(corner(entry + 1), corner(entry)));
    }
  }
  return cyclesOf(successors).map((cycle) =>
    cycle.map((edge) =>
      place(boundary(nodeAt(Math.floor(edge / inside.length)), nodeAt(edge % inside.length), isInside)),
    ),
  );
}

function scaled(at: number, [low, high]: Pair): number {
  return low + ((high - low) * at) / CELLS;
}

/** Empties the map. */
function cyclesOf(successors: Map<number, number>): number[][] {
  const cycles: number[][] = [];
  for (const first of successors.keys()) {
    const cycle: number[] = [];
    for (let edge = first; successors.has(edge);) {
      cycle.push(edge);
      edge = successors.get(edge)!;
      successors.delete(cycle.at(-1)!);
    }
    cycles.push(cycle);
  }
  return cycles;
}

function boundary(inner: Pair, outer: Pair, isInside: (node: Pair) => boolean): Pair {
  for (let step = 0; step < BISECTIONS; step++) {
    const middle: Pair = [(inner[0] + outer[0]) / 2, (inner[1] + outer[1]) / 2];
    if (isInside(middle)) inner = middle;
    else outer = middle;
  }
  return inner;
}
