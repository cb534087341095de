/**
 * Park induction. If Φ(I) <= I, and neither the post nor I is negative, the true value is at most I.
 * The true value is the limit of Φ^n(0), and 0 <= I gives Φ^n(0) <= Φ^n(I) <= I because Φ is monotone.
 */
import { proveSign } from "./magnitudes/proofs";
import { joinEvidence, type Rule } from "./rule";

export const park: Rule = {
  name: "park-induction",
  async apply({ view, invariant, direction, postSign }, context) {
    const post = direction === "upper" ? await postSign() : undefined;
    if (!post?.isNonNegative) return undefined;
    const sign = await proveSign("the invariant", invariant, ">=", view.running, context);
    return sign && joinEvidence(post, sign);
  },
};
