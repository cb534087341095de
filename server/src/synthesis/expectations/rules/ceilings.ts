/** Guesses a weighted sum of a loop's counters that no iteration raises, and that so bounds each of them. */
import { TRUE } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { distinct } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import { Random } from "../../../core/random";
import type { LoopView } from "../../../kernel/loop-view";
import { isBounded } from "../../../program/form/boundedness";
import { combinationOf, solveInequalities, unknown } from "../bounds/farkas";
import { someOutcome } from "../safety/possible-runs";
import { decidingVariables } from "../slice";
import { samplesOf } from "./establish";

const OUTCOMES_PER_STATE = 6;

export async function sumThatNeverRises(
  { loop, running }: LoopView,
  { deadline }: Context,
): Promise<Expression | undefined> {
  const { variables, bounds } = running;
  const names = [...decidingVariables(loop)].filter(
    (name) => variables.get(name) === "nat" && !isBounded(E.variable(name), bounds),
  );
  if (names.length < 2) return undefined;
  const random = new Random(1);
  const falls = samplesOf(running).flatMap((state) =>
    Array.from({ length: OUTCOMES_PER_STATE }, () => someOutcome(loop.body, state, random) ?? state).map(
      (next) =>
        combinationOf(
          "weight",
          names.map((name) => E.number(Q.subtract(state.get(name)!, next.get(name)!))),
        ),
    ),
  );
  const weights = names.map((_, index) => E.subtract(unknown(`weight.${index}`), E.ONE));
  const inequalities = distinct([...weights, ...falls]).map((value) => ({ where: TRUE, value }));
  const solved = await solveInequalities(inequalities, [], variables, deadline);
  return solved?.(combinationOf("weight", names.map(E.variable)));
}
