/** The search for an interpolant of any shape: exact methods first, and then the learners. */
import type { Condition } from "../../algebra/condition";
import type { Context } from "../../core/context";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { SIDES } from "../../core/sides";
import { disjointness } from "../../kernel/interpolation/separation";
import { decide } from "../../kernel/verification-condition";
import { isWithinDisjunctLimit } from "../../provers/points/region";
import { solveAutomatically } from "./automatic/solve";
import { byCombination, byElimination, byLinearArithmetic, provedAnswer } from "./combinations";
import { meetingAnswer } from "./common-point";
import { readableCondition } from "./elimination";
import { emptyFormulaAnswer } from "./slips";

export async function solveInAnyShape(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const exact =
    (await emptyFormulaAnswer(problem, { phi: [], psi: [] }, context, "quick")) ??
    (await byLinearArithmetic(problem, context)) ??
    (await byElimination(problem, context));
  if (exact) return exact;
  if (SIDES.every((side) => isWithinDisjunctLimit(problem[side].condition)))
    return tidiedAnswer(problem, await solveAutomatically(problem, context), context);
  const combined =
    (await byCombination(problem, context)) ??
    (await byElimination(problem, context, { effort: "thorough" }));
  if (combined) return combined;
  const verdict = await decide(disjointness(problem), context, "thorough");
  if (verdict.kind === "counterexample")
    return meetingAnswer(problem, { witness: verdict.point }, context, {});
  const known = verdict.kind === "valid" ? "The formulas share no point. " : "";
  return {
    status: "unknown",
    reason: `${known}No Boolean combination of comparisons was found that separates them.`,
  };
}

/** A learner's `h > 0` with the terms on both sides and whole coefficients, which a logic of integers needs. */
async function tidiedAnswer(
  problem: InterpolationProblem,
  answer: Answer,
  context: Context,
): Promise<Answer> {
  if (answer.status !== "proved") return answer;
  const tidy = readableCondition(answer.result as Condition, problem);
  return { ...answer, ...(await provedAnswer(problem, tidy, context, "quick")) };
}
