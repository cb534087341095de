/** `bound Q`: a closed form, or else the tightest bound that some work finds and that stays short. */
import { approximate } from "../../../algebra/compile";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { constantOf, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { contains, hasAdversary, loopsOf } from "../../../core/program";
import type { Answer } from "../../../core/result";
import { pointText, toPoint, type Point } from "../../../core/variables";
import { directionOf } from "../../../kernel/check";
import type { Effort } from "../../../provers/prove";
import { answerFrom } from "../answers/conclusion";
import { infiniteState } from "../liveness/divergences";
import { boundByEnclosure } from "../chains/enclosed-answers";
import { sampleAtScales } from "../simulation/sample-states";
import { postAndCost } from "../task";
import { logarithmicBound } from "./logarithmic";
import { boundFrom, exponentialBounds } from "./proved-bounds";
import { someStates, targetOf, type Query } from "./query";
import { stationaryBound } from "./stationary";
import { TemplateSearch, type Proposal } from "./template-search";

const STRATEGY: readonly Method[] = [
  byFirstTemplate,
  unlessHard(byExactValue("quick")),
  byNextTemplate,
  byLogarithms,
  byStationarity,
  unlessInfinite,
  byEnclosure,
  byFinerTemplates,
  byExponentials,
  byExactValue("thorough"),
];

export async function tightestBound(query: Query): Promise<Answer> {
  const contest = contestFor(query);
  for (const method of STRATEGY) if ((await method(contest)) === "done") break;
  const { best, search, infinite } = contest;
  const reason = infinite
    ? `There is no finite upper bound: the value is infinite from ${pointText(infinite, query.problem.locals)}. Ask \`find\` where it is, or narrow the initial states with \`when\`.`
    : `No finite ${search.target.direction} bound was found.`;
  return best ?? { status: "unknown", reason, rounds: search.rounds };
}

/** The first bound that is proved. */
export async function anyBound(query: Query, effort: Effort): Promise<Answer | undefined> {
  const contest = contestFor(query, WORK.tightening);
  await byFirstTemplate(contest);
  if (!contest.best) await byExactValue("quick")(contest);
  for (let failed = 0; effort === "thorough" && !contest.best && failed < MOST_FAILED_PROPOSALS; failed++) {
    const proposal = await contest.search.next();
    if (proposal) await enter(proposal, contest);
  }
  if (!contest.best && effort === "thorough") await byLogarithms(contest);
  return contest.best;
}

/** With no search for a closed form. */
export async function cheapBound(query: Query): Promise<Answer | undefined> {
  const contest = contestFor(query, WORK.cheap);
  for (const method of [byFirstTemplate, byLogarithms, byStationarity, byFinerTemplates])
    if ((await method(contest)) === "done") break;
  return contest.best;
}

function contestFor(query: Query, work = WORK.all): Contest {
  const side = directionOf(query.problem) === "lower" ? "lower" : "upper";
  return {
    ...query,
    search: new TemplateSearch(targetOf(query, side), work, query.context),
    isSharp: false,
  };
}

const WORK = {
  firstBound: 30_000,
  tightening: 400_000,
  tighteningCosts: 60_000,
  cheap: 150_000,
  all: 4_000_000,
};
const MOST_FAILED_PROPOSALS = 3;
/** A tighter bound may be this many characters long, or as long as the one that it replaces. */
const READABLE_LENGTH = 120;

interface Contest extends Query {
  readonly search: TemplateSearch;
  /** The tightest proved bound so far, and whether no template can be much tighter. */
  best?: Answer;
  isSharp: boolean;
  hasLinearBound?: boolean;
  /** A state from which the value is infinite. */
  infinite?: Point;
}

type Method = (contest: Contest) => Promise<"done" | undefined>;

async function byFirstTemplate(contest: Contest): ReturnType<Method> {
  const proposal = await contest.search.next(0);
  if (proposal) await enter(proposal, contest);
  contest.hasLinearBound = contest.best !== undefined;
  return ifSharp(contest);
}

/** A sharp bound on a wpe or a chance may still be far too large, since runs that never end count as 0. */
function ifSharp({ isSharp, problem }: Contest): "done" | undefined {
  const { cost } = postAndCost(problem.quantity);
  return isSharp && (cost === "iterations" || cost === "ticks") ? "done" : undefined;
}

/** A higher degree often gives a first bound for less work than it takes to look for logarithms or infinite values. */
async function byNextTemplate(contest: Contest): ReturnType<Method> {
  const proposal = contest.best ? undefined : await contest.search.next(WORK.firstBound);
  if (proposal) await enter(proposal, contest);
  return ifSharp(contest);
}

/** The thorough search is the last resort. */
function byExactValue(effort: Effort): Method {
  return async (contest) => {
    const exact = effort === "thorough" && contest.best ? undefined : await contest.exactly(effort);
    if (exact?.status !== "proved") return undefined;
    contest.best = exact;
    return "done";
  };
}

/** With nested loops or an adversary, the search for a closed form costs many times what a template does. */
function unlessHard(method: Method): Method {
  return async (contest) => {
    const { program } = contest.problem;
    const isHard = hasAdversary(program) || loopsOf(program).some(({ body }) => contains(body, "while"));
    return isHard && contest.problem.quantity.kind === "ert" ? undefined : method(contest);
  };
}

/** A bound with a logarithm wins if it is less than half of the best at some very large state. */
async function byLogarithms(contest: Contest): ReturnType<Method> {
  const { search, problem, context, best } = contest;
  const bound = await logarithmicBound(contest, search.target, !contest.hasLinearBound);
  const answer = bound && (await answerFrom(bound, problem, context));
  if (answer?.status !== "proved") return undefined;
  const states = sampleAtScales(
    { variables: problem.variables, condition: problem.initial },
    [1e9],
    8,
    context.random,
  );
  const sizeOf = ({ result }: Answer, state: Valuation): number =>
    approximate(substitute(result as Expression, toPoint(state)));
  if (best && !states.some((state) => 2 * sizeOf(answer, state) < sizeOf(best, state))) return undefined;
  contest.best = answer;
  return "done";
}

/** A bound for every horizon wins, unless the best is a smaller constant. */
async function byStationarity(contest: Contest): ReturnType<Method> {
  const { search, best, problem, context } = contest;
  const bound = search.target.direction === "upper" ? await stationaryBound(contest) : undefined;
  const known = best && constantOf(best.result as Expression);
  if (!bound || (known && Q.compare(known, constantOf(bound.value!)!) < 0)) return undefined;
  const answer = await answerFrom(bound, problem, context);
  if (answer.status !== "proved") return undefined;
  contest.best = answer;
  return "done";
}

async function unlessInfinite(contest: Contest): ReturnType<Method> {
  if (contest.best || contest.search.target.direction === "lower") return undefined;
  contest.infinite = (await infiniteState(contest))?.witness;
  return contest.infinite && "done";
}

/** From a few initial states, an enclosure whose sides agree is as tight as a bound can be. */
async function byEnclosure(contest: Contest): ReturnType<Method> {
  const enclosed = await boundByEnclosure(contest);
  if (enclosed?.status !== "proved") return undefined;
  contest.best = enclosed;
  return "done";
}

async function byFinerTemplates(contest: Contest): ReturnType<Method> {
  // A first bound on a probability often says nothing, but one on a cost is seldom far off.
  const tightening = contest.problem.quantity.kind === "ert" ? WORK.tighteningCosts : WORK.tightening;
  for (let failed = 0; failed < MOST_FAILED_PROPOSALS && !contest.isSharp;) {
    const proposal = await contest.search.next(contest.best ? tightening : Infinity);
    const outcome = proposal && (await enter(proposal, contest));
    if (outcome === "unproved") failed++;
    else if (outcome !== "best") break;
  }
  return undefined;
}

/** An exponential bound wins if it is less than half of the best at some larger state. */
async function byExponentials(contest: Contest): ReturnType<Method> {
  const { best, problem, context } = contest;
  const state = someStates(contest).at(-1);
  if (!state || contest.search.target.direction === "lower") return undefined;
  const known = best && rationalValue(best.result as Expression, state);
  for await (const bound of exponentialBounds(contest, state, known ? Q.toNumber(known) / 2 : Infinity)) {
    const answer = await answerFrom(bound, problem, context);
    if (answer.status !== "proved") continue;
    contest.best = answer;
    return "done";
  }
  return undefined;
}

async function enter(proposal: Proposal, contest: Contest): Promise<"best" | "unproved" | "too long"> {
  const { search, best, problem, context } = contest;
  const answer = await answerFrom(await boundFrom(proposal, search, problem, context), problem, context);
  if (answer.status !== "proved") return "unproved";
  if (best && lengthOf(answer) > Math.max(READABLE_LENGTH, lengthOf(best))) return "too long";
  context.offer((contest.best = answer));
  contest.isSharp = proposal.isSharp;
  return "best";
}

function lengthOf({ result }: Answer): number {
  return print(result!).length;
}
