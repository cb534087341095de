/** The run behind a failing `assert` or a fault, step by step. */
import type { TraceStep } from "../core/expectation-details";
import { pointText } from "../core/variables";
import { rangeOf, type Document } from "./documents";
import { excerpt } from "./features/definitions";
import type { Step } from "./protocol";
import type { Finished } from "./runs";

export function traceOf({ result }: Finished): readonly TraceStep[] {
  return result.trace ?? result.faults?.[0]?.trace ?? [];
}

/** A statement of the text is one step, however many it is lowered to. */
export function stepsOf(document: Document, trace: readonly TraceStep[]): Step[] {
  const steps: Step[] = [];
  trace.forEach(({ step, site, state }, index) => {
    const span = document.analysis.sites.get(site);
    if (!span) return;
    const isAfterGap = index > 0 && step > trace[index - 1]!.step + 1;
    const own = {
      range: rangeOf(document, span),
      statement: excerpt(document, span, 60),
      values: state.size > 0 ? pointText(state) : "no values yet",
      isAfterGap,
    };
    const last = steps.at(-1);
    if (isAfterGap || JSON.stringify(last?.range) !== JSON.stringify(own.range)) steps.push(own);
  });
  return steps;
}
