/** What is known of the value of one loop for one post, and how the proof rules judge an invariant. */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { Answer } from "../../../core/result";
import type { LoopProof } from "../../../kernel/loop-proof";
import type { Effort } from "../../../provers/prove";
import { certify } from "../rules/certify";
import { checkInduction } from "../rules/induction";
import type { Direction, LoopTask } from "../task";

/** With the status `unknown`, the invariant is an unverified candidate, if there is one at all. */
export interface Finding extends Pick<
  Answer,
  "invariant" | "inductionFailures" | "reason" | "features" | "rounds"
> {
  /** What is `established` has a proof, which the kernel has yet to check as part of the whole. */
  readonly status: "established" | "inductive" | "unknown";
}

export interface LoopValue extends Finding {
  readonly proof?: LoopProof;
}

export async function judgeInvariant(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
  effort: Effort = "thorough",
): Promise<LoopValue> {
  context.progress("proving the invariant");
  const induction = await checkInduction(task, invariant, direction, context, effort);
  const verdict =
    induction.kind === "inductive" ? await certify(task, invariant, direction, context) : induction;
  switch (verdict.kind) {
    case "established":
      return { status: "established", invariant, proof: verdict.proof };
    case "inductive":
      return { status: "inductive", invariant, reason: verdict.reason };
    case "fails": {
      const reason = "The invariant is not inductive. That alone does not make a claim false.";
      return { status: "unknown", invariant, reason, inductionFailures: verdict.failures };
    }
    case "unknown":
      return { status: "unknown", invariant, reason: verdict.reason };
  }
}
