/**
 * If the post is not negative, neither is the true value. So an inductive I that is at most 0 wherever the
 * guard holds is a lower bound: elsewhere it is at most the post. If I is 0 there and Φ(I) = I, Park
 * induction makes it an upper bound too, and so the true value.
 */
import { proveSign } from "./magnitudes/proofs";
import { joinEvidence, type Rule } from "./rule";

export const nonNegative: Rule = {
  name: "non-negative",
  async apply({ view, invariant, direction, postSign }, context) {
    if (direction === "upper") return undefined;
    const atMost = await proveSign("the invariant", invariant, "<=", view.running, context);
    const atLeast =
      direction === "exact" && atMost
        ? await proveSign("the invariant", invariant, ">=", view.running, context)
        : atMost;
    const post = atLeast && (await postSign());
    return atMost && atLeast && post?.isNonNegative ? joinEvidence(atMost, atLeast, post) : undefined;
  },
};
