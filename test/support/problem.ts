import type { ExpectationProblem, InterpolationProblem } from "../../server/src/core/problem";
import { analyse } from "../../server/src/language/semantics/analyse";

export const expectationProblem = (text: string) => problemOf(text, "prob") as ExpectationProblem;

export const interpolationProblem = (text: string) => problemOf(text, "pint") as InterpolationProblem;

/** Of the first query. */
function problemOf(text: string, language: "pint" | "prob") {
  const { queries, diagnostics } = analyse(text, language);
  const problem = queries[0]?.problem;
  if (!problem) throw new Error(JSON.stringify(diagnostics));
  return problem;
}
