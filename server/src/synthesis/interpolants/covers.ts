/** A PAC claim is about the uniform distribution on each disjunct. Only a bounded set with volume has one. */
import { all, compare, FALSE, type Condition } from "../../algebra/condition";
import { number, variable } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import { provesQuickly } from "../../provers/prove";
import { realClaim } from "../../kernel/interpolation/separation";
import { framesOf } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import { cuttingComparisons, type Region } from "../../provers/points/region";
import { patchOf } from "./sample-pool";
import { uniformSampler, type UniformSampler } from "../../kernel/interpolation/uniform-sampler";
import { isDecidedAccurately, type Levels } from "./guarantees/accuracy";
import { SIDES, type BySide } from "../../core/sides";

export type Samplers = BySide<readonly UniformSampler[]>;

/** A sampler for every disjunct that is not proved empty, or else a sentence that says why there is none. */
export async function samplersOf(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): Promise<Samplers | string> {
  const samplers = { phi: new Array<UniformSampler>(), psi: new Array<UniformSampler>() };
  for (const side of SIDES) {
    const { name } = problem[side];
    for (const region of regions[side]) {
      const sampler = await samplerOf(region, problem.options, context);
      if (typeof sampler !== "string") samplers[side].push(sampler);
      else if (!(await implies(region, FALSE, context)))
        return `${regions[side].length > 1 ? `A disjunct of ${name}` : `The set ${name}`} ${sampler}`;
    }
    if (samplers[side].length === 0) return `The set ${name} is empty, so it cannot be sampled.`;
  }
  return samplers;
}

/** A string ends a sentence about the region. */
async function samplerOf(region: Region, levels: Levels, context: Context): Promise<UniformSampler | string> {
  const isFlat = region.box.some((side) => I.width(side) <= 1e-15 * I.magnitude(side) && I.isBounded(side));
  if (isFlat || cuttingComparisons(region).some(({ relation }) => relation === "==")) {
    return "has no volume, so it has no uniform distribution.";
  }
  const open = region.variables.find((_, place) => !Number.isFinite(I.width(region.box[place]!)));
  const bounded = open === undefined ? region : await withProvedBox(region, context);
  if (!bounded)
    return `has no known bound on ${open}, so it has no uniform distribution. Give ${open} a range, as in "in [-10, 10]".`;
  const sampler = uniformSampler(bounded, context);
  if (!sampler) return "fills too little of its bounding box to be sampled uniformly.";
  if (
    sampler.fillsCover ||
    isDecidedAccurately(all(cuttingComparisons(bounded)), [sampler], levels, context.random)
  )
    return sampler;
  return "cannot be evaluated accurately in floating point, so it cannot be sampled. Narrow the ranges, or rewrite it.";
}

/** Interval propagation misses the bounds of a tilted set. This guesses them from points, and proves them. */
async function withProvedBox(region: Region, context: Context): Promise<Region | undefined> {
  const { points } = patchOf(new PointFinder(region, framesOf([region]), context), 100);
  if (points.length === 0) return undefined;
  const bounds: Condition[] = [];
  const box = region.box.map((side, place) => {
    if (I.isBounded(side)) return side;
    const seen = points.map((point) => I.of(point[place]!)).reduce(I.hull);
    const unit = 2 ** Math.ceil(Math.log2(I.width(seen) || 1) - 2);
    const guess = I.of((Math.floor(seen.low / unit) - 1) * unit, (Math.ceil(seen.high / unit) + 1) * unit);
    const value = variable(region.variables[place]!);
    bounds.push(
      compare(value, ">=", number(Q.fromNumber(guess.low))),
      compare(value, "<=", number(Q.fromNumber(guess.high))),
    );
    return I.intersect(side, guess);
  });
  return (await implies(region, all(bounds), context)) ? { ...region, box } : undefined;
}

function implies({ variables, comparisons }: Region, goal: Condition, context: Context): Promise<boolean> {
  return provesQuickly(realClaim(variables, all(comparisons), goal), context);
}
