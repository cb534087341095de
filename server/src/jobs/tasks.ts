import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import type { ExpectationProblem, Problem, ProgramProblem } from "../core/problem";
import type { DrawingRequest } from "../explorer/draw";
import type { Subject } from "../explorer/exploration";
import type { ExplorationRequest } from "../explorer/explore";
import { solve } from "./solve";

/**
 * What a worker can be asked to do. Inputs and outputs are plain data. A task imports its code when it
 * first runs, so that a worker starts quickly.
 */
export const TASKS = {
  solve: (problem: Problem, { progress, offer }: Context) => solve(problem, { progress, offer }),
  explore: async (request: ExplorationRequest, context: Context) =>
    (await import("../explorer/explore")).explore(request, context),
  draw: async (request: DrawingRequest, context: Context) =>
    (await import("../explorer/draw")).draw(request, context),
  sampledTable: async (subject: Subject<ProgramProblem>, context: Context) =>
    (await import("../explorer/sampled-table")).sampledTable(subject, context),
  annotateLoops: async ({ problem, answer }: Subject<ExpectationProblem>) =>
    (await import("../explorer/annotations")).annotateLoops(problem, answer),
  estimate: async (problem: ProgramProblem, context: Context) =>
    (await import("../explorer/quick-estimate")).quickEstimate(problem, context),
  confirm: async (claim: Claim, context: Context) =>
    (await import("../provers/confirm")).isEasyForSolvers(claim, context),
  algebraicCounterexample: async (claim: Claim, { deadline }: Context) =>
    (await import("../provers/smt/z3")).algebraicCounterexample(claim, deadline),
} satisfies Record<string, Task>;

export type Task = (input: never, context: Context) => Promise<unknown>;
export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
