/** Refutes a claim at one allowed state, by following the runs from it exactly. */
import { signSatisfies } from "../../algebra/condition";
import { rationalValue, type Valuation } from "../../algebra/evaluate";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { ExpectationProblem, Goal } from "../../core/problem";
import type { Answer } from "../../core/result";
import { toPoint } from "../simulation/states";
import { argument, joinProofs, type Proof } from "../task";
import { unroll } from "./unroll";

export type Claimed = Extract<Goal, { kind: "prove" }>;

/** `nonNegative` proves that the post is never negative. Without it, only runs that all end can refute. */
export function refuteByUnrolling(
  problem: ExpectationProblem,
  { relation, bound }: Claimed,
  states: readonly Valuation[],
  { rounds, steps }: { readonly rounds: number; readonly steps: number },
  nonNegative: Proof | undefined,
  context: Context,
): Answer | undefined {
  for (const state of states) {
    context.deadline.check();
    const claimed = rationalValue(bound, state);
    const found = claimed && unroll(problem, state, rounds, steps);
    if (!found) continue;
    const order = Q.compare(found.value, claimed);
    if (signSatisfies(order, relation) || !(found.isComplete || (nonNegative && order > 0))) continue;
    const value = found.isComplete ? Q.toString(found.value) : `at least ${Q.toString(shortened(found.value, claimed))}`;
    const reason = `At this state the true value is ${value}, which is ${order > 0 ? "above" : "below"} ${Q.toString(claimed)}.`;
    const step = argument(
      found.isComplete
        ? "Every run from the state was followed to its end, in exact arithmetic."
        : "The runs from the state were followed for some iterations, in exact arithmetic. The rest can only add to the value.",
    );
    return { status: "refuted", witness: toPoint(state), reason, rule: "unrolling", ...joinProofs(step, ...(found.isComplete ? [] : [nonNegative!])) };
  }
  return undefined;
}

/** A short fraction a little nearer to the claimed value than a proved bound is. */
export function shortened(bound: Q.Rational, claimed: Q.Rational): Q.Rational {
  const nearer = Q.add(bound, Q.multiply(Q.of(1, 100), Q.subtract(claimed, bound)));
  return Q.simplestBetween(Q.min(bound, nearer), Q.max(bound, nearer));
}
