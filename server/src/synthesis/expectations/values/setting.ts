/** Gives the calculus the value of each loop that it meets. */
import { entryOf } from "../../../algebra/collections";
import { constantOf, multiply, sum, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { nodesOf, type Node } from "../../../algebra/traverse";
import { tryClosedForm } from "../../../algebra/work";
import type { Context } from "../../../core/context";
import { optimumOf, type ExpectationProblem } from "../../../core/problem";
import { hasAdversary, loopsOf, type Loop } from "../../../core/program";
import type { LoopProof } from "../../../kernel/loop-proof";
import type { SafetyProof } from "../../../kernel/safety";
import { boundLoop } from "../bounds/proved-bounds";
import { partsOfTask } from "../learners/exact-fit/inner-loops";
import type { LoopSolution, LoopTask, Setting } from "../task";
import { findLoopValue } from "./find-loop-value";
import { judgeInvariant } from "./loop-value";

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
    const proof =
      (await byLinearity(task)) ?? (await findLoopValue(task, problem.options, "quick", context)).proof;
    return proof && { value: proof.invariant, proof };
  };
  /**
   * What a loop leaves alone stays outside the search where it has powers, which would swell the templates, and in a
   * nest of loops, where each new post would cost a search at every level.
   */
  const byLinearity = async (task: LoopTask): Promise<LoopProof | undefined> => {
    const parts = hasAdversary(task.loop) ? [] : (tryClosedForm(() => partsOfTask(task)) ?? []);
    const isHard = (node: Node): boolean => node.kind === "power" && !constantOf(node.exponent);
    const factors = nodesOf(...parts.map(({ factor }) => factor));
    const isNest = loopsOf(task.loop).length > 1 && factors.some(({ kind }) => kind === "variable");
    if (!isNest && !factors.some(isHard)) return undefined;
    const terms: Expression[] = [];
    for (const { factor, part } of parts) {
      const solution = await solveLoop(part, "exact");
      if (!solution) return undefined;
      terms.push(multiply(factor, solution.value));
    }
    return (await judgeInvariant(task, sum(terms), "exact", context)).proof;
  };
  return {
    variables: problem.variables,
    supports: safety.supports,
    optimum: optimumOf(problem),
    safety,
    solveLoop,
  };
}
