/**
 * For loops that may never end. A bounded inductive I is a bounded sub- or supermartingale, so the means
 * of its squared steps have a finite sum. If that mean is at least c * I^2 wherever the guard holds, with
 * c > 0, then the sum of E([T > n] * I(X(n))^2) is finite too, and so the remainder tends to 0.
 */
import { and, compare } from "../../../algebra/condition";
import { divide, multiply, number, power, subtract, ZERO } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { loopsOf } from "../../../core/program";
import { establish, samplesOf } from "./establish";
import { atState } from "./loop-view";
import { proveBounded } from "./magnitudes/proofs";
import { joinEvidence, postNeedsCheck, shown, type Rule } from "./rule";
import { BEFORE, meanAfter, withBefore } from "./termination/steps";

export const vanishingInvariant: Rule = {
  name: "vanishing-invariant",
  async apply(candidate, context) {
    const { task, view, invariant } = candidate;
    if (task.cost !== "none" || loopsOf(task.loop.body).length > 0) return undefined;
    const post = await postNeedsCheck(candidate);
    const bound =
      post !== "needs check" && (await proveBounded("the invariant", invariant, view.atHead, context));
    const squared = bound && (await meanAfter(view, power(subtract(invariant, BEFORE), 2)));
    if (!squared) return undefined;
    const step = withBefore(squared, invariant);
    const square = power(invariant, 2);
    const ratios = samplesOf(view.running.region)
      .slice(0, 1)
      .map((state) => readable(atState(divide(step, multiply(number(2), square)), state, view)));
    for (const share of [...ratios, SMALL_SHARE]) {
      const goal = and(compare(share, ">", ZERO), compare(step, ">=", multiply(share, square)));
      const description =
        "Where the guard holds, the invariant's mean squared step is at least a fixed share of its square.";
      const moves = await establish(view.running.region, goal, description, context);
      if (moves)
        return joinEvidence(
          post,
          bound,
          moves,
          shown("The invariant is bounded, and tends to 0 on the runs that never end"),
        );
    }
    return undefined;
  },
};

const SMALL_SHARE = number(Q.of(1, 1_000_000_000));
