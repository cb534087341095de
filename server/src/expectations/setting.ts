/** Gives the calculus the value of each loop that it meets. */
import { print } from "../algebra/print";
import type { Context } from "../core/context";
import type { ExpectationProblem } from "../core/problem";
import { findLoopValue } from "./loop-value";
import type { Derivation, LoopTask, Setting, Supports } from "./task";

export function createSetting(problem: ExpectationProblem, supports: Supports, context: Context): Setting {
  const exactValues = new Map<string, Derivation | undefined>();
  const solveLoop = async (task: LoopTask): Promise<Derivation | undefined> => {
    const key = [task.loop.site, task.cost, print(task.support), print(task.post)].join(" ");
    if (exactValues.has(key)) return exactValues.get(key);
    // The entry stays empty meanwhile, so that no proof can lean on its own conclusion.
    exactValues.set(key, undefined);
    const found = await findLoopValue(task, problem.options, "quick", context);
    if (found.status === "proved") exactValues.set(key, { value: found.invariant!, ...found.proof });
    return exactValues.get(key);
  };
  return { variables: problem.variables, supports, solveLoop };
}
