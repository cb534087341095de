/** Looks for runs that break the requirements in doubt. */
import { groupedBy } from "../../../algebra/collections";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import type * as Q from "../../../algebra/rational";
import type { Context } from "../../../core/context";
import type { Fault } from "../../../core/expectation-details";
import { toPoint, type Point } from "../../../core/variables";
import { requirementsIn, type Subject } from "../../../kernel/safety";
import { Graph, type Location } from "../../../program/graph";
import { sampleAtScales } from "../simulation/sample-states";
import { followRuns, startOf, type Trail } from "./possible-runs";
import type { Doubt } from "./prove-requirements";

export function findFaults(problem: Subject, doubts: readonly Doubt[], context: Context): Fault[] {
  const { variables, initial, program } = problem;
  const points = doubts.flatMap(({ point }) => (point ? [rationalPart(point)] : []));
  const sampled = sampleAtScales({ variables, condition: initial }, [2, 20], SAMPLED_STARTS, context.random);
  const starts = [
    ...points
      .filter((point) => [...variables.keys()].every((name) => point.has(name)))
      .map((point) => new Map([...variables.keys()].map((name) => [name, point.get(name)!])))
      .filter((state) => holds(initial, state)),
    ...sampled,
  ];
  const hints = points.flatMap((point) =>
    [...point].flatMap(([name, value]) => (variables.has(name) ? [] : [value])),
  );
  const graph = new Graph(program, variables.keys(), variables);
  const byStatement = groupedBy(requirementsIn(problem), ({ statement }) => statement);
  const checks = graph.locations.map(({ command }) =>
    ((command && byStatement.get(command)) ?? []).map((own) => ({
      ...own,
      test: graph.layout.test(own.goal),
    })),
  );
  const open = new Set(doubts.map(({ requirement }) => requirement.statement));
  const faults = new Map<Location, Fault>();
  const visit = (trail: Trail): "go on" | "stop" => {
    const { location, state } = trail;
    if (open.size === 0) return "stop";
    const broken = checks[location.index]!.find(({ test }) => test(state) !== true);
    if (!broken) return "go on";
    if (broken.test(state) === false && !faults.has(location)) {
      const start = toPoint(startOf(trail, graph));
      faults.set(location, {
        site: location.command!.site,
        code: broken.code,
        message: broken.failure,
        state: start,
      });
      open.delete(location.command);
    }
    return "stop";
  };
  followRuns(graph, starts, hints, visit, context.deadline);
  return [...faults.values()].sort((a, b) => a.site - b.site);
}

const SAMPLED_STARTS = 12;

function rationalPart(point: Point): Valuation {
  const none = new Map<string, Q.Rational>();
  return new Map(
    [...point].flatMap(([name, constant]) => {
      const value = rationalValue(constant, none);
      return value ? [[name, value] as const] : [];
    }),
  );
}
