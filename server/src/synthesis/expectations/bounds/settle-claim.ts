/** `prove Q REL e`: the attempts to prove the claim and to refute it take turns, the cheap ones first. */
import { distinctBy } from "../../../algebra/collections";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { number } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { InductionFailure } from "../../../core/expectation-details";
import { statementsOf, type Loop } from "../../../core/program";
import type { Answer } from "../../../core/result";
import { chainSolver } from "../chains/finite-chain";
import { answerFrom } from "../answers/conclusion";
import { checkInduction } from "../rules/induction";
import { valueByInvariant } from "../values/program-value";
import { isAt, stateKey, valuationOf } from "../../../program/states";
import type { Side } from "./constraints";
import { inductionIterate } from "./k-induction";
import { answerFromBound } from "./presentation";
import { boundFrom, exponentialBounds, finalLoopOf } from "./proved-bounds";
import { someStates, targetOf, type Query } from "./query";
import { refuteByBound, refuteByUnrolling, type Claimed } from "./refute";
import { Synthesis } from "./synthesis";

/** In each turn: the work up to which the templates for and against the claim go, and how far runs are followed. */
const TURNS = [
  { proving: 250_000, refuting: 100_000, rounds: 8, steps: 60 },
  { proving: 1_000_000, refuting: 400_000, rounds: 200, steps: 1500 },
  { proving: 4_000_000, refuting: 1_000_000, rounds: 5000, steps: 15_000 },
];
const WORK_BEFORE_CLOSED_FORM = 15_000;
const MOST_WORK = 6_000_000;
const MOST_PROPOSALS_PER_TURN = 2;
const LARGEST_CHAIN = 10_000;
const DEEPEST_INDUCTION = 5;

const UNDECIDED = "No proof of the claim was found, and no state that refutes it.";
const NOT_INDUCTIVE = "The claim itself is not inductive, which does not make it false.";

export async function settleClaim(query: Query, goal: Claimed): Promise<Answer> {
  const failures: InductionFailure[] = [];
  let inductive: Answer | undefined;
  for await (const answer of attemptsAt(query, goal, failures)) {
    if (answer?.status === "proved" || answer?.status === "refuted") return answer;
    if (answer?.status === "inductive" && !inductive) query.context.offer((inductive = answer));
  }
  if (inductive) return inductive;
  if (failures.length === 0) return { status: "unknown", reason: UNDECIDED };
  return { status: "unknown", reason: `${UNDECIDED} ${NOT_INDUCTIVE}`, inductionFailures: failures };
}

type Attempts = AsyncGenerator<Answer | undefined>;

/** Adds to `failures` the states where the claim itself is not inductive. */
async function* attemptsAt(query: Query, goal: Claimed, failures: InductionFailure[]): Attempts {
  const { problem, context, nonNegative } = query;
  const side = ({ "<=": "upper", ">=": "lower", "==": undefined } as const)[goal.relation];
  const proving = side && new Synthesis({ ...targetOf(query, side), claim: goal.bound }, MOST_WORK, context);
  if (side) yield* byInduction(query, goal, side, [1, 1], failures);
  if (proving && side === "upper") yield* byTemplates(query, proving, WORK_BEFORE_CLOSED_FORM);
  yield query.exactly();

  const suspects = failures
    .flatMap(({ state }) => valuationOf(state) ?? [])
    .filter((state) => holds(problem.initial, state));
  const states = distinctBy([...suspects, ...someStates(query)], stateKey);
  const refuting = (["upper", "lower"] as const).flatMap((other) =>
    other === side ? [] : opposing(query, goal, other, states),
  );
  for (const turn of TURNS) {
    if (side && turn === TURNS[1]) yield byChain(query);
    if (side && turn === TURNS[2]) yield query.exactly("thorough");
    context.progress("looking for a state that refutes the claim");
    yield refuteByUnrolling(problem, goal, states, turn, nonNegative, context);
    if (turn === TURNS[0]) yield* byExponentials(query, goal, states.at(-1));
    if (proving) yield* byTemplates(query, proving, turn.proving);
    if (side && turn === TURNS[0]) yield* byInduction(query, goal, side, [2, DEEPEST_INDUCTION], []);
    for (const synthesis of refuting) {
      const proposal = await synthesis.next(turn.refuting);
      if (proposal)
        yield refuteByBound(problem, goal, await boundFrom(proposal, synthesis, problem, context), context);
    }
  }
}

/** For a program that is one loop: k-induction, for each k in a range. */
async function* byInduction(
  query: Query,
  { bound }: Claimed,
  side: Side,
  [first, last]: readonly [number, number],
  failures: InductionFailure[],
): Attempts {
  const { problem, setting, context } = query;
  const final = finalLoopOf(query);
  if (!final || final.before.length > 0) return;
  for (let k = first; k <= last; k++) {
    const iterate = await inductionIterate(final.task, bound, side, k);
    // A normal draw has no mean under the guard's bracket, but the bare claim may have one.
    const invariant = k === 1 && hasNormalDraw(final.task.loop) ? bound : iterate;
    const induction = invariant && (await checkInduction(final.task, invariant, side, context, "quick"));
    if (!induction || (induction.kind === "unknown" && k > 1)) return;
    if (induction.kind === "fails") {
      failures.push(...induction.failures);
      continue;
    }
    const rounds = [{ outcome: k === 1 ? "the claim is inductive" : `the claim is ${k}-inductive` }];
    return yield answerFromBound(
      { ...(await valueByInvariant(problem, invariant, setting, context)), rounds },
      problem,
      context,
    );
  }
}

/** The exact value, where the runs reach more states than the quick attempt lists. */
async function byChain({ problem, setting, context }: Query): Promise<Answer | undefined> {
  const value = await (await chainSolver(problem, setting, context))?.(LARGEST_CHAIN);
  return value && answerFrom(value, problem, context);
}

function hasNormalDraw(loop: Loop): boolean {
  return statementsOf(loop).some((part) => part.kind === "draw" && part.distribution.family === "normal");
}

async function* byTemplates({ problem, context }: Query, synthesis: Synthesis, work: number): Attempts {
  for (let tried = 0; tried < MOST_PROPOSALS_PER_TURN; tried++) {
    const proposal = await synthesis.next(work);
    if (!proposal) return;
    yield answerFromBound(await boundFrom(proposal, synthesis, problem, context), problem, context);
  }
}

async function* byExponentials(query: Query, goal: Claimed, state: Valuation | undefined): Attempts {
  const { problem, context } = query;
  const claimed = state && rationalValue(goal.bound, state);
  if (!claimed) return;
  for await (const bound of exponentialBounds(query, state, Q.toNumber(claimed))) {
    yield goal.relation === "<="
      ? answerFromBound(bound, problem, context)
      : refuteByBound(problem, goal, bound, context);
  }
}

/** Searches for bounds from the other side: the tightest everywhere, and those that just pass the claim at one state. */
function opposing(query: Query, goal: Claimed, side: Side, states: readonly Valuation[]): Synthesis[] {
  const everywhere = targetOf(query, side);
  const atStates = [...new Set([states[0], states.at(-1)])].flatMap((state) => {
    const claimed = state && rationalValue(goal.bound, state);
    if (!claimed) return [];
    const margin = Q.multiply(
      Q.of(side === "upper" ? -1 : 1, 1_000_000),
      Q.isZero(claimed) ? Q.ONE : Q.abs(claimed),
    );
    const initial = isAt(state);
    return [{ ...everywhere, initial, claim: number(Q.add(claimed, margin)) }];
  });
  return [...(states.length > 1 ? [everywhere] : []), ...atStates].map(
    (target) => new Synthesis(target, MOST_WORK, query.context),
  );
}
