/** Simulated means of a loop's value: what a model tree is trained on. */
import { compileExpression } from "../../../../algebra/compile";
import type { Valuation } from "../../../../algebra/evaluate";
import type { Context } from "../../../../core/context";
import type { Measure } from "../../../../core/quantity";
import { compileRun } from "../../simulation/compile-run";
import { summarise } from "../../simulation/estimate";
import { slicedLoop } from "../../slice";
import { toVector } from "../../../../program/states";
import type { LoopTask } from "../../task";

export interface Observation {
  readonly state: Float64Array;
  /** The mean value of the loop from the state, less the post in that state. */
  readonly gain: number;
  /** The reciprocal of the variance of `gain`. */
  readonly weight: number;
  /** The share of the runs that were stopped before they ended. */
  readonly cutShare: number;
}

export type Observer = (states: readonly Valuation[], runs: number) => Observation[];

/** States with no finite mean, or at which the post has no value, give no observation. `patience` scales how long runs may be. */
export function createObserver(task: LoopTask, { random, deadline }: Context, patience = 1): Observer {
  const { variables, post, cost } = task;
  const quantities: Measure[] = [{ kind: "wpe", post }];
  if (cost !== "none") quantities.push({ kind: "ert", counts: cost });
  const program = slicedLoop(task);
  const simulators = quantities.map((quantity) => compileRun({ variables, program, quantity }, random));
  const postAt = compileExpression(post, [...variables.keys()]);
  return (states, runs) =>
    states.flatMap((valuation) => {
      deadline.check();
      const state = toVector(valuation, variables);
      const budget = {
        runs,
        iterationsPerRun: patience * ITERATIONS_PER_RUN,
        iterations: patience * MEAN_ITERATIONS_PER_RUN * runs,
      };
      const summaries = simulators.map((run) => summarise(run, state, budget));
      const gain = summaries.reduce((total, { mean }) => total + mean, -postAt(state));
      // An outcome too rare to have been seen moves the mean by about 1 / runs.
      const variance = summaries.reduce((total, { margin }) => total + (margin / 2) ** 2, 4 / runs ** 2);
      const cutShare = Math.max(...summaries.map((summary) => summary.cutRuns / summary.runs));
      return Number.isFinite(gain + variance) ? [{ state, gain, weight: 1 / variance, cutShare }] : [];
    });
}

const ITERATIONS_PER_RUN = 5000;
const MEAN_ITERATIONS_PER_RUN = 200;
