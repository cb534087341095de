/** States that a loop never leaves. Its value is 0 there, though any constant is a fixed point. */
import { and, compare, not, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { bracket, ONE } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import { prove } from "../../../provers/prove";
import { afterIteration } from "../../../kernel/calculus/pre-expectation";
import { postAtExit, type LoopTask } from "../task";
import { comparisonsOf } from "./features";

/** The task with a loop that stops, with the value 0, in a trap that one side of a comparison marks off. */
export async function stoppedAtTrap(task: LoopTask, context: Context): Promise<LoopTask | undefined> {
  const { variables, support, loop } = task;
  if (task.cost !== "none") return undefined;
  const sides = comparisonsOf(task)
    .slice(0, MOST_COMPARISONS)
    .flatMap((own): Condition[] =>
      own.relation === "!=" || own.relation === "=="
        ? [...SIDES.map((side) => compare(own.left, side, own.right)), own, not(own)]
        : [own, not(own)],
    );
  for (const side of sides) {
    const trap = and(loop.guard, side);
    const stays = await afterIteration(task, bracket(trap));
    const assumption = and(support, trap);
    const ask = async (goal: Condition): Promise<string> =>
      (await prove({ variables, assumption, goal }, context, "quick")).kind;
    if (
      !stays ||
      (await ask(compare(stays.value, "==", ONE))) !== "valid" ||
      (await ask(not(side))) === "valid"
    )
      continue;
    const guard = and(loop.guard, complement(side));
    return { ...task, loop: { ...loop, guard }, post: postAtExit(task) };
  }
  return undefined;
}

const SIDES = ["<=", ">=", "<", ">"] as const;
const MOST_COMPARISONS = 6;
