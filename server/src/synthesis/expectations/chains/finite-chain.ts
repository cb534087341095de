/** The exact value of a program whose runs reach only finitely many states, with no invariant. */
import type { Valuation } from "../../../algebra/evaluate";
import * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import { Budget, OutOfWork } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import { allOperandsOf, changedBy, hasAdversary } from "../../../core/program";
import { count } from "../../../core/words";
import { chainValue, type ChainProof } from "../../../kernel/chains/values";
import { modelOf, type Start } from "../../../kernel/chains/model";
import { visitsValue, type VisitsProof } from "../../../kernel/chains/visits";
import { reversed } from "../../../program/chain";
import { Reachability } from "../../../program/reachability";
import type { Setting } from "../task";
import type { ProgramValue } from "../values/program-value";
import { solveExactly } from "./lifting";
import { policyInWords } from "./policy";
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
  const { program, quantity } = problem;
  const neededBy = (usesCounters: boolean): readonly string[] =>
    modelOf(problem, { starts: [], usesCounters }).chain.needed;
  const used = new Set([...changedBy(program), ...variablesOf(...allOperandsOf(program))]);
  const plans: Plan[] = [{ names: neededBy(true), usesCounters: true, solve: byValues }];
  // An adversary's best choice may depend on a counter.
  if (hasAdversary(program)) plans.push({ names: neededBy(false), usesCounters: false, solve: byValues });
  else if (quantity.kind === "wpe")
    plans.push({
      names: neededBy(false).filter((name) => used.has(name)),
      usesCounters: false,
      solve: byVisits,
    });
  const found = new Map<string, Valuation[] | undefined>();
  for (const { names } of plans)
    if (!found.has(names.join())) found.set(names.join(), await startsOf(problem, names, context));
  if (![...found.values()].some(Boolean)) return undefined;
  return async (mostStates) => {
    context.progress("solving the chain of reachable states");
    const budget = new Budget(Math.min(WORK_PER_STATE * mostStates, MOST_WORK), context.deadline);
    for (const { names, usesCounters, solve } of plans) {
      const starts = found.get(names.join());
      if (!starts) continue;
      const { chain } = modelOf(problem, { starts, usesCounters });
      // Without its counters a chain only gets larger.
      if (!chain.complete(mostStates, () => context.deadline.check())) return undefined;
      let proof: ReturnType<Plan["solve"]>;
      try {
        proof = solve(problem, { starts, usesCounters }, budget);
      } catch (error) {
        if (error instanceof OutOfWork) return undefined;
        throw error;
      }
      if (proof === "endless") return ENDLESS;
      if (!proof) continue;
      const { value, conditions } =
        proof.kind === "chain" ? chainValue(problem, proof) : visitsValue(problem, proof);
      if (conditions.some((condition) => condition.kind === "judgement" && !condition.holds)) continue;
      return {
        status: "established",
        direction: "exact",
        value,
        rule: "finite-chain",
        ruleWitness: [
          { description: `Runs reach ${count(chain.size, "state")}, whose equations were solved exactly` },
        ],
        policy: proof.kind === "chain" && optimumOf(problem) ? policyInWords(chain, proof) : undefined,
        proof: { safety, value: proof },
      };
    }
    return undefined;
  };
}

interface Plan {
  /** The variables whose initial values it needs. */
  readonly names: readonly string[];
  readonly usesCounters: boolean;
  readonly solve: (
    problem: ExpectationProblem,
    start: Start,
    budget: Budget,
  ) => ChainProof | VisitsProof | "endless" | undefined;
}

function byValues(problem: ExpectationProblem, start: Start, budget: Budget): ReturnType<Plan["solve"]> {
  const solution = valuesOf(modelOf(problem, start), optimumOf(problem), budget);
  return typeof solution === "object" ? { kind: "chain", ...start, ...solution } : solution;
}

function byVisits(problem: ExpectationProblem, start: Start, budget: Budget): ReturnType<Plan["solve"]> {
  const { chain, entries } = modelOf(problem, start);
  const transient = new Reachability(chain).reaching((index) => chain.locations[index] === chain.graph.end);
  const visits = entries.map((entry) =>
    solveExactly(
      reversed(chain),
      transient,
      chain.costs.map((_, index) => (index === entry ? Q.ONE : Q.ZERO)),
      budget,
    ),
  );
  return visits.every((own) => own !== undefined)
    ? { kind: "visits", starts: start.starts, visits }
    : undefined;
}

const WORK_PER_STATE = 40_000;
const MOST_WORK = 1.2e9;

const ENDLESS: ProgramValue = {
  status: "unknown",
  direction: "exact",
  reason:
    "The value is infinite from some allowed initial state: a run can enter states that it never leaves, and keep paying there.",
};
