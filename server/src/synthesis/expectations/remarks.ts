/** What a reader of a true answer could still get wrong: that runs never end, or that a bound is far from the value. */
import { compileExpression } from "../../algebra/compile";
import { and, TRUE } from "../../algebra/condition";
import { type Valuation } from "../../algebra/evaluate";
import { ZERO, type Expression } from "../../algebra/expression";
import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";
import { loopsOf } from "../../core/program";
import { Random } from "../../core/random";
import type { Answer } from "../../core/result";
import { pointText, toPoint } from "../../core/variables";
import { decimal } from "../../core/words";
import { sidesOf, trapAmong } from "./learners/inductive-predicates";
import { followRuns, startOf, type Trail } from "./safety/possible-runs";
import { compileRun } from "./simulation/compile-run";
import { summarise } from "./simulation/estimate";
import { sampleAtScales } from "./simulation/sample-states";
import { toVector } from "../../program/states";
import { Graph } from "../../program/graph";
import { loopTask, type Setting } from "./task";

/** For a proved answer. */
export async function remarksOn(
  answer: Answer,
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Pick<Answer, "endless" | "reason">> {
  const { goal, quantity, program, variables, initial } = problem;
  const mayBeEndless = quantity.kind === "wpe" && !RULES_THAT_END.has(answer.rule ?? "");
  const mayBeLoose = goal.kind === "bound" && answer.rule === "park-induction";
  if (loopsOf(program).length === 0 || !(mayBeEndless || mayBeLoose)) return {};
  const states = sampleAtScales({ variables, condition: initial }, [3, 12], STATES_PER_SCALE, new Random(1));
  const endless = mayBeEndless ? await endlessStart(states, problem, setting, context) : undefined;
  const reason = mayBeLoose ? loosenessOf(answer.result as Expression, states, problem) : undefined;
  return { ...(endless && { endless: toPoint(endless) }), ...(reason && { reason }) };
}

const RULES_THAT_END = new Set([
  "bounded-iterations",
  "exponential-tail",
  "polynomial-moments",
  "bounded-invariant",
  "bounded-differences",
  "contraction",
]);
const STATES_PER_SCALE = 4;
const SHORT_RUN = 200;
const SIMULATION = { runs: 60, iterationsPerRun: 5_000, iterations: 5_000 };
const FEWEST_RUNS = 10;
const LOOSE_FACTOR = 3;

/** One of the states from which an exact run enters a set that a loop is proved never to leave. */
async function endlessStart(
  states: readonly Valuation[],
  problem: ExpectationProblem,
  setting: Setting,
  context: Context,
): Promise<Valuation | undefined> {
  const { program, variables, goal } = problem;
  const run = compileRun(problem, new Random(1));
  const suspects = states.filter((state) => run(toVector(state, variables), SHORT_RUN).isCut);
  for (const loop of suspects.length > 0 ? loopsOf(program) : []) {
    const task = loopTask(setting, loop, ZERO, "none");
    const side = await trapAmong(goal.kind === "prove" ? [TRUE] : sidesOf(task), task, context);
    if (!side) continue;
    const graph = new Graph(program, variables.keys());
    const isTrapped = graph.layout.test(and(loop.guard, side));
    let found: Valuation | undefined;
    const visit = (trail: Trail): "go on" | "stop" => {
      if (trail.location.command === loop && isTrapped(trail.state)) found ??= startOf(trail, graph);
      return found ? "stop" : "go on";
    };
    followRuns(graph, suspects, [], visit, context.deadline);
    if (found) return found;
  }
  return undefined;
}

/** Names the sampled state where an upper bound is the most times what simulated runs give, if that is many times. */
function loosenessOf(
  bound: Expression,
  states: readonly Valuation[],
  problem: ExpectationProblem,
): string | undefined {
  const { variables } = problem;
  const run = compileRun(problem, new Random(1));
  const boundAt = compileExpression(bound, [...variables.keys()]);
  const [worst] = states
    .slice(-2)
    .map((state) => {
      const start = toVector(state, variables);
      const { mean, margin, runs, cutRuns } = summarise(run, start, SIMULATION);
      // An event that is rarer than one run in all of these can hide from them.
      const most = cutRuns > 0 || runs < FEWEST_RUNS ? Infinity : Math.abs(mean) + 2 * margin + 5 / runs;
      return { state, mean, value: boundAt(start), factor: boundAt(start) / most };
    })
    .sort((a, b) => b.factor - a.factor);
  if (!worst || !(worst.factor > LOOSE_FACTOR)) return undefined;
  return `The bound seems loose: from ${pointText(toPoint(worst.state), problem.locals)} it is ${decimal(worst.value, 3)}, and simulated runs give about ${decimal(worst.mean, 3)}.`;
}
