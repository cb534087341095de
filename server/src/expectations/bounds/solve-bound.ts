/** Answers `bound Q` and `prove Q REL e` by the cheapest means that settles the query. */
import { all, compare, TRUE } from "../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../algebra/evaluate";
import { number, variable, ZERO, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { InductionFailure } from "../../core/expectation-details";
import type { ExpectationProblem } from "../../core/problem";
import { loopsOf } from "../../core/program";
import type { Answer } from "../../core/result";
import { isNonNegative } from "../calculus/syntax";
import { answerFrom } from "../conclusion";
import { checkInduction } from "../induction";
import { valuationOf } from "../learners/verifier";
import { valueByInvariant } from "../program-value";
import { establish } from "../region";
import { sampleStates } from "../simulation/states";
import { stateKey } from "../simulation/successors";
import { loopTask, NO_PROOF_NEEDED, type Proof, type Setting } from "../task";
import type { Target } from "./constraints";
import { inductionIterate } from "./k-induction";
import { boundFrom, targetOf } from "./proved-bounds";
import { refuteByBound, refuteByUnrolling, type Claimed } from "./refute";
import { Synthesis, type Proposal } from "./synthesis";

const WORK = { first: 1_000_000, tightening: 1_000_000, opposite: 400_000, all: 8_000_000 };
const MOST_FAILED_PROPOSALS = 3;
const UNROLLING = { shallow: { rounds: 8, steps: 60 }, deep: { rounds: 2000, steps: 6000 } };
const DEEPEST_INDUCTION = 5;
const STATES_PER_SCALE = 3;

/** `exactly` answers from a closed form, if one is found quickly. */
export async function solveBound(
  problem: ExpectationProblem,
  setting: Setting,
  exactly: () => Promise<Answer>,
  context: Context,
): Promise<Answer> {
  const { goal } = problem;
  const search: Search = {
    problem,
    setting,
    context,
    exactly,
    nonNegative: await signOfPost(problem, context),
    failures: [],
  };
  let best: Answer | undefined;
  for await (const answer of goal.kind === "prove" ? attemptsAt(goal, search) : attemptsAtBound(search)) {
    if (answer?.status === "proved" || answer?.status === "refuted") return answer;
    if (answer?.status === "inductive" && !best) context.offer((best = answer));
  }
  if (best) return best;
  if (goal.kind !== "prove") return { status: "unknown", reason: REASONS.noBound };
  if (search.failures.length === 0) return { status: "unknown", reason: REASONS.undecided };
  return {
    status: "unknown",
    reason: `${REASONS.undecided} ${REASONS.notInductive}`,
    inductionFailures: search.failures,
  };
}

interface Search {
  readonly problem: ExpectationProblem;
  readonly setting: Setting;
  readonly context: Context;
  /** Proves that the post is never negative. */
  readonly nonNegative: Proof | undefined;
  readonly exactly: () => Promise<Answer>;
  /** Where the claim itself fails as an invariant. */
  readonly failures: InductionFailure[];
}

type Attempts = AsyncGenerator<Answer | undefined>;

const REASONS = {
  undecided:
    "No invariant was found that gives the claim, and no state that refutes it. Give an `invariant`, give a missing term as `features`, or narrow the initial states with `when`.",
  notInductive: "The claim itself is not inductive, which does not make it false.",
  noBound:
    "No piecewise polynomial upper bound was found; the value may be infinite. Give a missing term as `features`, or narrow the initial states with `when`.",
};

async function signOfPost(
  { quantity, variables }: ExpectationProblem,
  context: Context,
): Promise<Proof | undefined> {
  if (quantity.kind === "ert" || isNonNegative(quantity.post, variables)) return NO_PROOF_NEEDED;
  return establish(
    { variables, condition: TRUE },
    compare(quantity.post, ">=", ZERO),
    "The post is never negative.",
    context,
  );
}

/**
 * A closed form, or else the tightest bound that some work finds. A sharp bound on a running time comes
 * first; a sharp bound on a `wpe` may be far too large, since runs that never end count as 0.
 */
async function* attemptsAtBound(search: Search): Attempts {
  const { problem, context } = search;
  const synthesis = synthesisFor(search, "upper");
  const judged = async (proposal: Proposal): Promise<Answer> =>
    answerFrom(await boundFrom(proposal, synthesis, problem, context), problem, context);
  const first = await synthesis.next(0);
  if (first?.isSharp && problem.quantity.kind === "ert") yield judged(first);
  yield search.exactly();
  let tightest: Answer | undefined;
  for (
    let proposal = first ?? (await synthesis.next()), failed = 0;
    proposal && failed < MOST_FAILED_PROPOSALS;
  ) {
    const answer = await judged(proposal);
    if (answer.status === "proved") context.offer((tightest = answer));
    else failed++;
    if (!tightest) yield answer;
    if (tightest === answer && proposal.isSharp) break;
    proposal = await synthesis.next(tightest ? WORK.tightening : Infinity);
  }
  yield tightest;
}

async function* attemptsAt(goal: Claimed, search: Search): Attempts {
  const { problem, context, nonNegative } = search;
  const direction = ({ "<=": "upper", ">=": "lower", "==": undefined } as const)[goal.relation];
  const synthesis = direction && synthesisFor(search, direction, goal.bound);
  if (direction) yield* byInduction(search, goal.bound, direction, 1, 1);
  if (synthesis && direction === "upper") yield* byTemplates(search, synthesis, 0);
  yield search.exactly();
  const states = statesToTry(search);
  yield refuteByUnrolling(problem, goal, states, UNROLLING.shallow, nonNegative, context);
  if (synthesis) yield* byTemplates(search, synthesis, WORK.first);
  if (direction) yield* byInduction(search, goal.bound, direction, 2, DEEPEST_INDUCTION);
  context.progress("looking for a state that refutes the claim");
  yield refuteByUnrolling(problem, goal, states, UNROLLING.deep, nonNegative, context);
  for (const side of ["upper", "lower"] as const) {
    if (side !== direction) yield* byOppositeBound(search, goal, side, states);
  }
  if (synthesis) yield* byTemplates(search, synthesis, Infinity);
}

function synthesisFor(
  { problem, setting, nonNegative, context }: Search,
  direction: Target["direction"],
  claim?: Expression,
): Synthesis {
  return new Synthesis(
    { ...targetOf(problem, setting, direction, nonNegative !== undefined), claim },
    WORK.all,
    context,
  );
}

/** For a program that is one loop: k-induction, for each k in a range. */
async function* byInduction(
  search: Search,
  claim: Expression,
  direction: Target["direction"],
  first: number,
  last: number,
): Attempts {
  const { problem, setting, context } = search;
  const { program, post, cost } = targetOf(problem, setting, direction, false);
  const [loop] = loopsOf(program);
  const isOneLoop =
    program === loop || (program.kind === "sequence" && program.statements.every((part) => part === loop));
  if (!loop || !isOneLoop) return;
  const task = loopTask(setting, loop, post, cost);
  for (let k = first; k <= last; k++) {
    const invariant = await inductionIterate(task, claim, direction, k);
    const induction = invariant && (await checkInduction(task, invariant, direction, context, "quick"));
    if (!induction || (induction.kind === "unknown" && k > 1)) return;
    if (induction.kind === "fails" && k === 1) search.failures.push(...induction.failures);
    if (induction.kind === "fails") continue;
    const rounds = [{ outcome: k === 1 ? "the claim is inductive" : `the claim is ${k}-inductive` }];
    return yield answerFrom(
      { ...(await valueByInvariant(problem, invariant, setting, context)), rounds },
      problem,
      context,
    );
  }
}

async function* byTemplates({ problem, context }: Search, synthesis: Synthesis, work: number): Attempts {
  for (let tried = 0; tried < MOST_FAILED_PROPOSALS; tried++) {
    const proposal = await synthesis.next(work);
    if (!proposal) return;
    yield answerFrom(await boundFrom(proposal, synthesis, problem, context), problem, context);
  }
}

/** A bound from the other side: first the tightest of the coarse ones, and then one that just passes the claim at a state. */
async function* byOppositeBound(
  search: Search,
  goal: Claimed,
  side: Target["direction"],
  states: readonly Valuation[],
): Attempts {
  const { problem, setting, context, nonNegative } = search;
  const everywhere = targetOf(problem, setting, side, nonNegative !== undefined);
  const atStates = [states[0], states.at(-1)].flatMap((state) => {
    const claimed = state && rationalValue(goal.bound, state);
    if (!claimed) return [];
    const margin = Q.multiply(
      Q.of(side === "upper" ? -1 : 1, 1_000_000),
      Q.isZero(claimed) ? Q.ONE : Q.abs(claimed),
    );
    const initial = all([...state].map(([name, value]) => compare(variable(name), "==", number(value))));
    return [{ ...everywhere, initial, claim: number(Q.add(claimed, margin)) }];
  });
  for (const target of [everywhere, ...atStates.slice(0, states.length)]) {
    const synthesis = new Synthesis(target, WORK.opposite, context);
    const proposal = await synthesis.next();
    if (proposal)
      yield refuteByBound(problem, goal, await boundFrom(proposal, synthesis, problem, context), context);
  }
}

/** Allowed states where the claim is not inductive, then small ones, then larger ones. */
function statesToTry({ problem: { variables, initial, options }, context, failures }: Search): Valuation[] {
  const suspects = failures
    .flatMap(({ state }) => valuationOf(state) ?? [])
    .filter((state) => holds(initial, state));
  const drawn = [2, options.sampleUpTo].flatMap((upTo) =>
    sampleStates({ variables, condition: initial, upTo }, STATES_PER_SCALE, context.random),
  );
  return [...new Map([...suspects, ...drawn].map((state) => [stateKey(state), state])).values()];
}
