import type { Context } from "../../core/context";
import type { FormulaProblem } from "../../core/formula-problem";
import type { Answer } from "../../core/result";
import { checkFormula, type FormulaProof } from "../../kernel/interpolation/formulas";
import { settled } from "../../kernel/theorem";

/** What the kernel makes of a proof. */
export async function checked(
  problem: FormulaProblem,
  proof: FormulaProof,
  context: Context,
): Promise<Answer> {
  const outcome = await checkFormula(problem, proof, context);
  if (outcome.kind === "theorem") return settled(outcome);
  return { status: "unknown", reason: `This step could not be proved: ${outcome.condition.description}` };
}
