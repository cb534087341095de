/** Which variables can affect the value of a loop, and the loop without the rest. */
import { variablesOf } from "../../algebra/traverse";
import { type Loop } from "../../core/program";
import { sliceOf } from "../../program/slice";
import type { LoopTask } from "./task";

type Sliced = Pick<LoopTask, "loop" | "post" | "cost">;

/** The variables whose value at the loop's head can affect a guard, a cost or the post. */
export function relevantVariables({ loop, post, cost }: Sliced): Set<string> {
  return sliceOf(loop, variablesOf(post), cost).needed;
}

/** The variables whose value at the loop's head can affect a guard. */
export function decidingVariables(loop: Loop): Set<string> {
  return sliceOf(loop, new Set(), "none").needed;
}

/** The loop without the statements that affect no guard, no cost and not the post. Every loop stays. */
export function slicedLoop({ loop, post, cost }: Sliced): Loop {
  return sliceOf(loop, variablesOf(post), cost).statement as Loop;
}
