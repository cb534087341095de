/**
 * If the mean of T is finite, and E|I(next) - I(now)| <= c wherever the guard holds, an inductive I holds
 * (Hark, Kaminski, Giesl and Katoen, POPL 2020). On every run |I| stays below its first value plus the sum
 * of those differences, whose mean is at most c * E(T); so the remainder vanishes by dominated convergence.
 */
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { LoopView } from "../loop-view";
import { isBoundedBy, unboundedTerms, type Limit, type Sign } from "../magnitudes";
import { meanChange, stepsAreBounded } from "../steps";
import { refusal, type VerificationCondition } from "../verification-condition";
import { postIsTame, type Rule } from "./rule";

/** A bounded mean square implies a bounded mean magnitude, and needs only the moments of continuous draws. */
export interface Change {
  readonly measure: "sure" | "absolute" | "squared";
  readonly limit: Limit;
}

/** A list is for the unbounded terms of a quantity, whose magnitudes dominate its own. */
export type Changes = Change | readonly Change[];

export const boundedDifferences: Rule<{
  readonly changes: Changes;
  readonly sign?: Sign;
  readonly postChanges?: Changes;
}> = {
  needs: "finite-mean",
  conditions({ changes, sign, postChanges }, candidate) {
    const { invariant, question, view } = candidate;
    return [
      ...changesLittle(changes, invariant, view),
      ...(postChanges ? changesLittle(postChanges, question.post, view) : postIsTame(sign, candidate)),
    ];
  },
};

export function changesLittle(
  changes: Changes,
  quantity: Expression,
  view: LoopView,
): VerificationCondition[] {
  if (!("measure" in changes)) {
    const terms = unboundedTerms(quantity, view.atHead);
    if (terms?.length !== changes.length)
      return [refusal("Each unbounded term needs a bound on its change.")];
    return terms.flatMap((term, index) => changesLittle(changes[index]!, term, view));
  }
  const { measure, limit } = changes;
  if (measure === "sure") return stepsAreBounded(limit, quantity, view);
  const subject = `the mean ${measure} change of ${print(quantity)}`;
  return isBoundedBy(limit, subject, meanChange(view, quantity, measure), view.running);
}
