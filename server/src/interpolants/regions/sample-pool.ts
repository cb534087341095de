/** The points known of each disjunct: first random ones, then those that candidates got wrong. */
import { compileCondition } from "../../algebra/compile";
import { all } from "../../algebra/condition";
import type { Context } from "../../core/context";
import { Explorer, framesOf } from "./explorer";
import { bySide, type BySide, type Region } from "./region";

export interface Patch {
  readonly explorer: Explorer;
  /** In the variables of the formula. Points are only ever added. */
  readonly points: Float64Array[];
}

export type Pool = BySide<readonly Patch[]>;

export function samplePool(regions: BySide<readonly Region[]>, context: Context): Pool {
  const frames = framesOf([...regions.phi, ...regions.psi]);
  return bySide((side) => {
    const wanted = Math.max(FEWEST_POINTS, POINTS_A_SIDE / regions[side].length);
    return regions[side].map((region) => explore(new Explorer(region, frames, context), wanted));
  });
}

export function explore(explorer: Explorer, wanted: number): Patch {
  const points: Float64Array[] = [];
  for (
    let attempts = 0;
    points.length < wanted && attempts < FIRST_ATTEMPTS + 4 * points.length;
    attempts++
  ) {
    const point = explorer.randomPoint();
    if (point) points.push(point);
  }
  return { explorer, points };
}

/** Files a point of a formula under the first disjunct that takes it. */
export function addPoint(patches: readonly Patch[], point: Float64Array): void {
  const holder = patches.find(({ explorer: { region } }) =>
    compileCondition(all(region.comparisons), region.variables)(point),
  );
  (holder ?? patches.find(({ explorer }) => explorer.project(point.slice())) ?? patches[0])?.points.push(
    point,
  );
}

const POINTS_A_SIDE = 120;
const FEWEST_POINTS = 12;
const FIRST_ATTEMPTS = 40;
