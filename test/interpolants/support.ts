import type { InterpolationProblem } from "../../server/src/core/problem";
import { analyse } from "../../server/src/semantics/analyse";

export function problemOf(text: string): InterpolationProblem {
  const { queries, diagnostics } = analyse(text, "pint");
  const problem = queries[0]?.problem;
  if (problem?.kind !== "interpolation") throw new Error(JSON.stringify(diagnostics));
  return problem;
}
