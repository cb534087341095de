/** Refutes a claim at one allowed state, by following the runs from it exactly or by a bound from the other side. */
import { compare, signSatisfies } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { ExpectationProblem, Goal } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { toPoint } from "../../../core/variables";
import { prove } from "../../../provers/prove";
import { argument, joinProofs, type Proof } from "../proof";
import { valuationOf } from "../../../program/states";
import { unroll } from "../../../kernel/unrolling";
import type { ProgramValue } from "../values/program-value";

export type Claimed = Extract<Goal, { kind: "prove" }>;

/** `nonNegative` proves that the post is never negative. Without it, only runs that all end can refute. */
export function refuteByUnrolling(
  problem: ExpectationProblem,
  { relation, bound }: Claimed,
  states: readonly Valuation[],
  { steps }: { readonly steps: number },
  nonNegative: Proof | undefined,
  context: Context,
): Answer | undefined {
  for (const state of states) {
    context.deadline.check();
    const claimed = rationalValue(bound, state);
    const found = claimed && unroll(problem, { kind: "unrolling", state, steps });
    if (!found) continue;
    const order = Q.compare(found.value, claimed);
    if (signSatisfies(order, relation) || !(found.isComplete || (nonNegative && order > 0))) continue;
    const reason = reasonFor(found.value, claimed, found.isComplete);
    const step = argument(
      found.isComplete
        ? "Every run from the state was followed to its end, in exact arithmetic."
        : "The runs from the state were followed for some iterations, in exact arithmetic. The rest can only add to the value.",
    );
    return {
      status: "refuted",
      witness: toPoint(state),
      reason,
      rule: "unrolling",
      ...joinProofs(step, ...(found.isComplete ? [] : [nonNegative!])),
    };
  }
  return undefined;
}

/** Refutes the claim where a proved bound on the true value lies beyond it. */
export async function refuteByBound(
  { variables, initial }: ExpectationProblem,
  { bound: claim }: Claimed,
  { status, value, direction, proof, invariant, rule, ruleWitness }: ProgramValue,
  context: Context,
): Promise<Answer | undefined> {
  if (status !== "proved" || !value) return undefined;
  const goal = compare(value, direction === "upper" ? ">=" : "<=", claim);
  const verdict = await prove({ variables, assumption: initial, goal }, context, "quick");
  const state = verdict.kind === "counterexample" ? valuationOf(verdict.point) : undefined;
  const [known, claimed] = [value, claim].map((expression) => state && rationalValue(expression, state));
  if (!state || !known || !claimed) return undefined;
  const reason = reasonFor(known, claimed, false);
  return {
    status: "refuted",
    witness: toPoint(state),
    reason,
    invariant,
    rule,
    ruleWitness,
    ...joinProofs(proof),
  };
}

/** A bound is shown as a short fraction a little nearer to the claimed value. */
function reasonFor(known: Q.Rational, claimed: Q.Rational, isExact: boolean): string {
  const [limit, side] = Q.compare(known, claimed) > 0 ? ["at least", "above"] : ["at most", "below"];
  const nearer = Q.add(known, Q.multiply(Q.of(1, 100), Q.subtract(claimed, known)));
  const short = Q.size(known) <= 16 ? known : Q.simplestBetween(Q.min(known, nearer), Q.max(known, nearer));
  const value = isExact && Q.size(known) <= 128 ? Q.toString(known) : `${limit} ${Q.toString(short)}`;
  return `At this state the true value is ${value}, which is ${side} ${Q.toString(claimed)}.`;
}
