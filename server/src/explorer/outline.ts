/** The outline of a region of the plane. */
import { contours } from "d3-contour";
import type { Pair } from "../report/plot";

const NODES = 140;
const BISECTIONS = 6;

/** Closed curves with the region on their left, so that a hole winds the other way. They stay in the window. */
export function outlinesOf(
  contains: (x: number, y: number) => boolean,
  xRange: Pair,
  yRange: Pair,
): Pair[][] {
  const place = ([column, row]: Pair): Pair => [scaled(column, xRange), scaled(row, yRange)];
  const isInside = (node: Pair): boolean =>
    node.every((at) => at >= 0 && at < NODES - 0.999) && contains(...place(node));
  const grid = Array.from({ length: NODES ** 2 }, (_, at) =>
    Number(isInside([at % NODES, Math.floor(at / NODES)])),
  );
  const rings = contours().size([NODES, NODES]).smooth(false).contour(grid, 0.5).coordinates.flat();
  // Each corner of a ring lies halfway between a node inside and one outside.
  const sharpened = ([x = 0, y = 0]: number[]): Pair => {
    const [low, high] = [Math.floor, Math.ceil].map((round): Pair => [round(x - 0.5), round(y - 0.5)]) as [
      Pair,
      Pair,
    ];
    return place(isInside(low) ? boundary(low, high, isInside) : boundary(high, low, isInside));
  };
  return rings.map((ring) => ring.map(sharpened).reverse());
}

function scaled(at: number, [low, high]: Pair): number {
  return low + ((high - low) * at) / (NODES - 1);
}

function boundary(inner: Pair, outer: Pair, isInside: (node: Pair) => boolean): Pair {
  for (let step = 0; step < BISECTIONS; step++) {
    const middle: Pair = [(inner[0] + outer[0]) / 2, (inner[1] + outer[1]) / 2];
    if (isInside(middle)) inner = middle;
    else outer = middle;
  }
  return inner;
}
