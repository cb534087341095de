/** Value iteration: Φ applied again and again reaches the value of a loop that makes few iterations. */
import { rationalValue } from "../../../algebra/evaluate";
import { add, bracket, multiply } from "../../../algebra/expression";
import { simplifyWhere } from "../../../algebra/guarded-sum";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import { viewOf } from "../../../kernel/loop-view";
import { afterIteration } from "../calculus";
import { samplesOf } from "../rules/establish";
import { checkInduction } from "../rules/induction";
import { postAtExit, type LoopTask } from "../task";
import { findTermination } from "../termination/termination";
import { judgeInvariant, type LoopValue } from "./loop-value";

const MOST_ITERATIONS = 16;
/** In characters. */
const LONGEST_ITERATE = 12_000;

/** Nothing unless a variant shows that the iterations are few, and the last iterate is proved. */
export async function valueByIteration(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const view = viewOf(task);
  const witness = await findTermination(view, "bounded", context);
  if (witness?.kind !== "variant") return undefined;
  const heights = samplesOf(view.running).map((state) => rationalValue(witness.variant.value, state));
  if (!heights.every((height) => height && Q.toNumber(height) < MOST_ITERATIONS)) return undefined;
  let value = postAtExit(task);
  for (let count = 0; count <= MOST_ITERATIONS && print(value).length < LONGEST_ITERATE; count++) {
    context.deadline.check();
    const step = await afterIteration(task, value);
    if (!step) return undefined;
    value = simplifyWhere(
      task.support,
      add(multiply(bracket(task.loop.guard), step.value), postAtExit(task)),
    );
    if (heights.some((height) => Q.toNumber(height!) > count)) continue;
    if ((await checkInduction(task, value, "exact", context, "quick")).kind !== "inductive") continue;
    const judged = await judgeInvariant(task, value, "exact", context);
    return judged.proof && judged;
  }
  return undefined;
}
