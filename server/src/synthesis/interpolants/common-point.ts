/** Looks for a point of both formulas in floating point. It is cheap, and may miss one. */
import type { Comparison } from "../../algebra/condition";
import { number, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { substitute } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Point } from "../../core/variables";
import { isCounterexample } from "../../provers/points/point-check";
import { disjointness } from "../../kernel/interpolation/separation";
import { shortestNumberBetween } from "./learning/rounding";
import { framesOf } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import { regionOf, type Region } from "../../provers/points/region";
import type { Patch } from "./sample-pool";
import { allVariables, type BySide } from "../../core/sides";

/** `witness` passed the exact check. Without one, `near` tells where the sets seem to meet, if they do. */
export function findCommonPoint(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): { witness?: Point; near?: ReadonlyMap<string, number> } {
  const claim = disjointness(problem);
  let near: Map<string, number> | undefined;
  for (const patch of meetings(problem, regions, (comparison) => [comparison], context)) {
    for (const witness of roundedPoints(patch)) if (isCounterexample(claim, witness)) return { witness };
    near ??= new Map(patch.finder.region.variables.map((name, place) => [name, patch.points[0]![place]!]));
  }
  return { near };
}

/** Whether the formulas seem to share a point once their boundaries are included. */
export function seemToTouch(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): boolean {
  const closure = (comparison: Comparison): Comparison[] => {
    const { relation } = comparison;
    if (relation === "!=") return [];
    return [{ ...comparison, relation: relation === "<" ? "<=" : relation === ">" ? ">=" : relation }];
  };
  return !meetings(problem, regions, closure, context).next().done;
}

const MOST_PAIRS = 200;
const ATTEMPTS = 8;
const TOLERANCES = [0.5, 0.1, 0.02, 1e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0];

/** The points found in the intersection of two disjuncts, for each pair that has some. */
function* meetings(
  problem: InterpolationProblem,
  { phi, psi }: BySide<readonly Region[]>,
  reading: (comparison: Comparison) => Comparison[],
  context: Context,
): Generator<Patch> {
  const variables = allVariables(problem);
  const pairs = phi
    .slice(0, MOST_PAIRS)
    .flatMap((first) =>
      psi
        .slice(0, Math.ceil(MOST_PAIRS / phi.length))
        .map((second) => [...first.comparisons, ...second.comparisons]),
    );
  const regions = pairs.flatMap((comparisons) => regionOf(comparisons.flatMap(reading), variables) ?? []);
  const frames = framesOf([...phi, ...psi, ...regions]);
  for (const region of regions) {
    const finder = new PointFinder(region, frames, context);
    const attempts = Array.from({ length: Math.ceil(ATTEMPTS / Math.sqrt(regions.length)) }, () =>
      finder.randomPoint(),
    );
    const points = attempts.filter((point) => point !== undefined);
    if (points.length > 0) yield { finder, points };
  }
}

/** Simplest first. A variable that an equality defines gets its exact value, such as `cos(1/2)`. */
function* roundedPoints({ finder: { region, definitions }, points }: Patch): Generator<Point> {
  for (const tolerance of TOLERANCES) {
    // A strict comparison fails at the end of a side, so the points are also rounded away from the ends.
    for (const [point, inset] of [0, 0.1].flatMap((share) =>
      points.map((point) => [point, share] as const),
    )) {
      const values = new Map<string, Expression>();
      point.forEach((value, place) => {
        const side = I.hull(region.box[place]!, I.of(value));
        const reach =
          tolerance * Math.min(I.width(side), Math.max(1, Math.abs(value))) +
          (tolerance && 1e-15 * Math.abs(value));
        const { low, high } = I.intersect(I.of(value - reach, value + reach), side);
        const gap = inset * (high - low);
        values.set(region.variables[place]!, number(shortestNumberBetween(low + gap, high - gap)));
      });
      for (const [name, value] of definitions) values.set(name, substitute(value, values));
      yield values;
    }
  }
}
