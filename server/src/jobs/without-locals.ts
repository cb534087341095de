import type { TraceStep } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import type { Answer } from "../core/result";
import { withoutNames, type Point } from "../core/variables";

/** An answer whose initial states name only the variables that a run reads. */
export function withoutLocals(answer: Answer, problem: Problem): Answer {
  if (problem.kind !== "expectation" || !problem.locals) return answer;
  const shown = (point: Point): Point => withoutNames(point, problem.locals);
  const traced = (trace: readonly TraceStep[]): TraceStep[] =>
    trace.map((step) => ({ ...step, state: withoutNames(step.state, problem.helpers) }));
  const { witness, trace, endless, faults, estimates } = answer;
  return {
    ...answer,
    ...(witness && { witness: shown(witness) }),
    ...(trace && { trace: traced(trace) }),
    ...(endless && { endless: shown(endless) }),
    ...(faults && {
      faults: faults.map((fault) => ({ ...fault, state: shown(fault.state), trace: traced(fault.trace) })),
    }),
    ...(estimates && {
      estimates: estimates.map((estimate) => ({ ...estimate, state: shown(estimate.state) })),
    }),
  };
}
