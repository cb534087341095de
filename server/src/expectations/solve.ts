/** Answers a query about a probabilistic program. */
import type { Context } from "../core/context";
import type { ExpectationProblem } from "../core/problem";
import type { Answer } from "../core/result";
import { estimatesOf } from "./simulation/estimate";

export async function solveExpectation(problem: ExpectationProblem, context: Context): Promise<Answer> {
  return { status: "unknown", reason: "No closed form was found.", estimates: estimatesOf(problem, context) };
}
