/** `prove Q REL e`: the methods that prove the claim and those that refute it take turns, the cheap ones first. */
import { distinctBy } from "../../../algebra/collections";
import { approximate } from "../../../algebra/compile";
import { and, isTruth } from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { add, guardsOf, number, ONE, termsOf } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { nodesOf, substitute } from "../../../algebra/traverse";
import type { InductionFailure } from "../../../core/expectation-details";
import type { Answer } from "../../../core/result";
import { toPoint } from "../../../core/variables";
import { updatesOf } from "../../../program/form/changes";
import { summaryOf } from "../../../kernel/liveness/divergence";
import { isAt, stateKey, toVector, valuationOf } from "../../../program/states";
import { noiseOf } from "../../../program/updates";
import type { Effort } from "../../../provers/prove";
import { answerFrom, checked } from "../answers/conclusion";
import { claimByEnclosure, refuteFarAway } from "../chains/enclosed-answers";
import { valueOnListedSupport } from "../answers/exact-answer";
import { chainSolver } from "../chains/finite-chain";
import { infiniteState } from "../liveness/divergences";
import { infiniteRegion } from "../liveness/infinite-pieces";
import { checkInduction } from "../rules/induction";
import { compileRun } from "../simulation/compile-run";
import { sampleAtScales } from "../simulation/sample-states";
import { valueByInvariant } from "../values/program-value";
import type { BoundSide } from "./constraints";
import { proveByCases } from "./case-split";
import { inductionIterate } from "./k-induction";
import { logarithmicBound } from "./logarithmic";
import { readableInvariant } from "./presentation";
import { boundFrom, exponentialBounds, finalLoopOf } from "./proved-bounds";
import { someStates, targetOf, type Query } from "./query";
import { refuteByBound, refuteByUnrolling, withTrueValue, type Claimed } from "./refute";
import { boundByRemainingClaim } from "./remaining-claim";
import { stationaryBound } from "./stationary";
import { TemplateSearch } from "./template-search";

/** A search of templates goes on where it stopped, up to the given work in all. */
const STRATEGY: readonly Method[] = [
  byInduction(1, 1),
  byTemplates(15_000, "upper"),
  byExactValue("quick"),
  byRemainingClaim,
  byLogarithms,
  byUnrolling({ steps: 60 }),
  byDivergence,
  byEnclosure(5000),
  byCases,
  byExponentials,
  byStationarity,
  byTemplates(250_000),
  byFarStates,
  byInduction(2, 5),
  byOpposingBounds(100_000),

  byChain(10_000),
  byEnclosure(125_000),
  byUnrolling({ steps: 1500 }),
  byTemplates(1_000_000),
  byOpposingBounds(400_000),

  byExactValue("thorough"),
  byUnrolling({ steps: 15_000 }),
  byTemplates(4_000_000),
  byOpposingBounds(1_000_000),
  byEnclosure(),
];

/** For a claim that is only one way to settle another query. */
export const BRIEF_STRATEGY: readonly Method[] = [
  byInduction(1, 1),
  byExactValue("quick"),
  byEnclosure(5000),
  byExponentials,
  byOpposingBounds(100_000),
  byChain(10_000),
];

/** For a claim that a loop ends, where its runs seem to drift away. */
export const ESCAPE_STRATEGY: readonly Method[] = [byExponentials];

/** For each case of a claim. */
const CASE_STRATEGY: readonly Method[] = [
  byInduction(1, 1),
  byListedSupport,
  byTemplates(15_000),
  byExactValue("quick"),
];

export async function settleClaim(query: Query, goal: Claimed, strategy = STRATEGY): Promise<Answer> {
  const side = ({ "<=": "upper", ">=": "lower", "==": undefined } as const)[goal.relation];
  const proving =
    side && new TemplateSearch({ ...targetOf(query, side), claim: goal.bound }, MOST_WORK, query.context);
  const trial: Trial = { ...query, goal, side, proving, failures: [] };
  let inductive: Answer | undefined;
  for (const method of strategy) {
    for await (const answer of method(trial)) {
      if (answer?.status === "proved") return answer;
      if (answer?.status === "refuted")
        return strategy === STRATEGY ? withTrueValue(answer, query, goal) : answer;
      if (answer?.status === "inductive" && !inductive) query.context.offer((inductive = answer));
    }
  }
  if (inductive) return inductive;
  if (trial.failures.length === 0) return { status: "unknown", reason: UNDECIDED };
  return { status: "unknown", reason: `${UNDECIDED} ${NOT_INDUCTIVE}`, inductionFailures: trial.failures };
}

const MOST_WORK = 6_000_000;
const MOST_PIECES = 3;
const STATES_PER_PIECE = 4;
const MOST_PROPOSALS_PER_TURN = 2;
const UNDECIDED = "No proof of the claim was found, and no state that refutes it.";
const NOT_INDUCTIVE = "The claim itself is not inductive, which does not make it false.";

/** What the methods share, and leave for one another. */
interface Trial extends Query {
  readonly goal: Claimed;
  /** The side of a bound that gives the claim. An equation has none. */
  readonly side: BoundSide | undefined;
  readonly proving: TemplateSearch | undefined;
  /** Where the claim itself is not inductive. */
  readonly failures: InductionFailure[];
  suspects?: readonly Valuation[];
  refuting?: readonly TemplateSearch[];
}

type Method = (trial: Trial) => AsyncGenerator<Answer | undefined>;

/** For a program that is one loop: k-induction, for each k in a range. */
function byInduction(first: number, last: number): Method {
  return async function* (trial) {
    const { problem, setting, context, goal, side } = trial;
    const final = finalLoopOf(trial);
    if (!side || !final || final.before.length > 0) return;
    for (let k = first; k <= last; k++) {
      const plain = await inductionIterate(final.task, goal.bound, side, k);
      const iterate = plain && readableInvariant(plain, problem.variables);
      // Under the guard's bracket, a draw without limits has a mean that few provers can use. The bare claim's is plain.
      const isBare =
        k === 1 &&
        updatesOf(final.task.loop).some(noiseOf) &&
        (await checkInduction(final.task, goal.bound, side, context, "quick")).kind === "inductive";
      const invariant = isBare ? goal.bound : iterate;
      const induction = invariant && (await checkInduction(final.task, invariant, side, context, "quick"));
      if (!induction || (induction.kind === "unknown" && k > 1)) return;
      if (induction.kind === "fails") {
        if (k === 1) trial.failures.push(...induction.failures);
        continue;
      }
      const rounds = [{ outcome: k === 1 ? "the claim is inductive" : `the claim is ${k}-inductive` }];
      const value = await valueByInvariant(problem, invariant, setting, context);
      return yield answerFrom({ ...value, rounds }, problem, context);
    }
  };
}

/** An equation gets the thorough search at once, since no bound can prove it. */
function byExactValue(effort: Effort): Method {
  return async function* ({ exactly, side }) {
    if (side || effort === "quick") yield exactly(side ? effort : "thorough");
  };
}

/** The exact value, where the runs reach more states than the quick attempt lists. */
function byChain(mostStates: number): Method {
  return async function* ({ problem, setting, context, side }) {
    const value = side && (await (await chainSolver(problem, setting, context))?.(mostStates));
    yield value && answerFrom(value, problem, context);
  };
}

function byEnclosure(mostStates?: number): Method {
  return (trial) => claimByEnclosure(trial, trial.goal, mostStates);
}

async function* byFarStates(trial: Trial): ReturnType<Method> {
  yield refuteFarAway(trial, trial.goal);
}

function byTemplates(work: number, only?: BoundSide): Method {
  return async function* ({ problem, context, proving, side }) {
    if (!proving || (only && side !== only)) return;
    for (let tried = 0; tried < MOST_PROPOSALS_PER_TURN; tried++) {
      const proposal = await proving.next(work);
      if (!proposal) return;
      yield answerFrom(await boundFrom(proposal, proving, problem, context), problem, context);
    }
  };
}

async function* byDivergence(trial: Trial): ReturnType<Method> {
  const { problem, setting, context, goal, side } = trial;
  if (side === "lower") {
    const { divergences, where } = await infiniteRegion(trial);
    if (!isTruth(where, true) || divergences.length > 1) return;
    const value = {
      kind: "divergence",
      ...divergences[0]!,
      atLeast: goal.bound,
      isEverywhere: true,
    } as const;
    const reason = `The value is infinite. ${summaryOf(value.growth)}.`;
    return yield checked(
      problem,
      { safety: setting.safety, value, result: goal.bound },
      { reason, rule: "divergence" },
      context,
    );
  }
  const found = await infiniteState(trial);
  if (!found) return;
  const value = { kind: "divergence", ...found.divergence, atLeast: add(goal.bound, ONE) } as const;
  const reason = `At this state the value is infinite. ${summaryOf(value.growth)}.`;
  yield checked(
    problem,
    { safety: setting.safety, value, witness: found.witness },
    { reason, rule: "divergence" },
    context,
  );
}

async function* byListedSupport({ problem, setting, context }: Trial): ReturnType<Method> {
  const value = await valueOnListedSupport(problem, setting, context, "quick");
  yield value && answerFrom(value, problem, context);
}

async function* byCases(trial: Trial): ReturnType<Method> {
  yield proveByCases(trial, trial.goal, (query, goal) => settleClaim(query, goal, CASE_STRATEGY));
}

async function* byRemainingClaim(trial: Trial): ReturnType<Method> {
  const bound = trial.side && (await boundByRemainingClaim(trial, trial.goal.bound, trial.side));
  yield bound && answerFrom(bound, trial.problem, trial.context);
}

async function* byStationarity(trial: Trial): ReturnType<Method> {
  const bound = trial.side === "upper" ? await stationaryBound(trial) : undefined;
  yield bound && answerFrom(bound, trial.problem, trial.context);
}

async function* byLogarithms(trial: Trial): ReturnType<Method> {
  for (const hasProducts of trial.proving ? [false, true] : []) {
    const bound = await logarithmicBound(trial, trial.proving!.target, hasProducts);
    yield bound && answerFrom(bound, trial.problem, trial.context);
  }
}

async function* byExponentials(trial: Trial): ReturnType<Method> {
  const { problem, context, goal } = trial;
  const { variables, initial } = problem;
  // A claim that falls exponentially needs the best rate, which shows only far out.
  const isFalling = nodesOf(goal.bound).some((node) => node.kind === "call" && node.name === "exp");
  const far = isFalling ? sampleAtScales({ variables, condition: initial }, [400], 6, context.random) : [];
  const claimedAt = (own: Valuation): number => approximate(substitute(goal.bound, toPoint(own)));
  const run = compileRun(problem, context.random);
  const iterates = (own: Valuation): boolean => run(toVector(own, variables), 1).iterations > 0;
  const state = far.sort((a, b) => claimedAt(a) - claimedAt(b))[0] ?? suspectsOf(trial).findLast(iterates);
  if (!state) return;
  for await (const bound of exponentialBounds(trial, state, claimedAt(state))) {
    yield goal.relation === "<="
      ? answerFrom(bound, problem, context)
      : refuteByBound(problem, goal, bound, context);
  }
}

function byUnrolling(reach: { steps: number }): Method {
  return async function* (trial) {
    trial.context.progress("looking for a state that refutes the claim");
    yield refuteByUnrolling(trial, trial.goal, suspectsOf(trial), reach);
  };
}

function byOpposingBounds(work: number): Method {
  return async function* (trial) {
    const { problem, goal, context } = trial;
    trial.refuting ??= (["upper", "lower"] as const).flatMap((side) =>
      side === trial.side ? [] : opposing(trial, side),
    );
    for (const search of trial.refuting) {
      const proposal = await search.next(work);
      if (proposal)
        yield refuteByBound(problem, goal, await boundFrom(proposal, search, problem, context), context);
    }
  };
}

/** Allowed initial states at which the claim may fail: first those where it is not inductive, then some in each of its pieces. */
function suspectsOf(trial: Trial): readonly Valuation[] {
  const failing = trial.failures
    .flatMap(({ state }) => valuationOf(state) ?? [])
    .filter((state) => holds(trial.problem.initial, state));
  const { variables, initial } = trial.problem;
  const inPieces = (): Valuation[] =>
    termsOf(trial.goal.bound)
      .map(guardsOf)
      .filter(({ length }) => length > 0)
      .slice(0, MOST_PIECES)
      .flatMap((guards) =>
        sampleAtScales(
          { variables, condition: and(initial, ...guards) },
          [3],
          STATES_PER_PIECE,
          trial.context.random,
        ),
      );
  return (trial.suspects ??= distinctBy([...failing, ...inPieces(), ...someStates(trial)], stateKey));
}

/** Searches for bounds from the other side: the tightest everywhere, and those that just pass the claim at one state. */
function opposing(trial: Trial, side: BoundSide): TemplateSearch[] {
  const states = suspectsOf(trial);
  const everywhere = targetOf(trial, side);
  const atStates = [...new Set([states[0], states.at(-1)])].flatMap((state) => {
    const claimed = state && rationalValue(trial.goal.bound, state);
    if (!claimed) return [];
    const margin = Q.multiply(
      Q.of(side === "upper" ? -1 : 1, 1_000_000),
      Q.isZero(claimed) ? Q.ONE : Q.abs(claimed),
    );
    return [{ ...everywhere, initial: isAt(state), claim: number(Q.add(claimed, margin)) }];
  });
  return [...(states.length > 1 ? [everywhere] : []), ...atStates].map(
    (target) => new TemplateSearch(target, MOST_WORK, trial.context),
  );
}
