/** Answers a query through the exact value of its quantity, trying the cheapest means first. */
import { once, remembered } from "../../../algebra/collections";
import type { Expression } from "../../../algebra/expression";
import { nodesOf, substitute } from "../../../algebra/traverse";
import { mentionsAny, namesIn } from "../../../algebra/queries";
import { conjunctsOf, TRUE } from "../../../algebra/condition";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import { allOperandsOf, hasAdversary, loopsOf, statementsOf } from "../../../core/program";
import type { Answer } from "../../../core/result";
import { modelOf } from "../../../kernel/chains/model";
import { directionOf } from "../../../kernel/check";
import { wholeView } from "../../../kernel/loop-view";
import { pinnedValues } from "../../../program/states";
import type { Effort } from "../../../provers/prove";
import { enclosedBounds } from "../chains/enclosed-answers";
import { boundsAround } from "../bounds/solve-bound";
import { chainSolver, type ChainSolver } from "../chains/finite-chain";
import { decidingVariables } from "../slice";
import { listedTable } from "../learners/listed-table";
import { valueByAssertions } from "../safety/prove-safe";
import { hasVaryingChances, valueBySums } from "../sums/by-sums";
import { candidateFacts } from "../supports/candidates";
import { houdini } from "../supports/houdini";
import { relations } from "../supports/relations";
import { listedSupport } from "../supports/listed-support";
import type { LoopTask, Setting } from "../task";
import { plainlyEndsSoon } from "../termination/termination";
import { findLoopValue, valueForAnyLimit, withShorterInvariant } from "../values/find-loop-value";
import { judgeInvariant, type LoopValue } from "../values/loop-value";
import { programValue, valueByInvariant, type ProgramValue } from "../values/program-value";
import { createSetting } from "../values/setting";
import { answerFrom, hasLongSum } from "./conclusion";

/** By default the effort is `quick` where a bound, which is easier to find, could answer the query too. */
export async function exactAnswer(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
  effort: Effort = directionOf(problem) === "exact" ? "thorough" : "quick",
  ifInfinite?: () => Promise<Answer | undefined>,
): Promise<Answer> {
  const isAuto = problem.options.method === "auto";
  const solver = once(() => chainSolver(problem, setting, context));
  const solveChain: ChainSolver = remembered(async (mostStates: number) =>
    isAuto ? (await solver())?.(mostStates) : undefined,
  );
  const chain = suitsChain(problem)
    ? await solveChain(hasAdversary(problem.program) ? CHAIN_STATES.large : CHAIN_STATES.small)
    : undefined;
  if (chain?.proof) return answerFrom(chain, problem, context);
  // Policy iteration fails slowly where the value is infinite.
  const checksFirst =
    ifInfinite && hasAdversary(problem.program) && !(await endsSoon(problem, setting, context));
  const infinite = checksFirst ? await ifInfinite?.() : undefined;
  if (infinite) return infinite;
  let tiny: ProgramValue | undefined;
  const isSettled = async (): Promise<boolean> => !!(tiny = await solveChain(CHAIN_STATES.tiny))?.proof;
  const learned = await valueByLearning(problem, isAuto ? "quick" : "thorough", setting, context, isSettled);
  if (tiny?.proof) return answerFrom(tiny, problem, context);
  // A long sum is slow to compare with a claim, and reads worse than a bound.
  if (isAuto && effort === "quick" && learned.value && isUnwieldy(learned.value, problem))
    return { status: "unknown" };
  if (!isAuto || learned.status === "established") return answerFrom(learned, problem, context);
  return (
    (checksFirst ? undefined : await ifInfinite?.()) ??
    answerFrom(await exactValue(learned, solveChain, problem, effort, setting, context), problem, context)
  );
}

async function endsSoon(
  { program }: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<boolean> {
  for (const loop of loopsOf(program))
    if (!(await plainlyEndsSoon(wholeView(setting, loop), context))) return false;
  return true;
}

/** A claim is seldom decided by binomial coefficients or by powers of a root in a parameter, and often by a bound. */
function isUnwieldy(value: Expression, problem: ExpectationProblem): boolean {
  const hasCall = (node: Expression, name: string): boolean =>
    nodesOf(node).some((part) => part.kind === "call" && part.name === name && namesIn(part).size > 0);
  const nodes = nodesOf(value);
  const isTail = nodes.some((node) => node.kind === "series" && hasCall(node.term, "comb"));
  const isRooted = nodes.some((node) => node.kind === "power" && hasCall(node.base, "sqrt"));
  const { goal } = problem;
  const isUnlike =
    goal.kind === "prove" && !hasCall(goal.bound, "comb") && (isTail || isRooted || hasCall(value, "comb"));
  const isSymbolic = namesIn(substitute(value, pinnedValues(problem.initial))).size > 0;
  return hasLongSum(value, problem, isTail ? 20 : undefined) || (isUnlike && isSymbolic);
}

/** The same from one initial state, by the methods that fail soon. */
export async function valueAtOneState(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Answer> {
  const { options } = problem;
  const solveLoop = async (task: LoopTask): Promise<LoopValue> =>
    (await valueForAnyLimit({ task, options, effort: "quick", context })) ??
    findLoopValue(task, options, "quick", context);
  const chain = await (await chainSolver(problem, setting, context))?.(CHAIN_STATES.small);
  return answerFrom(
    chain ?? (await programValue(problem, "exact", solveLoop, setting, context)),
    problem,
    context,
  );
}

/** Learning is slow, and its invariants are unreadable, where a loop has an adversary or tests many variables. */
function suitsChain(problem: ExpectationProblem): boolean {
  const { program } = problem;
  const read = variablesOf(...allOperandsOf(program));
  const isLong =
    statementsOf(program).filter(({ kind }) => kind !== "sequence").length > LONGEST_LEARNED_FIRST;
  // A `for` with constant ends has few states, and its invariant has a case for each.
  const isCounted = loopsOf(program).some(
    ({ guard }) =>
      guard.kind === "comparison" &&
      guard.relation === "<=" &&
      guard.right.kind === "number" &&
      mentionsAny(guard, problem.locals ?? new Set()),
  );
  return (
    ((isLong || isCounted) &&
      !modelOf(problem, { starts: [], usesCounters: true }).chain.needed.some((name) => read.has(name))) ||
    loopsOf(program).some((loop) => hasAdversary(loop) || decidingVariables(loop).size > MOST_LEARNED_FIRST)
  );
}

const LONGEST_LEARNED_FIRST = 14;
const MOST_LEARNED_FIRST = 6;
const CHAIN_STATES = { tiny: 100, small: 1500, medium: 12_000, large: 60_000 };

/** An invariant says more than the numbers that a chain gives, so it is sought first. */
async function exactValue(
  quick: ProgramValue,
  solveChain: ChainSolver,
  problem: ExpectationProblem,
  effort: Effort,
  setting: Setting,
  context: Context,
): Promise<ProgramValue> {
  let learned = quick;
  if (effort === "thorough" && learned.value && problem.goal.kind === "find")
    context.offer(await answerFrom(learned, problem, context));
  const enclosed = problem.goal.kind === "find" ? enclosedBounds({ problem, setting, context }) : undefined;
  let bounds: Pick<Answer, "lower" | "upper"> = {};
  const enclose = async (turns: number): Promise<undefined> => {
    for (let turn = 0; enclosed && turn < turns; turn++) {
      const next = await enclosed.next();
      if (next.done) return;
      bounds = next.value;
      context.offer({ status: "unknown", reason: "No closed form has been found.", ...bounds });
    }
  };
  const strategies: Record<Effort, (() => Promise<ProgramValue | undefined> | undefined)[]> = {
    quick: [() => solveChain(CHAIN_STATES.small)],
    thorough: [
      () => solveChain(CHAIN_STATES.medium),
      () => valueWithRelations(problem, setting, context),
      () => valueByAssertions(problem, setting.safety, context),
      () => enclose(2),
      async () => {
        if (problem.goal.kind !== "find" || problem.cut || bounds.lower || bounds.upper) return undefined;
        bounds = await boundsAround(problem, setting, context);
        context.offer({ status: "unknown", reason: "No closed form has been found.", ...bounds });
        return undefined;
      },
      () => valueOnListedSupport(problem, setting, context),
      async () => {
        if (learned.status !== "inductive")
          learned = await valueByLearning(problem, "thorough", setting, context);
        return learned.status === "established" ? learned : undefined;
      },
      () => valueAsClaimed(problem, setting, context),
      () => solveChain(CHAIN_STATES.large),
      () => enclose(Infinity),
    ],
  };
  for (const method of strategies[effort]) {
    const value = await method();
    if (value) return value;
  }
  return { ...learned, ...bounds };
}

/** The other side of a claimed equation may be an invariant that no template holds. Nothing unless it is proved. */
async function valueAsClaimed(
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<ProgramValue | undefined> {
  const { goal, program } = problem;
  if (goal.kind !== "prove" || goal.relation !== "==" || loopsOf(program).length !== 1) return undefined;
  const value = await valueByInvariant(problem, goal.bound, setting, context);
  return value.status === "established" ? value : undefined;
}

function valueByLearning(
  problem: ExpectationProblem,
  effort: Effort,
  setting: Setting,
  context: Context,
  isSettled?: () => Promise<boolean>,
): Promise<ProgramValue> {
  const { options, goal } = problem;
  const solveLoop = async (task: LoopTask): Promise<LoopValue> => {
    const found = await findLoopValue(task, options, effort, context, isSettled);
    const isShown = goal.kind === "find" && options.method === "auto";
    return isShown ? withShorterInvariant(found, { task, options, effort, context }) : found;
  };
  return programValue(problem, "exact", solveLoop, setting, context);
}

/** Nothing unless it is proved. The quick attempt only solves the equations of the listed states. */
export async function valueOnListedSupport(
  problem: ExpectationProblem,
  { safety }: Setting,
  context: Context,
  effort: Effort = "thorough",
): Promise<ProgramValue | undefined> {
  const listed = await listedSupport(problem, safety, context);
  if (!listed) return undefined;
  const setting = createSetting(problem, listed, context);
  const direction = directionOf(problem);
  const byTable = async (task: LoopTask): Promise<LoopValue> => {
    const table = await listedTable(task);
    return table ? judgeInvariant(task, table, direction, context, "quick") : { status: "unknown" };
  };
  const learned =
    effort === "thorough" ? await valueByLearning(problem, effort, setting, context) : undefined;
  const value =
    learned?.status === "established"
      ? learned
      : await programValue(problem, direction, byTable, setting, context);
  return value.status === "established" ? value : undefined;
}

/** A chance that depends on the state often has one formula only where the variables keep their order. */
async function valueWithRelations(
  problem: ExpectationProblem,
  { safety }: Setting,
  context: Context,
): Promise<ProgramValue | undefined> {
  const { program, variables } = problem;
  if (!loopsOf(program).some((loop) => hasVaryingChances({ loop }))) return undefined;
  const candidates = candidateFacts(problem, (loop, facts) => [
    ...conjunctsOf(safety.supports.get(loop.site) ?? TRUE),
    ...relations(loop, facts, [], variables),
  ]);
  const setting = createSetting(
    problem,
    { ...safety, supports: await houdini(problem, candidates, context) },
    context,
  );
  const solveLoop = async (task: LoopTask): Promise<LoopValue> =>
    (await valueBySums(task, context)) ?? { status: "unknown" };
  const value = await programValue(problem, "exact", solveLoop, setting, context);
  return value.status === "established" ? value : undefined;
}
