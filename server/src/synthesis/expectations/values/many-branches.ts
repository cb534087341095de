/** Invariants that need no template, for loops whose many tests would give one too many pieces. */
import { add, multiply, subtract, sum, ZERO, type Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import { simplify } from "../../../algebra/guarded-sum";
import { comparisonsIn, mentionsAny } from "../../../algebra/queries";
import { Budget } from "../../../core/budget";
import type { Context } from "../../../core/context";
import { allOperandsOf, changedBy, contains, SKIP } from "../../../core/program";
import { preExpectation, withIterationCost } from "../../../kernel/calculus/pre-expectation";
import { applied, expressionOfFraction, momentSystem } from "../../../kernel/recurrence/moments";
import { sliceOf } from "../../../program/slice";
import { characteristicFactors, MOST_WORK } from "../recurrences/characteristic";
import { checkInduction } from "../rules/induction";
import { tabulated } from "../sums/tabulation";
import type { LoopTask } from "../task";
import { judgeInvariant, type LoopValue } from "./loop-value";

const MOST_LEARNED_TESTS = 16;

/** Nothing unless it is proved. */
export async function valueOfManyBranches(task: LoopTask, context: Context): Promise<LoopValue | undefined> {
  const { loop } = task;
  if (comparisonsIn(...allOperandsOf(loop)).length <= MOST_LEARNED_TESTS || contains(loop.body, "while"))
    return undefined;
  const guess =
    (await byWaldsIdentity(task)) ??
    tabulated(task) ??
    (await new Budget(MOST_WORK, context.deadline).orNothing(async () => byMoments(task, context)));
  if (!guess || (await checkInduction(task, guess, "exact", context, "quick")).kind !== "inductive")
    return undefined;
  const judged = await judgeInvariant(task, guess, "exact", context);
  return judged.proof && judged;
}

/** Where each iteration gains the same in the mean, the value is that times the mean number of iterations. */
async function byWaldsIdentity(task: LoopTask): Promise<Expression | undefined> {
  const { loop, post, cost, variables, setting } = task;
  const next = preExpectation(loop.body, post, { variables, cost });
  const gain = next && simplify(subtract(withIterationCost(cost, next), post));
  if (!gain || mentionsAny(gain, changedBy(loop))) return undefined;
  const { statement } = sliceOf(loop, new Set(), "iterations");
  if (statement.kind !== "while" || comparisonsIn(...allOperandsOf(statement)).length > MOST_LEARNED_TESTS)
    return undefined;
  const length = await setting.solveLoop(
    { ...task, loop: statement, post: ZERO, cost: "iterations" },
    "exact",
  );
  return length && add(post, multiply(length.value, gain));
}

/** Where the moments close, the value is the part of the post that the root 1 keeps. */
function byMoments({ loop, post, cost, variables }: LoopTask, { deadline }: Context): Expression | undefined {
  const system = momentSystem({ prefix: SKIP, loop, post, cost, variables }, new Map());
  if (!system) return undefined;
  let [row, scale] = [system.post, F.ONE];
  for (const factor of characteristicFactors(system, deadline)) {
    const atOne = factor.reduce(F.add, F.ONE);
    if (!F.isZero(atOne)) [row, scale] = [applied(system, row, factor), F.multiply(scale, atOne)];
  }
  return sum(
    [...row].map(([index, weight]) =>
      multiply(expressionOfFraction(F.divide(weight, scale), system.atoms), system.terms[index]!),
    ),
  );
}
