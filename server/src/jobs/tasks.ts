import type { Context } from "../core/context";
import type { Problem } from "../core/problem";
import { solve } from "./solve";

/**
 * What a worker can be asked to do. Inputs and outputs are plain data. A task imports its code when it
 * first runs, so that a worker starts quickly.
 */
export const TASKS = {
  solve: (problem: Problem, { progress, offer }: Context) => solve(problem, { progress, offer }),
} satisfies Record<string, Task>;

export type Task = (input: never, context: Context) => Promise<unknown>;
export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
