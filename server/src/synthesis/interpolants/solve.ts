import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { solveAutomatically } from "./automatic/solve";
import { solveByScenario } from "./scenario";
import { checkSeparator } from "./separator";
import { domainNotes } from "./slips";

export async function solveInterpolation(problem: InterpolationProblem, outer: Context): Promise<Answer> {
  const notes = await domainNotes(problem, outer);
  const noted = (answer: Answer): Answer =>
    notes.length === 0 ? answer : { ...answer, reason: [answer.reason ?? [], ...notes].flat().join(" ") };
  const context: Context = { ...outer, offer: (answer) => outer.offer(noted(answer)) };
  if (problem.separator) return noted(await checkSeparator(problem, problem.separator, context));
  return noted(await METHODS[problem.options.method](problem, context));
}

const METHODS = { auto: solveAutomatically, scenario: solveByScenario };
