/** A PAC claim is about the uniform distribution on each disjunct. Only a bounded set with volume has one. */
import { compileCondition } from "../../algebra/compile";
import { all } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import type { Context } from "../../core/context";
import type { Shares } from "../../core/interpolation-details";
import type { InterpolationProblem } from "../../core/problem";
import { bySide, haveSameVariables, type BySide } from "../../core/sides";
import { PacTest, type Samplers } from "../../kernel/interpolation/pac";
import type { Box } from "../../provers/intervals/box";
import { framesOf } from "../../provers/points/frames";
import { PointFinder } from "../../provers/points/point-finder";
import type { Region } from "../../provers/points/region";
import { patchOf } from "./sample-pool";

/** The kernel's test, or else a sentence that says why there is none. */
export async function pacTestOf(
  problem: InterpolationProblem,
  regions: BySide<readonly Region[]>,
  context: Context,
): Promise<PacTest | string> {
  const boxes = bySide((side) => regions[side].map((region) => guessedBox(region, context)));
  const test = await PacTest.of(problem, boxes, (target) => context.random.fill(target), context);
  if (test instanceof PacTest) return test;
  const { side, cause } = test;
  const subject = `${regions[side].length > 1 ? "A disjunct of" : "The set"} ${problem[side].name}`;
  switch (cause.kind) {
    case "empty":
      return `The set ${problem[side].name} is empty, so it cannot be sampled.`;
    case "flat":
      return `${subject} has no volume, so it has no uniform distribution.`;
    case "thin":
      return `${subject} fills too little of its bounding box to be sampled uniformly.`;
    case "unbounded":
      return `${subject} has no known bound on ${cause.name}, so it has no uniform distribution. Give ${cause.name} a range, as in "in [-10, 10]".`;
  }
}

/** The shares of each formula's samples that satisfy the other. A point that lies in k disjuncts counts 1/k in each. */
export function estimateOverlap(problem: InterpolationProblem, samplers: Samplers): Shares | undefined {
  if (!haveSameVariables(problem)) return undefined;
  return bySide((side) => {
    const { variables } = problem[side];
    const isInOther = compileCondition(problem[side === "phi" ? "psi" : "phi"].condition, variables);
    const disjuncts = samplers[side].map(({ region }) =>
      compileCondition(all(region.comparisons), variables),
    );
    const largest = Math.max(...samplers[side].map(({ logCoverVolume }) => logCoverVolume));
    const draws = Math.ceil(ESTIMATE_DRAWS / disjuncts.length);
    const point = new Float64Array(variables.length);
    let [common, whole] = [0, 0];
    for (const sampler of samplers[side]) {
      const volume =
        disjuncts.length === 1
          ? 1
          : Math.exp(sampler.logCoverVolume - largest) * sampler.acceptance(5 * ESTIMATE_DRAWS);
      for (let drawn = 0; drawn < draws; drawn++) {
        sampler.draw(point);
        const weight =
          disjuncts.length === 1 ? 1 : volume / Math.max(1, disjuncts.filter((holds) => holds(point)).length);
        whole += weight;
        if (isInOther(point)) common += weight;
      }
    }
    return common && Number((common / whole).toPrecision(2));
  });
}

const ESTIMATE_DRAWS = 2_000;

/** Interval propagation misses the bounds of a tilted set. This guesses them from points. */
function guessedBox(region: Region, context: Context): Box | undefined {
  if (region.box.every(I.isBounded) || region.comparisons.some(({ relation }) => relation === "=="))
    return undefined;
  const { points } = patchOf(
    new PointFinder(region, framesOf([region]), context.deadline),
    100,
    context.random,
  );
  if (points.length === 0) return undefined;
  const box = region.box.map((side, place) => {
    if (I.isBounded(side)) return side;
    const seen = points.map((point) => I.of(point[place]!)).reduce(I.hull);
    const unit = 2 ** Math.ceil(Math.log2(I.width(seen) || 1) - 2);
    const guess = I.of((Math.floor(seen.low / unit) - 1) * unit, (Math.ceil(seen.high / unit) + 1) * unit);
    return I.intersect(side, guess);
  });
  return box.every(I.isBounded) ? box : undefined;
}
