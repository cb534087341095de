/**
 * For loops that never end from some states. If the post is not negative, stopping the loop early with no more
 * cost and the value 0 can only lower the true value. So it is enough that I is a lower bound for the loop that
 * also stops where I is 0, which any other rule may show. For an exact I, Park induction gives the upper bound.
 */
import { and, type Condition } from "../../algebra/condition";
import { print } from "../../algebra/print";
import { loopConditions, type LoopProof } from "../loop-proof";
import { postAtExit, type LoopQuestion } from "../loop-view";
import { refusal } from "../verification-condition";
import { parkConditions } from "./park";
import type { Rule } from "./rule";

export const stoppedAtZero: Rule<{ readonly runsOn: Condition; readonly stopped: LoopProof }> = {
  conditions({ runsOn, stopped }, candidate) {
    const { question, invariant } = candidate;
    if (print(stopped.invariant) !== print(invariant))
      return [refusal("The stopped loop has another invariant.")];
    return [
      ...parkConditions(candidate),
      ...loopConditions(stoppedOutside(runsOn, question), "lower", stopped),
    ];
  },
};

export function stoppedOutside<Question extends LoopQuestion>(
  runsOn: Condition,
  question: Question,
): Question {
  const { loop } = question;
  return { ...question, loop: { ...loop, guard: and(loop.guard, runsOn) }, post: postAtExit(question) };
}
