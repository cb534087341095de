/** States that a loop never leaves. Its value is 0 there, though any constant is a fixed point. */
import { and, compare, not, TRUE, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { bracket, ONE } from "../../../algebra/expression";
import { distinct } from "../../../algebra/queries";
import type { Context } from "../../../core/context";
import { afterIteration } from "../calculus";
import { provesQuickly } from "../../../provers/prove";
import { isInequality } from "../distances";
import { postAtExit, type LoopTask } from "../task";
import { comparisonsOf } from "./features";

/** The predicates that may be inductive: `true`, and each side of the loop's first comparisons. */
export function sidesOf(task: LoopTask): Condition[] {
  const sides = comparisonsOf(task)
    .slice(0, MOST_COMPARISONS)
    .flatMap((own) => [
      ...(isInequality(own) ? [] : ORDERS.map((order) => compare(own.left, order, own.right))),
      own,
      not(own),
    ]);
  return distinct([TRUE, ...sides]);
}

/** The first of the predicates that holds in some state with the guard, and that is inductive together with it. */
export async function trapAmong(
  sides: readonly Condition[],
  task: LoopTask,
  context: Context,
): Promise<Condition | undefined> {
  const { variables, support, loop } = task;
  for (const side of sides) {
    const trap = and(loop.guard, side);
    const stays = await afterIteration({ ...task, cost: "none" }, bracket(trap));
    const shows = (goal: Condition): Promise<boolean> =>
      provesQuickly({ variables, assumption: and(support, trap), goal }, context);
    if (stays && (await shows(compare(stays.value, "==", ONE))) && !(await shows(not(side)))) return side;
  }
  return undefined;
}

/** The task with a loop that stops in a trap, with the value 0. */
export async function stoppedAtTrap(task: LoopTask, context: Context): Promise<LoopTask | undefined> {
  const side = task.cost === "none" ? await trapAmong(sidesOf(task), task, context) : undefined;
  const loop = side && { ...task.loop, guard: and(task.loop.guard, complement(side)) };
  return loop && { ...task, loop, post: postAtExit(task) };
}

const ORDERS = ["<=", ">=", "<", ">"] as const;
const MOST_COMPARISONS = 6;
