/**
 * Tests a fixed inequality on fresh samples, which makes a PAC claim true of it however it was learned.
 * A trial draws one point from every disjunct, and is an error if the inequality is wrong about any of them.
 */
import { compileCondition } from "../../algebra/compile";
import { not, type Condition } from "../../algebra/condition";
import type { Deadline } from "../../core/deadline";
import { enforceLimit } from "../../core/limits";
import { SIDES } from "../../core/sides";
import type { Samplers } from "../../synthesis/interpolants/covers";
import { testSampleCount } from "./statistics";

/**
 * The number of trials, if the inequality passed. One whose error rate is above epsilon passes with chance at
 * most beta. `expectedRate` only sets how many errors are allowed for, and so how many trials are needed.
 */
export function testOnFreshSamples(
  condition: Condition,
  samplers: Samplers,
  { epsilon, beta, expectedRate }: { epsilon: number; beta: number; expectedRate: number },
  deadline: Deadline,
): number | undefined {
  let allowed = 0;
  let trials = testSampleCount(epsilon, beta, allowed);
  enforceLimit("samples", trials, "Raise epsilon.");
  while (allowed < expectedRate * trials + 2 * Math.sqrt(expectedRate * trials) && allowed < MOST_ERRORS) {
    allowed = Math.ceil(1.3 * allowed + 1);
    trials = testSampleCount(epsilon, beta, allowed);
  }
  return countErrors(condition, samplers, trials, allowed, deadline) <= allowed ? trials : undefined;
}

/** Stops counting once there are more than `most`. */
export function countErrors(
  condition: Condition,
  samplers: Samplers,
  trials: number,
  most: number,
  deadline: Deadline,
): number {
  const checks = SIDES.flatMap((side) => {
    const { variables } = samplers[side][0]!.region;
    const isRight = compileCondition(side === "phi" ? condition : not(condition), variables);
    return samplers[side].map((sampler) => ({ sampler, isRight, point: new Float64Array(variables.length) }));
  });
  let errors = 0;
  for (let trial = 0; trial < trials && errors <= most; trial++) {
    if (trial % 256 === 0) deadline.check();
    for (const { sampler, isRight, point } of checks) {
      sampler.draw(point);
      if (isRight(point, 0)) continue;
      errors++;
      break;
    }
  }
  return errors;
}

const MOST_ERRORS = 500;
