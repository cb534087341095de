import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { SIDES } from "../../core/sides";
import { isWithinDisjunctLimit } from "../../provers/points/region";
import { solveInAnyShape } from "./any-shape";
import { solveAutomatically, wantsAnyShape } from "./automatic/solve";
import { solveByScenario } from "./scenario";
import { checkSeparator } from "./separator";
import { domainNotes } from "./slips";

export async function solveInterpolation(problem: InterpolationProblem, outer: Context): Promise<Answer> {
  const notes = await domainNotes(problem, outer);
  const noted = (answer: Answer): Answer =>
    notes.length === 0 ? answer : { ...answer, reason: [answer.reason ?? [], ...notes].flat().join(" ") };
  const context: Context = { ...outer, offer: (answer) => outer.offer(noted(answer)) };
  if (problem.separator) return noted(await checkSeparator(problem, problem.separator, context));
  return noted(await methodFor(problem)(problem, context));
}

function methodFor(problem: InterpolationProblem): typeof solveAutomatically {
  const { method, shape, template, degree } = problem.options;
  if (method === "scenario") return solveByScenario;
  if (shape === "inequality" || template || degree !== undefined) return solveAutomatically;
  const isLarge = SIDES.some((side) => !isWithinDisjunctLimit(problem[side].condition));
  return wantsAnyShape(problem) || (isLarge && !problem.asksForPac) ? solveInAnyShape : solveAutomatically;
}
