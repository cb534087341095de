/** The exact value of a program whose runs reach only finitely many states, with no invariant. */
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { loopsOf } from "../../../core/program";
import { count } from "../../../core/words";
import { chainValue, modelOf, type ChainProof } from "../../../kernel/chain";
import { fateOf } from "../../../program/reachability";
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
  const starts = loopsOf(problem.program).length > 0 && (await startsOf(problem, context));
  if (!starts) return undefined;
  const { chain, counters } = modelOf(problem, starts);
  return async (mostStates) => {
    context.progress("solving the chain of reachable states");
    if (!chain.complete(mostStates, () => context.deadline.check())) return undefined;
    const { isRewarded, isTransient, endsAlmostSurely } = fateOf(chain);
    if (counters.length > 0 && !endsAlmostSurely) return undefined;
    if (!isTransient) return ENDLESS;
    const values = valuesOf(chain, isRewarded, WORK_PER_STATE * mostStates, context.deadline);
    if (!values) return undefined;
    const proof: ChainProof = { kind: "chain", starts, values };
    const { value, conditions } = chainValue(problem, proof);
    if (conditions.some((condition) => condition.kind === "judgement" && !condition.holds)) return undefined;
    const description = `Runs reach ${count(chain.size, "state")}, whose equations were solved exactly`;
    return {
      status: "established",
      direction: "exact",
      value,
      rule: "finite-chain",
      ruleWitness: [{ description }],
      proof: { safety, value: proof },
    };
  };
}

const WORK_PER_STATE = 100;

const ENDLESS: ProgramValue = {
  status: "unknown",
  direction: "exact",
  reason:
    "The value is infinite from some allowed initial state: a run can enter states that it never leaves, and keep paying there.",
};
