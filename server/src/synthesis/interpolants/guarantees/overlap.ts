/** How much of each formula's set lies in the other's. */
import { compileCondition } from "../../../algebra/compile";
import { all } from "../../../algebra/condition";
import type { Shares } from "../../../core/interpolation-details";
import type { InterpolationProblem } from "../../../core/problem";
import { roundedUp } from "../../../core/words";
import type { UniformSampler } from "../../../kernel/interpolation/uniform-sampler";
import { bySide } from "../../../core/sides";
import type { Samplers } from "../covers";
import { chanceBounds } from "../../../kernel/interpolation/statistics";

/**
 * Bound (6) of Xue and Zhan, given a PAC interpolant. The interpolant is wrong about every common point on
 * one side or the other, so the common points take up at most epsilon times the volumes of all disjuncts
 * together. A side is at least as large as its largest disjunct. The volumes are wrong with chance at most beta.
 */
export function overlapBounds(samplers: Samplers, epsilon: number, beta: number): Shares {
  const everyOne = [...samplers.phi, ...samplers.psi];
  const volumes = new Map(
    everyOne.map((sampler) => [sampler, logVolumeBounds(sampler, beta / (2 * everyOne.length))]),
  );
  return bySide((side) => {
    const largest = samplers[side].reduce((a, b) => (volumes.get(b)!.low > volumes.get(a)!.low ? b : a));
    const ratioOf = (sampler: UniformSampler): number =>
      sampler === largest ? 1 : Math.exp(volumes.get(sampler)!.high - volumes.get(largest)!.low);
    const share = epsilon * everyOne.reduce((total, sampler) => total + ratioOf(sampler), 0);
    return roundedUp(Math.min(1, share), 3, WIDTH_ERROR);
  });
}

/** A point that lies in k disjuncts counts 1/k in each, so that the shares are of the whole formula. */
export function estimateOverlap(problem: InterpolationProblem, samplers: Samplers): Shares {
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
        Math.exp(sampler.logCoverVolume - largest) *
        (sampler.fillsCover ? 1 : sampler.countHits(VOLUME_ATTEMPTS) / VOLUME_ATTEMPTS);
      for (let drawn = 0; drawn < draws; drawn++) {
        sampler.draw(point);
        const weight = volume / Math.max(1, disjuncts.filter((holds) => holds(point)).length);
        whole += weight;
        if (isInOther(point)) common += weight;
      }
    }
    return common && Number((common / whole).toPrecision(2));
  });
}

const VOLUME_ATTEMPTS = 10_000;
const ESTIMATE_DRAWS = 2_000;
/** Covers the rounding error in the widths of boxes. */
const WIDTH_ERROR = 1e-7;

function logVolumeBounds(sampler: UniformSampler, beta: number): { low: number; high: number } {
  const { logCoverVolume, fillsCover } = sampler;
  const { low, high } = fillsCover
    ? { low: 1, high: 1 }
    : chanceBounds(sampler.countHits(VOLUME_ATTEMPTS), VOLUME_ATTEMPTS, beta);
  return { low: logCoverVolume + Math.log(low), high: logCoverVolume + Math.log(high) };
}
