/** The sources of candidates. Each step does nothing once the search is over. */
import { all, type Comparison } from "../../../algebra/condition";
import { negate, ONE, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { InterpolationProblem } from "../../../core/problem";
import type { Effort } from "../../../provers/prove";
import { FeatureSpace, pointsOf } from "../learning/feature-space";
import { learn } from "../learning/learn";
import { extreme, fitsPool, outlines, ownInequalities } from "../learning/own-inequalities";
import { stagesOf, type Stage } from "../learning/stages";
import { degreeOf, inequality } from "../learning/template";
import { regionsIn, type Pool } from "../sample-pool";
import { settled } from "../../../kernel/theorem";
import { trySeparator } from "../separator";
import { emptyFormulaAnswer } from "../slips";
import { findCommonPoint, seemToTouch } from "../common-point";
import type { Fallback } from "./fallback";
import { bySide, SIDES } from "../../../core/sides";
import { Cegis } from "./cegis";

/** A formula without points is a slip in a person's file. In a tool's script, a constant separates it from anything. */
export async function tryEmptiness(cegis: Cegis, effort: Effort): Promise<void> {
  const { problem, pool, context } = cegis;
  cegis.answer = await emptyFormulaAnswer(problem, pool, context, effort);
  for (const side of problem.reportsSlips ? [] : SIDES) {
    if (pointsOf(pool)[side].length > 0) continue;
    await cegis.attempt({ result: inequality(side === "phi" ? negate(ONE) : ONE, ">") }, effort);
  }
}

export function lookForCommonPoint(cegis: Cegis): void {
  const { witness, near } = findCommonPoint(cegis.problem, regionsIn(cegis.pool), cegis.context);
  [cegis.witness, cegis.nearMiss] = [witness, near];
}

/** Where the provers cannot even tell whether the sets meet, no inequality will be proved. */
export async function settleNearMiss(cegis: Cegis, fallback: Fallback): Promise<void> {
  if (!cegis.nearMiss || cegis.disjointness?.kind === "valid") return;
  await offerFallback(cegis, fallback);
  await cegis.checkDisjointness("thorough");
  cegis.hasGivenUp = cegis.disjointness?.kind === "unknown";
}

export async function offerFallback({ context }: Cegis, fallback: Fallback): Promise<void> {
  context.offer(await fallback.answer());
}

export async function retryUndecided(cegis: Cegis): Promise<void> {
  for (const candidate of cegis.undecided.slice(0, MOST_THOROUGH_ATTEMPTS))
    await cegis.attempt(candidate, "thorough");
}

export async function trySmallTemplates(cegis: Cegis): Promise<void> {
  const stages = (cegis.stagesLeft = stagesOf(cegis.problem, pointsOf(cegis.pool)).higher());
  while (stages[0] && stages[0].template.length <= SMALL_TEMPLATE && cegis.setbacks < MOST_SETBACKS)
    await tryTemplate(cegis, stages.shift()!);
}

/** Sets that touch seldom have a polynomial of high degree between them. */
export async function tryLargeTemplatesIfPromising(cegis: Cegis): Promise<void> {
  const { problem, pool, context, undecided, setbacks } = cegis;
  if (undecided.length === 0 && setbacks < MOST_SETBACKS && !seemToTouch(problem, regionsIn(pool), context))
    await tryLargeTemplates(cegis);
}

/** A candidate that the provers left open is seldom followed by an easier one. */
export async function tryLargeTemplates(cegis: Cegis): Promise<void> {
  const { length } = cegis.undecided;
  while (cegis.stagesLeft.length > 0 && cegis.undecided.length <= length)
    await tryTemplate(cegis, cegis.stagesLeft.shift()!);
}

/** The templates up to degree 2, each after the formulas' own comparisons that are as simple. */
export async function trySimpleForms(cegis: Cegis): Promise<void> {
  const { problem, pool } = cegis;
  const { template, degree: highestDegree = Infinity } = problem.options;
  const own = template ? [] : ownInequalities(problem, pool);
  const tryOwn = async (above: number, upTo: number): Promise<void> => {
    let attemptsLeft = MOST_OWN_INEQUALITIES;
    for (const result of own) {
      if (cegis.isOver || attemptsLeft === 0) return;
      const degree = degreeOf(result.left);
      if (degree <= above || degree > Math.min(upTo, highestDegree) || !fitsPool(result.left, problem, pool))
        continue;
      attemptsLeft--;
      await cegis.attempt({ result }, "quick");
    }
  };
  const stages = stagesOf(problem, pointsOf(pool));
  await tryOwn(0, 1);
  for (const stage of stages.first) await tryTemplate(cegis, stage);
  await tryOwn(1, 2);
  for (const stage of cegis.isOver ? [] : stages.quadratic()) await tryTemplate(cegis, stage);
  await tryOwn(2, Infinity);
}

async function tryTemplate(cegis: Cegis, { template, name }: Stage): Promise<void> {
  const { problem, pool, context } = cegis;
  if (cegis.isOver || SIDES.some((side) => pointsOf(pool)[side].length === 0)) return;
  context.progress(`Learning with ${name}`);
  cegis.lastStage = name;
  const space = FeatureSpace.definedOn(template, problem, pointsOf(pool));
  const enoughUndecided = cegis.undecided.length + 2;
  let proposals = 0;
  for (const result of learn(space, pool, context.deadline)) {
    await cegis.attempt({ result, features: space.template }, "quick");
    if (++proposals === MOST_PROPOSALS || cegis.isOver || cegis.undecided.length >= enoughUndecided) break;
  }
  if (proposals === 0) cegis.rounds.push({ outcome: `no fit with ${name}` });
}

/** Joins simple functions with `min` and `max`, which follow corners where no polynomial can. The text of the result is at most `longest` characters. */
export async function tryPieces(cegis: Cegis, longest: number): Promise<void> {
  if (cegis.isOver || !cegis.mayChooseForm) return;
  for (const relation of [">", ">="] as const) {
    const joined = cegis.isOver ? undefined : await joinedPieces(cegis, relation, longest);
    if (joined) await attemptIfFit(cegis, inequality(joined, relation), longest);
  }
  await tryOutlines(cegis, longest);
}

export async function tryOutlines(cegis: Cegis, longest: number): Promise<void> {
  for (const outline of cegis.mayChooseForm ? outlines(cegis.problem, cegis.pool) : [])
    await attemptIfFit(cegis, outline, longest);
}

async function attemptIfFit(cegis: Cegis, result: Comparison, longest: number): Promise<void> {
  if (!cegis.isOver && print(result).length <= longest && fitsPool(result.left, cegis.problem, cegis.pool))
    await cegis.attempt({ result }, "quick");
}

/** Replaces a long interpolant by the outline of a formula, if that is far shorter and is one too. */
export async function shorten(cegis: Cegis, short: number): Promise<void> {
  const { problem, pool, context, interpolant, mayChooseForm } = cegis;
  const length = interpolant ? print(interpolant).length : 0;
  for (const outline of mayChooseForm && length > short ? outlines(problem, pool) : []) {
    if (2 * print(outline).length > length || !fitsPool(outline.left, problem, pool)) continue;
    const outcome = await trySeparator(problem, outline, context, "quick");
    if (outcome.kind === "theorem") return void (cegis.answer = settled(outcome));
  }
}

const MOST_OWN_INEQUALITIES = 6;
const MOST_PROPOSALS = 12;
const MOST_PAIRS = 100;
const SMALL_TEMPLATE = 15;
const MOST_SETBACKS = 4;
const MOST_THOROUGH_ATTEMPTS = 3;

/** If h(i, j) separates disjunct i of phi from disjunct j of psi, the largest over i of the least over j separates the formulas. */
async function joinedPieces(
  { problem, pool, context }: Cegis,
  relation: ">" | ">=",
  longest: number,
): Promise<Expression | undefined> {
  const { phi, psi } = bySide((side) => pool[side].filter(({ points }) => points.length > 0));
  if (phi.length * psi.length < 2 || phi.length * psi.length > MOST_PAIRS) return undefined;
  const found: Expression[] = [];
  const rows: Expression[] = [];
  for (const first of phi) {
    const pieces: Expression[] = [];
    for (const second of psi) {
      const pair: Pool = { phi: [first], psi: [second] };
      const cegis = new Cegis(restricted(problem, pair), pair, context, relation);
      for (const piece of found) {
        if (fitsPool(piece, problem, pair))
          await cegis.attempt({ result: inequality(piece, relation) }, "quick");
      }
      if (!cegis.isOver) await trySimpleForms(cegis);
      if (!cegis.interpolant) return undefined;
      const piece = cegis.interpolant.left;
      pieces.push(piece);
      if (!found.includes(piece)) found.push(piece);
      if (found.map(print).join().length > longest) return undefined;
    }
    const covers = (chosen: readonly Expression[]): boolean =>
      psi.every((second) => chosen.some((piece) => fitsPool(piece, problem, { phi: [], psi: [second] })));
    let needed = [...new Set(pieces)];
    for (const piece of pieces) {
      const others = needed.filter((other) => other !== piece);
      if (covers(others)) needed = others;
    }
    rows.push(extreme("min", needed));
  }
  return extreme("max", rows);
}

function restricted(problem: InterpolationProblem, pair: Pool): InterpolationProblem {
  return {
    ...problem,
    ...bySide((side) => ({ ...problem[side], condition: all(pair[side][0]!.finder.region.comparisons) })),
  };
}
