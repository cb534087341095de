/** The exact check of I = Φ(I), I <= Φ(I) or Φ(I) <= I, on the whole of a task's support. */
import { and, compare } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { InductionFailure } from "../../../core/expectation-details";
import { prove, type Effort } from "../../../provers/prove";
import { afterIteration } from "../../../kernel/calculus/pre-expectation";
import { joinProofs, provedStep, type Proof } from "../proof";
import { cachePerSetting, type Direction, type LoopTask } from "../task";

export type Induction =
  | ({ readonly kind: "inductive" } & Proof)
  | { readonly kind: "fails"; readonly failures: readonly InductionFailure[] }
  /** `suspects` are unchecked states near which the check seems to fail. */
  | {
      readonly kind: "unknown";
      readonly reason: string;
      readonly suspects?: readonly ReadonlyMap<string, number>[];
    };

/** An invariant that passes is also defined on all of the support. */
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

const RELATION = { exact: "==", lower: "<=", upper: ">=" } as const;
const IN_WORDS = { exact: "equals", lower: "is at most", upper: "is at least" } as const;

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
  const { guard } = task.loop;
  const cases = [
    {
      states: complement(guard),
      other: task.post,
      words: `fails, the invariant ${IN_WORDS[direction]} the post`,
    },
    {
      states: guard,
      other: step.value,
      words: `holds, the invariant ${IN_WORDS[direction]} its mean after one iteration, with the cost of that`,
    },
  ];
  const proofs: Proof[] = [step];
  const failures: InductionFailure[] = [];
  let undecided: Induction | undefined;
  for (const { states, other, words } of cases) {
    const goal = compare(invariant, RELATION[direction], other);
    const claim = { variables: task.variables, assumption: and(task.support, states), goal };
    const verdict = await prove(claim, context, failures.length > 0 ? "quick" : effort);
    if (verdict.kind === "valid") {
      const description = `Where the guard ${print(guard)} ${words}.`;
      proofs.push(provedStep(description, claim, verdict));
    } else if (verdict.kind === "counterexample") {
      const state = verdict.point;
      failures.push({
        state,
        invariant: substitute(invariant, state),
        afterOneStep: substitute(other, state),
      });
    } else {
      undecided = verdict;
    }
  }
  if (failures.length > 0) return { kind: "fails", failures };
  return undecided ?? { kind: "inductive", ...joinProofs(...proofs) };
}
