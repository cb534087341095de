/** Looks for runs that break the requirements in doubt. */
import { groupedBy } from "../../../algebra/collections";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import type * as Q from "../../../algebra/rational";
import { variablesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { TraceStep } from "../../../core/expectation-details";
import { toPoint, type Point } from "../../../core/variables";
import { requirementsIn, type PlacedRequirement, type Subject } from "../../../kernel/safety";
import { Graph, type Location } from "../../../program/graph";
import { sizeOf, type Reading } from "../../../program/layout";
import { sampleStates } from "../simulation/sample-states";
import { followRuns, stepsOf, wander, type Trail } from "./possible-runs";
import type { Doubt } from "./prove-requirements";

/** A run up to a statement whose requirement it breaks. */
export interface Breach {
  readonly requirement: PlacedRequirement;
  readonly graph: Graph;
  readonly trail: Trail;
}

/** Some runs from states of one magnitude. Each does at most `work`, where a step on long numbers counts as several. */
export interface Walk {
  readonly scale: number;
  readonly runs: number;
  readonly work: number;
}

export class BreachSearch {
  readonly graph: Graph;
  /** For each location, the slots that a requirement can depend on, and those that the initial condition limits. */
  readonly live: number[][];
  private readonly checks: { requirement: PlacedRequirement; test: Reading<boolean> }[][];
  private readonly found = new Map<Location, Breach>();

  constructor(
    readonly problem: Subject,
    readonly context: Context,
  ) {
    const { variables, program } = problem;
    this.graph = new Graph(program, variables.keys(), variables);
    const atEnd = requirementsIn(problem).flatMap(({ statement, goal }) => (statement ? [] : goal));
    this.live = this.graph.liveSlots(variablesOf(problem.initial, ...atEnd));
    const byStatement = groupedBy(requirementsIn(problem), ({ statement }) => statement);
    this.checks = this.graph.locations.map(({ command }) =>
      ((command && byStatement.get(command)) ?? []).map((requirement) => ({
        requirement,
        test: this.graph.layout.test(requirement.goal),
      })),
    );
  }

  /** In source order. */
  get breaches(): Breach[] {
    return [...this.found.values()].sort((a, b) => a.trail.location.index - b.trail.location.index);
  }

  /** The shortest runs, from small states and from those where a proof failed. */
  listRuns(doubts: readonly Doubt[], steps: number): void {
    const { variables, initial, isOfAssertions } = this.problem;
    const points = doubts.flatMap(({ point }) => (point ? [rationalPart(point)] : []));
    const suspects = points
      .filter((point) => [...variables.keys()].every((name) => point.has(name)))
      .map((point) => new Map([...variables.keys()].map((name) => [name, point.get(name)!])))
      .filter((state) => holds(initial, state));
    const hints = points.flatMap((point) =>
      [...point].flatMap(([name, value]) => (variables.has(name) ? [] : [value])),
    );
    // One failing run refutes a claim, but each fault is a diagnostic.
    const enough = isOfAssertions ? 1 : new Set(doubts.map(({ requirement }) => requirement.statement)).size;
    const visit = (trail: Trail): "go on" | "stop" =>
      this.found.size < enough ? this.inspect(trail) : "stop";
    const starts = [...suspects, ...[2, 20].flatMap((scale) => this.starts(scale, SAMPLED_STARTS))];
    followRuns(this.graph, starts, hints, visit, this.context.deadline, steps, this.live);
  }

  /** Long runs, up to the first breach. The watcher sees each step, with the number of its run. */
  walk({ scale, runs, work }: Walk, watch?: (trail: Trail, run: number) => void): void {
    const { deadline, random } = this.context;
    for (const [run, start] of this.starts(scale, runs).entries()) {
      if (this.found.size > 0) return;
      deadline.check();
      // Where all runs are alike, only a long one shows enough states.
      let left = run === 0 ? Math.max(work, FIRST_WORK) : work;
      const visit = (trail: Trail): "go on" | "stop" => {
        watch?.(trail, run);
        left -= 1 + (sizeOf(trail.state) / BITS_PER_STEP) ** 2;
        return left > 0 ? this.inspect(trail) : "stop";
      };
      wander(this.graph, start, work, visit, random, EXTREME_MOVES[run]);
    }
  }

  /** Every third has small values among its large ones. */
  private starts(scale: number, count: number): Valuation[] {
    const { variables, initial } = this.problem;
    const { random } = this.context;
    const sampled = (upTo: number, some: number): Valuation[] =>
      sampleStates({ variables, condition: initial, upTo }, some, random);
    return sampled(scale, count).map((state, index) => {
      const [small] = scale > SMALL && index % 3 === 2 ? sampled(SMALL, 1) : [];
      if (!small) return state;
      const mixed = new Map(
        [...state].map(([name, value]) => [name, random.pick([value, small.get(name)!])]),
      );
      return holds(initial, mixed) ? mixed : state;
    });
  }

  private inspect(trail: Trail): "go on" | "stop" {
    const { location, state } = trail;
    const broken = this.checks[location.index]!.find(({ test }) => test(state) !== true);
    if (!broken) return "go on";
    if (broken.test(state) === false && !this.found.has(location))
      this.found.set(location, { requirement: broken.requirement, graph: this.graph, trail });
    return "stop";
  }
}

/** The state before each statement of the run. Of a long one, only its first and its last steps. */
export function traceOf({ trail, graph }: Breach): TraceStep[] {
  return stepsOf(trail).flatMap(({ location, state }, step, { length }) =>
    step < SHOWN_STEPS || step >= length - SHOWN_STEPS
      ? { step, site: location.command!.site, state: toPoint(graph.layout.valuationOf(state)) }
      : [],
  );
}

const SAMPLED_STARTS = 12;
const FIRST_WORK = 2000;
const SMALL = 3;
const BITS_PER_STEP = 24;
/** The first runs of a walk always take the last move of a statement, or always the first. */
const EXTREME_MOVES = [0.999_999, 0];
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
