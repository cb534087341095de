import { createContext, type Context } from "../core/context";
import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import { interruptedAnswer, interruptionOf, type JobResult } from "./interruption";
import { inOwnTerms, inOwnWords } from "./own-terms";

export type Listeners = Partial<Pick<Context, "progress" | "offer">>;

/** Runs a problem to its result in this thread. A crash is a result too, once `onCrash` has seen it. */
export async function solve(
  problem: Problem,
  listeners: Listeners = {},
  onCrash: (error: unknown) => void = console.error,
): Promise<JobResult> {
  let best: Answer | undefined;
  const offer = (answer: Answer): void => {
    best = inOwnTerms(answer, problem);
    listeners.offer?.(best);
  };
  const progress = (activity: string): void => listeners.progress?.(inOwnWords(activity, problem));
  let start = performance.now();
  try {
    const engine = await loadEngine(problem);
    start = performance.now();
    const answer = await engine(createContext(problem.options, { progress, offer }));
    return { ...inOwnTerms(answer, problem), ms: performance.now() - start };
  } catch (error) {
    const interruption = interruptionOf(error, problem.options);
    if (interruption.cause === "crash") onCrash(error);
    return {
      ...interruptedAnswer(interruption, best),
      ms: performance.now() - start,
    };
  }
}

async function loadEngine(problem: Problem): Promise<(context: Context) => Promise<Answer>> {
  if (problem.kind === "formula") {
    const { solveFormula } = await import("../synthesis/formulas/solve");
    return (context) => solveFormula(problem, context);
  }
  if (problem.kind === "system") {
    const { solveSystem } = await import("../synthesis/systems/solve");
    return (context) => solveSystem(problem, context);
  }
  if (problem.kind === "interpolation") {
    const { solveInterpolation } = await import("../synthesis/interpolants/solve");
    return (context) => solveInterpolation(problem, context);
  }
  const { solveProgram } = await import("../synthesis/expectations/query");
  return (context) => solveProgram(problem, context);
}
