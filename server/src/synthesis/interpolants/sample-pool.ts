/** The points known of each disjunct: first random ones, then those that candidates got wrong. */
import type { Context } from "../../core/context";
import type { Random } from "../../core/random";
import { bySide, type BySide } from "../../core/sides";
import { framesOf } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import type { Region } from "../../provers/points/region";

export interface Patch {
  readonly finder: PointFinder;
  /** In the variables of the formula. Points are only ever added. */
  readonly points: Float64Array[];
}

export type Pool = BySide<readonly Patch[]>;

export function samplePool(regions: BySide<readonly Region[]>, context: Context): Pool {
  const frames = framesOf([...regions.phi, ...regions.psi]);
  return bySide((side) => {
    const dimension = regions[side][0]?.variables.length ?? 0;
    const total = Math.min(MOST_POINTS, POINTS_A_VARIABLE * (1 + dimension));
    const wanted = Math.max(FEWEST_POINTS, total / regions[side].length);
    return regions[side].map((region) =>
      patchOf(new PointFinder(region, frames, context.deadline), wanted, context.random),
    );
  });
}

export function regionsIn(pool: Pool): BySide<Region[]> {
  return bySide((side) => pool[side].map(({ finder }) => finder.region));
}

export function patchOf(finder: PointFinder, wanted: number, random: Random): Patch {
  const points: Float64Array[] = [];
  for (
    let attempts = 0;
    points.length < wanted && attempts < FIRST_ATTEMPTS + 4 * points.length;
    attempts++
  ) {
    const point = finder.randomPoint(random);
    if (point) points.push(point);
  }
  return { finder, points };
}

/** Files a point at or near a formula's set under the disjunct that is nearest. */
export function addPoint(patches: readonly Patch[], point: Float64Array): void {
  const [nearest] = patches
    .flatMap(({ finder, points }) => {
      const projected = point.slice();
      if (!finder.project(projected)) return [];
      const distance = projected.reduce((total, value, place) => total + Math.abs(value - point[place]!), 0);
      return [{ points, projected, distance }];
    })
    .sort((a, b) => a.distance - b.distance);
  nearest?.points.push(nearest.projected);
}

const POINTS_A_VARIABLE = 16;
const MOST_POINTS = 120;
const FEWEST_POINTS = 12;
const FIRST_ATTEMPTS = 40;
