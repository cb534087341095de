/**
 * Park induction. If Φ(I) <= I, and neither the post nor I is negative, the true value is at most I.
 * The true value is the limit of Φ^n(0), and 0 <= I gives Φ^n(0) <= Φ^n(I) <= I because Φ is monotone.
 */
import { hasSign } from "../magnitudes";
import { refusal, type VerificationCondition } from "../verification-condition";
import { postHasSign, type Candidate, type Rule } from "./rule";

export const park: Rule = {
  conditions: (_, candidate) =>
    candidate.direction === "upper"
      ? parkConditions(candidate)
      : [refusal("Park induction gives only upper bounds.")],
};

/** The post is not negative. Unless the invariant is only a lower bound, nor is that, and so it is an upper one. */
export function parkConditions(candidate: Candidate): VerificationCondition[] {
  const { invariant, direction, view } = candidate;
  const isAbove = direction === "lower" ? [] : [hasSign("the invariant", invariant, ">=", view.running)];
  return [...postHasSign(">=", candidate), ...isAbove];
}
