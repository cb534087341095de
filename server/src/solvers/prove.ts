/** The one entry point to the provers, which it tries from the cheapest to the dearest. */
import type { Claim, Verdict } from "../core/claim";
import type { Context } from "../core/context";
import { decideByZ3 } from "./smt/z3";

/** `quick` suits a guess that may well be wrong. `thorough` works longer, and may load Z3. */
export type Effort = "quick" | "thorough";

/** With the goal `FALSE`, this looks for a point that satisfies the assumption. */
export async function prove(claim: Claim, context: Context, effort: Effort): Promise<Verdict> {
  void effort;
  return decideByZ3(claim, context.deadline);
}
