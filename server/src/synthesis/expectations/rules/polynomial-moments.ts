/**
 * The exponential-tail rule for loops with `normal` or `exponential` draws, or with inner loops. Let Z(n)
 * be the greatest standard draw or length of an inner loop in n iterations. Then |I(X(n))| is bounded by a
 * polynomial in n and Z(n). If each of those lengths has one exponential tail, whatever its first state,
 * every moment of Z(n) is bounded by a polynomial in n. By the Cauchy-Schwarz inequality the remainder is
 * at most sqrt(P(T > n) * E(I(X(n))^2)), which tends to 0 and is summable.
 */
import { and } from "../../../algebra/condition";
import { ZERO } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { Loop } from "../../../core/program";
import { loopTask } from "../task";
import { growthInWords, growthOf } from "./exponential-tail";
import { viewOf, type LoopView } from "./loop-view";
import { boundsWhere } from "../../../kernel/form/boundedness";
import { joinEvidence, shown, type Evidence, type Rule } from "./rule";
import { boundedVariant, chanceToExit } from "./termination/progress";
import { proveTermination } from "./termination/termination";

export const polynomialMoments: Rule = {
  name: "polynomial-moments",
  async apply(candidate, context) {
    const growth = await growthOf(candidate);
    if (!growth || (!growth.hasUnboundedDraws && growth.innerLoops.length === 0)) return undefined;
    const innerTails: Evidence[] = [];
    for (const inner of growth.innerLoops) {
      const tail = await uniformTail(inner, candidate.view, context);
      if (!tail) return undefined;
      innerTails.push({ ...tail, witness: [] });
    }
    const tail = await proveTermination(candidate, "exponential-tail", context);
    return tail && joinEvidence(tail, growth, ...innerTails, shown(growthInWords(growth, "in every moment")));
  },
};

/** The inner loop is seen with the bounds of the outer one, which do not depend on the inner one's first state. */
async function uniformTail(inner: Loop, outer: LoopView, context: Context): Promise<Evidence | undefined> {
  const own = viewOf(loopTask(outer.setting, inner, ZERO, "none"));
  const bounds = boundsWhere(and(own.support, inner.guard), outer.throughout);
  const view = { ...own, running: { ...own.running, bounds } };
  return (await chanceToExit(view, context)) ?? boundedVariant(view, context);
}
