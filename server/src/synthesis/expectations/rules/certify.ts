/** Searches for the proof of an invariant: it must be inductive, and a rule must tie it to the true value. */
import { ZERO, constantOf, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import { loopConditions, underCeiling, type LoopProof, type RuleProof } from "../../../kernel/loop-proof";
import { atWorst, viewOf } from "../../../kernel/loop-view";
import type { Sign } from "../../../kernel/magnitudes";
import { postHasSign, type Candidate } from "../../../kernel/rules/rule";
import { ruleFor, type RuleName, type RuleUse } from "../../../kernel/rules/rules";
import { discharge } from "../../../kernel/verification-condition";
import type { Direction, LoopTask } from "../task";
import { solvedRunningTime } from "../termination/running-time";
import { findTermination } from "../termination/termination";
import { sumThatNeverRises } from "./ceilings";
import { establishes } from "./establish";
import { checkInduction, type Induction } from "./induction";
import { RULE_SEARCHES, type Attempt } from "./rule-searches";

export type Certification =
  /** The kernel's conditions for this proof are discharged. */
  | { readonly kind: "established"; readonly proof: LoopProof }
  | { readonly kind: "inductive"; readonly reason: string }
  | Exclude<Induction, { kind: "inductive" }>;

const ALL_RULES = Object.keys(RULE_SEARCHES) as RuleName[];

const NO_RULE = "The invariant is inductive, but no proof rule ties it to the true value.";
const MAY_NOT_END =
  "The loop could not be shown to end almost surely. If that depends on a probability or on the first state, add a `when`.";
const GROWS_TOO_FAST =
  "The loop ends almost surely, but the invariant may grow too fast for how slowly it ends; the true value may be different or infinite.";

export async function certify(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
  rules: readonly RuleName[] = ALL_RULES,
): Promise<Certification> {
  const induction = await checkInduction(task, invariant, direction, context);
  if (induction.kind !== "inductive") return induction;
  const view = viewOf(task);
  const inductive = { kind: "rule", invariant, direction, inner: induction.inner } as const;
  const candidate = { question: task, view, invariant, direction };
  let sign: Promise<Sign | undefined> | undefined;
  const attempt: Attempt = {
    ...candidate,
    context,
    postSign: () => (sign ??= signOfPost(candidate, context)),
    lowerBoundFor: async (other) => {
      const ending = ALL_RULES.filter((name) => ruleFor({ name }).needs);
      const found = await certify(other, invariant, "lower", context, ending);
      return found.kind === "established" ? found.proof : undefined;
    },
  };
  const ownTime = (): Promise<LoopProof | undefined> => asRunningTime(task, inductive, context);
  const completed = async (rule: RuleUse, time: typeof ownTime): Promise<RuleProof | undefined> => {
    const { needs } = ruleFor(rule);
    const termination = needs && (await findTermination(view, needs, context, time));
    if (needs && !termination) return undefined;
    const proof = { ...inductive, rule, termination };
    return (await discharge(loopConditions(task, direction, proof), context)).kind === "discharged"
      ? proof
      : undefined;
  };
  const waiting: RuleUse[] = [];
  for (const name of rules) {
    context.deadline.check();
    const rule = await firstThatApplies(name, attempt);
    const proof = rule && (await completed(rule, ownTime));
    if (proof) return { kind: "established", proof };
    if (rule) waiting.push(rule);
  }
  const quantity = rules === ALL_RULES ? await sumThatNeverRises(view, context) : undefined;
  if (quantity) {
    const lower = underCeiling(quantity, task);
    const setting = { ...lower.setting, solveLoop: async () => undefined };
    const found = await certify(
      { ...lower, setting, variables: setting.variables },
      invariant,
      direction,
      context,
      [...rules],
    );
    const proof =
      found.kind === "established" &&
      ({ kind: "ceiling", invariant, direction, quantity, proof: found.proof } as const);
    if (proof && (await establishes(loopConditions(task, direction, proof), view, context)))
      return { kind: "established", proof };
  }
  // The search for a bound on the running time is dear, so it comes last. It must not ask for the task's own value.
  const isTimeItself =
    task.setting.optimum !== "min" && task.cost === "iterations" && Q.isZero(constantOf(task.post) ?? Q.ONE);
  for (const rule of isTimeItself ? [] : waiting) {
    const proof = await completed(rule, () => solvedRunningTime(task));
    if (proof) return { kind: "established", proof };
  }
  const ends = await findTermination(view, "almost-sure", context, ownTime);
  return { kind: "inductive", reason: `${NO_RULE} ${ends ? GROWS_TOO_FAST : MAY_NOT_END}` };
}

/** The first guess of a rule's constants whose side conditions hold, but for termination. */
async function firstThatApplies(name: RuleName, attempt: Attempt): Promise<RuleUse | undefined> {
  for await (const constants of RULE_SEARCHES[name](attempt)) {
    const rule = { name, ...constants } as RuleUse;
    if (await establishes(ruleFor(rule).conditions(rule, attempt), attempt.view, attempt.context))
      return rule;
  }
  return undefined;
}

async function signOfPost(candidate: Candidate, context: Context): Promise<Sign | undefined> {
  for (const sign of [">=", "<="] as const) {
    if (await establishes(postHasSign(sign, candidate), candidate.view, context)) return sign;
  }
  return undefined;
}

/** A super-invariant that counts the iterations, and is not negative, bounds their mean by Park induction. */
async function asRunningTime(
  task: LoopTask,
  inductive: Omit<RuleProof, "rule">,
  context: Context,
): Promise<LoopProof | undefined> {
  if (task.cost !== "iterations" || inductive.direction === "lower") return undefined;
  const proof: RuleProof = { ...inductive, direction: "upper", rule: { name: "park-induction" } };
  const conditions = loopConditions(
    { ...task, setting: atWorst(task.setting, task.loop), post: ZERO },
    "upper",
    proof,
  );
  return (await establishes(conditions, viewOf(task), context)) ? proof : undefined;
}
