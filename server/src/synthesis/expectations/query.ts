/** Answers a query about a program, by way of queries about single measures. */
import type { Context } from "../../core/context";
import type { ProgramProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { decompose, singleMeasure } from "../../kernel/measures";
import { solveByParts } from "./answers/by-parts";
import { withHintsOnLoops } from "./hints";
import { solveLiveness } from "./liveness/solve";
import { solveExpectation } from "./solve";

export async function solveProgram(asked: ProgramProblem, context: Context): Promise<Answer> {
  const problem = withHintsOnLoops(asked);
  const liveness = await solveLiveness(problem, context);
  if (liveness) return liveness;
  const measured = singleMeasure(problem);
  if (measured) return withoutCounters(await solveExpectation(measured, context), problem);
  const whole = decompose(problem);
  if (typeof whole === "string") return { status: "unknown", reason: whole };
  return withoutCounters(await solveByParts(problem, whole, context), problem);
}

/** A witness speaks only of the problem's own variables. */
function withoutCounters(answer: Answer, { variables }: ProgramProblem): Answer {
  const { witness } = answer;
  return witness
    ? { ...answer, witness: new Map([...witness].filter(([name]) => variables.has(name))) }
    : answer;
}
