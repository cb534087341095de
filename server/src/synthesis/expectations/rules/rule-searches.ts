/** For each proof rule, guesses of its constants. The kernel's side conditions judge them. */
import { all, any, compare, isTruth, type Condition } from "../../../algebra/condition";
import { holds } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplifyWhere } from "../../../algebra/guarded-sum";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { nodesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Site } from "../../../core/program";
import { hasBoundedSteps } from "../../../program/form/ranges";
import { rewardOf } from "../../../kernel/liveness/divergence";
import type { LoopProof } from "../../../kernel/loop-proof";
import { isBoundedBy, unboundedTerms, type Sign } from "../../../kernel/magnitudes";
import { changesLittle, type Change, type Changes } from "../../../kernel/rules/bounded-differences";
import { growthOf } from "../../../kernel/rules/exponential-tail";
import { parkConditions } from "../../../kernel/rules/park";
import { viewFromOutside } from "../../../kernel/rules/polynomial-moments";
import type { Candidate } from "../../../kernel/rules/rule";
import type { ConstantsOf, RuleName } from "../../../kernel/rules/rules";
import { stoppedOutside } from "../../../kernel/rules/stopped-at-zero";
import { squaredStep } from "../../../kernel/rules/vanishing-invariant";
import { meanChange } from "../../../kernel/steps";
import type { Termination } from "../../../kernel/termination/termination";
import type { LoopTask, Setting } from "../task";
import { findUniformTail } from "../termination/termination";
import { atState, isPassedFarOut, leastOf, limitOf } from "./constants";
import { shrinkingTerms } from "./contraction";
import { establishes, samplesOf } from "./establish";

export interface Attempt extends Candidate {
  readonly question: LoopTask;
  readonly context: Context;
  /** The sign that the post is proved to have where the loop ends. */
  readonly postSign: () => Promise<Sign | undefined>;
  /** Proves that the invariant is a lower bound for another task, by a rule in which the loop ends. */
  readonly lowerBoundFor: (task: LoopTask) => Promise<LoopProof | undefined>;
}

type Guesses<Name extends RuleName> = Iterable<ConstantsOf<Name>> | AsyncIterable<ConstantsOf<Name>>;

/** From the cheapest to the dearest. */
export const RULE_SEARCHES: { readonly [Name in RuleName]: (attempt: Attempt) => Guesses<Name> } = {
  "park-induction": () => [{}],
  "non-negative": ({ direction }) => (direction === "upper" ? [] : [{}]),
  "bounded-iterations": () => [{}],

  async *"exponential-tail"(attempt) {
    yield {};
    yield* withSign({}, attempt);
  },

  async *"polynomial-moments"(attempt) {
    const { growth } = growthOf(undefined, attempt);
    if (!growth || (!growth.hasUnboundedDraws && growth.innerLoops.length === 0)) return;
    const innerTails = new Map<Site, Termination>();
    for (const inner of growth.innerLoops) {
      const tail = await findUniformTail(viewFromOutside(inner, attempt.view), attempt.context);
      if (!tail) return;
      innerTails.set(inner.site, tail);
    }
    yield { innerTails };
    yield* withSign({ innerTails }, attempt);
  },

  async *"bounded-invariant"({ invariant, question, view, context, postSign }) {
    const limit = limitOf(invariant, view.running);
    if (!(await establishes(isBoundedBy(limit, "it", invariant, view.running), view, context))) return;
    const sign = await postSign();
    yield sign ? { limit, sign } : { limit, postLimit: limitOf(question.post, view.ended) };
  },

  async *"bounded-differences"(attempt) {
    const changes = await changesOf(attempt.invariant, attempt);
    if (!changes) return;
    yield { changes };
    yield* withSign({ changes }, attempt);
    const postChanges = await changesOf(attempt.question.post, attempt);
    if (postChanges) yield { changes, postChanges };
  },

  async *contraction(attempt) {
    const sign = await attempt.postSign();
    const terms = sign && (await shrinkingTerms(attempt));
    if (terms) yield { sign, terms };
  },

  async *"costly-iterations"(attempt) {
    const { question, view, invariant } = attempt;
    const cost = question.cost === "none" ? undefined : rewardOf(view, E.ZERO, question.cost);
    const least = cost && leastOf(cost, view.running);
    const changes = least && (await changesOf(invariant, attempt));
    if (changes) yield { changes, least };
  },

  async *"stopped-at-zero"(attempt) {
    const { question, direction, view, context } = attempt;
    if (direction === "upper" || (await attempt.postSign()) !== ">=") return;
    const runsOn = positiveWhere(attempt);
    if (!runsOn || (direction === "exact" && !(await establishes(parkConditions(attempt), view, context))))
      return;
    const stopped = await attempt.lowerBoundFor(stoppedTask(runsOn, question));
    if (stopped) yield { runsOn, stopped };
  },

  async *"vanishing-invariant"(attempt) {
    const { invariant, view, direction, context } = attempt;
    const sign = direction === "exact" ? undefined : await attempt.postSign();
    const limit = limitOf(invariant, view.atHead);
    if (!(await establishes(isBoundedBy(limit, "it", invariant, view.atHead), view, context))) return;
    const step = squaredStep(attempt);
    if (!step) return;
    const ratio = E.divide(step, E.multiply(E.number(2), E.power(invariant, 2)));
    const [state] = samplesOf(view.running);
    if (state) yield { limit, sign, share: readable(atState(ratio, state, view)) };
    yield { limit, sign, share: SMALL_SHARE };
  },
};

const SMALL_SHARE = E.number(Q.of(1, 1_000_000_000));

/** An exact invariant needs no sign of the post. */
async function* withSign<T>(
  constants: T,
  { direction, postSign }: Attempt,
): AsyncGenerator<T & { sign: Sign }> {
  const sign = direction === "exact" ? undefined : await postSign();
  if (sign) yield { ...constants, sign };
}

/** Proved bounds on the change of each unbounded term, or else one on that of the whole quantity. */
async function changesOf(quantity: Expression, { view, context }: Attempt): Promise<Changes | undefined> {
  const changeOf = async (
    value: Expression,
    measure: "absolute" | "squared",
  ): Promise<Change | undefined> => {
    if (hasBoundedSteps(value, view.ranges)) return { measure: "sure", limit: "by form" };
    const mean = meanChange(view, value, measure);
    if (!mean || nodesOf(mean).some(({ kind }) => kind === "series"))
      return measure === "absolute" ? changeOf(value, "squared") : undefined;
    const change = { measure, limit: limitOf(mean, view.running) };
    if (isPassedFarOut(change.limit, mean, view.running)) return undefined;
    return (await establishes(changesLittle(change, value, view), view, context)) ? change : undefined;
  };
  const terms = unboundedTerms(quantity, view.atHead);
  const changes: Change[] = [];
  for (const term of terms ?? []) {
    const change = await changeOf(term, "squared");
    if (!change) break;
    changes.push(change);
  }
  return changes.length === terms?.length ? changes : changeOf(quantity, "absolute");
}

/** A guess, in a plain form if there is one, of where the invariant is positive; nothing if that seems to be everywhere. */
function positiveWhere({ invariant, view }: Attempt): Condition | undefined {
  const running = simplifyWhere(view.running.condition, invariant);
  const guards = any(E.termsOf(running).map((term) => all(E.guardsOf(term))));
  if (!isTruth(guards, true)) return guards;
  const isPositive = compare(running, ">", E.ZERO);
  return samplesOf(view.running).some((state) => holds(isPositive, state) === false) ? isPositive : undefined;
}

function stoppedTask(runsOn: Condition, task: LoopTask): LoopTask {
  const stopped = stoppedOutside(runsOn, task);
  // The solver knows loops by their site, and must not take this one for the program's own.
  const solveLoop: Setting["solveLoop"] = async (other, direction) =>
    other.loop === stopped.loop
      ? undefined
      : task.setting.solveLoop({ ...other, setting: task.setting }, direction);
  return { ...stopped, setting: { ...task.setting, solveLoop } };
}
