import type { PlotSamples } from "../../core/interpolation-details";
import type { InterpolationProblem } from "../../core/problem";
import type { Random } from "../../core/random";
import { placesOf } from "../../provers/intervals/box";
import type { Patch, Pool } from "./sample-pool";
import { bySide, sharedVariables, type BySide } from "../../core/sides";

/** Gives one more point of a disjunct, in the variables of its formula, if it has one. */
type PointSource = () => ArrayLike<number> | undefined;

/** Takes from each disjunct in turn. */
export function plotSamples(
  problem: InterpolationProblem,
  sources: BySide<readonly PointSource[]>,
): PlotSamples {
  const variables = sharedVariables(problem);
  const count = Math.min(MOST_POINTS, Math.ceil(MOST_COORDINATES / variables.length));
  const points = bySide((side) => {
    const places = placesOf(problem[side].variables);
    return Array.from({ length: count }, (_, index) =>
      sources[side][index % sources[side].length]?.(),
    ).flatMap((point) => (point ? [variables.map((name) => point[places.get(name)!]!)] : []));
  });
  return { variables, ...points };
}

/** The random points of the pool, and more where they come cheap. */
export function pooledSamples(problem: InterpolationProblem, pool: Pool, random: Random): PlotSamples {
  const sourceOf = ({ points, finder }: Patch): PointSource => {
    let taken = 0;
    return () => points[taken++] ?? finder.luckyPoint(random) ?? finder.luckyPoint(random);
  };
  return plotSamples(
    problem,
    bySide((side) => pool[side].map(sourceOf)),
  );
}

const MOST_POINTS = 300;
const MOST_COORDINATES = 50_000;
