/** The default method: a proved inequality if one is found, else a PAC interpolant, a common point or a reason. */
import { monomialCount } from "../../../algebra/polynomial";
import { nodesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import { enforceLimit } from "../../../core/limits";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { bySide, hasIntegers, sharedVariables } from "../../../core/sides";
import { regionsOf } from "../../../provers/points/region";
import { enforceTemplateSize } from "../learning/template";
import { pooledSamples } from "../plot-samples";
import { samplePool } from "../sample-pool";
import { byCombination, byElimination, byLinearArithmetic } from "../combinations";
import { Cegis } from "./cegis";
import { Fallback } from "./fallback";
import * as steps from "./steps";

type Step = (cegis: Cegis, fallback: Fallback) => void | Promise<void>;

const SHORT_TEXT = 50;

/** Cheap steps come first. Before the dear ones, a weaker answer is put by in case time runs out. */
const STRATEGY: readonly Step[] = [
  (cegis) => steps.tryEmptiness(cegis, "quick"),
  steps.lookForCommonPoint,
  steps.trySimpleForms,
  (cegis) => cegis.checkDisjointness("quick"),
  steps.settleNearMiss,
  tryOneLinearComparison,
  (cegis) => (wantsAnyShape(cegis.problem) ? tryCombinations(cegis) : undefined),
  (cegis) => steps.tryOutlines(cegis, SHORT_TEXT),
  steps.trySmallTemplates,
  (cegis) => steps.tryPieces(cegis, SHORT_TEXT),
  async (cegis) => {
    if (wantsAnyShape(cegis.problem) && cegis.mayChooseForm)
      cegis.answer = await byElimination(cegis.problem, cegis.context, { effort: "thorough" });
  },
  steps.tryLargeTemplatesIfPromising,
  (cegis) => steps.tryPieces(cegis, Infinity),
  steps.offerFallback,
  tryCombinations,
  (cegis) => steps.tryEmptiness(cegis, "thorough"),
  steps.retryUndecided,
  (cegis) => cegis.checkDisjointness("thorough"),
  steps.tryLargeTemplates,
];

export async function solveAutomatically(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const { epsilon, beta, degree, template } = problem.options;
  enforceLimit("samples", Math.log(16 / beta) / epsilon, "Raise epsilon.");
  enforceTemplateSize(template?.length ?? monomialCount(sharedVariables(problem).length, degree ?? 0));
  context.progress("Sampling both formulas");
  const pool = samplePool(
    bySide((side) => regionsOf(problem[side])),
    context,
  );
  const samples = pooledSamples(problem, pool, context.random);
  const complete = (answer: Answer): Answer => ({ ...answer, samples, rounds: [...cegis.rounds] });
  const offer = (answer: Answer): void => context.offer(complete(answer));
  const cegis: Cegis = new Cegis(problem, pool, { ...context, offer });
  const fallback = new Fallback(cegis);
  for (const step of STRATEGY) if (!cegis.isOver) await step(cegis, fallback);
  await steps.shorten(cegis, SHORT_TEXT);
  return complete(cegis.answer ?? (await fallback.answer()));
}

export function wantsAnyShape(problem: InterpolationProblem): boolean {
  return problem.options.shape === "any" || hasIntegers(problem);
}

/** Where one comparison does not do. */
async function tryCombinations(cegis: Cegis): Promise<void> {
  const { problem, context, mayChooseForm } = cegis;
  if (mayChooseForm && problem.options.shape !== "inequality")
    cegis.answer = await byCombination(problem, context);
}

/** Exact methods find what no template holds, such as `x % 2 == 0`. */
async function tryOneLinearComparison(cegis: Cegis): Promise<void> {
  const { problem, context, mayChooseForm } = cegis;
  const answer =
    mayChooseForm && problem.options.shape !== "inequality"
      ? await byLinearArithmetic(problem, context)
      : undefined;
  const isPlain =
    answer?.result?.kind === "comparison" && nodesOf(answer.result).every(({ kind }) => kind !== "bracket");
  if (isPlain) cegis.answer = answer;
}
