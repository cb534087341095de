/**
 * For loops that never end from some states. If the post is not negative, stopping the loop early with no more
 * cost and the value 0 can only lower the true value. So it is enough that I is a lower bound for the loop that also stops
 * where I is 0, which any other rule may show. For an exact I, Park induction gives the upper bound.
 */
import { all, and, any, compare, isTruth, type Condition } from "../../../algebra/condition";
import { holds } from "../../../algebra/evaluate";
import { bracket, guardsOf, termsOf, ZERO } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import { simplifyWhere } from "../../../algebra/guarded-sum";
import { joinProofs } from "../proof";
import { postAtExit, type LoopTask, type Setting } from "../task";
import { park } from "./park";
import { samplesOf } from "./establish";
import { joinEvidence, shown, type Candidate, type Evidence, type Rule } from "./rule";

/** `proveLowerBound` proves that the invariant is inductive for a task, and a lower bound. */
export function stoppedAtZero(
  proveLowerBound: (task: LoopTask, candidate: Candidate, context: Context) => Promise<Evidence | undefined>,
): Rule {
  return {
    name: "stopped-at-zero",
    async apply(candidate, context) {
      const { task, direction } = candidate;
      const sign = direction === "upper" ? undefined : await candidate.postSign();
      if (!sign?.isNonNegative) return undefined;
      const narrowing = positiveWhere(candidate);
      if (!narrowing) return undefined;
      const upper =
        direction === "exact"
          ? await park.apply({ ...candidate, direction: "upper" }, context)
          : joinProofs();
      const lower = upper && (await proveLowerBound(stopped(task, narrowing), candidate, context));
      const stop = shown(
        "The loop is stopped where the invariant is 0, and runs only on",
        bracket(narrowing),
      );
      return lower && joinEvidence(sign, upper, stop, lower);
    },
  };
}

/** A guess, in a plain form if there is one, of where the invariant is positive; nothing if that seems to be everywhere. */
function positiveWhere({ invariant, view }: Candidate): Condition | undefined {
  const running = simplifyWhere(view.running.region.condition, invariant);
  const guards = any(termsOf(running).map((term) => all(guardsOf(term))));
  if (!isTruth(guards, true)) return guards;
  const isPositive = compare(running, ">", ZERO);
  return samplesOf(view.running.region).some((state) => holds(isPositive, state) === false)
    ? isPositive
    : undefined;
}

function stopped(task: LoopTask, narrowing: Condition): LoopTask {
  const loop = { ...task.loop, guard: and(task.loop.guard, narrowing) };
  // The solver knows loops by their site, and must not take this one for the program's own.
  const setting: Setting = {
    ...task.setting,
    solveLoop: (other, direction) =>
      other.loop === loop
        ? Promise.resolve(undefined)
        : task.setting.solveLoop({ ...other, setting: task.setting }, direction),
  };
  return { ...task, setting, loop, post: postAtExit(task) };
}
