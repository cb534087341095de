/** Whether another solver can be expected to redo a step of a certificate. */
import type { Claim } from "../core/claim";
import type { Context } from "../core/context";
import { prove } from "./prove";
import { scriptOf } from "./smt/claim-script";
import { isEasyForZ3 } from "./smt/z3";

/** Z3 takes over a second to load, so the quick provers go first where the script says just what the claim says. */
export async function isEasyForSolvers(claim: Claim, context: Context): Promise<boolean> {
  const isExact = scriptOf(claim).approximated.length === 0;
  const kind = isExact ? (await prove(claim, context, "quick")).kind : "unknown";
  return kind === "unknown" ? isEasyForZ3(claim, context.deadline) : kind === "valid";
}
