/**
 * If the post is not negative, neither is the true value. So an inductive I that is at most 0 wherever the
 * guard holds is a lower bound: elsewhere it is at most the post. If I is 0 there and Φ(I) = I, Park
 * induction makes it an upper bound too, and so the true value.
 */
import { hasSign } from "../magnitudes";
import { parkConditions } from "./park";
import type { Rule } from "./rule";

export const nonNegative: Rule = {
  conditions: (_, candidate) => [
    hasSign("the invariant", candidate.invariant, "<=", candidate.view.running),
    ...parkConditions(candidate),
  ],
};
