/**
 * If the loop ends almost surely and |I| <= c wherever the guard holds, an inductive I holds:
 * the remainder is at most c * P(T > n), which tends to 0. The post must have one sign or be bounded.
 */
import { proveBounded } from "./magnitudes/proofs";
import { joinEvidence, type Rule } from "./rule";
import { proveTermination } from "./termination/termination";

export const boundedInvariant: Rule = {
  name: "bounded-invariant",
  async apply(candidate, context) {
    const { view, invariant, task, postSign } = candidate;
    const bound = await proveBounded("the invariant", invariant, view.running, context);
    const post =
      bound && ((await postSign()) ?? (await proveBounded("the post", task.post, view.ended, context)));
    const ends = post && (await proveTermination(candidate, "almost-sure", context));
    return ends && joinEvidence(ends, bound, post);
  },
};
