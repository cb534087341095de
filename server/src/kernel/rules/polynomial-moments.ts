/**
 * The exponential-tail rule for loops with draws that have no limits, or with inner loops. Let Z(n)
 * be the greatest standard draw or length of an inner loop in n iterations. Then |I(X(n))| is bounded by a
 * polynomial in n and Z(n). If each of those lengths has one exponential tail, whatever its first state,
 * every moment of Z(n) is bounded by a polynomial in n. By the Cauchy-Schwarz inequality the remainder is
 * at most sqrt(P(T > n) * E(I(X(n))^2)), which tends to 0 and is summable.
 */
import type { Loop, Site } from "../../core/program";
import { boundsWhere } from "../../program/form/boundedness";
import { wholeView, type LoopView } from "../loop-view";
import type { Sign } from "../magnitudes";
import { terminationConditions, type Termination } from "../termination/termination";
import { growsPolynomially, growthOf } from "./exponential-tail";
import type { Rule } from "./rule";

export const polynomialMoments: Rule<{
  readonly sign?: Sign;
  readonly innerTails: ReadonlyMap<Site, Termination>;
}> = {
  needs: "exponential-tail",
  conditions({ sign, innerTails }, candidate) {
    const { growth, conditions } = growthOf(sign, candidate);
    const tails = (growth?.innerLoops ?? []).flatMap((inner) => {
      const tail = innerTails.get(inner.site);
      // The tails that the other arguments give depend on the first state.
      const uniform = tail?.kind === "chance-of-exit" ? tail : undefined;
      return terminationConditions(uniform, "exponential-tail", viewFromOutside(inner, candidate.view));
    });
    return [...conditions, growsPolynomially(growth, "in every moment"), ...tails];
  },
};

/** An inner loop with the bounds and constants of the outer one, which do not depend on its own first state. */
export function viewFromOutside(inner: Loop, outer: LoopView): LoopView {
  const own = wholeView(outer.setting, inner);
  return {
    ...own,
    running: { ...own.running, bounds: boundsWhere(own.running.condition, outer.throughout) },
  };
}
