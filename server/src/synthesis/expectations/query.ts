/** Answers a query about a program, by way of queries about single measures. */
import type { Context } from "../../core/context";
import { asMeasured, type ProgramProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { solveExpectation } from "./solve";

export async function solveProgram(problem: ProgramProblem, context: Context): Promise<Answer> {
  const measured = asMeasured(problem);
  if (measured) return solveExpectation(measured, context);
  return { status: "unknown", reason: "This kind of query is not supported." };
}
