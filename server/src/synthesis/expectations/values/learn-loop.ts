/** One search for an exact invariant: a learner proposes, the proof rules judge, and a referee weeds out. */
import { evaluate, type Valuation } from "../../../algebra/evaluate";
import type { Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationOptions } from "../../../core/problem";
import type { Effort } from "../../../provers/prove";
import { loopName } from "../advice";
import { EXACT_FIT_ROUNDS, exactFitLearner } from "../learners/exact-fit/learner";
import { countingDown } from "../learners/countdown";
import { cegis, type Check, type Learner } from "../learners/cegis";
import { MODEL_TREE_ROUNDS, modelTreeLearner } from "../learners/model-tree/learner";
import { Referee } from "../learners/referee";
import { inductionCheck, worstFirstCheck } from "../learners/verifier";
import type { LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "./loop-value";

export interface Lesson {
  readonly task: LoopTask;
  /** What the learner sees in its place: a task with the same true value. */
  readonly learned?: LoopTask;
  readonly options: ExpectationOptions;
  readonly effort: Effort;
  readonly context: Context;
  /** Whether to look no further once a fixed point turns out not to be the true value. */
  readonly stopsEarly?: () => Promise<boolean>;
}

export async function learnLoopValue({
  task,
  learned = task,
  options,
  effort,
  context,
  stopsEarly,
}: Lesson): Promise<LoopValue> {
  const referee = new Referee(task, context);
  const usesTree = options.method === "model_tree";
  const learner = usesTree
    ? modelTreeLearner(learned, options, context)
    : options.features.length > 0
      ? exactFitLearner(learned, options.features, referee, effort, context)
      : countingDown(learned, (own) => exactFitLearner(own, [], referee, effort, context));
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
    if (await referee.seesWrongSign(candidate, false)) return CONTRADICTED;
    const judged = await judgeInvariant(task, candidate, "exact", context);
    const isFalse =
      judged.status !== "established" &&
      ((await referee.seesWrongSign(candidate, true)) || referee.objectsTo(candidate));
    return isFalse ? CONTRADICTED : { kind: "accepted", evidence: judged };
  };
  const untilStopped: Learner = async (counterexamples) =>
    referee.hasObjected && (await stopsEarly?.()) ? [] : learner(counterexamples);
  const mostRounds = usesTree ? MODEL_TREE_ROUNDS : EXACT_FIT_ROUNDS;
  const { guess, evidence, rounds } = await cegis(untilStopped, check, mostRounds, context);
  if (evidence) return { ...evidence, features: guess?.features, rounds };
  const open = { status: "unknown", features: guess?.features, rounds } as const;
  if (referee.hasObjected) return { ...open, reason: REASONS.contradicted };
  if (doubt) return { ...open, invariant: guess?.candidate, reason: doubt };
  return usesTree
    ? { ...open, invariant: guess?.candidate, reason: REASONS.noTree }
    : { ...open, reason: `No closed form was found for ${loopName(task.loop)}.` };
}

/** Whether the search found a fixed point that it could not tie to the true value. */
export function isAmbiguous({ status, reason }: LoopValue): boolean {
  return status === "inductive" || reason === REASONS.contradicted;
}

const CONTRADICTED = {
  kind: "rejected",
  counterexamples: [],
  reason: "a fixed point, but not the true value",
} as const;

function poleReason(candidate: Expression, state: Valuation): string {
  const values = [...variablesOf(candidate)].map((name) => `${name} = ${Q.toString(state.get(name)!)}`);
  return `The candidate has no value at ${values.join(", ")}. Keep to one side of it with \`when\`.`;
}

const REASONS = {
  contradicted: "The only fixed points found have the wrong sign, or simulated runs contradict them.",
  undecided: "The candidate fits every sampled state, but was not proved to be an invariant.",
  noTree:
    "No model tree was an exact invariant. Give the missing terms as `features`, raise `states` or `runs`, or use the default method.",
};
