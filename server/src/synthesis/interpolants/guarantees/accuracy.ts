/** Samples are tested in floating point. Overflow, underflow or cancellation would make a PAC claim false. */
import { compileCondition } from "../../../algebra/compile";
import type { Condition } from "../../../algebra/condition";
import { naturalExponent } from "../../../algebra/expression";
import * as I from "../../../algebra/interval";
import { nodesOf, type Node } from "../../../algebra/traverse";
import type { InterpolationOptions } from "../../../core/problem";
import type { Random } from "../../../core/random";
import { placesOf } from "../../../provers/intervals/box";
import { constraintOf } from "../../../provers/intervals/enclosure";
import type { UniformSampler } from "../../../kernel/interpolation/uniform-sampler";
import { testSampleCount } from "../../../kernel/interpolation/statistics";

export type Levels = Pick<InterpolationOptions, "epsilon" | "beta">;

/**
 * Whether floating point decides the condition as outward-rounded intervals do, at random points around each
 * region. Half of them are moved close to the faces of its box, where overflow and underflow begin.
 */
export function isDecidedAccurately(
  condition: Condition,
  samplers: readonly UniformSampler[],
  levels: Levels,
  random: Random,
): boolean {
  const { variables } = samplers[0]!.region;
  const holds = compileCondition(condition, variables);
  const constraint = constraintOf(condition, placesOf(variables));
  const point = new Float64Array(variables.length);
  const trials = trialsFor(condition, levels);
  return samplers.every((sampler) => {
    for (let trial = 0; trial < trials; trial++) {
      sampler.drawNearby(point);
      const box = sampler.region.box.map((side, place) => {
        if (trial % 2 === 0 || random.next() < 0.5) return I.of(point[place]!);
        const inset = I.width(side) * 10 ** random.between(-3, -1);
        return I.of((point[place] = random.next() < 0.5 ? side.low + inset : side.high - inset));
      });
      if (constraint.holdsOn(box) !== holds(point)) return false;
    }
    return true;
  });
}

const TRIALS = { few: 100, most: 100_000 };
const HIGHEST_TAME_EXPONENT = 16;

/**
 * Cancellation shows almost anywhere, but an exponential can leave the range of doubles in one small part, as
 * `exp(-1 / x^2)` does. So there are enough trials to meet a part of share epsilon / 2 in the half that stay uniform.
 */
function trialsFor(condition: Condition, { epsilon, beta }: Levels): number {
  const isSteep = (node: Node): boolean =>
    node.kind === "power"
      ? (naturalExponent(node.exponent) ?? Infinity) > HIGHEST_TAME_EXPONENT
      : node.kind === "call" && node.name === "exp";
  if (!nodesOf(condition).some(isSteep)) return TRIALS.few;
  return Math.min(TRIALS.most, TRIALS.few + 2 * testSampleCount(epsilon / 2, beta, 0));
}
