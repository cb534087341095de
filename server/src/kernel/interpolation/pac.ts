/**
 * The only source of the status `pac`. It tests a fixed condition on fresh uniform samples, which makes the claim
 * true of the printed text however that was learned.
 */
import { all, compare, FALSE, not, type Condition } from "../../algebra/condition";
import { number, variable } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { Deadline } from "../../core/deadline";
import type { Shares } from "../../core/interpolation-details";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { bySide, haveSameVariables, SIDES, type BySide, type Side } from "../../core/sides";
import { roundedUp } from "../../core/words";
import type { Box } from "../../provers/intervals/box";
import { regionsOf, type Region } from "../../provers/points/region";
import { provesQuickly } from "../../provers/prove";
import { realClaim, unsharedVariable } from "./separation";
import { chanceBounds, sequentialTest } from "./statistics";
import { uniformSampler, type Uniform, type UniformSampler, type Unsampled } from "./uniform-sampler";

export type Samplers = BySide<readonly UniformSampler[]>;

export class PacTest {
  private attempts = 0;

  private constructor(
    private readonly problem: InterpolationProblem,
    /** One for each disjunct that is not proved empty. Learners may draw from them too. */
    readonly samplers: Samplers,
    private readonly deadline: Deadline,
  ) {}

  /**
   * Call this once for a problem, since the test spends all of beta. `boxes` may guess a bounding box for each
   * disjunct, in the order of `regionsOf`; one that cannot be proved is passed over.
   */
  static async of(
    problem: InterpolationProblem,
    boxes: BySide<readonly (Box | undefined)[]>,
    uniform: Uniform,
    context: Context,
  ): Promise<PacTest | { side: Side; cause: Unsampled | { kind: "empty" } }> {
    const implies = ({ variables, comparisons }: Region, goal: Condition): Promise<boolean> =>
      provesQuickly(realClaim(variables, all(comparisons), goal), context);
    const samplers = bySide((): UniformSampler[] => []);
    for (const side of SIDES) {
      if (problem[side].integers?.size) return { side, cause: { kind: "flat" } };
      for (const [index, region] of regionsOf(problem[side]).entries()) {
        const box = boxes[side][index];
        const isInBox = box && (await implies(region, withinBox(region.variables, box)));
        const sampler = uniformSampler(isInBox ? { ...region, box } : region, uniform, context.deadline);
        if (!("kind" in sampler)) samplers[side].push(sampler);
        else if (!(await implies(region, FALSE))) return { side, cause: sampler };
      }
      if (samplers[side].length === 0) return { side, cause: { kind: "empty" } };
    }
    return new PacTest(problem, samplers, context.deadline);
  }

  /**
   * A trial draws one point from every disjunct, and is an error unless the interpolant is surely right about all.
   * Attempt k gets 1 / (k (k + 1)) of one half of beta, and of the other half for the volumes.
   */
  check(interpolant: Condition): Answer | undefined {
    const { problem, samplers, deadline } = this;
    if (unsharedVariable(problem, interpolant)) return undefined;
    const { epsilon, beta } = problem.options;
    const share = beta / 2 / (++this.attempts * (this.attempts + 1));
    const trials = SIDES.flatMap((side) =>
      samplers[side].map((sampler) => sampler.trialOf(side === "phi" ? interpolant : not(interpolant))),
    );
    const succeeds = (): boolean => {
      for (let at = 0; at < trials.length; at++) if (!trials[at]!()) return false;
      return true;
    };
    const samples = sequentialTest(succeeds, epsilon, share, deadline);
    if (samples === undefined) return undefined;
    const overlap = haveSameVariables(problem) ? overlapBounds(samplers, epsilon, share) : undefined;
    return { status: "pac", result: interpolant, pac: { epsilon, beta, samples }, overlap };
  }
}

/**
 * Bound (6) of Xue and Zhan. A PAC interpolant is wrong about every common point on one side or the other, so the
 * common points take up at most epsilon times the volumes of all disjuncts together. A side is at least as large
 * as its largest disjunct. The volumes are wrong with chance at most beta.
 */
function overlapBounds(samplers: Samplers, epsilon: number, beta: number): Shares {
  const everyOne = [...samplers.phi, ...samplers.psi];
  const volumes = new Map(everyOne.map((one) => [one, logVolumeBounds(one, beta / (2 * everyOne.length))]));
  return bySide((side) => {
    const largest = samplers[side].reduce((a, b) => (volumes.get(b)!.low > volumes.get(a)!.low ? b : a));
    const ratioOf = (sampler: UniformSampler): number =>
      sampler === largest ? 1 : Math.exp(volumes.get(sampler)!.high - volumes.get(largest)!.low);
    const share = epsilon * everyOne.reduce((total, sampler) => total + ratioOf(sampler), 0);
    return roundedUp(Math.min(1, share), 3, WIDTH_ERROR);
  });
}

const VOLUME_ATTEMPTS = 10_000;
/** Covers the rounding error in the widths of boxes. */
const WIDTH_ERROR = 1e-7;

function logVolumeBounds(sampler: UniformSampler, beta: number): I.Interval {
  if (sampler.fillsCover) return I.of(sampler.logCoverVolume);
  let [sure, possible] = [0, 0];
  for (let attempt = 0; attempt < VOLUME_ATTEMPTS; attempt++) {
    const outcome = sampler.decideNext();
    if (outcome === true) sure++;
    if (outcome !== false) possible++;
  }
  return I.of(
    sampler.logCoverVolume + Math.log(chanceBounds(sure, VOLUME_ATTEMPTS, beta).low),
    sampler.logCoverVolume + Math.log(chanceBounds(possible, VOLUME_ATTEMPTS, beta).high),
  );
}

function withinBox(names: readonly string[], box: Box): Condition {
  return all(
    box.flatMap(({ low, high }, place) => [
      compare(variable(names[place]!), ">=", number(Q.fromNumber(low))),
      compare(variable(names[place]!), "<=", number(Q.fromNumber(high))),
    ]),
  );
}
