/** Ranking supermartingales by Farkas' lemma, where no distance from failing the guard is one by itself. */
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { distinct } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { loopsOf } from "../../../core/program";
import type { LoopView } from "../../../kernel/loop-view";
import { meanFall } from "../../../kernel/steps";
import { combinationOf, solveInequalities } from "../bounds/farkas";
import { exitDistancesOf } from "../distances";
import { decidingVariables } from "../slice";

/** A combination of the variables and the distances that is not negative, and falls by 1 in the mean. */
export async function linearRank(view: LoopView, { deadline }: Context): Promise<Expression | undefined> {
  const { loop, running } = view;
  const { variables, condition: where } = running;
  const names = [...decidingVariables(loop)].filter((name) => variables.get(name) !== "prob");
  if (loopsOf(loop.body).length > 0 || names.length < 2) return undefined;
  const kinked = exitDistancesOf(loop, variables)
    .flatMap(E.termsOf)
    .filter(({ kind }) => kind === "call");
  const rank = combinationOf("rank", distinct([...names.map(E.variable), ...kinked, E.ONE]));
  const fall = meanFall(view, rank);
  if (!fall) return undefined;
  const inequalities = [rank, E.subtract(fall, E.ONE)].map((value) => ({ where, value }));
  const solved = await solveInequalities(inequalities, [], variables, deadline);
  return solved && simplify(solved(rank));
}
