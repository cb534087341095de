/** Answers a query about a probabilistic program. */
import { FALSE, isTruth } from "../../algebra/condition";
import type { Context } from "../../core/context";
import { claimsSafety, type ExpectationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { provesQuickly } from "../../provers/prove";
import { withAdvice } from "./advice";
import { answerFrom } from "./answers/conclusion";
import { exactAnswer } from "./answers/exact-answer";
import { proveBySoftTree } from "./answers/soft-tree-answer";
import { solveBound } from "./bounds/solve-bound";
import { hasGivenInvariant, unprovedFact, valueByHints } from "./hints";
import { solveByBareRecurrence, solveByRecurrence } from "./recurrences/solve";
import { withInfinitePieces, type Solver } from "./liveness/infinite-pieces";
import { remarksOn } from "./remarks";
import { checkSafety } from "./safety/check-safety";
import { proveSafe } from "./safety/prove-safe";
import { estimatesOf } from "./simulation/estimate";
import type { Setting } from "./task";
import { createSetting } from "./values/setting";

/** Nobody sees the estimates of a measure that is part of a larger quantity. */
export async function solveExpectation(
  problem: ExpectationProblem,
  context: Context,
  { isPart = false, mayBeInfinite = true } = {},
): Promise<Answer> {
  const answerWith = async (setting: Setting): Promise<Answer> => {
    const answer = await withAdvice(
      await answerQuery(problem, setting, context, mayBeInfinite),
      problem,
      context,
    );
    context.offer(answer);
    return answer.status === "proved"
      ? { ...answer, ...(await remarksOn(answer, problem, setting, context)) }
      : answer;
  };
  const { cut } = problem;
  const bare =
    cut &&
    !(await allowsNoState(problem, context)) &&
    (await solveByBareRecurrence({ ...problem, cut }, context));
  const answer = bare || (await whenSafe(problem, context, answerWith));
  if (
    answer.status === "proved" ||
    answer.status === "refuted" ||
    answer.faults ||
    answer.reason === NO_STATE ||
    isPart
  )
    return answer;
  context.offer(answer);
  context.progress("estimating by simulation");
  return { ...answer, estimates: estimatesOf(problem, context) };
}

/** For what is left of a query once its infinite pieces are known. */
export const FINITE_PART = { isPart: true, mayBeInfinite: false };

const NO_STATE = "No initial state satisfies the types, ranges, `assume` and `when` together.";

/** Answers a query once its program is proved safe from some allowed state. */
export async function whenSafe(
  problem: ExpectationProblem,
  context: Context,
  answerWith: (setting: Setting) => Promise<Answer>,
): Promise<Answer> {
  if (await allowsNoState(problem, context)) return { status: "unknown", reason: NO_STATE };
  context.progress("checking that the program is safe");
  const safety = await checkSafety(problem, context);
  if (safety.kind === "faulty") {
    const reason = `${safety.faults[0]!.message} No query is answered while the program can go wrong.`;
    return { status: "unknown", reason, faults: safety.faults };
  }
  const setting = createSetting(problem, safety.proof, context);
  return safety.kind === "safe" ? answerWith(setting) : inDoubt(safety.reason, problem, setting, context);
}

async function answerQuery(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
  mayBeInfinite: boolean,
): Promise<Answer> {
  const { method } = problem.options;
  const unproved = await unprovedFact(problem, setting, context);
  if (unproved) return unproved;
  if (hasGivenInvariant(problem.program))
    return answerFrom(await valueByHints(problem, setting, context), problem, context);
  if (claimsSafety(problem) && !problem.cut?.isLimit) return proveSafe(problem, setting.safety, context);
  if (method === "soft_tree") return proveBySoftTree(problem, setting, context);
  const { cut } = problem;
  const recurred = cut && (await solveByRecurrence({ ...problem, cut }, setting.safety, context));
  if (typeof recurred === "object") return recurred;
  if (cut?.isLimit) return { status: "unknown", reason: recurred };
  if (method !== "auto") return exactAnswer(problem, setting, context);
  if (problem.goal.kind !== "find") return solveBound(problem, setting, context);
  const solvePart: Solver = (part, own) => solveExpectation(part, own, FINITE_PART);
  const ifInfinite = async (): Promise<Answer | undefined> =>
    mayBeInfinite ? withInfinitePieces(problem, { problem, setting, context }, solvePart) : undefined;
  return exactAnswer(problem, setting, context, "thorough", ifInfinite);
}

/** Every claim would then be true, which is more likely a slip than a theorem. */
async function allowsNoState({ variables, initial }: ExpectationProblem, context: Context): Promise<boolean> {
  if (isTruth(initial, true)) return false;
  return provesQuickly({ variables, assumption: initial, goal: FALSE }, context);
}

/** Every rule assumes that the program is safe, so without that a value is only a candidate. */
async function inDoubt(
  reason: string,
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Answer> {
  context.offer({ status: "unknown", reason });
  if (problem.goal.kind === "prove") return { status: "unknown", reason };
  const { result, invariant, features, rounds } = await exactAnswer(problem, setting, context, "quick");
  return { status: "unknown", result, invariant, features, rounds, reason };
}
