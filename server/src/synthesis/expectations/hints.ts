/** What a user says of the loops. It only steers the search. */
import { and, conjunctsOf, isTruth, not, TRUE, type Condition } from "../../algebra/condition";
import { add, bracket, multiply, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Context } from "../../core/context";
import type { ExpectationProblem, ProgramProblem } from "../../core/problem";
import { jumpGuardOf, loopsOf, SKIP, statementsOf, withParts, type Statement } from "../../core/program";
import type { Answer } from "../../core/result";
import { pointText } from "../../core/variables";
import { directionOf } from "../../kernel/check";
import { supportClaims } from "../../kernel/safety";
import { decide } from "../../kernel/verification-condition";
import { loopName } from "./advice";
import { afterIteration } from "./calculus";
import type { LoopTask, Setting } from "./task";
import { findLoopValue } from "./values/find-loop-value";
import { judgeInvariant, type LoopValue } from "./values/loop-value";
import { programValue, type ProgramValue } from "./values/program-value";

/** The same problem, in which each loop carries its hint. */
export function withHintsOnLoops(problem: ProgramProblem): ProgramProblem {
  const { invariant, hints = new Map() } = problem.options;
  const first = loopsOf(problem.program)[0]?.site;
  const hinted = (statement: Statement): Statement => {
    const own = withParts(statement, hinted);
    if (own.kind !== "while") return own;
    return {
      ...own,
      hint: { ...hints.get(own.site), ...(invariant && own.site === first && { invariant }) },
    };
  };
  return invariant || hints.size > 0 ? { ...problem, program: hinted(problem.program) } : problem;
}

export function hasGivenInvariant(program: Statement): boolean {
  return loopsOf(program).some(({ hint }) => hint?.invariant);
}

/** What follows from the given invariants, in the direction of the goal. Those of the other loops are searched for. */
export async function valueByHints(
  problem: ExpectationProblem,
  plain: Setting,
  context: Context,
): Promise<ProgramValue> {
  const direction = directionOf(problem);
  let failed: LoopValue | undefined;
  const solveLoop: Setting["solveLoop"] = async (task, wanted) => {
    const given = await givenInvariant(task, problem);
    const found = given && (await judgeInvariant(task, given, wanted, context));
    if (found?.proof) return { value: given!, proof: found.proof };
    // The invariant of an inner loop fits one post, and a search for the outer one asks about many.
    if (!found || !isAllGiven || wanted !== direction)
      return plain.solveLoop({ ...task, setting: { ...task.setting, solveLoop: plain.solveLoop } }, wanted);
    failed ??= found;
    return undefined;
  };
  const isAllGiven = loopsOf(problem.program).every(
    (loop) => loop.hint?.invariant || !hasGivenInvariant(loop.body),
  );
  const solveOutermost = async (task: LoopTask): Promise<LoopValue> => {
    const given = await givenInvariant(task, problem);
    return given
      ? judgeInvariant(task, given, direction, context)
      : findLoopValue(task, problem.options, "thorough", context);
  };
  const value = await programValue(problem, direction, solveOutermost, { ...plain, solveLoop }, context);
  if (value.status === "established" || !failed) return value;
  return {
    ...value,
    reason: `In an inner loop: ${failed.reason}`,
    inductionFailures: failed.inductionFailures,
  };
}

/**
 * A user gives the value before the guard draws, and cannot name the flag of a `break`. The lowered loop needs the
 * value after those draws, which is the post once the flag is set.
 */
async function givenInvariant(
  task: LoopTask,
  { helpers }: ExpectationProblem,
): Promise<Expression | undefined> {
  const { loop, post } = task;
  const where = (goesOn: Condition, value: Expression): Expression =>
    isTruth(goesOn, true)
      ? value
      : add(multiply(bracket(goesOn), value), multiply(bracket(not(goesOn)), post));
  const given = loop.hint?.invariant && where(jumpGuardOf(loop, helpers), loop.hint.invariant);
  if (!given || !loop.test) return given;
  const tested = new Set(statementsOf(loop.test).flatMap((part) => ("site" in part ? part.site : [])));
  const untested = (part: Statement): Statement =>
    "site" in part && tested.has(part.site) ? SKIP : withParts(part, untested);
  const passed = await afterIteration({ ...task, loop: { ...loop, body: untested(loop.body) } }, given);
  return passed && where(loop.guard, passed.value);
}

/** Says why a given fact is not among those proved of its loop. */
export async function unprovedFact(
  problem: ExpectationProblem,
  { supports }: Setting,
  context: Context,
): Promise<Answer | undefined> {
  for (const loop of loopsOf(problem.program)) {
    const given = loop.hint?.facts;
    if (!given) continue;
    const { site } = loop;
    const assumed = new Map([...supports, [site, and(supports.get(site) ?? TRUE, given)]]);
    const facts = conjunctsOf(given).map((condition) => ({ site, condition }));
    for (const { tag, claim } of supportClaims(problem, assumed, facts)) {
      const verdict = await decide(claim, context, "quick");
      if (verdict.kind === "valid") continue;
      const reason = `${print(tag.condition)} was not shown to hold whenever ${loopName(loop)} tests its guard.`;
      if (verdict.kind === "unknown") return { status: "unknown", reason };
      const state = new Map([...verdict.point].filter(([name]) => problem.variables.has(name)));
      return {
        status: "unknown",
        reason: `${reason} It can be false after a start or an iteration from ${pointText(state)}.`,
      };
    }
  }
  return undefined;
}
