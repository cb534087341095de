import type { Context } from "../../../core/context";
import type { ProgramProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { checkLiveness, type LivenessProof } from "../../../kernel/liveness/check";
import { settled } from "../../../kernel/theorem";

/** What the kernel makes of a proof. The details only explain. */
export async function concluded(
  problem: ProgramProblem,
  proof: LivenessProof,
  details: Omit<Answer, "status">,
  context: Context,
): Promise<Answer> {
  const outcome = await checkLiveness(problem, proof, context);
  return outcome.kind === "theorem"
    ? settled(outcome, details)
    : {
        status: "unknown",
        reason: `A step of the proof was not confirmed: ${outcome.condition.description}`,
      };
}
