/** The check of the CEGIS loop: sampled states first, then every state by the prover. */
import { compileExpression } from "../../../algebra/compile";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { subtract, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { Effort } from "../../../provers/prove";
import { afterIteration } from "../calculus";
import { checkInduction, type Induction } from "../rules/induction";
import { sampleStates } from "../simulation/sample-states";
import { toVector, valuationOf } from "../../../program/states";
import { runningSpace, type Direction, type LoopTask } from "../task";
import type { Check } from "./cegis";

/** Accepts the candidates that are inductive in the direction, on the whole support. */
export function inductionCheck(
  task: LoopTask,
  direction: Direction,
  context: Context,
  effort: Effort = "thorough",
): Check<Induction> {
  return async (candidate) => {
    const verdict = await checkInduction(task, candidate, direction, context, effort);
    if (verdict.kind === "inductive") return { kind: "accepted", evidence: verdict };
    if (verdict.kind === "unknown") return { kind: "rejected", counterexamples: [], reason: verdict.reason };
    return {
      kind: "rejected",
      counterexamples: verdict.failures.flatMap(({ state }) => valuationOf(state) ?? []),
    };
  };
}

/** Rejects a candidate with the sampled states where it fails most, and asks the prover only if there is none. */
export function worstFirstCheck(
  task: LoopTask,
  direction: Direction,
  upTo: number,
  context: Context,
): Check<Induction> {
  const states = sampleStates(runningSpace(task, upTo), SCREENED_STATES, context.random);
  const everywhere = inductionCheck(task, direction, context);
  return async (candidate) => {
    const after = await afterIteration(task, candidate, direction);
    const counterexamples = after
      ? worstStates(subtract(candidate, after.value), direction, states, task)
      : [];
    return counterexamples.length > 0 ? { kind: "rejected", counterexamples } : everywhere(candidate);
  };
}

const SCREENED_STATES = 200;
const WORST_STATES = 5;

/** Doubles rank the states, and exact arithmetic confirms the worst. `excess` is I - Φ(I). */
function worstStates(
  excess: Expression,
  direction: Direction,
  states: readonly Valuation[],
  { variables }: LoopTask,
): Valuation[] {
  const violation = (value: number): number =>
    direction === "exact" ? Math.abs(value) : direction === "lower" ? value : -value;
  const excessAt = compileExpression(excess, [...variables.keys()]);
  return states
    .map((state) => ({ state, amount: violation(excessAt(toVector(state, variables))) }))
    .filter(({ amount }) => amount > 0)
    .sort((a, b) => b.amount - a.amount)
    .slice(0, WORST_STATES)
    .map(({ state }) => state)
    .filter((state) => violation(Q.sign(rationalValue(excess, state) ?? Q.ZERO)) > 0);
}
