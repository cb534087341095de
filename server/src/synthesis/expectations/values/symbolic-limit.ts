/** Proposes to put names in the place of the large numbers that a loop's guard compares with. */
import { distinctBy } from "../../../algebra/collections";
import { all, compare } from "../../../algebra/condition";
import { constantOf, number, variable, type Expression } from "../../../algebra/expression";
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

/** For each number by itself, the largest first, and then for all of them together. */
export function withSymbolicLimits(task: LoopTask): GeneralTask[] {
  const numbers = comparisonsIn(task.loop.guard)
    .flatMap(({ left, right }) => constantOf(left) ?? constantOf(right) ?? [])
    .filter((limit) => Q.isInteger(limit) && Q.toNumber(limit) >= SMALLEST_LIMIT);
  const limits = distinctBy(numbers, Q.toString)
    .sort((a, b) => Q.compare(b, a))
    .slice(0, MOST_LIMITS);
  const sets = [...limits.map((limit) => [limit]), ...(limits.length > 1 ? [limits] : [])];
  return sets.flatMap((set) => generalTask(task, set) ?? []);
}

/** The names keep the order of the limits, which fall. */
function generalTask(task: LoopTask, limits: readonly Q.Rational[]): GeneralTask | undefined {
  const constants = new Map<string, Expression>();
  for (let name = "limit"; constants.size < limits.length; name += "_") {
    if (!task.variables.has(name)) constants.set(name, number(limits[constants.size]!));
  }
  const names = [...constants.keys()].map(variable);
  const assumption = all(
    names.map((name, at) => compare(name, ">=", names[at + 1] ?? number(SMALLEST_LIMIT))),
  );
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
const MOST_LIMITS = 2;
