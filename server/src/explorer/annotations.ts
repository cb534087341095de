/** What the editor shows beside the statements of loops: the steps of the calculus, or those from a failing state. */
import { entryOf } from "../algebra/collections";
import { number, type Expression } from "../algebra/expression";
import { mentionsAny } from "../algebra/queries";
import { readable } from "../algebra/readable";
import { nodesOf, substitute } from "../algebra/traverse";
import type { InductionFailure, LoopOutline } from "../core/expectation-details";
import type { ExpectationProblem } from "../core/problem";
import { jumpGuardOf, loopsOf, type Site } from "../core/program";
import type { Answer } from "../core/result";
import { probabilitiesIn } from "../core/variables";
import { preExpectation } from "../kernel/calculus/pre-expectation";
import { Graph } from "../program/graph";
import { toRational } from "../program/layout";
import { pinnedValues, valuationOf } from "../program/states";

export interface Annotation {
  readonly site: Site;
  /** Before the statement: the expected cost of the rest of the iteration, plus the mean of the invariant at its end. */
  readonly value: Expression;
  /** If it has one, the value is instead one that the statement can give this variable. */
  readonly target?: string;
}

/** In nodes. Nobody reads a larger one. */
const LARGEST_ANNOTATION = 400;
const MOST_STEPS = 500;

/** In source order. */
export function annotateLoops(
  problem: ExpectationProblem,
  { loops = [], inductionFailures = [] }: Answer,
): Annotation[] {
  const annotations = inductionFailures[0]
    ? valuesFrom(problem, inductionFailures[0])
    : preExpectations(problem, loops);
  return annotations.sort((a, b) => a.site - b.site);
}

function preExpectations(
  { program, variables, quantity, helpers = new Set() }: ExpectationProblem,
  outlines: readonly LoopOutline[],
): Annotation[] {
  const invariants = new Map(outlines.map((own) => [own.site, own.loweredInvariant ?? own.invariant]));
  const probabilities = probabilitiesIn(variables);
  const values = new Map<Site, Expression>();
  const cost = quantity.kind === "ert" ? quantity.counts : "none";
  for (const loop of loopsOf(program)) {
    const invariant = invariants.get(loop.site);
    const pinned = pinnedValues(jumpGuardOf(loop, helpers));
    const listener = (site: Site, value: Expression): void => {
      const own =
        nodesOf(value).length <= LARGEST_ANNOTATION && readable(substitute(value, pinned), probabilities);
      if (own && !mentionsAny(own, helpers)) values.set(site, own);
    };
    if (invariant)
      preExpectation(loop.body, invariant, { variables, cost, listener }, ({ loop }) =>
        invariants.get(loop.site),
      );
  }
  return [...values].map(([site, value]) => ({ site, value }));
}

/** The values that one iteration from the state can assign, up to its first inner loop. */
function valuesFrom(
  { program, variables, helpers }: ExpectationProblem,
  { site, state }: InductionFailure,
): Annotation[] {
  const loop = loopsOf(program).find((loop) => loop.site === site);
  const start = valuationOf(state);
  if (!loop || !start) return [];
  const { entry, layout } = new Graph(loop, variables.keys());
  const assigned = new Map<Site, Annotation[]>();
  const queue = [{ location: entry, state: layout.stateOf(start) }];
  for (let index = 0; index < Math.min(queue.length, MOST_STEPS); index++) {
    const { command, step, next } = queue[index]!.location;
    for (const { branch, state } of step(queue[index]!.state).slice(0, MOST_STEPS)) {
      if (next[branch]?.isStop === false) queue.push({ location: next[branch], state });
      if (!command || !("target" in command) || helpers?.has(command.target)) continue;
      const value = state[layout.slots.get(command.target)!];
      if (value !== undefined)
        entryOf(assigned, command.site, () => []).push({
          site: command.site,
          target: command.target,
          value: number(toRational(value)),
        });
    }
  }
  return [...assigned.values()].flat();
}
