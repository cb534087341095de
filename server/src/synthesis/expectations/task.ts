/** What the learners and the checker talk about: one loop and one post-expectation. */
import { entryOf } from "../../algebra/collections";
import { and, TRUE, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { bracket, multiply, ZERO, type Expression } from "../../algebra/expression";
import type { Quantity } from "../../core/problem";
import type { Cost, Loop, Supports } from "../../core/program";
import type { Variables } from "../../core/variables";
import type { Derivation } from "./proof";
import type { StateSpace } from "./simulation/sample-states";

export type { Cost, Supports };

/** How an expression stands to the true value: `lower` is I <= Φ(I), and `upper` is Φ(I) <= I. */
export type Direction = "exact" | "lower" | "upper";

/** What all the tasks of one problem share. Results are cached on it, so make it once. */
export interface Setting {
  readonly variables: Variables;
  readonly supports: Supports;
  /** The value of a loop, or a bound on it in the given direction, proved on the task's support. */
  readonly solveLoop: (task: LoopTask, direction: Direction) => Promise<Derivation | undefined>;
}

export interface LoopTask {
  readonly setting: Setting;
  readonly variables: Variables;
  readonly loop: Loop;
  /** The set S on which an invariant is checked. */
  readonly support: Condition;
  readonly post: Expression;
  readonly cost: Cost;
}

export function loopTask(setting: Setting, loop: Loop, post: Expression, cost: Cost): LoopTask {
  const support = setting.supports.get(loop.site) ?? TRUE;
  return { setting, variables: setting.variables, loop, support, post, cost };
}

/** The states of the support where the guard holds, for sampling with values up to a magnitude. */
export function runningSpace({ variables, support, loop }: LoopTask, upTo: number): StateSpace {
  return { variables, condition: and(support, loop.guard), upTo };
}

/** The post where the guard fails, and 0 elsewhere. */
export function postAtExit({ loop, post }: Pick<LoopTask, "loop" | "post">): Expression {
  return multiply(bracket(complement(loop.guard)), post);
}

/** Makes a table for each setting. Its entries are made on first use, and last as long as the setting. */
export function cachePerSetting<T>(): (setting: Setting) => Map<string, T> {
  const tables = new WeakMap<Setting, Map<string, T>>();
  return (setting) => entryOf(tables, setting, () => new Map());
}

/** A query's quantity, as the calculus takes it. */
export function postAndCost(quantity: Quantity): { post: Expression; cost: Cost } {
  return quantity.kind === "wpe"
    ? { post: quantity.post, cost: "none" }
    : { post: ZERO, cost: quantity.counts };
}
