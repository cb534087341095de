/** Means over simulated runs. They guide the learners and inform the user, and prove nothing. */
import { distinctBy } from "../../../algebra/collections";
import type { Valuation } from "../../../algebra/evaluate";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Estimate } from "../../../core/expectation-details";
import type { ExpectationProblem } from "../../../core/problem";
import { toPoint } from "../../../core/variables";
import { sliceOf } from "../../../program/slice";
import { stateKey, toVector } from "../../../program/states";
import { postAndCost } from "../task";
import { compileRun, type Run } from "./compile-run";
import { sampleStates } from "./sample-states";

export type Summary = Omit<Estimate, "state">;

export interface Budget {
  readonly runs: number;
  /** A run is cut after this many loop iterations. */
  readonly iterationsPerRun?: number;
  /** No further run starts once the runs have made this many loop iterations in all. */
  readonly iterations?: number;
}

/** A run that was cut counts with the post 0 and its cost so far, so show a mean only where there is none. */
export function summarise(
  run: Run,
  initial: ArrayLike<number>,
  { runs: wantedRuns, iterationsPerRun = 100_000, iterations: mostIterations = 2_000_000 }: Budget,
): Summary {
  let [runs, cutRuns, iterations, mean, squaredDeviations] = [0, 0, 0, 0, 0];
  while (runs < wantedRuns && iterations < mostIterations) {
    const record = run(initial, iterationsPerRun);
    runs++;
    iterations += record.iterations;
    if (record.isCut) cutRuns++;
    const deviation = record.value - mean;
    mean += deviation / runs;
    squaredDeviations += deviation * (record.value - mean);
  }
  const variance = runs > 1 ? squaredDeviations / (runs - 1) : Infinity;
  return { mean, margin: NORMAL_QUANTILE_95 * Math.sqrt(variance / runs), runs, cutRuns };
}

/**
 * Estimates of a query's quantity at a few allowed initial states, small ones that enter a loop first. A run that
 * was cut short has no outcome, and the others are no fair sample, so then the mean and the margin are NaN.
 */
export function estimatesOf(problem: ExpectationProblem, { random, deadline }: Context): Estimate[] {
  const { variables, initial, options } = problem;
  const run = compileRun(problem, random);
  const space = { variables, condition: initial, upTo: Math.min(options.sampleUpTo, 6) };
  const { post, cost } = postAndCost(problem.quantity);
  const { needed } = sliceOf(problem.program, variablesOf(post), cost);
  const relevantPart = (state: Valuation): string =>
    stateKey(new Map([...state].filter(([name]) => needed.has(name))));
  return distinctBy(sampleStates(space, 30, random), relevantPart)
    .map((state) => ({ state, vector: toVector(state, variables) }))
    .map((start) => ({ ...start, iterations: run(start.vector, 2).iterations }))
    .sort((a, b) => b.iterations - a.iterations)
    .slice(0, ESTIMATED_STATES)
    .map(({ state, vector }) => {
      deadline.check();
      const summary = summarise(run, vector, { runs: 20 * options.runs });
      return { state: toPoint(state), ...summary, ...(summary.cutRuns > 0 && { mean: NaN, margin: NaN }) };
    });
}

const NORMAL_QUANTILE_95 = 1.96;
const ESTIMATED_STATES = 3;
