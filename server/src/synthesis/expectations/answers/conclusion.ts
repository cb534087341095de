/** From the value of a program to the answer that its query asks for. */
import { compare, type Relation } from "../../../algebra/condition";
import { definedWhere } from "../../../algebra/definedness";
import { holds } from "../../../algebra/evaluate";
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { pointText } from "../../../core/variables";
import { prove } from "../../../provers/prove";
import { joinProofs, provedStep } from "../proof";
import { valuationOf } from "../../../program/states";
import { tidy } from "../tidy/tidy";
import { writtenForm } from "../tidy/written-form";
import type { ProgramValue } from "../values/program-value";

export async function answerFrom(
  { value, direction, proof, ...details }: ProgramValue,
  problem: ExpectationProblem,
  context: Context,
): Promise<Answer> {
  const { goal, variables, initial } = problem;
  if (!value) return details;
  if (details.status === "unknown") {
    return { ...details, result: goal.kind === "prove" ? undefined : tidy(value, variables) };
  }
  const written = await writtenForm(value, problem, context);
  const answer = { ...details, result: written.value, ...joinProofs(proof, written) };
  if (goal.kind !== "prove") return answer;
  context.progress("comparing the value with the claim");
  const claim = { variables, assumption: initial, goal: compare(written.value, goal.relation, goal.bound) };
  const verdict = await prove(claim, context, "thorough");
  if (verdict.kind === "valid") {
    const step = provedStep("The claim follows at every allowed initial state.", claim, verdict);
    return { ...answer, ...joinProofs(answer, step) };
  }
  const open = { ...details, status: "unknown" as const, rule: undefined, ruleWitness: undefined };
  if (verdict.kind === "unknown") {
    return {
      ...open,
      reason: `The claim could not be compared with ${print(written.value)}. ${verdict.reason}`,
    };
  }
  const at = (expression: Expression): string => print(substitute(expression, verdict.point));
  if (details.status === "proved" && direction === "exact") {
    const state = valuationOf(verdict.point);
    const isUndefined = state && holds(definedWhere(goal.bound), state) === false;
    const fault = isUndefined
      ? "the claimed bound has no value"
      : `${FAILS[goal.relation]} ${at(goal.bound)}`;
    const reason = `At this state the true value is ${at(written.value)}${isUndefined ? ", and" : ", which is"} ${fault}.`;
    return { ...answer, status: "refuted", witness: verdict.point, reason };
  }
  const state = pointText(verdict.point);
  const reason = `The invariant is inductive, but it does not give the claim: at ${state} it gives ${at(written.value)}, and the claim has ${at(goal.bound)}.`;
  return { ...open, reason };
}

const FAILS: Partial<Record<Relation, string>> = { "<=": "above", ">=": "below", "==": "not" };
