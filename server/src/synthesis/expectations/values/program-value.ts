/** The value of a whole program: the calculus, with an invariant for each outermost loop. */
import type { Expression } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { loopsOf } from "../../../core/program";
import type { Answer } from "../../../core/result";
import { directionOf, type ProgramProof } from "../../../kernel/check";
import { namedBases } from "../../../kernel/invariants";
import { preExpectation } from "../calculus";
import { findIntegrability } from "../rules/integrability";
import { postAndCost, type Direction, type LoopTask, type Setting } from "../task";
import { findLoopValue } from "./find-loop-value";
import { judgeInvariant, type Finding, type LoopValue } from "./loop-value";

/** The status is the weakest of any loop's. The other details are those of the first outermost loop. */
export interface ProgramValue
  extends Finding, Pick<Answer, "rule" | "ruleWitness" | "policy" | "lower" | "upper"> {
  /** A function of the allowed initial states. */
  readonly value?: Expression;
  /** A weaker bound that reads better. */
  readonly shown?: Expression;
  readonly direction: Direction;
  readonly proof?: Pick<ProgramProof, "safety" | "value">;
}

/** What follows from an invariant for the first outermost loop, in the direction of the goal. */
export function valueByInvariant(
  problem: ExpectationProblem,
  invariant: Expression,
  setting: Setting,
  context: Context,
): Promise<ProgramValue> {
  const [first] = loopsOf(problem.program);
  const direction = first ? directionOf(problem) : "exact";
  const solveLoop = (task: LoopTask): Promise<LoopValue> =>
    task.loop.site === first!.site
      ? judgeInvariant(task, invariant, direction, context)
      : findLoopValue(task, problem.options, "thorough", context);
  return programValue(problem, direction, solveLoop, setting, context);
}

/** `solveOutermost` gives the invariant of each loop that is in no other. */
export async function programValue(
  problem: ExpectationProblem,
  direction: Direction,
  solveOutermost: (task: LoopTask) => Promise<LoopValue>,
  setting: Setting,
  context: Context,
): Promise<ProgramValue> {
  const { program, quantity } = problem;
  const firstSite = loopsOf(program)[0]?.site;
  const { prepared, restored } = namedBases(program);
  const found: LoopValue[] = [];
  let first: LoopValue | undefined;
  // Unlike the shared setting, this one lets unproved invariants through; the status says so.
  const solveLoop: Setting["solveLoop"] = async (task) => {
    const own = await solveOutermost({ ...task, setting });
    const isFirst = task.loop.site === firstSite;
    found.push(own);
    if (isFirst) first = own;
    if (!own.invariant || (!isFirst && own.status === "unknown")) return undefined;
    return { value: prepared(own.invariant, task.loop.site), proof: own.proof };
  };
  const { post, cost } = postAndCost(quantity);
  const calculated = await preExpectation(program, post, {
    setting: { ...setting, solveLoop },
    cost,
    direction,
  });
  const value = calculated && restored(calculated.value);
  const details = {
    ...(first ?? found.at(-1)),
    invariant: first?.invariant,
    proof: undefined,
    value,
    direction,
  };
  const weakest =
    found.find(({ status }) => status === "unknown") ?? found.find(({ status }) => status !== "established");
  if (!calculated || weakest?.status === "unknown")
    return { ...details, status: "unknown", reason: weakest?.reason ?? "No closed form was found." };
  if (weakest) return { ...details, status: "inductive", reason: weakest.reason };
  const integrability = await findIntegrability(problem, setting, context);
  if (!integrability) {
    const reason =
      "The post takes both signs, and the mean of its absolute value was not shown to be finite.";
    return { ...details, status: "unknown", reason };
  }
  const invariants = { kind: "invariants", direction, loops: calculated.loops, integrability } as const;
  return { ...details, status: "established", proof: { safety: setting.safety, value: invariants } };
}
