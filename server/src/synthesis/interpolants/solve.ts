import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { solveAutomatically } from "./automatic/solve";
import { solveByScenario } from "./scenario";
import { checkSeparator } from "./separator";

export function solveInterpolation(problem: InterpolationProblem, context: Context): Promise<Answer> {
  if (problem.separator) return checkSeparator(problem, problem.separator, context);
  return (problem.options.method === "scenario" ? solveByScenario : solveAutomatically)(problem, context);
}
