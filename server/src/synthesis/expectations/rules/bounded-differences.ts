/**
 * If the mean of T is finite, and E|I(next) - I(now)| <= c wherever the guard holds, an inductive I holds
 * (Hark, Kaminski, Giesl and Katoen, POPL 2020). On every run |I| stays below its first value plus the sum
 * of those differences, whose mean is at most c * E(T); so the remainder vanishes by dominated convergence.
 */
import { call, power, subtract, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import type { Context } from "../../../core/context";
import { simplify } from "../../../algebra/guarded-sum";
import { argument, joinProofs, type Proof } from "../proof";
import type { LoopView } from "./loop-view";
import { proveBounded } from "./magnitudes/proofs";
import { hasBoundedSteps } from "../../../kernel/form/ranges";
import { unboundedTerms } from "./magnitudes/terms";
import { joinEvidence, postNeedsCheck, shown, type Rule } from "./rule";
import { BEFORE, meanAfter, withBefore } from "./termination/steps";
import { proveTermination } from "./termination/termination";

export const boundedDifferences: Rule = {
  name: "bounded-differences",
  async apply(candidate, context) {
    const { view, invariant, task } = candidate;
    const own = await proveBoundedChange("the invariant", invariant, view, context);
    const need = own && (await postNeedsCheck(candidate));
    const post =
      need === "needs check" ? await proveBoundedChange("the post", task.post, view, context) : need;
    const mean = post && (await proveTermination(candidate, "finite-mean", context));
    return (
      own &&
      post &&
      mean &&
      joinEvidence(
        mean,
        own,
        post,
        shown(
          "The mean change of the invariant, or of each of its unbounded terms, in one iteration is bounded",
        ),
      )
    );
  },
};

/** It is as good if each unbounded term changes little: their magnitudes then dominate the quantity's. */
async function proveBoundedChange(
  subject: string,
  quantity: Expression,
  view: LoopView,
  context: Context,
): Promise<Proof | undefined> {
  const terms = unboundedTerms(quantity, view.atHead);
  const proofs: Proof[] = [];
  for (const term of terms ?? []) {
    const proof = await proveMeanChange(
      `the term ${print(term)} of ${subject}`,
      term,
      "squared",
      view,
      context,
    );
    if (!proof) break;
    proofs.push(proof);
  }
  if (proofs.length === terms?.length) return joinProofs(...proofs);
  return proveMeanChange(subject, quantity, "absolute", view, context);
}

/** A bounded mean square implies a bounded mean magnitude, and needs only the moments of continuous draws. */
async function proveMeanChange(
  subject: string,
  quantity: Expression,
  measure: "absolute" | "squared",
  view: LoopView,
  context: Context,
): Promise<Proof | undefined> {
  if (hasBoundedSteps(quantity, view.ranges))
    return argument(`By its form, ${subject} changes by bounded steps.`);
  const change = subtract(quantity, BEFORE);
  const mean = await meanAfter(view, measure === "absolute" ? call("abs", [change]) : power(change, 2));
  if (!mean)
    return measure === "absolute" ? proveMeanChange(subject, quantity, "squared", view, context) : undefined;
  return proveBounded(
    `the mean ${measure} change of ${subject}`,
    simplify(withBefore(mean, quantity)),
    view.running,
    context,
  );
}
