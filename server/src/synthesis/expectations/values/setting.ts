/** Gives the calculus the value of each loop that it meets. */
import { entryOf } from "../../../algebra/collections";
import { print } from "../../../algebra/print";
import type { Context } from "../../../core/context";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import type { Loop } from "../../../core/program";
import type { SafetyProof } from "../../../kernel/safety";
import { boundLoop } from "../bounds/proved-bounds";
import type { LoopSolution, LoopTask, Setting } from "../task";
import { findLoopValue } from "./find-loop-value";

export function createSetting(problem: ExpectationProblem, safety: SafetyProof, context: Context): Setting {
  // By the statement and not its site, which a sliced or stopped copy of a loop shares with it.
  const tables = new WeakMap<Loop, Map<string, LoopSolution | undefined>>();
  const solveLoop: Setting["solveLoop"] = async (task, direction) => {
    const known = entryOf(tables, task.loop, () => new Map());
    const key = [task.cost, task.setting.optimum, direction, print(task.support), print(task.post)].join(
      "\n",
    );
    if (known.has(key)) return known.get(key);
    // The entry stays empty meanwhile, so that no proof can lean on its own conclusion.
    known.set(key, undefined);
    known.set(
      key,
      direction === "exact"
        ? await solveExactly(task)
        : ((await solveLoop(task, "exact")) ?? (await boundLoop(task, direction, context))),
    );
    return known.get(key);
  };
  const solveExactly = async (task: LoopTask): Promise<LoopSolution | undefined> => {
    const { proof } = await findLoopValue(task, problem.options, "quick", context);
    return proof && { value: proof.invariant, proof };
  };
  return {
    variables: problem.variables,
    supports: safety.supports,
    optimum: optimumOf(problem),
    safety,
    solveLoop,
  };
}
