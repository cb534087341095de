/** Ranges of a loop's parameters in which it drifts towards its exit, stands still, or drifts away. */
import { and, compare, FALSE, type Condition } from "../../algebra/condition";
import { polynomialOf } from "../../algebra/expand";
import { constantOf, subtract, ZERO, type Expression } from "../../algebra/expression";
import type { Context } from "../../core/context";
import { changedBy, loopsOf } from "../../core/program";
import { prove } from "../../solvers/prove";
import { normalCondition, simplify } from "../calculus/guarded-sum";
import { afterIteration } from "../calculus/pre-expectation";
import { mentionsAny } from "../calculus/syntax";
import type { LoopTask } from "../task";
import { comparisonsIn } from "../tidy/guards";

/**
 * Two or three conditions that exclude each other and cover the support, or none. They mention only
 * variables that the loop never changes, so a run stays in the one in which it starts.
 */
export async function regimesOf(task: LoopTask, context: Context): Promise<Condition[]> {
  const { variables, support, loop } = task;
  if (loopsOf(loop.body).length > 0) return [];
  for (const { left, right } of comparisonsIn(loop.guard)) {
    const gap = subtract(left, right);
    const after = await afterIteration({ ...task, cost: "none" }, gap);
    const drift = after && simplify(subtract(after.value, gap));
    if (!drift || constantOf(drift) || !polynomialOf(drift) || mentionsAny(drift, changedBy(loop))) continue;
    const regimes: Condition[] = [];
    for (const regime of signsOf(drift)) {
      const verdict = await prove(
        { variables, assumption: and(support, regime), goal: FALSE },
        context,
        "quick",
      );
      if (verdict.kind !== "valid") regimes.push(regime);
    }
    if (regimes.length > 1) return regimes;
  }
  return [];
}

function signsOf(polynomial: Expression): Condition[] {
  return (["<", "==", ">"] as const).map((relation) =>
    normalCondition(compare(polynomial, relation, ZERO), new Map()),
  );
}
