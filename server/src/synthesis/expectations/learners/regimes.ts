/** Ranges of a loop's parameters in which it behaves differently: by the sign of its drift, or a chance being 0. */
import { and, compare, FALSE, type Condition, type Relation } from "../../../algebra/condition";
import { ONE, subtract, ZERO, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { distinct } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { loopsOf, statementsOf } from "../../../core/program";
import { provesQuickly } from "../../../provers/prove";
import { isStrictProbability } from "../../../program/form/evident";
import { simplifyCondition } from "../../../algebra/guarded-sum";
import { chancesOf } from "../../../program/updates";
import { isParametric, parametricDriftsOf } from "../distances";
import type { LoopTask } from "../task";

/**
 * Ways to cut the support into two or three parts. The conditions mention only variables that the loop
 * never changes, so a run stays in the part in which it starts.
 */
export async function regimesOf(task: LoopTask, context: Context): Promise<Condition[][]> {
  const { variables, support, loop } = task;
  if (loopsOf(loop.body).length > 0) return [];
  const chances = statementsOf(loop)
    .flatMap(chancesOf)
    .filter((chance) => isParametric(chance, loop) && !isStrictProbability(chance, variables));
  const cuts = [
    ...(await parametricDriftsOf(task)).map((drift) => sidesOf(drift, ["<", "==", ">"])),
    ...distinct(chances.flatMap((chance) => [chance, subtract(ONE, chance)])).map((chance) =>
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

function sidesOf(polynomial: Expression, relations: readonly Relation[]): Condition[] {
  return relations.map((relation) => simplifyCondition(compare(polynomial, relation, ZERO)));
}
