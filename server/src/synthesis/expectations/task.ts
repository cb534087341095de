/** What the searches talk about: one loop and one post-expectation. */
import { entryOf } from "../../algebra/collections";
import { and } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import type { Cost, Loop, Supports } from "../../core/program";
import type { Variables } from "../../core/variables";
import type { Direction } from "../../kernel/derived";
import type { LoopProof } from "../../kernel/loop-proof";
import { loopQuestion, postAndCost, postAtExit, type LoopQuestion, type Scope } from "../../kernel/loop-view";
import type { SafetyProof } from "../../kernel/safety";
import type { StateSpace } from "./simulation/sample-states";

export type { Cost, Direction, Supports };
export { postAndCost, postAtExit };

/** Without a proof it is a guess, and the kernel accepts nothing that is built on it. */
export interface LoopSolution {
  readonly value: Expression;
  readonly proof?: LoopProof;
}

/** What all the tasks of one problem share. Results are cached on it, so make it once. */
export interface Setting extends Scope {
  readonly safety: SafetyProof;
  /** The value of a loop, or a bound on it in the given direction, on the task's support. */
  readonly solveLoop: (task: LoopTask, direction: Direction) => Promise<LoopSolution | undefined>;
}

export interface LoopTask extends LoopQuestion<Setting> {
  readonly variables: Variables;
}

export function loopTask(setting: Setting, loop: Loop, post: Expression, cost: Cost): LoopTask {
  return { ...loopQuestion(setting, { loop, post, cost }), variables: setting.variables };
}

/** The states of the support where the guard holds, for sampling with values up to a magnitude. */
export function runningSpace({ variables, support, loop }: LoopTask, upTo: number): StateSpace {
  return { variables, condition: and(support, loop.guard), upTo };
}

/** Makes a table for each setting. Its entries are made on first use, and last as long as the setting. */
export function cachePerSetting<T>(): (setting: Setting) => Map<string, T> {
  const tables = new WeakMap<Setting, Map<string, T>>();
  return (setting) => entryOf(tables, setting, () => new Map());
}
