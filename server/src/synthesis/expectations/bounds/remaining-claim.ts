/** A bound that is claimed for n iterations may add up over them, as a union bound does. Its rest is then an invariant. */
import { at } from "../../../algebra/calculus/integrand";
import { add, subtract, type Expression } from "../../../algebra/expression";
import { comparisonsIn, mentions, mentionsAny } from "../../../algebra/queries";
import { changedBy, loopsOf } from "../../../core/program";
import { distanceOf, isInequality } from "../distances";
import { checkInduction } from "../rules/induction";
import type { LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { programValue, type ProgramValue } from "../values/program-value";
import type { BoundSide } from "./constraints";
import type { Query } from "./query";
import { whileRunning } from "./template";

/** Nothing unless the invariant is proved. */
export async function boundByRemainingClaim(
  { problem, setting, context }: Query,
  claimed: Expression,
  side: BoundSide,
): Promise<ProgramValue | undefined> {
  const [loop, ...others] = loopsOf(problem.program);
  if (!loop || others.length > 0 || mentionsAny(claimed, changedBy(loop))) return undefined;
  const rests = comparisonsIn(loop.guard).flatMap((test) => {
    const limit = test.relation[0] === "<" ? test.right : test.left;
    if (!isInequality(test) || limit.kind !== "variable" || !mentions(claimed, limit.name)) return [];
    const done = subtract(limit, distanceOf(test, problem.variables));
    return subtract(claimed, at(claimed, limit.name, done));
  });
  if (rests.length === 0) return undefined;
  const judge = async (task: LoopTask): Promise<LoopValue> => {
    const invariant = whileRunning(task, add(task.post, rests[0]!));
    const { kind } = await checkInduction(task, invariant, side, context, "quick");
    return kind === "inductive" ? judgeInvariant(task, invariant, side, context) : { status: "unknown" };
  };
  const value = await programValue(problem, side, judge, setting, context);
  return value.status === "established" ? value : undefined;
}
