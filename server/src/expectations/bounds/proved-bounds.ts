/** Holds the proposals of the linear programs to the proof rules. */

import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";

import { isNonNegative } from "../calculus/syntax";
import { judgeInvariant, type LoopValue } from "../loop-value";
import { programValue, type ProgramValue } from "../program-value";
import { certify } from "../rules/certify";
import { loopsOf } from "../../core/program";
import { postAndCost, type Derivation, type Direction, type LoopTask, type Setting } from "../task";
import type { Target } from "./constraints";
import { Synthesis, type Proposal } from "./synthesis";

const WORK_FOR_ONE_LOOP = 300_000;

/** What a proposal shows of the value of a program. The target may differ from the problem's own goal. */
export async function boundFrom(
  proposal: Proposal,
  { target, rounds }: Synthesis,
  problem: ExpectationProblem,
  context: Context,
): Promise<ProgramValue> {
  const setting = settingWith(proposal, target, context);
  const judge = (task: LoopTask): Promise<LoopValue> =>
    judgeInvariant({ ...task, setting }, proposal.invariantOf(task), target.direction, context);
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
): Promise<Derivation | undefined> {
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
  const proposal = await new Synthesis(target, WORK_FOR_ONE_LOOP, context).next();
  return (
    proposal &&
    provedBy(proposal, { ...task, setting: settingWith(proposal, target, context) }, direction, context)
  );
}

export function targetOf(
  problem: ExpectationProblem,
  setting: Setting,
  direction: Target["direction"],
  isPostNonNegative: boolean,
): Target {
  const { program, quantity, initial, options } = problem;
  const { post, cost } = postAndCost(quantity);
  return {
    setting,
    program,
    post,
    cost,
    initial,
    direction,
    isNonNegative: isPostNonNegative,
    hints: options.features,
  };
}

/** In it, an inner loop gets the invariant proposed for it, once that is proved. Without inner loops, caches are kept. */
function settingWith(proposal: Proposal, { setting, program, direction }: Target, context: Context): Setting {
  const inner = new Set(loopsOf(program).flatMap(({ body }) => loopsOf(body).map(({ site }) => site)));
  if (inner.size === 0) return setting;
  const solveLoop: Setting["solveLoop"] = async (task, wanted) => {
    const isProposed = wanted === direction && inner.has(task.loop.site);
    return (
      (isProposed && (await provedBy(proposal, task, direction, context))) ||
      setting.solveLoop({ ...task, setting }, wanted)
    );
  };
  return { ...setting, solveLoop };
}

async function provedBy(
  proposal: Proposal,
  task: LoopTask,
  direction: Direction,
  context: Context,
): Promise<Derivation | undefined> {
  const value = proposal.invariantOf(task);
  const certificate = await certify(task, value, direction, context);
  return certificate.kind === "proved"
    ? { value, obligations: certificate.obligations, provers: certificate.provers }
    : undefined;
}
