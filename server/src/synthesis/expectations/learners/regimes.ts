/** Ranges of a loop's parameters in which it behaves differently: by the sign of its drift, or a chance being 0. */
import { and, compare, FALSE, type Condition, type Relation } from "../../../algebra/condition";
import { polynomialOf } from "../../../algebra/expand";
import { constantOf, ONE, subtract, ZERO, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { comparisonsIn, distinct, mentionsAny } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { chancesOf, changedBy, loopsOf, statementsOf } from "../../../core/program";
import { provesQuickly } from "../../../provers/prove";
import { isStrictProbability } from "../../../kernel/calculus/evident";
import { simplify, simplifyCondition } from "../../../algebra/guarded-sum";
import { afterIteration } from "../../../kernel/calculus/pre-expectation";
import type { LoopTask } from "../task";

/**
 * Ways to cut the support into two or three parts. The conditions mention only variables that the loop
 * never changes, so a run stays in the part in which it starts.
 */
export async function regimesOf(task: LoopTask, context: Context): Promise<Condition[][]> {
  const { variables, support, loop } = task;
  if (loopsOf(loop.body).length > 0) return [];
  const isSteady = (value: Expression): boolean =>
    !constantOf(value) && polynomialOf(value) !== undefined && !mentionsAny(value, changedBy(loop));
  const chances = statementsOf(loop)
    .flatMap(chancesOf)
    .filter((chance) => !isStrictProbability(chance, variables));
  const cuts = [
    ...(await driftsOf(task)).filter(isSteady).map((drift) => sidesOf(drift, ["<", "==", ">"])),
    ...distinct(chances.filter(isSteady).flatMap((chance) => [chance, subtract(ONE, chance)])).map((chance) =>
      sidesOf(chance, ["!=", "=="]),
    ),
  ];
  const partitions: Condition[][] = [];
  for (const cut of cuts.slice(0, MOST_CUTS)) {
    const regimes: Condition[] = [];
    for (const regime of cut) {
      const emptiness = { variables, assumption: and(support, regime), goal: FALSE };
      if (!(await provesQuickly(emptiness, context))) regimes.push(regime);
    }
    const isNew = !partitions.some((known) =>
      known.every((regime) => regimes.map(print).includes(print(regime))),
    );
    if (regimes.length > 1 && isNew) partitions.push(regimes);
  }
  return partitions;
}

const MOST_CUTS = 4;

/** The mean change, over one iteration, of the difference that each comparison of the guard tests. */
async function driftsOf(task: LoopTask): Promise<Expression[]> {
  const drifts: Expression[] = [];
  for (const { left, right } of comparisonsIn(task.loop.guard)) {
    const gap = subtract(left, right);
    const after = await afterIteration({ ...task, cost: "none" }, gap);
    if (after) drifts.push(simplify(subtract(after.value, gap)));
  }
  return drifts;
}

function sidesOf(polynomial: Expression, relations: readonly Relation[]): Condition[] {
  return relations.map((relation) => simplifyCondition(compare(polynomial, relation, ZERO)));
}
