/** What is known of the value of one loop for one post, and how the proof rules judge an invariant. */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { Answer } from "../../../core/result";
import { NO_PROOF_NEEDED, type Proof } from "../proof";
import { certify } from "../rules/certify";
import type { Direction, LoopTask } from "../task";

/** With the status `unknown`, the invariant is an unverified candidate, if there is one at all. */
export interface LoopValue extends Pick<
  Answer,
  "invariant" | "rule" | "ruleWitness" | "inductionFailures" | "reason" | "features" | "rounds"
> {
  readonly status: "proved" | "inductive" | "unknown";
  readonly proof: Proof;
}

export async function judgeInvariant(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
): Promise<LoopValue> {
  context.progress("proving the invariant");
  const verdict = await certify(task, invariant, direction, context);
  switch (verdict.kind) {
    case "proved":
      return {
        status: "proved",
        invariant,
        rule: verdict.rule,
        ruleWitness: verdict.ruleWitness,
        proof: verdict,
      };
    case "inductive":
      return { status: "inductive", invariant, reason: verdict.reason, proof: verdict };
    case "fails": {
      const reason = "The invariant is not inductive. That alone does not make a claim false.";
      return {
        status: "unknown",
        invariant,
        reason,
        inductionFailures: verdict.failures,
        proof: NO_PROOF_NEEDED,
      };
    }
    case "unknown":
      return { status: "unknown", invariant, reason: verdict.reason, proof: NO_PROOF_NEEDED };
  }
}
