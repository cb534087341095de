/** Looks for runs that break the requirements in doubt. */
import { groupedBy } from "../../../algebra/collections";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import type * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { TraceStep } from "../../../core/expectation-details";
import { toPoint, type Point } from "../../../core/variables";
import { requirementsIn, type PlacedRequirement, type Subject } from "../../../kernel/safety";
import { Graph, type Location } from "../../../program/graph";
import { sampleAtScales } from "../simulation/sample-states";
import { followRuns, stepsOf, wander, type Trail } from "./possible-runs";
import type { Doubt } from "./prove-requirements";

/** A run up to a statement whose requirement it breaks. */
export interface Breach {
  readonly requirement: PlacedRequirement;
  readonly graph: Graph;
  readonly trail: Trail;
}

/** A `quick` search lists the short runs from small states. A `thorough` one goes further, and also takes long runs. */
export function findBreaches(
  problem: Subject,
  doubts: readonly Doubt[],
  effort: keyof typeof EFFORTS,
  context: Context,
): Breach[] {
  const { variables, initial, program } = problem;
  const { steps, scales } = EFFORTS[effort];
  const points = doubts.flatMap(({ point }) => (point ? [rationalPart(point)] : []));
  const sampled = (sizes: readonly number[]): Valuation[] =>
    sampleAtScales({ variables, condition: initial }, sizes, SAMPLED_STARTS, context.random);
  const suspects = points
    .filter((point) => [...variables.keys()].every((name) => point.has(name)))
    .map((point) => new Map([...variables.keys()].map((name) => [name, point.get(name)!])))
    .filter((state) => holds(initial, state));
  const hints = points.flatMap((point) =>
    [...point].flatMap(([name, value]) => (variables.has(name) ? [] : [value])),
  );
  const graph = new Graph(program, variables.keys(), variables);
  const byStatement = groupedBy(requirementsIn(problem), ({ statement }) => statement);
  const checks = graph.locations.map(({ command }) =>
    ((command && byStatement.get(command)) ?? []).map((requirement) => ({
      requirement,
      test: graph.layout.test(requirement.goal),
    })),
  );
  const open = new Set(doubts.map(({ requirement }) => requirement.statement));
  const breaches = new Map<Location, Breach>();
  // One failing run refutes a claim, but each fault is a diagnostic.
  const isDone = (): boolean => open.size === 0 || (!!problem.isOfAssertions && breaches.size > 0);
  const visit = (trail: Trail): "go on" | "stop" => {
    const { location, state } = trail;
    if (isDone()) return "stop";
    const broken = checks[location.index]!.find(({ test }) => test(state) !== true);
    if (!broken) return "go on";
    if (broken.test(state) === false && !breaches.has(location)) {
      breaches.set(location, { requirement: broken.requirement, graph, trail });
      open.delete(location.command);
    }
    return "stop";
  };
  followRuns(graph, [...suspects, ...sampled([2, 20])], hints, visit, context.deadline, steps);
  for (const scale of scales) {
    for (const start of breaches.size > 0 ? [] : sampled([scale])) {
      context.deadline.check();
      wander(graph, start, Math.min(LONGEST_RUN, 40 * scale + 1000), visit, context.random);
    }
  }
  return [...breaches.values()].sort((a, b) => a.trail.location.index - b.trail.location.index);
}

/** The state before each statement of the run. Of a long one, only its first and its last steps. */
export function traceOf({ trail, graph }: Breach): TraceStep[] {
  return stepsOf(trail).flatMap(({ location, state }, step, { length }) =>
    step < SHOWN_STEPS || step >= length - SHOWN_STEPS
      ? { step, site: location.command!.site, state: toPoint(graph.layout.valuationOf(state)) }
      : [],
  );
}

const EFFORTS = {
  quick: { steps: 4000, scales: [20, 600] },
  thorough: { steps: 60_000, scales: [100, 3000, 100_000] },
};
const SAMPLED_STARTS = 12;
const LONGEST_RUN = 25_000;
const SHOWN_STEPS = 250;

function rationalPart(point: Point): Valuation {
  const none = new Map<string, Q.Rational>();
  return new Map(
    [...point].flatMap(([name, constant]) => {
      const value = rationalValue(constant, none);
      return value ? [[name, value] as const] : [];
    }),
  );
}
