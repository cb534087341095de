/** Refutes a claim at one allowed state, by following the runs from it exactly or by a bound from the other side. */
import { compare, signSatisfies } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { ExpectationProblem, Goal } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { toPoint } from "../../../core/variables";
import { decide } from "../../../kernel/verification-condition";
import { checked } from "../answers/conclusion";
import type { Query } from "./query";
import { valuationOf } from "../../../program/states";
import { unroll } from "../../../kernel/unrolling";
import type { ProgramValue } from "../values/program-value";

export type Claimed = Extract<Goal, { kind: "prove" }>;

/** Unless the post is never negative, only runs that all end can refute. */
export async function refuteByUnrolling(
  { problem, setting: { safety }, nonNegative, context }: Query,
  { relation, bound }: Claimed,
  states: readonly Valuation[],
  { steps }: { readonly steps: number },
): Promise<Answer | undefined> {
  for (const state of states) {
    context.deadline.check();
    const claimed = rationalValue(bound, state);
    const value = { kind: "unrolling", state, steps } as const;
    const found = claimed && unroll(problem, value);
    if (!found) continue;
    const order = Q.compare(found.value, claimed);
    if (signSatisfies(order, relation) || !(found.isComplete || (nonNegative && order > 0))) continue;
    const reason = reasonFor(found.value, claimed, found.isComplete);
    return checked(
      problem,
      { safety, value, witness: toPoint(state) },
      { reason, rule: "unrolling" },
      context,
    );
  }
  return undefined;
}

/** Refutes the claim where a proved bound on the true value lies beyond it. */
export async function refuteByBound(
  problem: ExpectationProblem,
  { bound: claim }: Claimed,
  { value, direction, proof, invariant }: ProgramValue,
  context: Context,
): Promise<Answer | undefined> {
  if (!proof || !value) return undefined;
  const { variables, initial } = problem;
  const goal = compare(value, direction === "upper" ? ">=" : "<=", claim);
  const verdict = await decide({ variables, assumption: initial, goal }, context, "quick");
  const state = verdict.kind === "counterexample" ? valuationOf(verdict.point) : undefined;
  const [known, claimed] = [value, claim].map((expression) => state && rationalValue(expression, state));
  if (!state || !known || !claimed) return undefined;
  const reason = reasonFor(known, claimed, false);
  return checked(problem, { ...proof, witness: toPoint(state) }, { reason, invariant }, context);
}

/** A bound is shown as a short fraction a little nearer to the claimed value. */
function reasonFor(known: Q.Rational, claimed: Q.Rational, isExact: boolean): string {
  const [limit, side] = Q.compare(known, claimed) > 0 ? ["at least", "above"] : ["at most", "below"];
  const nearer = Q.add(known, Q.multiply(Q.of(1, 100), Q.subtract(claimed, known)));
  const short = Q.size(known) <= 16 ? known : Q.simplestBetween(Q.min(known, nearer), Q.max(known, nearer));
  const value = isExact && Q.size(known) <= 128 ? Q.toString(known) : `${limit} ${Q.toString(short)}`;
  return `At this state the true value is ${value}, which is ${side} ${Q.toString(claimed)}.`;
}
