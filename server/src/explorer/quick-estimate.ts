import type { Context } from "../core/context";
import type { Estimate } from "../core/expectation-details";
import { asMeasured, type ProgramProblem } from "../core/problem";
import { hasAdversary } from "../core/program";
import { estimatesOf } from "../synthesis/expectations/simulation/estimate";

/** A simulated mean to show while a query runs. */
export function quickEstimate(problem: ProgramProblem, context: Context): Estimate | undefined {
  const measured = asMeasured(problem);
  if (!measured || hasAdversary(problem.program)) return undefined;
  const options = { ...measured.options, runs: 100 };
  return estimatesOf({ ...measured, options }, context).find(({ cutRuns }) => cutRuns === 0);
}
