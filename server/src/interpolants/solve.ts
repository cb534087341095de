import type { Context } from "../core/context";
import type { InterpolationProblem } from "../core/problem";
import type { Answer } from "../core/result";

export async function solveInterpolation(problem: InterpolationProblem, context: Context): Promise<Answer> {
  context.deadline.check();
  return { status: "unknown", reason: `The method ${problem.options.method} is not available yet.` };
}
