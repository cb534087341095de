/** Looks for a point of a condition in floating point, and rounds it to one that passes the exact check. */
import { compileCondition } from "../algebra/compile";
import { all } from "../algebra/condition";
import { number, type Expression } from "../algebra/expression";
import * as I from "../algebra/interval";
import { substitute } from "../algebra/traverse";
import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import type { Point } from "../core/variables";
import { isCounterexample } from "../solvers/point-check";
import { shortestNumberBetween } from "./learning/rounding";
import { Explorer, framesOf } from "./regions/explorer";
import type { Region } from "./regions/region";

/** A counterexample to the claim from one of the regions, which are in its variables. It is cheap, and may miss one. */
export function findCounterexample(
  claim: Claim,
  regions: readonly Region[],
  frames: ReturnType<typeof framesOf>,
  context: Context,
): Point | undefined {
  for (const region of regions) {
    const explorer = new Explorer(region, frames, context);
    const points = Array.from({ length: Math.ceil(ATTEMPTS / Math.sqrt(regions.length)) }, () =>
      explorer.randomPoint(),
    ).filter((point) => point !== undefined);
    for (const point of roundedPoints(explorer, points)) if (isCounterexample(claim, point)) return point;
  }
  return undefined;
}

const ATTEMPTS = 8;
const TOLERANCES = [0.5, 0.1, 0.02, 1e-3, 1e-4, 1e-6, 1e-9, 1e-13, 0];

/** Simplest first. A variable that an equality defines gets its exact value, such as `cos(1/2)`. */
function* roundedPoints(
  { region, definitions }: Explorer,
  points: readonly Float64Array[],
): Generator<Point> {
  if (points.length === 0) return;
  const { variables, comparisons, box } = region;
  // Rounding errors decide a comparison at its boundary, so only a strict one can rule a point out early.
  const isPlausible = compileCondition(
    all(
      definitions.size > 0 ? [] : comparisons.filter(({ relation }) => relation === "<" || relation === ">"),
    ),
    variables,
  );
  for (const tolerance of TOLERANCES) {
    for (const point of points) {
      const values = new Map<string, Expression>();
      const rounded = point.map((value, place) => {
        const reach =
          tolerance * Math.min(I.width(box[place]!), Math.max(1, Math.abs(value))) +
          (tolerance && 1e-15 * Math.abs(value));
        const { low, high } = I.intersect(
          I.of(value - reach, value + reach),
          I.hull(box[place]!, I.of(value)),
        );
        const exact = shortestNumberBetween(low, high);
        values.set(variables[place]!, number(exact));
        return Number(exact.numerator) / Number(exact.denominator);
      });
      if (!isPlausible(rounded)) continue;
      for (const [name, value] of definitions) values.set(name, substitute(value, values));
      yield values;
    }
  }
}
