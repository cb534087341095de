/**
 * If P(T > n) falls exponentially, and on every run |I(X(n))| is bounded by a polynomial in n, an inductive
 * I holds: the remainder is at most their product, which tends to 0. The same product is summable, so a
 * post that is bounded in the same way is integrable.
 */
import { polynomialGrowth, type Growth } from "../../program/form/growth";
import type { Sign } from "../magnitudes";
import { judged, type VerificationCondition } from "../verification-condition";
import { postIsTame, type Candidate, type Rule } from "./rule";

export const exponentialTail: Rule<{ readonly sign?: Sign }> = {
  needs: "exponential-tail",
  conditions({ sign }, candidate) {
    const { growth, conditions } = growthOf(sign, candidate);
    const isSure = growth && !growth.hasUnboundedDraws && growth.innerLoops.length === 0;
    return [...conditions, growsPolynomially(isSure ? growth : undefined, "on every run")];
  },
};

/** The growth of the invariant and the post; or that of the invariant, with what the post then needs. */
export function growthOf(
  sign: Sign | undefined,
  candidate: Candidate,
): { growth?: Growth; conditions: VerificationCondition[] } {
  const { view, invariant, question } = candidate;
  const both = polynomialGrowth([invariant, question.post], view.loop.body, view.throughout);
  if (both) return { growth: both, conditions: [] };
  const growth = polynomialGrowth([invariant], view.loop.body, view.throughout);
  return { growth, conditions: postIsTame(sign, candidate) };
}

export function growsPolynomially(growth: Growth | undefined, how: string): VerificationCondition {
  const description = growth?.variables.length
    ? `The invariant is bounded by a polynomial in ${growth.variables.join(", ")}, whose growth is at most polynomial ${how}.`
    : "The invariant is bounded once the loop's first state is fixed.";
  return judged("polynomial growth", description, growth !== undefined);
}
