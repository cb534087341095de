/** The value of one loop for one post: a learner proposes an invariant, and the proof rules judge it. */
import { evaluate, type Valuation } from "../algebra/evaluate";
import type { Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import type { Context } from "../core/context";
import type { ExpectationOptions } from "../core/problem";
import type { Answer } from "../core/result";
import type { Effort } from "../solvers/prove";
import { EXACT_FIT_ROUNDS, exactFitLearner } from "./learners/exact-fit/learner";
import { guessAndCheck, type Check } from "./learners/guess-and-check";
import { MODEL_TREE_ROUNDS, modelTreeLearner } from "./learners/model-tree/learner";
import { Referee } from "./learners/referee";
import { stoppedAtTrap } from "./learners/trap";
import { inductionCheck, worstFirstCheck } from "./learners/verifier";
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
  const found = await learnLoopValue(task, task, options, effort, context);
  const isFixedPoint = found.status === "inductive" || found.reason === REASONS.contradicted;
  const stopped = isFixedPoint && options.method === "auto" ? await stoppedAtTrap(task, context) : undefined;
  const again = stopped && (await learnLoopValue(task, stopped, options, effort, context));
  return again && again.status !== "unknown" ? again : found;
}

/** The learner sees `learned`, a task with the same true value. Its guesses are checked on the task itself. */
async function learnLoopValue(
  task: LoopTask,
  learned: LoopTask,
  options: ExpectationOptions,
  effort: Effort,
  context: Context,
): Promise<LoopValue> {
  const referee = new Referee(task, context);
  const usesTree = options.method === "model_tree";
  const learner = usesTree
    ? modelTreeLearner(learned, options, context)
    : exactFitLearner(learned, options.features, referee, effort, context);
  const isInductive = usesTree
    ? worstFirstCheck(task, "exact", options.sampleUpTo, context)
    : inductionCheck(task, "exact", context, effort);
  let doubt: string | undefined;
  const check: Check<LoopValue> = async (candidate) => {
    const induction = await isInductive(candidate);
    if (induction.kind === "rejected") {
      const pole = induction.counterexamples.find((state) => evaluate(candidate, state) === "undefined");
      doubt = pole
        ? poleReason(candidate, pole)
        : induction.reason && `${REASONS.undecided} ${induction.reason}`;
      return induction;
    }
    const judged = await judgeInvariant(task, candidate, "exact", context);
    if (judged.status === "proved" || !referee.objectsTo(candidate))
      return { kind: "accepted", evidence: judged };
    return { kind: "rejected", counterexamples: [], reason: "a fixed point that simulated runs contradict" };
  };
  const mostRounds = usesTree ? MODEL_TREE_ROUNDS : EXACT_FIT_ROUNDS;
  const { guess, evidence, rounds } = await guessAndCheck(learner, check, mostRounds, context);
  if (evidence) return { ...evidence, features: guess?.features, rounds };
  const open = { status: "unknown", features: guess?.features, rounds, proof: NO_PROOF_NEEDED } as const;
  if (referee.hasObjected) return { ...open, reason: REASONS.contradicted };
  if (doubt) return { ...open, invariant: guess?.candidate, reason: doubt };
  return usesTree
    ? { ...open, invariant: guess?.candidate, reason: REASONS.noTree }
    : { ...open, reason: REASONS.noFit };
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
      return {
        status: "proved",
        invariant,
        rule: verdict.rule,
        ruleWitness: verdict.ruleWitness,
        proof: verdict,
      };
    case "inductive":
      return { status: "inductive", invariant, reason: verdict.reason, proof: verdict };
    case "fails": {
      const reason = "The invariant is not inductive. That alone does not make a claim false.";
      return {
        status: "unknown",
        invariant,
        reason,
        inductionFailures: verdict.failures,
        proof: NO_PROOF_NEEDED,
      };
    }
    case "unknown":
      return { status: "unknown", invariant, reason: verdict.reason, proof: NO_PROOF_NEEDED };
  }
}

function poleReason(candidate: Expression, state: Valuation): string {
  const values = [...variablesOf(candidate)].map((name) => `${name} = ${Q.toString(state.get(name)!)}`);
  return `The candidate has no value at ${values.join(", ")}. The true value may be infinite there and beyond; keep to one side of it with \`when\`.`;
}

const REASONS = {
  contradicted:
    "The only fixed points found are not the true value, as simulated runs show. The mean may be infinite, or the loop may not end. Narrow the parameters with `when`, or try `bound` or `prove`.",
  undecided: "The candidate fits every sampled state, but was not proved to be an invariant.",
  noTree:
    "No model tree was an exact invariant. Give the missing terms as `features`, raise `states` or `runs`, or use the default method.",
  noFit:
    "No closed form was found; the value may have none, or be infinite. Give a missing term as `features`, fix the initial state with `when`, or ask for a bound with `bound` or `prove`.",
};
