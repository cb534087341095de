/** Proposes to put a name in the place of the largest number that a loop's guard compares with. */
import { compare } from "../../../algebra/condition";
import { constantOf, number, variable } from "../../../algebra/expression";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { generalised } from "../../../kernel/generalisation";
import type { LoopProof } from "../../../kernel/loop-proof";
import type { LoopTask } from "../task";

export interface GeneralTask {
  readonly task: LoopTask;
  /** From a proof for the general loop to one for the given loop. */
  readonly specialise: (proof: LoopProof) => LoopProof;
}

export function withSymbolicLimit(task: LoopTask): GeneralTask | undefined {
  const limits = comparisonsIn(task.loop.guard).flatMap(
    ({ left, right }) => constantOf(left) ?? constantOf(right) ?? [],
  );
  const limit = limits.filter(Q.isInteger).reduce(Q.max, Q.ZERO);
  if (Q.toNumber(limit) < SMALLEST_LIMIT) return undefined;
  let name = "limit";
  while (task.variables.has(name)) name += "_";
  const constants = new Map([[name, number(limit)]]);
  const assumption = compare(variable(name), ">=", number(SMALLEST_LIMIT));
  const general = generalised(task, { constants, assumption });
  if (!general) return undefined;
  const setting = { ...task.setting, ...general.setting, solveLoop: async () => undefined };
  return {
    task: { ...general, setting, variables: setting.variables },
    specialise: (proof) => ({
      kind: "generalised",
      invariant: substitute(proof.invariant, constants),
      direction: proof.direction,
      constants,
      assumption,
      proof,
    }),
  };
}

const SMALLEST_LIMIT = 8;
