/**
 * If P(T > n) falls exponentially, and on every run |I(X(n))| is bounded by a polynomial in n, an inductive
 * I holds: the remainder is at most their product, which tends to 0. The same product is summable, so a
 * post that is bounded in the same way is integrable.
 */
import { joinProofs, type Proof } from "../proof";
import { polynomialGrowth, type Growth } from "../../../kernel/form/growth";
import { joinEvidence, postNeedsCheck, shown, type Candidate, type Rule } from "./rule";
import { proveTermination } from "./termination/termination";

export const exponentialTail: Rule = {
  name: "exponential-tail",
  async apply(candidate, context) {
    const growth = await growthOf(candidate);
    if (!growth || growth.hasUnboundedDraws || growth.innerLoops.length > 0) return undefined;
    const tail = await proveTermination(candidate, "exponential-tail", context);
    return tail && joinEvidence(tail, growth, shown(growthInWords(growth, "on every run")));
  },
};

/** The growth of the invariant, and of the post where that needs it. */
export async function growthOf(candidate: Candidate): Promise<(Growth & Proof) | undefined> {
  const { view, invariant, task } = candidate;
  const both = polynomialGrowth([invariant, task.post], view.loop.body, view.throughout);
  if (both) return { ...both, ...joinProofs() };
  const own = polynomialGrowth([invariant], view.loop.body, view.throughout);
  const post = own && (await postNeedsCheck(candidate));
  return own && post && post !== "needs check" ? { ...own, ...post } : undefined;
}

export function growthInWords({ variables }: Growth, how: string): string {
  if (variables.length === 0) return "The invariant is bounded once the loop's first state is fixed";
  return `The invariant is bounded by a polynomial in ${variables.join(", ")}, whose growth is at most polynomial ${how}`;
}
