/**
 * If the loop ends almost surely and |I| <= c wherever the guard holds, an inductive I holds:
 * the remainder is at most c * P(T > n), which tends to 0. The post must have one sign or be bounded.
 */
import { isBoundedBy, type Limit, type Sign } from "../magnitudes";
import { postHasSign, type Rule } from "./rule";

export const boundedInvariant: Rule<{
  readonly limit: Limit;
  readonly sign?: Sign;
  readonly postLimit?: Limit;
}> = {
  needs: "almost-sure",
  conditions({ limit, sign, postLimit }, candidate) {
    const { invariant, question, view } = candidate;
    return [
      ...isBoundedBy(limit, "the invariant", invariant, view.running),
      ...(postLimit
        ? isBoundedBy(postLimit, "the post", question.post, view.ended)
        : postHasSign(sign, candidate)),
    ];
  },
};
