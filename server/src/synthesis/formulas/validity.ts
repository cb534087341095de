/** Decides `prove C`, and with it a script's `check-sat`. */
import type { Context } from "../../core/context";
import type { FormulaProblem, ValidityGoal } from "../../core/formula-problem";
import type { Answer } from "../../core/result";
import { claimOn } from "../../kernel/interpolation/separation";
import { decide } from "../../kernel/verification-condition";
import { witnessAgainst } from "../interpolants/common-point";
import { checked } from "./checked";

export async function solveValidity(
  problem: FormulaProblem<ValidityGoal>,
  context: Context,
): Promise<Answer> {
  const claim = claimOn(problem.goal.set, problem.goal.claim);
  let reason = "";
  for (const effort of ["quick", "thorough"] as const) {
    const verdict = await decide(claim, context, effort);
    if (verdict.kind === "valid") return checked(problem, { kind: "valid" }, context);
    const witness = witnessAgainst(claim, verdict, context);
    if (witness) return checked(problem, { kind: "witness", ...witness }, context);
    if (verdict.kind === "unknown") reason = verdict.reason;
  }
  return { status: "unknown", reason };
}
