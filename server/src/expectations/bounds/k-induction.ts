/**
 * The claim itself as an invariant, and k-induction (Batz et al., CAV 2021). With Ψ(I) = min(Φ(I), e), a claim
 * e is k-inductive from above just when Ψ^(k-1)(e) is a super-invariant, so the usual check decides it.
 */
import { complement } from "../../algebra/definedness";
import { add, bracket, call, multiply, type Expression } from "../../algebra/expression";
import { nodesOf } from "../../algebra/traverse";
import { afterIteration } from "../calculus/pre-expectation";
import type { LoopTask } from "../task";

const LARGEST_ITERATE = 400;

/** The invariant that stands for k-induction, unless it is too large to check. */
export async function inductionIterate(
  task: LoopTask,
  claim: Expression,
  direction: "lower" | "upper",
  k: number,
): Promise<Expression | undefined> {
  const { guard } = task.loop;
  const whileRunning = (value: Expression): Expression =>
    add(multiply(bracket(complement(guard)), task.post), multiply(bracket(guard), value));
  if (k === 1) return whileRunning(claim);
  const previous = await inductionIterate(task, claim, direction, k - 1);
  const step = previous && (await afterIteration(task, previous, direction));
  if (!step || nodesOf(step.value).length > LARGEST_ITERATE) return undefined;
  return whileRunning(call(direction === "upper" ? "min" : "max", [claim, step.value]));
}
