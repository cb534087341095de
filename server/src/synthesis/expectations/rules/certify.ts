/** Decides whether an invariant is proved: it must be inductive, and a rule must tie it to the true value. */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import { argument, joinProofs, type Derivation, type Proof } from "../proof";
import type { Direction, LoopTask } from "../task";
import { boundedDifferences } from "./bounded-differences";
import { boundedInvariant } from "./bounded-invariant";
import { boundedIterations } from "./bounded-iterations";
import { contraction } from "./contraction";
import { exponentialTail } from "./exponential-tail";
import { checkInduction, type Induction } from "./induction";
import { viewOf, type LoopView } from "./loop-view";
import { proveSign } from "./magnitudes/proofs";
import { nonNegative } from "./non-negative";
import { park } from "./park";
import { polynomialMoments } from "./polynomial-moments";
import type { Candidate, Rule, Witness } from "./rule";
import { stoppedAtZero } from "./stopped-at-zero";
import { solvedRunningTime } from "./termination/running-time";
import { proveTermination } from "./termination/termination";
import { vanishingInvariant } from "./vanishing-invariant";

export type Certificate =
  /** On the task's support, the invariant stands to the true value in the given direction. */
  | ({ readonly kind: "proved"; readonly rule: string; readonly ruleWitness: Witness } & Proof)
  | ({ readonly kind: "inductive"; readonly reason: string } & Proof)
  | Exclude<Induction, { kind: "inductive" }>;

export function certify(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
): Promise<Certificate> {
  return certifyBy(RULES, task, invariant, direction, context);
}

/** From the cheapest to the dearest. */
const TERMINATION_RULES: readonly Rule[] = [
  boundedIterations,
  exponentialTail,
  polynomialMoments,
  boundedInvariant,
  boundedDifferences,
  contraction,
];

const RULES: readonly Rule[] = [
  park,
  nonNegative,
  ...TERMINATION_RULES,
  stoppedAtZero(async (task, { invariant }, context) => {
    const certificate = await certifyBy(TERMINATION_RULES, task, invariant, "lower", context);
    return certificate.kind === "proved" ? { ...certificate, witness: certificate.ruleWitness } : undefined;
  }),
  vanishingInvariant,
];

const NO_RULE = "The invariant is inductive, but no proof rule ties it to the true value.";
const MAY_NOT_END =
  "The loop could not be shown to end almost surely. If that depends on a probability or on the first state, add a `when`.";
const GROWS_TOO_FAST =
  "The loop ends almost surely, but the invariant may grow too fast for how slowly it ends; the true value may be different or infinite.";

async function certifyBy(
  rules: readonly Rule[],
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
): Promise<Certificate> {
  const induction = await checkInduction(task, invariant, direction, context);
  if (induction.kind !== "inductive") return induction;
  const view = viewOf(task);
  let sign: ReturnType<Candidate["postSign"]> | undefined;
  const postSign: Candidate["postSign"] = () => (sign ??= signOfPost(task, view, context));
  // A rule that wants the solver's bound on the running time gets a second turn, after all the others.
  const turns = rules.map((rule) => ({ rule, isSecond: false }));
  for (const { rule, isSecond } of turns) {
    context.deadline.check();
    const solveRunningTime = (): Promise<Derivation | undefined> => {
      if (isSecond) return solvedRunningTime(view);
      turns.push({ rule, isSecond: true });
      return Promise.resolve(undefined);
    };
    const evidence = await rule.apply(
      { task, view, invariant, direction, postSign, solveRunningTime },
      context,
    );
    if (!evidence) continue;
    const conclusion = argument(`The rule ${rule.name} ties the invariant to the loop's true value.`);
    return {
      kind: "proved",
      rule: rule.name,
      ruleWitness: evidence.witness,
      ...joinProofs(induction, evidence, conclusion),
    };
  }
  const candidate = {
    task,
    view,
    invariant,
    direction,
    postSign,
    solveRunningTime: () => Promise.resolve(undefined),
  };
  const ends = await proveTermination(candidate, "almost-sure", context);
  return { ...induction, reason: `${NO_RULE} ${ends ? GROWS_TOO_FAST : MAY_NOT_END}` };
}

async function signOfPost(
  task: LoopTask,
  view: LoopView,
  context: Context,
): ReturnType<Candidate["postSign"]> {
  const nonNegativePost = await proveSign("the post", task.post, ">=", view.ended, context);
  if (nonNegativePost) return { ...nonNegativePost, isNonNegative: true };
  const nonPositivePost =
    task.cost === "none" ? await proveSign("the post", task.post, "<=", view.ended, context) : undefined;
  return nonPositivePost && { ...nonPositivePost, isNonNegative: false };
}
