/** Termination from a proved upper bound R on the mean number of iterations. */
import { ZERO } from "../../algebra/expression";
import { contains } from "../../core/program";
import { inductionConditions, loopConditions, type LoopProof } from "../loop-proof";
import type { LoopQuestion, LoopView } from "../loop-view";
import { hasSign, isBoundedBy, type Limit } from "../magnitudes";
import { stepsAreBounded } from "../steps";
import { refusal, type VerificationCondition } from "../verification-condition";
import type { TerminationArgument } from "./termination";

export const runningTime: TerminationArgument<{ readonly time: LoopProof }> = {
  strength: "finite-mean",
  conditions: ({ time }, view) => boundsTime(time, view),
  summary: ({ time }) => ({
    description: "The mean number of iterations has an upper bound",
    value: time.invariant,
  }),
};

/**
 * If R is bounded, Markov's inequality gives a fixed chance to exit. Otherwise R must be a ranking
 * supermartingale with bounded `steps`. A run that stops inside the body takes all of R with it, which is no bounded step.
 */
export const runningTimeTail: TerminationArgument<{ readonly time: LoopProof; readonly steps?: Limit }> = {
  strength: "exponential-tail",
  conditions({ time, steps }, view) {
    const subject = "the bound on the mean number of iterations";
    const { invariant } = time;
    if (!steps)
      return [...boundsTime(time, view), ...isBoundedBy("by form", subject, invariant, view.running)];
    if (contains(view.loop.body, "assert", "observe"))
      return [refusal("A run may end inside the loop's body.")];
    const inner = time.kind === "rule" ? time.inner : new Map();
    return [
      ...boundsTime(time, view),
      ...inductionConditions(timeQuestion(view), { invariant, direction: "upper", inner }),
      hasSign(subject, invariant, ">=", view.atHead),
      ...stepsAreBounded(steps, invariant, view),
    ];
  },
  summary: ({ time, steps }) => ({
    description: `The mean number of iterations has an upper bound, which ${steps ? "moves by bounded steps" : "is itself bounded"}`,
    value: time.invariant,
  }),
};

function boundsTime(time: LoopProof, view: LoopView): VerificationCondition[] {
  return loopConditions(timeQuestion(view), "upper", time);
}

function timeQuestion({ setting, loop, support }: LoopView): LoopQuestion {
  return { setting, loop, support, post: ZERO, cost: "iterations" };
}
