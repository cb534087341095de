/** Runs the kernel's calculus, and searches for the value of each loop that it meets. */
import type { Expression } from "../../algebra/expression";
import type { Site, Statement } from "../../core/program";
import { walkBack, withIterationCost, type Calculus } from "../../kernel/calculus/pre-expectation";
import type { LoopProof, LoopProofs } from "../../kernel/loop-proof";
import { loopTask, type Direction, type LoopTask, type Setting } from "./task";

export interface Calculated {
  readonly value: Expression;
  readonly loops: LoopProofs;
}

interface Options extends Omit<Calculus, "variables" | "optimum"> {
  readonly setting: Setting;
  /** How the result may stand to the true value, where the statement has loops. By default it is exact. */
  readonly direction?: Direction;
}

/** Nothing where a loop or an integral has no closed form. */
export async function preExpectation(
  statement: Statement,
  post: Expression,
  { setting, direction = "exact", ...options }: Options,
): Promise<Calculated | undefined> {
  const loops = new Map<Site, LoopProof>();
  const walk = walkBack(statement, post, {
    ...options,
    variables: setting.variables,
    optimum: setting.optimum,
  });
  let step = walk.next();
  while (!step.done) {
    const { loop, post: own, cost } = step.value;
    const solution = await setting.solveLoop(loopTask(setting, loop, own, cost), direction);
    if (solution?.proof) loops.set(loop.site, solution.proof);
    step = walk.next(solution?.value);
  }
  return step.value && { value: step.value, loops };
}

/** The value of Φ(I) where the guard holds: the cost of one iteration plus the mean of I after it. */
export async function afterIteration(
  { setting, loop, cost }: LoopTask,
  invariant: Expression,
  direction: Direction = "exact",
): Promise<Calculated | undefined> {
  const step = await preExpectation(loop.body, invariant, { setting, cost, direction });
  return step && { ...step, value: withIterationCost(cost, step.value) };
}
