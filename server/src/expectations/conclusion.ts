/** From the value of a program to the answer that its query asks for. */
import { and, compare, type Condition, type Relation } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { holds } from "../algebra/evaluate";
import { constantOf, variable, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { isWorthExpanding } from "../algebra/readable";
import { nodesOf, rewrite, substitute, type Node } from "../algebra/traverse";
import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import type { ExpectationProblem } from "../core/problem";
import type { Answer } from "../core/result";
import type { Variables } from "../core/variables";
import { prove } from "../solvers/prove";
import { distinct } from "./learners/features";
import { pinnedValues } from "./learners/samples";
import { valuationOf } from "./learners/verifier";
import type { ProgramValue } from "./program-value";
import { joinProofs, NO_PROOF_NEEDED, postAndCost, type Derivation, type Proof } from "./task";
import { tidy, tidyWithin } from "./tidy";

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
    const step = stepOf("The claim follows at every allowed initial state.", claim, verdict.provers);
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
  const state = [...verdict.point].map(([name, own]) => `${name} = ${print(own)}`).join(", ");
  const reason = `The invariant is inductive, but it does not give the claim: at ${state} it gives ${at(written.value)}, and the claim has ${at(goal.bound)}.`;
  return { ...open, reason };
}

const FAILS: Partial<Record<Relation, string>> = { "<=": "above", ">=": "below", "==": "not" };

/** The shortest form that is proved to equal the value at every allowed initial state. */
async function writtenForm(
  value: Expression,
  { variables, initial, program, quantity }: ExpectationProblem,
  context: Context,
): Promise<Derivation> {
  const source = { program, post: postAndCost(quantity).post };
  for (const form of tidyWithin(value, variables, initial, context.random, source)) {
    if (print(form) === print(value)) break;
    const claim = equalityClaim(form, value, variables, initial);
    const verdict = await prove(claim, context, "quick");
    if (verdict.kind !== "valid") continue;
    return {
      value: form,
      ...stepOf("The answer equals the value that the calculus gives.", claim, verdict.provers),
    };
  }
  return { value, ...NO_PROOF_NEEDED };
}

/**
 * Implies that a form equals a value that is defined wherever the assumption holds. High powers count as
 * unknown numbers, so that no prover multiplies them out.
 */
function equalityClaim(
  form: Expression,
  value: Expression,
  variables: Variables,
  assumption: Condition,
): Claim {
  const isHighPower = (node: Node): node is Expression =>
    node.kind === "power" && constantOf(node.exponent) !== undefined && !isWorthExpanding(node);
  const powers = distinct(nodesOf(form).filter(isHighPower));
  if (powers.length === 0) return { variables, assumption, goal: compare(form, "==", value) };
  const names = new Map(powers.map((own, index) => [print(own), `power ${index + 1}`]));
  const named = (expression: Expression): Expression =>
    rewrite(expression, {
      expression: (node) =>
        isHighPower(node) && names.has(print(node)) ? variable(names.get(print(node))!) : node,
    });
  const known = named(substitute(value, pinnedValues(assumption)));
  return {
    variables: new Map([...variables, ...[...names.values()].map((name) => [name, "real"] as const)]),
    assumption: and(assumption, definedWhere(known)),
    goal: and(compare(named(form), "==", known), ...powers.map(definedWhere)),
  };
}

function stepOf(description: string, claim: Claim, provers: readonly string[]): Proof {
  return { obligations: [{ description, claim }], provers };
}
