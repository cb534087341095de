/** The default method: a proved inequality if one is found, else a PAC interpolant, a common point or a reason. */
import { monomialCount } from "../../../algebra/polynomial";
import type { Context } from "../../../core/context";
import { enforceLimit } from "../../../core/limits";
import type { InterpolationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { testSampleCount } from "../../../kernel/interpolation/statistics";
import { pointsOf } from "../learning/feature-space";
import { stagesOf } from "../learning/stages";
import { enforceTemplateSize } from "../learning/template";
import { pooledSamples } from "../plot-samples";
import { regionsOf, type Region } from "../../../provers/points/region";
import { samplePool } from "../sample-pool";
import { bySide, sharedVariables, type BySide } from "../../../core/sides";
import { findCommonPoint, seemToTouch } from "../common-point";
import { Fallback } from "./fallback";
import { Search } from "./cegis";
import { tryConstants, tryPieces, trySimpleForms, tryTemplate } from "./steps";

export async function solveAutomatically(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const { epsilon, beta, degree, template } = problem.options;
  enforceLimit("samples", testSampleCount(epsilon, beta / 4, 0), "Raise epsilon.");
  enforceTemplateSize(template?.length ?? monomialCount(sharedVariables(problem).length, degree ?? 0));
  context.progress("Sampling both formulas");
  const regions = bySide((side) => regionsOf(problem[side]));
  const pool = samplePool(regions, context);
  const samples = pooledSamples(problem, pool);
  const complete = (answer: Answer): Answer => ({ ...answer, samples, rounds: [...search.rounds] });
  const search: Search = new Search(problem, pool, {
    ...context,
    offer: (answer) => context.offer(complete(answer)),
  });
  const fallback = new Fallback(search, regions);
  const { witness, near } = findCommonPoint(problem, regions, context);
  search.witness = witness;
  search.apparentMeeting = near;
  await searchForProof(search, regions, fallback);
  return complete(search.proved ?? (await fallback.answer()));
}

const SMALL_TEMPLATE = 15;
const MOST_SETBACKS = 4;
const SHORT_TEXT = 50;
const MOST_THOROUGH_ATTEMPTS = 3;

/** Cheap steps come first. Before the dear ones, a weaker answer is put by in case time runs out. */
async function searchForProof(
  search: Search,
  regions: BySide<readonly Region[]>,
  fallback: Fallback,
): Promise<void> {
  const { problem, context } = search;
  if (search.isOver) return;
  await tryConstants(search, "quick");
  await trySimpleForms(search);
  await search.checkDisjointness("quick");
  if (search.isOver) return;
  if (search.apparentMeeting && search.disjointness?.kind !== "valid") {
    context.offer(await fallback.answer());
    await search.checkDisjointness("thorough");
    if (search.disjointness?.kind === "unknown") return;
  }
  const stages = stagesOf(problem, pointsOf(search.pool)).higher();
  while (stages[0] && stages[0].template.length <= SMALL_TEMPLATE && search.setbacks < MOST_SETBACKS) {
    await tryTemplate(search, stages.shift()!);
  }
  await tryPieces(search, SHORT_TEXT);
  if (search.isOver) return;

  // Sets that touch seldom have a polynomial of high degree between them, and a candidate that the provers
  // left open is seldom followed by an easier one.
  const tryLargeTemplates = async (): Promise<void> => {
    const { length } = search.undecided;
    while (stages.length > 0 && search.undecided.length <= length) await tryTemplate(search, stages.shift()!);
  };
  if (
    search.undecided.length === 0 &&
    search.setbacks < MOST_SETBACKS &&
    !seemToTouch(problem, regions, context)
  )
    await tryLargeTemplates();
  await tryPieces(search, Infinity);
  if (search.isOver) return;

  context.offer(await fallback.answer());
  await tryConstants(search, "thorough");
  for (const candidate of search.undecided.slice(0, MOST_THOROUGH_ATTEMPTS))
    await search.attempt(candidate, "thorough");
  await search.checkDisjointness("thorough");
  await tryLargeTemplates();
}
