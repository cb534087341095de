/**
 * If the mean of T is finite, and E|I(next) - I(now)| <= c wherever the guard holds, an inductive I holds
 * (Hark, Kaminski, Giesl and Katoen, POPL 2020). On every run |I| stays below its first value plus the sum
 * of those differences, whose mean is at most c * E(T); so the remainder vanishes by dominated convergence.
 */
import { call, power, subtract, type Expression } from "../../algebra/expression";
import type { Context } from "../../core/context";
import { simplify } from "../calculus/guarded-sum";
import { argument, type Proof } from "../task";
import type { LoopView } from "./loop-view";
import { proveBounded } from "./magnitudes/limits";
import { hasBoundedSteps } from "./magnitudes/ranges";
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
      joinEvidence(mean, own, post, shown("The invariant's mean change in one iteration is bounded"))
    );
  },
};

/** A bounded mean square does as well, and needs only the moments of continuous draws. */
async function proveBoundedChange(
  subject: string,
  quantity: Expression,
  view: LoopView,
  context: Context,
): Promise<Proof | undefined> {
  if (hasBoundedSteps(quantity, view.ranges))
    return argument(`By its form, ${subject} changes by bounded steps.`);
  const change = subtract(quantity, BEFORE);
  const absolute = await meanAfter(view, call("abs", [change]));
  const mean = absolute ?? (await meanAfter(view, power(change, 2)));
  const words = `the mean ${absolute ? "absolute" : "squared"} change of ${subject}`;
  return mean && proveBounded(words, simplify(withBefore(mean, quantity)), view.running, context);
}
