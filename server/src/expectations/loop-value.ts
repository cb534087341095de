/** The value of one loop for one post: a learner proposes an invariant, and the proof rules judge it. */
import type { Expression } from "../algebra/expression";
import type { Context } from "../core/context";
import type { ExpectationOptions } from "../core/problem";
import type { Answer } from "../core/result";
import type { Effort } from "../solvers/prove";
import { guessAndCheck } from "./learners/guess-and-check";
import { MODEL_TREE_ROUNDS, modelTreeLearner } from "./learners/model-tree/learner";
import { worstFirstCheck } from "./learners/verifier";
import { certify } from "./rules/certify";
import { NO_PROOF_NEEDED, type Direction, type LoopTask, type Proof } from "./task";

/** With the status `unknown`, the invariant is an unverified candidate, if there is one at all. */
export interface LoopValue extends Pick<
  Answer,
  "invariant" | "rule" | "ruleWitness" | "inductionFailures" | "reason" | "features" | "rounds"
> {
  readonly status: "proved" | "inductive" | "unknown";
  readonly proof: Proof;
}

export async function findLoopValue(
  task: LoopTask,
  options: ExpectationOptions,
  effort: Effort,
  context: Context,
): Promise<LoopValue> {
  void effort;
  const learner = modelTreeLearner(task, options, context);
  const check = worstFirstCheck(task, "exact", options.sampleUpTo, context);
  const { guess, evidence, rounds } = await guessAndCheck(learner, check, MODEL_TREE_ROUNDS, context);
  const learned = { invariant: guess?.candidate, features: guess?.features, rounds };
  if (guess && evidence) return { ...learned, ...(await judgeInvariant(task, guess.candidate, "exact", context)) };
  const reason =
    "No model tree was an exact invariant. Give the missing terms as `features`, raise `states` or `runs`, or use the default method.";
  return { ...learned, status: "unknown", reason, proof: NO_PROOF_NEEDED };
}

export async function judgeInvariant(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
): Promise<LoopValue> {
  context.progress("proving the invariant");
  const verdict = await certify(task, invariant, direction, context);
  switch (verdict.kind) {
    case "proved":
      return { status: "proved", invariant, rule: verdict.rule, ruleWitness: verdict.ruleWitness, proof: verdict };
    case "inductive":
      return { status: "inductive", invariant, reason: verdict.reason, proof: verdict };
    case "fails": {
      const reason = "The invariant is not inductive. That alone does not make a claim false.";
      return { status: "unknown", invariant, reason, inductionFailures: verdict.failures, proof: NO_PROOF_NEEDED };
    }
    case "unknown":
      return { status: "unknown", invariant, reason: verdict.reason, proof: NO_PROOF_NEEDED };
  }
}
