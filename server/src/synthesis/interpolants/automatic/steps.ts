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
import type { Pool } from "../sample-pool";
import { bySide, SIDES } from "../../../core/sides";
import { Search } from "./cegis";

/** A formula without points is separated from anything by a constant. */
export async function tryConstants(search: Search, effort: Effort): Promise<void> {
  for (const side of SIDES) {
    if (pointsOf(search.pool)[side].length > 0) continue;
    await search.attempt({ result: inequality(side === "phi" ? negate(ONE) : ONE, ">") }, effort);
  }
}

/** The templates up to degree 2, each after the formulas' own comparisons that are as simple. */
export async function trySimpleForms(search: Search): Promise<void> {
  const { problem, pool } = search;
  const { template, degree: highestDegree = Infinity } = problem.options;
  const own = template ? [] : ownInequalities(problem, pool);
  const tryOwn = async (above: number, upTo: number): Promise<void> => {
    let attemptsLeft = MOST_OWN_INEQUALITIES;
    for (const result of own) {
      if (search.isOver || attemptsLeft === 0) return;
      const degree = degreeOf(result.left);
      if (degree <= above || degree > Math.min(upTo, highestDegree) || !fitsPool(result.left, problem, pool))
        continue;
      attemptsLeft--;
      await search.attempt({ result }, "quick");
    }
  };
  const stages = stagesOf(problem, pointsOf(pool));
  await tryOwn(0, 1);
  for (const stage of stages.first) await tryTemplate(search, stage);
  await tryOwn(1, 2);
  for (const stage of search.isOver ? [] : stages.quadratic()) await tryTemplate(search, stage);
  await tryOwn(2, Infinity);
}

export async function tryTemplate(search: Search, { template, name }: Stage): Promise<void> {
  const { problem, pool, context } = search;
  if (search.isOver || SIDES.some((side) => pointsOf(pool)[side].length === 0)) return;
  context.progress(`Learning with ${name}`);
  search.lastStage = name;
  const space = FeatureSpace.definedOn(template, problem, pointsOf(pool));
  const enoughUndecided = search.undecided.length + 2;
  let proposals = 0;
  for await (const result of learn(space, pool, context.deadline)) {
    await search.attempt({ result, features: space.template }, "quick");
    if (++proposals === MOST_PROPOSALS || search.isOver || search.undecided.length >= enoughUndecided) break;
  }
  if (proposals === 0) search.rounds.push({ outcome: `no fit with ${name}` });
}

/** Joins simple functions with `min` and `max`, which follow corners where no polynomial can. The text of the result is at most `longest` characters. */
export async function tryPieces(search: Search, longest: number): Promise<void> {
  const { problem, pool } = search;
  if (search.isOver || !search.mayChooseForm) return;
  const attempt = async (result: Comparison): Promise<void> => {
    if (!search.isOver && print(result).length <= longest && fitsPool(result.left, problem, pool))
      await search.attempt({ result }, "quick");
  };
  for (const relation of [">", ">="] as const) {
    const joined = search.isOver ? undefined : await joinedPieces(search, relation, longest);
    if (joined) await attempt(inequality(joined, relation));
  }
  for (const outline of outlines(problem, pool)) await attempt(outline);
}

const MOST_OWN_INEQUALITIES = 6;
const MOST_PROPOSALS = 12;
const MOST_PAIRS = 100;

/** If h(i, j) separates disjunct i of phi from disjunct j of psi, the largest over i of the least over j separates the formulas. */
async function joinedPieces(
  { problem, pool, context }: Search,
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
      const search = new Search(restricted(problem, pair), pair, context, relation);
      for (const piece of found) {
        if (fitsPool(piece, problem, pair))
          await search.attempt({ result: inequality(piece, relation) }, "quick");
      }
      if (!search.isOver) await trySimpleForms(search);
      if (!search.proved) return undefined;
      const piece = search.proved.result.left;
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
