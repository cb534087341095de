import type { Context } from "../core/context";
import type { Estimate } from "../core/expectation-details";
import type { ProgramProblem } from "../core/problem";
import { statementsOf } from "../core/program";
import { toPoint } from "../core/variables";
import { typicalState } from "./initial-state";
import { measuresOf, simulatorOf } from "./simulator";

const RUNS = 4000;
/** Iterations times the statements of the program, so that a long one takes no longer. */
const WORK = 10_000_000;

/** A simulated mean to show while a query about a number runs. An adversary picks at random. */
export function quickEstimate(problem: ProgramProblem, { random }: Context): Estimate | undefined {
  const { kind } = problem.goal;
  const measures = kind === "terminates" || kind === "distribution" ? undefined : measuresOf(problem);
  const state = measures && typicalState(problem, random);
  if (!state) return undefined;
  const iterations = Math.ceil(WORK / Math.max(10, statementsOf(problem.program).length));
  const summary = simulatorOf(measures, random)(state, { runs: RUNS, iterations });
  return summary.cutRuns === 0 && Number.isFinite(summary.margin)
    ? { state: toPoint(state), ...summary }
    : undefined;
}
