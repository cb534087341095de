/** From the value of a program to the answer that its query asks for, by way of the kernel. */
import { approximate } from "../../../algebra/compile";
import { compare } from "../../../algebra/condition";
import { decimalOf } from "../../../algebra/decimal";
import { definedWhere } from "../../../algebra/definedness";
import { holds } from "../../../algebra/evaluate";
import { constantOf, subtract, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { nodesOf, substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { pointText } from "../../../core/variables";
import { check, resultCondition, type ProgramProof } from "../../../kernel/check";
import { settled } from "../../../kernel/theorem";
import { decide, discharge } from "../../../kernel/verification-condition";
import { pinnedValues } from "../../../program/states";
import { policyOf } from "../adversary/policy-iteration";
import { postAndCost, type Direction } from "../task";
import { tidy, tidyWithin } from "../tidy/tidy";
import type { ProgramValue } from "../values/program-value";
import { outlineOf } from "./outline";
import { roundedOutward } from "./rounding";

export async function answerFrom(
  { value, shown, direction, proof, status, ...details }: ProgramValue,
  problem: ExpectationProblem,
  context: Context,
): Promise<Answer> {
  const { goal, variables, initial } = problem;
  const open = { ...details, status: "unknown" as const, rule: undefined, ruleWitness: undefined };
  if (!value) return open;
  if (status === "unknown")
    return { ...open, result: goal.kind === "prove" ? undefined : tidy(value, variables) };
  const result = await writtenForm(value, shown, direction, problem, context);
  const concluded = async (): Promise<Answer> =>
    proof
      ? checked(problem, { ...proof, result }, details, context)
      : { ...details, status: "inductive", result };
  if (goal.kind !== "prove") return concluded();
  context.progress("comparing the value with the claim");
  const claim = { variables, assumption: initial, goal: compare(result, goal.relation, goal.bound) };
  const verdict = await decide(claim, context, "thorough");
  if (verdict.kind === "valid") return concluded();
  if (verdict.kind === "unknown")
    return { ...open, reason: `The claim could not be compared with ${print(result)}. ${verdict.reason}` };
  const witness = verdict.point;
  const at = (expression: Expression): string => print(substitute(expression, witness));
  if (proof && direction === "exact") {
    const reason = trueValueReason(substitute(result, witness), substitute(goal.bound, witness));
    return checked(problem, { ...proof, result, witness }, { ...details, reason }, context);
  }
  const reason = `The invariant is inductive, but it does not give the claim: at ${pointText(witness, problem.locals)} it gives ${at(result)}, and the claim has ${at(goal.bound)}.`;
  return { ...open, reason };
}

/** Both are constants, and they differ. */
export function trueValueReason(value: Expression, claimed: Expression): string {
  const text = (own: Expression): string => {
    const decimal = print(own).length > LONGEST_EXACT ? decimalOf(own) : undefined;
    return decimal ? `about ${decimal}` : print(own);
  };
  const isBelow = holds(compare(value, "<", claimed), new Map()) ?? approximate(value) < approximate(claimed);
  const fault =
    holds(definedWhere(claimed), new Map()) === false
      ? "and the claimed bound has no value"
      : `which is ${isBelow ? "below" : "above"} ${text(claimed)}`;
  return `At this state the true value is ${text(value)}, ${fault}.`;
}

/** In characters. */
const LONGEST_EXACT = 14;

/** What the kernel makes of a proof: `proved`, `refuted` if it has a witness, or else `unknown`. */
export async function checked(
  problem: ExpectationProblem,
  proof: ProgramProof,
  details: Omit<Answer, "status">,
  context: Context,
): Promise<Answer> {
  const outcome = await check(problem, proof, context);
  if (outcome.kind === "theorem") {
    const policy = details.policy ?? (await policyOf(problem, proof, context));
    return settled(outcome, { ...details, ...outlineOf(proof), policy });
  }
  const { invariant, features, rounds } = details;
  const reason = `A step of the proof was not confirmed: ${outcome.condition.description}`;
  return {
    status: "unknown",
    result: problem.goal.kind === "prove" ? undefined : proof.result,
    invariant,
    features,
    rounds,
    reason,
  };
}

/** The first of the readable forms that is proved to stand to the value as that does to the truth. */
async function writtenForm(
  value: Expression,
  shown: Expression | undefined,
  direction: Direction,
  problem: ExpectationProblem,
  context: Context,
): Promise<Expression> {
  const { variables, initial, program, quantity, goal } = problem;
  if (hasLongSum(value, problem)) return value;
  const source = { program, post: postAndCost(quantity).post };
  // Nobody reads a long bound, and the claim that follows from it is a bound too.
  const isLong =
    goal.kind === "prove" &&
    direction !== "exact" &&
    nodesOf(substitute(value, pinnedValues(initial))).length > LARGEST_SHOWN_BOUND;
  const preferred = shown ?? (isLong ? goal.bound : undefined);
  for (const tidied of preferred
    ? [preferred]
    : tidyWithin(value, variables, initial, context.random, source)) {
    for (const form of new Set([roundedOutward(tidied, direction, problem), tidied])) {
      if (print(form) === print(value)) return value;
      const link = await discharge([resultCondition(problem, form, { value, direction })], context, "quick");
      if (link.kind === "discharged") return form;
    }
  }
  return value;
}

/** In nodes. */
const LARGEST_SHOWN_BOUND = 120;

const MOST_SUMMED_TERMS = 200;

/** Whether a sum or a product has many terms where the initial states fix its ends. */
export function hasLongSum(
  value: Expression,
  { initial }: ExpectationProblem,
  most = MOST_SUMMED_TERMS,
): boolean {
  const pinned = pinnedValues(initial);
  return nodesOf(value).some((node) => {
    const span = node.kind === "series" && constantOf(substitute(subtract(node.high, node.low), pinned));
    return span && Q.toNumber(span) > most;
  });
}
