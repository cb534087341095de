/** The value of a whole program: the calculus, with an invariant for each outermost loop. */
import { power, variable, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { mentionsAny } from "../../../algebra/queries";
import { isWorthExpanding } from "../../../algebra/readable";
import { rewrite, substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { changedBy, loopsOf, type Statement } from "../../../core/program";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { joinProofs, NO_PROOF_NEEDED } from "../proof";
import { checkIntegrable } from "../rules/integrability";
import { postAndCost, type Direction, type LoopTask, type Setting } from "../task";
import { findLoopValue } from "./find-loop-value";
import { judgeInvariant, type LoopValue } from "./loop-value";

/** The status is the weakest of any loop's. The other details are those of the first outermost loop. */
export interface ProgramValue extends LoopValue {
  /** A function of the allowed initial states. */
  readonly value?: Expression;
  readonly direction: Direction;
}

/** What follows from the user's invariant for the first outermost loop, in the direction of the goal. */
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

export function directionOf({ goal }: ExpectationProblem): Direction {
  if (goal.kind !== "prove") return goal.kind === "find" ? "exact" : "upper";
  return ({ "==": "exact", "<=": "upper", ">=": "lower" } as const)[goal.relation];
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
  const loopValues: LoopValue[] = [];
  const bases = new Map<string, Expression>();
  let first: LoopValue | undefined;
  // Unlike the shared setting, this one lets unproved invariants through; the status says so.
  const solveLoop: Setting["solveLoop"] = async (task) => {
    const found = await solveOutermost({ ...task, setting });
    const isFirst = task.loop.site === firstSite;
    loopValues.push(found);
    if (isFirst) first = found;
    if (!found.invariant || (!isFirst && found.status === "unknown")) return undefined;
    return {
      ...found.proof,
      value: isFirst ? withNamedBases(found.invariant, program, bases) : found.invariant,
    };
  };
  const { post, cost } = postAndCost(quantity);
  const derivation = await preExpectation(program, post, {
    setting: { ...setting, solveLoop },
    cost,
    direction,
  });
  const value = derivation && substitute(derivation.value, bases);
  const details = { rule: "calculus", ...(first ?? loopValues.at(-1)), invariant: first?.invariant };
  const unproved = {
    ...details,
    rule: undefined,
    ruleWitness: undefined,
    value,
    direction,
  };
  const weakest =
    loopValues.find(({ status }) => status === "unknown") ??
    loopValues.find(({ status }) => status !== "proved");
  if (!derivation || weakest?.status === "unknown") {
    const reason = weakest?.reason ?? "No closed form was found.";
    return { ...unproved, status: "unknown", reason, proof: NO_PROOF_NEEDED };
  }
  if (weakest) return { ...unproved, status: "inductive", reason: weakest.reason, proof: derivation };
  const integrable = await checkIntegrable(problem, setting, context);
  if (!integrable) {
    const reason =
      "The post takes both signs, and the mean of its absolute value was not shown to be finite.";
    return { ...unproved, status: "unknown", reason, proof: NO_PROOF_NEEDED };
  }
  const proof = joinProofs(derivation, integrable);
  return { ...details, status: "proved", value, direction, proof };
}

/**
 * Gives a name, recorded in `bases`, to each base of a power that the program never changes. The calculus
 * would otherwise multiply out `(1 - p)^n` when it meets `n := 1000` before the loop.
 */
function withNamedBases(
  invariant: Expression,
  program: Statement,
  bases: Map<string, Expression>,
): Expression {
  const changed = changedBy(program);
  return rewrite(invariant, {
    expression: (node, original) => {
      if (original.kind !== "power" || isWorthExpanding(original) || mentionsAny(original.base, changed))
        return node;
      const name = `#${print(original.base)}#`;
      bases.set(name, original.base);
      return power(variable(name), original.exponent);
    },
  });
}
