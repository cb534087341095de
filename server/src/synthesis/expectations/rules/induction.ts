/** Tries the kernel's claims of I = Φ(I), I <= Φ(I) or Φ(I) <= I, and says where they fail. */
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { InductionFailure } from "../../../core/expectation-details";
import { inductionClaims, type LoopProofs } from "../../../kernel/loop-proof";
import { decide } from "../../../kernel/verification-condition";
import type { Effort } from "../../../provers/prove";
import { afterIteration } from "../calculus";
import { cachePerSetting, type Direction, type LoopTask } from "../task";

export type Induction =
  | { readonly kind: "inductive"; readonly inner: LoopProofs }
  | { readonly kind: "fails"; readonly failures: readonly InductionFailure[] }
  /** `suspects` are unchecked states near which the check seems to fail. */
  | {
      readonly kind: "unknown";
      readonly reason: string;
      readonly suspects?: readonly ReadonlyMap<string, number>[];
    };

export async function checkInduction(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
  effort: Effort = "thorough",
): Promise<Induction> {
  const settled = settledChecks(task.setting);
  const parts = [task.support, task.loop.guard, task.post, invariant].map(print);
  const key = [task.loop.site, task.cost, direction, ...parts].join("\n");
  const known = settled.get(key);
  if (known?.loop === task.loop) return known.induction;
  const induction = await check(task, invariant, direction, context, effort);
  if (induction.kind !== "unknown") settled.set(key, { loop: task.loop, induction });
  return induction;
}

const settledChecks = cachePerSetting<{ loop: LoopTask["loop"]; induction: Induction }>();

async function check(
  task: LoopTask,
  invariant: Expression,
  direction: Direction,
  context: Context,
  effort: Effort,
): Promise<Induction> {
  const step = await afterIteration(task, invariant, direction);
  if (!step) {
    return {
      kind: "unknown",
      reason: "An inner loop or a draw in the loop's body has no known closed form.",
    };
  }
  const sides = [task.post, step.value];
  const failures: InductionFailure[] = [];
  let undecided: Induction | undefined;
  for (const [index, { claim }] of inductionClaims(task, { invariant, direction }, step.value).entries()) {
    const verdict = await decide(claim, context, failures.length > 0 ? "quick" : effort);
    if (verdict.kind === "unknown") undecided = verdict;
    if (verdict.kind !== "counterexample") continue;
    const state = verdict.point;
    failures.push({
      site: task.loop.site,
      state,
      invariant: substitute(invariant, state),
      afterOneStep: substitute(sides[index]!, state),
    });
  }
  if (failures.length > 0) return { kind: "fails", failures };
  return undecided ?? { kind: "inductive", inner: step.loops };
}
