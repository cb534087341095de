/** Refutes a claim at one allowed state, by following the runs from it exactly or by a bound from the other side. */
import { and, compare, signSatisfies } from "../../../algebra/condition";
import { decimalOf } from "../../../algebra/decimal";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { number, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem, MeasureGoal } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { toPoint } from "../../../core/variables";
import { decide } from "../../../kernel/verification-condition";
import { checked, trueValueReason } from "../answers/conclusion";
import { valueAtOneState } from "../answers/exact-answer";
import type { Query } from "./query";
import { isAt, valuationOf } from "../../../program/states";
import { unroll } from "../../../kernel/chains/unrolling";
import type { ProgramValue } from "../values/program-value";

export type Claimed = Extract<MeasureGoal, { kind: "prove" }>;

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
  bound: ProgramValue,
  context: Context,
): Promise<Answer | undefined> {
  const { value, direction, proof } = bound;
  if (!proof || !value) return undefined;
  const { variables, initial } = problem;
  const goal = compare(value, direction === "upper" ? ">=" : "<=", claim);
  const verdict = await decide({ variables, assumption: initial, goal }, context, "quick");
  const state = verdict.kind === "counterexample" ? valuationOf(verdict.point) : undefined;
  return state && refuteAt(state, problem, claim, bound, context);
}

/** Nothing unless the bound lies beyond the claim at the state. */
export async function refuteAt(
  state: Valuation,
  problem: ExpectationProblem,
  claim: Expression,
  { value, direction, proof, invariant, rule }: ProgramValue,
  context: Context,
): Promise<Answer | undefined> {
  const [known, claimed] = [value, claim].map((expression) => expression && rationalValue(expression, state));
  if (!proof || !known || !claimed || Q.compare(known, claimed) !== (direction === "upper" ? -1 : 1))
    return undefined;
  const reason = reasonFor(known, claimed, false);
  return checked(problem, { ...proof, witness: toPoint(state) }, { reason, invariant, rule }, context);
}

/** A refutation by a bound gets the true value at its witness, where a quick search proves one. */
export async function withTrueValue(
  answer: Answer,
  { problem, setting, context }: Query,
  { bound }: Claimed,
): Promise<Answer> {
  const state = valuationOf(answer.witness!);
  if (!state || answer.result || answer.rule === "divergence") return answer;
  context.offer(answer);
  context.progress("computing the true value at the refuting state");
  const atWitness = {
    ...problem,
    initial: and(problem.initial, isAt(state)),
    goal: { kind: "find" } as const,
  };
  const { status, result } = await valueAtOneState(atWitness, setting, context);
  const value = status === "proved" && substitute(result as Expression, answer.witness!);
  return value ? { ...answer, reason: trueValueReason(value, substitute(bound, answer.witness!)) } : answer;
}

/** A bound is shown with few digits, a little nearer to the claimed value. */
function reasonFor(known: Q.Rational, claimed: Q.Rational, isExact: boolean): string {
  if (isExact) return trueValueReason(number(known), number(claimed));
  const isAbove = Q.compare(known, claimed) > 0;
  const near = Q.abs(Q.multiply(Q.of(1, 100), Q.subtract(claimed, known)));
  let unit = Q.ONE;
  while (Q.compare(unit, near) > 0) unit = Q.divide(unit, Q.of(10));
  const short = Q.multiply(Q.of((isAbove ? Q.floor : Q.ceil)(Q.divide(known, unit))), unit);
  const [limit, side] = isAbove ? ["at least", "above"] : ["at most", "below"];
  const digits = Q.toString(Q.divide(short, unit)).length;
  return `At this state the true value is ${limit} ${decimalOf(number(short), digits)}, which is ${side} ${print(number(claimed))}.`;
}
