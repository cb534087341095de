/** States that uniform sampling would miss: those at and beside the boundaries of comparisons. */
import { copyOf } from "../../../algebra/collections";
import { linearDifference } from "../../../algebra/comparison";
import type { Comparison } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import * as P from "../../../algebra/polynomial";
import { mentionsOnly } from "../../../algebra/queries";
import { contains } from "../../../algebra/range";
import * as Q from "../../../algebra/rational";
import type { Random } from "../../../core/random";
import { isIntegerType, TYPE_RANGES, type Variables } from "../../../core/variables";
import type { StateSpace } from "./sample-states";

/** Up to `count` states of the space, each made by moving a given state close to a few linear boundaries. */
export function nearBoundaries(
  states: readonly Valuation[],
  comparisons: readonly Comparison[],
  { variables, condition }: StateSpace,
  count: number,
  random: Random,
): Valuation[] {
  const boundaries = comparisons.flatMap((comparison) => boundaryOf(comparison, variables) ?? []);
  const moved: Valuation[] = [];
  if (boundaries.length === 0 || states.length === 0) return moved;
  for (
    let attempt = 0;
    moved.length < count && attempt < ATTEMPTS_PER_STATE * (moved.length + 3);
    attempt++
  ) {
    const state = copyOf(random.pick(states));
    let isMoved = false;
    for (let moves = random.pick([1, 1, 2, 3, 2 * boundaries.length]); moves > 0; moves--) {
      const { difference, slopes } = random.pick(boundaries);
      const { 0: name, 1: slope } = random.pick(slopes);
      const reach = random.pick([0, 1, 1, 1, 3, 12]);
      const type = variables.get(name)!;
      const offset = Q.of(
        random.integer(-reach, reach),
        isIntegerType(type) ? 1 : random.pick([1, 10, 1000, 1e12]),
      );
      const value = Q.add(
        state.get(name)!,
        Q.divide(
          Q.subtract(
            offset,
            P.valueAt(difference, (own) => state.get(own)!),
          ),
          slope,
        ),
      );
      const whole = isIntegerType(type) ? Q.of(Q.floor(value)) : value;
      if (!contains(TYPE_RANGES[type], whole)) continue;
      state.set(name, whole);
      isMoved = true;
    }
    if (isMoved && holds(condition, state)) moved.push(state);
  }
  return moved;
}

const ATTEMPTS_PER_STATE = 8;

interface Boundary {
  readonly difference: P.Polynomial;
  readonly slopes: readonly (readonly [name: string, slope: Q.Rational])[];
}

function boundaryOf(comparison: Comparison, variables: Variables): Boundary | undefined {
  const polynomial = linearDifference(comparison);
  if (!polynomial || !mentionsOnly(comparison, variables)) return undefined;
  return { difference: polynomial, slopes: [...P.slopesOf(polynomial)] };
}
