/** What stopped a search, and what the user can try. Each sentence is given only where the problem makes it apply. */
import { distinctBy } from "../../algebra/collections";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { variablesOf } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";
import {
  changedBy,
  loopsOf,
  partsOf,
  statementsOf,
  type Draw,
  type Loop,
  type Site,
  type Statement,
} from "../../core/program";
import type { Answer } from "../../core/result";
import type { Expression } from "../../algebra/expression";
import { preExpectation, type LoopRequest } from "../../kernel/calculus/pre-expectation";
import { isBounded } from "../../program/form/boundedness";
import { hasFewOutcomes } from "../../program/updates";
import { hasGivenInvariant } from "./hints";
import { sampleAtScales } from "./simulation/sample-states";
import { sliceOf } from "../../program/slice";
import { postAndCost, postAtExit } from "./task";

export function loopName({ guard }: Loop): string {
  return `the loop \`while (${print(guard)})\``;
}

/** For an answer of the default method that has no candidate. Other reasons are about their candidate. */
export async function withAdvice(
  answer: Answer,
  problem: ExpectationProblem,
  context: Context,
): Promise<Answer> {
  const { status, result, invariant, reason } = answer;
  const { goal, options, variables } = problem;
  if (
    status !== "unknown" ||
    result ||
    invariant ||
    problem.cut?.isLimit ||
    hasGivenInvariant(problem.program) ||
    options.method !== "auto"
  )
    return answer;
  // A value that is known to be infinite has its own reason.
  if (reason?.includes("is infinite")) return answer;
  const { post, cost } = postAndCost(problem.quantity);
  const { statement: program, needed } = sliceOf(problem.program, variablesOf(post), cost);
  const hasLoop = loopsOf(program).length > 0;
  const isFinite =
    cost === "none" && isBounded(post, { variables, changed: changedBy(program), sides: new Set() });
  const draw = stubbornDraw(problem);
  const free = freeAmong(needed, problem, context);
  const canBeChain = hasLoop && statementsOf(program).every(hasFewOutcomes);
  const findings = [
    draw && `The mean over the draw \`${drawText(draw)}\` has no closed form that Pinvar knows.`,
    canBeChain && free.length === 0 && "The runs reach too many states to be solved as a finite chain.",
    hasLoop && !isFinite && !draw && "The value may be infinite.",
  ];
  const steps = [
    hasLoop && !draw && "give a missing term as `features`",
    hasLoop && goal.kind !== "find" && "give an `invariant`",
    canBeChain && free.length > 0 && `fix ${free.join(", ")} with \`when\``,
    hasLoop && goal.kind === "find" && "ask for a `bound`",
  ].filter((step) => step !== false);
  const advice = steps.length > 0 && `You can ${steps.join(", or ")}.`;
  return { ...answer, reason: [reason, ...findings, advice].filter(Boolean).join(" ") };
}

/** The variables that have more than one value in the sampled initial states. */
function freeAmong(
  names: Iterable<string>,
  { variables, initial }: ExpectationProblem,
  { random }: Context,
): string[] {
  const states = sampleAtScales({ variables, condition: initial }, [20], STATES, random);
  return [...names].filter((name) => distinctBy(states, (state) => Q.toString(state.get(name)!)).length > 1);
}

const STATES = 16;

/** The draw at which the calculus stops, when each loop runs once more and then ends. */
function stubbornDraw({ program, quantity, variables }: ExpectationProblem): Draw | undefined {
  const passed = new Set<Site>();
  const listener = (site: Site): void => void passed.add(site);
  const { post, cost } = postAndCost(quantity);
  const calculus = { variables, cost, listener };
  const valueOfLoop = (request: LoopRequest): Expression | undefined =>
    preExpectation(request.loop.body, postAtExit(request), calculus, valueOfLoop) && request.post;
  if (preExpectation(program, post, calculus, valueOfLoop)) return undefined;
  const stopped = backwards(program).find((part) => "site" in part && !passed.has(part.site));
  return stopped?.kind === "draw" ? stopped : undefined;
}

/** In the order in which the calculus finishes them. */
function backwards(statement: Statement): Statement[] {
  const parts = statement.kind === "sequence" ? statement.statements.toReversed() : partsOf(statement);
  return [...parts.flatMap(backwards), statement];
}

function drawText({ target, distribution: { family, parameters } }: Draw): string {
  return `${target} ~ ${family}(${parameters.map(print).join(", ")})`;
}
