/** The default method: a proved inequality if one is found, else a PAC interpolant, a common point or a reason. */
import type { Comparison } from "../algebra/condition";
import { ONE, negate } from "../algebra/expression";
import type { Verdict } from "../core/claim";
import type { Context } from "../core/context";
import { enforceLimit } from "../core/limits";
import type { InterpolationProblem } from "../core/problem";
import type { Answer } from "../core/result";
import type { Point } from "../core/variables";
import { prove, type Effort } from "../solvers/prove";
import { allVariables, disjointness } from "./claims";
import { findCounterexample } from "./exact-point";
import { estimateOverlap, haveSameVariables } from "./guarantees/overlap";
import { samplersOf } from "./guarantees/samplers";
import { testSampleCount } from "./guarantees/statistics";
import { FeatureSpace, pointsOf } from "./learning/feature-space";
import { learn } from "./learning/learn";
import { degreeOf, fitsPool, outlines, ownInequalities } from "./learning/own-inequalities";
import { countMonomials, enforceTemplateSize, inequality } from "./learning/template";
import { stagesOf } from "./learning/templates";
import { pacAnswer } from "./pac";
import { exploredSamples } from "./plot-samples";
import { framesOf } from "./regions/explorer";
import {
  bySide,
  regionOf,
  regionsOf,
  sharedVariables,
  SIDES,
  type BySide,
  type Region,
} from "./regions/region";
import { samplePool, type Pool } from "./regions/sample-pool";
import { Search } from "./search";

export async function solveAutomatically(problem: InterpolationProblem, context: Context): Promise<Answer> {
  const { epsilon, beta, degree, template } = problem.options;
  enforceLimit("samples", testSampleCount(epsilon, beta / 4, 0), "Raise epsilon.");
  enforceTemplateSize(template?.length ?? countMonomials(sharedVariables(problem).length, degree ?? 0));
  context.progress("Sampling both formulas");
  const regions = bySide((side) => regionsOf(problem[side]));
  const pool = samplePool(regions, context);
  const samples = exploredSamples(problem, pool);
  const search = new Search(problem, pool, context);
  const complete = (answer: Answer): Answer => ({ ...answer, samples, rounds: [...search.rounds] });
  const job: Job = {
    problem,
    regions,
    pool,
    search,
    context: { ...context, offer: (answer) => context.offer(complete(answer)) },
  };
  search.witness = sampledCommonPoint(job);
  return complete(await answerOf(job));
}

interface Job {
  readonly problem: InterpolationProblem;
  readonly regions: BySide<readonly Region[]>;
  readonly pool: Pool;
  readonly search: Search;
  readonly context: Context;
  /** The last template that was tried. */
  lastStage?: string;
  disjointness?: Verdict;
  /** A PAC answer, or a sentence that says why there is none. */
  fallback?: Promise<Answer | string>;
}

const MOST_PAIRS = 200;
const MOST_OWN_INEQUALITIES = 6;
const MOST_UNDECIDED = 3;
const MOST_PROPOSALS = 12;

async function answerOf(job: Job): Promise<Answer> {
  const { search } = job;
  const proved = search.witness ? undefined : await provedAnswer(job);
  if (proved) return proved;
  if (search.witness) return overlapAnswer(job, search.witness);
  return unprovedAnswer(job);
}

/** Cheap steps come first. Before the dear ones, a PAC answer is put by in case time runs out. */
async function provedAnswer(job: Job): Promise<Answer | undefined> {
  const { problem, pool, search, context } = job;
  const mayChooseForm = !problem.options.template && problem.options.degree === undefined;
  const found = (await constantAnswer(job, "quick")) ?? (await learnedAnswer(job));
  if (found || search.witness) return found;
  await checkDisjointness(job, "quick");
  if (search.witness) return undefined;
  context.offer(await unprovedAnswer(job));
  const late = await constantAnswer(job, "thorough");
  if (late) return late;
  for (const candidate of search.undecided.slice(0, MOST_UNDECIDED)) {
    const answer = await search.attempt(candidate, "thorough");
    if (answer || search.witness) return answer;
  }
  await checkDisjointness(job, "thorough");
  if (search.witness || !mayChooseForm) return undefined;
  for (const result of outlines(problem, pool).filter(({ left }) => fitsPool(left, problem, pool))) {
    const answer = await search.attempt({ result }, "thorough");
    if (answer) return answer;
  }
  return undefined;
}

/** A formula without points is separated from anything by a constant. */
async function constantAnswer({ pool, search }: Job, effort: Effort): Promise<Answer | undefined> {
  const points = pointsOf(pool);
  for (const side of SIDES.filter((side) => points[side].length === 0)) {
    const answer = await search.attempt(
      { result: inequality(side === "phi" ? negate(ONE) : ONE, ">") },
      effort,
    );
    if (answer) return answer;
  }
  return undefined;
}

async function learnedAnswer(job: Job): Promise<Answer | undefined> {
  const { problem, pool, search, context } = job;
  const own = new Set(problem.options.template ? [] : ownInequalities(problem, pool));
  const attemptOwn = async (degree: number): Promise<Answer | undefined> => {
    let attemptsLeft = MOST_OWN_INEQUALITIES;
    for (const result of own) {
      if (degreeOf(result.left) > Math.min(degree, problem.options.degree ?? Infinity)) continue;
      own.delete(result);
      if (search.witness || !fitsPool(result.left, problem, pool) || attemptsLeft-- <= 0) continue;
      const answer = await search.attempt({ result }, "quick");
      if (answer) return answer;
    }
    return undefined;
  };
  for (const { template, name, degree } of stagesOf(problem, pointsOf(pool))) {
    const ownAnswer = await attemptOwn(degree);
    if (ownAnswer || search.witness) return ownAnswer;
    if (degree > 2) await checkDisjointness(job, "quick");
    if (search.witness || SIDES.some((side) => pointsOf(pool)[side].length === 0)) return undefined;
    context.progress(`Learning with ${name}`);
    job.lastStage = name;
    const space = FeatureSpace.definedOn(template, problem, pointsOf(pool));
    const undecidedBefore = search.undecided.length;
    let proposals = 0;
    for await (const result of learn(space, pool, context.deadline)) {
      const answer = await search.attempt({ result, features: space.template }, "quick");
      if (answer || search.witness) return answer;
      if (search.undecided.length >= undecidedBefore + 2 || ++proposals >= MOST_PROPOSALS) break;
    }
    if (proposals === 0 && search.undecided.length === undecidedBefore)
      search.rounds.push({ outcome: `no fit with ${name}` });
    if (
      search.undecided.length > 2 * MOST_UNDECIDED ||
      (degree > 2 && search.undecided.length > undecidedBefore)
    )
      break;
  }
  return attemptOwn(Infinity);
}

function sampledCommonPoint({ problem, regions, context }: Job): Point | undefined {
  const variables = allVariables(problem);
  const pairs = regions.phi.flatMap((first) =>
    regions.psi
      .slice(0, Math.ceil(MOST_PAIRS / regions.phi.length))
      .map((second) => [...first.comparisons, ...second.comparisons]),
  );
  const meetings = pairs.flatMap((comparisons) => regionOf(comparisons, variables) ?? []);
  return findCounterexample(
    disjointness(problem),
    meetings,
    framesOf([...regions.phi, ...regions.psi, ...meetings]),
    context,
  );
}

async function checkDisjointness(job: Job, effort: Effort): Promise<void> {
  if (job.disjointness && (effort === "quick" || job.disjointness.kind !== "unknown")) return;
  job.context.progress("Looking for a common point");
  job.disjointness = await prove(disjointness(job.problem), job.context, effort);
  if (job.disjointness.kind === "counterexample") job.search.witness = job.disjointness.point;
}

async function overlapAnswer(job: Job, witness: Point): Promise<Answer> {
  const { problem, regions, context } = job;
  const shared = `The point satisfies both ${problem.phi.name} and ${problem.psi.name}, so no inequality separates them`;
  context.offer({ status: "refuted", witness, reason: `${shared}.` });
  const samplers = await samplersOf(problem, regions, context);
  if (typeof samplers === "string") return { status: "refuted", witness, reason: `${shared}. ${samplers}` };
  const overlapEstimate = haveSameVariables(problem) ? estimateOverlap(problem, samplers) : undefined;
  const refuted: Answer = {
    status: "refuted",
    witness,
    overlapEstimate,
    reason: `${shared}. No PAC interpolant was found either; a larger epsilon may allow one.`,
  };
  context.offer(refuted);
  // Every common point is an error on one side, so the smaller share is a floor under the error rate.
  if (overlapEstimate && Math.min(overlapEstimate.phi, overlapEstimate.psi) > 1.5 * problem.options.epsilon)
    return refuted;
  const pac = await fallbackOf(job);
  return typeof pac === "string"
    ? refuted
    : { ...pac, witness, overlapEstimate, reason: `${shared} everywhere.` };
}

async function unprovedAnswer(job: Job): Promise<Answer> {
  const { problem, search, disjointness, lastStage } = job;
  const [best] = search.undecided;
  const pac = await fallbackOf(job);
  const disjoint = disjointness?.kind === "valid" ? "The formulas share no point. " : "";
  const advice = best
    ? `${best.reason} Narrower ranges may help.`
    : lastStage
      ? `No inequality fits the samples, up to ${lastStage}. Raise the degree, or give a template with the functions that the boundary needs.`
      : `No point of ${problem[pointsOf(job.pool).phi.length === 0 ? "phi" : "psi"].name} was found, nor a proof that it has none. Give its variables ranges.`;
  if (typeof pac !== "string") return { ...pac, reason: `${disjoint}No proof was found. ${advice}` };
  return {
    status: "unknown",
    result: best?.result,
    features: best?.features,
    reason: `${disjoint}${advice} ${pac}`,
  };
}

function fallbackOf(job: Job): Promise<Answer | string> {
  const { problem, regions, pool, search, context } = job;
  const find = async (): Promise<Answer | string> => {
    const samplers = await samplersOf(problem, regions, context);
    if (typeof samplers === "string") return `There is no PAC claim either. ${samplers}`;
    const mayChooseForm = !problem.options.template && problem.options.degree === undefined;
    const spare: Comparison[] = mayChooseForm ? ownInequalities(problem, pool).slice(0, 20) : [];
    const given = search.undecided.map(({ result }) => result);
    return (
      (await pacAnswer(problem, samplers, { given, spare }, context)) ??
      "No candidate passed the test for a PAC claim."
    );
  };
  return (job.fallback ??= find());
}
