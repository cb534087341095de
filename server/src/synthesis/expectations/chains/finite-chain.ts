/** The exact value of a program whose runs reach only finitely many states, with no invariant. */
import { Budget, OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import { hasAdversary } from "../../../core/program";
import { count } from "../../../core/words";
import { chainValue, type ChainProof } from "../../../kernel/chain";
import { modelOf, type Start } from "../../../program/models";
import type { Setting } from "../task";
import type { ProgramValue } from "../values/program-value";
import { startsOf } from "./starts";
import { valuesOf } from "./values";

/** Solves the chain if it has at most so many states. */
export type ChainSolver = (mostStates: number) => Promise<ProgramValue | undefined>;

/** Nothing where the initial states that matter are not proved to be few. The program must be safe. */
export async function chainSolver(
  problem: ExpectationProblem,
  { safety }: Setting,
  context: Context,
): Promise<ChainSolver | undefined> {
  const ways: Start[] = [];
  // An adversary's best choice may depend on a counter.
  for (const usesCounters of hasAdversary(problem.program) ? [true, false] : [true]) {
    const starts = await startsOf(problem, usesCounters, context);
    if (starts && !ways.some((way) => modelOf(problem, way) === modelOf(problem, { starts, usesCounters })))
      ways.push({ starts, usesCounters });
  }
  const solve = (start: Start, mostStates: number): ProgramValue | undefined => {
    const model = modelOf(problem, start);
    if (!model.chain.complete(mostStates, () => context.deadline.check())) return undefined;
    const budget = new Budget(Math.min(WORK_PER_STATE * mostStates, MOST_WORK), context.deadline);
    const solution = valuesOf(model, optimumOf(problem), budget);
    if (typeof solution !== "object") return solution && ENDLESS;
    const proof: ChainProof = { kind: "chain", ...start, ...solution };
    const { value, conditions } = chainValue(problem, proof);
    if (conditions.some((condition) => condition.kind === "judgement" && !condition.holds)) return undefined;
    const description = `Runs reach ${count(model.chain.size, "state")}, whose equations were solved exactly`;
    return {
      status: "established",
      direction: "exact",
      value,
      rule: "finite-chain",
      ruleWitness: [{ description }],
      proof: { safety, value: proof },
    };
  };
  if (ways.length === 0) return undefined;
  return async (mostStates) => {
    context.progress("solving the chain of reachable states");
    try {
      return ways.reduce<ProgramValue | undefined>((found, way) => found ?? solve(way, mostStates), undefined);
    } catch (error) {
      if (error instanceof OutOfWork) return undefined;
      throw error;
    }
  };
}

const WORK_PER_STATE = 40_000;
const MOST_WORK = 1.2e9;

const ENDLESS: ProgramValue = {
  status: "unknown",
  direction: "exact",
  reason:
    "The value is infinite from some allowed initial state: a run can enter states that it never leaves, and keep paying there.",
};
