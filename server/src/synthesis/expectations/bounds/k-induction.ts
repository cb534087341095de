/**
 * The claim itself as an invariant, and k-induction (Batz et al., CAV 2021). With Ψ(I) = min(Φ(I), e), a claim
 * e is k-inductive from above just when Ψ^(k-1)(e) is a super-invariant, so the usual check decides it.
 */
import { call, type Expression } from "../../../algebra/expression";
import { nodesOf } from "../../../algebra/traverse";
import { afterIteration } from "../calculus";
import type { LoopTask } from "../task";
import type { BoundSide } from "./constraints";
import { whileRunning } from "./template";

const LARGEST_ITERATE = 400;

/** The invariant that stands for k-induction, unless it is too large to check. */
export async function inductionIterate(
  task: LoopTask,
  claim: Expression,
  side: BoundSide,
  k: number,
): Promise<Expression | undefined> {
  if (k === 1) return whileRunning(task, claim);
  const previous = await inductionIterate(task, claim, side, k - 1);
  const step = previous && (await afterIteration(task, previous, side));
  if (!step || nodesOf(step.value).length > LARGEST_ITERATE) return undefined;
  return whileRunning(task, call(side === "upper" ? "min" : "max", [claim, step.value]));
}
