/** Holds guessed bounds to the proof rules. */

import type { Valuation } from "../../../algebra/evaluate";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { loopsOf, type Statement } from "../../../core/program";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { isNonNegative } from "../../../program/form/evident";
import { stepFrom } from "../../../program/successors";
import {
  loopTask,
  postAndCost,
  type Direction,
  type LoopSolution,
  type LoopTask,
  type Setting,
} from "../task";
import type { Effort } from "../../../provers/prove";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { programValue, type ProgramValue } from "../values/program-value";
import type { Target } from "./constraints";
import { exponentialGuesses } from "./exponential";
import { asDecimal, readableInvariant } from "./presentation";
import type { Query } from "./query";
import { TemplateSearch, type Proposal } from "./template-search";

const MOST_EXPONENTIALS = 2;
const WORK_FOR_ONE_LOOP = 300_000;

/** What a proposal shows of the value of a program. The target may differ from the problem's own goal. */
export async function boundFrom(
  proposal: Proposal,
  { target, rounds }: Pick<TemplateSearch, "target" | "rounds">,
  problem: ExpectationProblem,
  context: Context,
  effort: Effort = "thorough",
): Promise<ProgramValue> {
  const setting = settingWith(proposal, target, context, effort);
  const judge = (task: LoopTask): Promise<LoopValue> => {
    const invariant = readableInvariant(proposal.invariantOf(task), task.variables);
    return judgeInvariant({ ...task, setting }, invariant, target.direction, context, effort);
  };
  return {
    ...(await programValue(problem, target.direction, judge, target.setting, context)),
    rounds: [...rounds],
  };
}

/** A proved bound on one loop, on all of its support. */
export async function boundLoop(
  task: LoopTask,
  direction: Direction,
  context: Context,
): Promise<LoopSolution | undefined> {
  if (direction === "exact") return undefined;
  const { setting, loop, post, cost, support } = task;
  const target = {
    setting,
    program: loop,
    post,
    cost,
    initial: support,
    direction,
    hints: [],
    isNonNegative: isNonNegative(post, task.variables),
  };
  const proposal = await new TemplateSearch(target, WORK_FOR_ONE_LOOP, context).next();
  return (
    proposal &&
    provedBy(proposal, { ...task, setting: settingWith(proposal, target, context) }, direction, context)
  );
}

/** Exponential upper bounds that are at most `most` at an allowed initial state, each with what it shows. */
export async function* exponentialBounds(
  query: Query,
  state: Valuation,
  most: number,
): AsyncGenerator<ProgramValue> {
  const { problem, setting, context } = query;
  const { program, quantity, variables } = problem;
  const statements = program.kind === "sequence" ? program.statements : [program];
  const [loop, ...others] = statements.filter((part) => loopsOf(part).length > 0);
  const { post, cost } = postAndCost(quantity);
  if (loop?.kind !== "while" || others.length > 0 || (cost !== "none" && cost !== "failures")) return;
  const [before, after] = [
    statements.slice(0, statements.indexOf(loop)),
    statements.slice(statements.indexOf(loop) + 1),
  ];
  const entry = stepFrom({ kind: "sequence", statements: before }, state)?.successors[0]?.state;
  const atExit = entry && preExpectation({ kind: "sequence", statements: after }, post, { variables, cost });
  if (!atExit) return;
  const guesses = exponentialGuesses(loopTask(setting, loop, atExit, cost), entry, context.random);
  for (const { invariant, logarithm } of guesses.slice(0, MOST_EXPONENTIALS)) {
    if (logarithm > Math.log(most) + 1e-9) return;
    const judge = (task: LoopTask): Promise<LoopValue> =>
      judgeInvariant(task, readableInvariant(invariant, task.variables), "upper", context);
    yield asDecimal(
      await programValue(problem, "upper", judge, setting, context),
      logarithm,
      problem,
      context,
    );
  }
}

/** For a program that ends with its only outermost loop: that loop, and the statements before it. */
export function finalLoopOf({
  problem: { program, quantity },
  setting,
}: Query): { task: LoopTask; before: readonly Statement[] } | undefined {
  const before = program.kind === "sequence" ? [...program.statements] : [program];
  const loop = before.pop();
  if (loop?.kind !== "while" || before.some((part) => loopsOf(part).length > 0)) return undefined;
  const { post, cost } = postAndCost(quantity);
  return { task: loopTask(setting, loop, post, cost), before };
}

/** In it, an inner loop gets the invariant proposed for it, once that is proved. Without inner loops, caches are kept. */
function settingWith(
  proposal: Proposal,
  { setting, program, direction }: Target,
  context: Context,
  effort: Effort = "thorough",
): Setting {
  const inner = new Set(loopsOf(program).flatMap(({ body }) => loopsOf(body).map(({ site }) => site)));
  if (inner.size === 0) return setting;
  const solveLoop: Setting["solveLoop"] = async (task, wanted) => {
    const isProposed = wanted === direction && inner.has(task.loop.site);
    const proposed = isProposed ? await provedBy(proposal, task, direction, context, effort) : undefined;
    return (
      proposed ??
      (isProposed && effort === "quick" ? undefined : setting.solveLoop({ ...task, setting }, wanted))
    );
  };
  return { ...setting, solveLoop };
}

async function provedBy(
  proposal: Proposal,
  task: LoopTask,
  direction: Direction,
  context: Context,
  effort: Effort = "thorough",
): Promise<LoopSolution | undefined> {
  const value = proposal.invariantOf(task);
  const { proof } = await judgeInvariant(task, value, direction, context, effort);
  return proof && { value, proof };
}
