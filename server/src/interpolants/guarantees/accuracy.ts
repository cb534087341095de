/** Samples are tested in floating point. Overflow, underflow or cancellation would make a PAC claim false. */
import { compileCondition } from "../../algebra/compile";
import type { Condition } from "../../algebra/condition";
import * as I from "../../algebra/interval";
import type { Random } from "../../core/random";
import { constraintOf, placesOf } from "../../solvers/intervals/enclosure";
import type { UniformSampler } from "../regions/uniform-sampler";

/**
 * Whether floating point decides the condition as outward-rounded intervals do, at random points around each
 * region. Half of them are moved close to the faces of its box, where overflow and underflow begin.
 */
export function isDecidedAccurately(
  condition: Condition,
  samplers: readonly UniformSampler[],
  random: Random,
): boolean {
  const { variables } = samplers[0]!.region;
  const holds = compileCondition(condition, variables);
  const constraint = constraintOf(condition, placesOf(variables));
  const point = new Float64Array(variables.length);
  return samplers.every((sampler) => {
    for (let trial = 0; trial < TRIALS; trial++) {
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

const TRIALS = 100;
