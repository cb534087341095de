/** `method = soft_tree`: proves a lower bound from one learned sub-invariant, and in no other way. */
import { compare } from "../../../algebra/condition";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { splitAtFirstLoop } from "../../../core/program";
import type { Answer } from "../../../core/result";
import { prove } from "../../../provers/prove";
import { preExpectation } from "../calculus";
import { cegis, type Check } from "../learners/cegis";
import { SOFT_TREE_ROUNDS, softTreeLearner, type LowerClaim } from "../learners/soft-tree/learner";
import { worstFirstCheck } from "../learners/verifier";
import { valuationOf } from "../../../program/states";
import type { LoopTask, Setting } from "../task";
import { findLoopValue } from "../values/find-loop-value";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { programValue } from "../values/program-value";
import { answerFrom } from "./conclusion";

export async function proveBySoftTree(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Answer> {
  const { goal, program, initial, options } = problem;
  if (goal.kind !== "prove" || goal.relation !== ">=") return { status: "unknown", reason: REASONS.query };
  const [prefix, [first]] = splitAtFirstLoop(program);
  if (first && first.kind !== "while") return { status: "unknown", reason: REASONS.branch };
  const solveLoop = (task: LoopTask): Promise<LoopValue> =>
    task.loop === first
      ? learnSubInvariant(task, { initial, prefix, bound: goal.bound }, problem, context)
      : findLoopValue(task, options, "thorough", context);
  return answerFrom(await programValue(problem, "lower", solveLoop, setting, context), problem, context);
}

const REASONS = {
  query: "The method soft_tree proves only lower bounds, as in `prove wpe(x) >= 1`. Use the default method.",
  branch: "The method soft_tree needs the first loop to stand outside every branch. Use the default method.",
  noTree:
    "No tree was a sub-invariant above the claim, which may be false. Give the missing terms as `features`, or use the default method, which can also refute.",
};

async function learnSubInvariant(
  task: LoopTask,
  claim: LowerClaim,
  { options, variables }: ExpectationProblem,
  context: Context,
): Promise<LoopValue> {
  const isInductive = worstFirstCheck(task, "lower", options.sampleUpTo, context);
  const check: Check<LoopValue> = async (candidate) => {
    const induction = await isInductive(candidate);
    if (induction.kind === "rejected") return induction;
    const before = await preExpectation(claim.prefix, candidate, task);
    if (!before) return { kind: "rejected", counterexamples: [] };
    const goal = compare(before.value, ">=", claim.bound);
    const verdict = await prove({ variables, assumption: claim.initial, goal }, context, "thorough");
    if (verdict.kind === "valid")
      return { kind: "accepted", evidence: await judgeInvariant(task, candidate, "lower", context) };
    const state = verdict.kind === "counterexample" ? valuationOf(verdict.point) : undefined;
    return { kind: "rejected", counterexamples: state ? [state] : [] };
  };
  const learner = softTreeLearner(task, claim, options, context);
  const { guess, evidence, rounds } = await cegis(learner, check, SOFT_TREE_ROUNDS, context);
  const failure = {
    status: "unknown",
    invariant: guess?.candidate,
    reason: REASONS.noTree,
  } as const;
  return { ...(evidence ?? failure), features: guess?.features, rounds };
}
