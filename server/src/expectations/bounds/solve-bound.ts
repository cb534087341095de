/** Answers `bound Q` and `prove Q REL e` without a closed form, by the cheapest means that settles the query. */
import { all, compare, TRUE } from "../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../algebra/evaluate";
import { number, variable, ZERO, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { Context } from "../../core/context";
import type { InductionFailure } from "../../core/expectation-details";
import type { ExpectationProblem } from "../../core/problem";
import { loopsOf } from "../../core/program";
import type { Answer, Round } from "../../core/result";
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
import { boundsFor, targetOf } from "./proved-bounds";
import { refuteByBound, refuteByUnrolling, type Claimed } from "./refute";

const WORK = { first: 1_000_000, opposite: 500_000, last: 12_000_000 };
const UNROLLING = { shallow: { rounds: 8, steps: 60 }, deep: { rounds: 2000, steps: 6000 } };
const DEEPEST_INDUCTION = 5;
const STATES_PER_SCALE = 3;

export async function solveBound(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Answer> {
  const { goal, quantity, variables } = problem;
  const nonNegative =
    quantity.kind === "ert"
      ? NO_PROOF_NEEDED
      : await establish(
          { variables, condition: TRUE },
          compare(quantity.post, ">=", ZERO),
          "The post is never negative.",
          context,
        );
  const search: Search = { problem, setting, context, nonNegative, rounds: [], failures: [] };
  let inductive: Answer | undefined;
  for await (const answer of goal.kind === "prove"
    ? attemptsAt(goal, search)
    : byTemplates(search, "upper", WORK.last)) {
    if (answer?.status === "proved" || answer?.status === "refuted") return answer;
    if (answer?.status === "inductive" && !inductive) context.offer((inductive = answer));
  }
  if (inductive) return inductive;
  const { rounds, failures } = search;
  const reason =
    goal.kind === "prove"
      ? REASONS.undecided + (failures.length > 0 ? REASONS.notInductive : "")
      : REASONS.noBound;
  return { status: "unknown", reason, rounds, inductionFailures: failures.length > 0 ? failures : undefined };
}

interface Search {
  readonly problem: ExpectationProblem;
  readonly setting: Setting;
  readonly context: Context;
  /** Proves that the post is never negative. */
  readonly nonNegative: Proof | undefined;
  readonly rounds: Round[];
  /** Where the claim itself fails as an invariant. */
  readonly failures: InductionFailure[];
}

type Attempts = AsyncGenerator<Answer | undefined>;

const REASONS = {
  undecided:
    "No invariant was found that gives the claim, and no state that refutes it. Give an `invariant`, give a missing term as `features`, or narrow the initial states with `when`.",
  notInductive: " The claim itself is not inductive, which does not make it false.",
  noBound:
    "No piecewise polynomial upper bound was found; the value may be infinite. Give a missing term as `features`, or narrow the initial states with `when`.",
};

async function* attemptsAt(goal: Claimed, search: Search): Attempts {
  const { problem, context, nonNegative } = search;
  const direction = ({ "<=": "upper", ">=": "lower", "==": undefined } as const)[goal.relation];
  if (direction) yield* byInduction(search, goal.bound, direction, 1, 1);
  const states = statesToTry(search);
  yield refuteByUnrolling(problem, goal, states, UNROLLING.shallow, nonNegative, context);
  if (direction) yield* byTemplates(search, direction, WORK.first, goal.bound);
  if (direction) yield* byInduction(search, goal.bound, direction, 2, DEEPEST_INDUCTION);
  context.progress("looking for a state that refutes the claim");
  yield refuteByUnrolling(problem, goal, states, UNROLLING.deep, nonNegative, context);
  for (const side of ["upper", "lower"] as const)
    if (side !== direction) yield* byOppositeBound(search, goal, side, states);
  if (direction) yield* byTemplates(search, direction, WORK.last, goal.bound);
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
    const rounds = [
      ...search.rounds,
      { outcome: k === 1 ? "the claim is inductive" : `the claim is ${k}-inductive` },
    ];
    return yield answerFrom(
      { ...(await valueByInvariant(problem, invariant, setting, context)), rounds },
      problem,
      context,
    );
  }
}

async function* byTemplates(
  search: Search,
  direction: Target["direction"],
  work: number,
  claim?: Expression,
): Attempts {
  const { problem, setting, context, nonNegative, rounds } = search;
  const target = { ...targetOf(problem, setting, direction, nonNegative !== undefined), claim };
  rounds.length = 0;
  for await (const bound of boundsFor(problem, target, work, rounds, context))
    yield answerFrom(bound, problem, context);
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
    for await (const bound of boundsFor(problem, target, WORK.opposite, [], context)) {
      yield refuteByBound(problem, goal, bound, context);
      if (bound.status === "proved") break;
    }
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
