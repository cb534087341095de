/** Exact runs of a program, which follow only branches and draws that can happen. */
import { entryOf } from "../../../algebra/collections";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { add, multiply, number, ONE, subtract, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import type { Deadline } from "../../../core/deadline";
import type { Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import type { DensityLaw } from "../../../program/distributions/family";
import { lawOf, outcomesOf } from "../../../program/distributions/table";
import { Graph, type Command, type Location } from "../../../program/graph";
import { shortKeyOf, toValue, type State } from "../../../program/layout";
import { isIntegerType } from "../../../core/variables";

/** A run so far, from its last step back. */
export interface Trail {
  readonly location: Location;
  readonly state: State;
  /** That of the last step. */
  readonly branch: number;
  readonly before?: Trail;
}

/** From the start on. */
export function stepsOf(trail: Trail): Trail[] {
  const steps = [trail];
  for (let own = trail.before; own; own = own.before) steps.push(own);
  return steps.reverse();
}

export function startOf(trail: Trail, { layout }: Graph): Valuation {
  return layout.valuationOf(stepsOf(trail)[0]!.state);
}

/** Explores the runs from all the starts at once, shortest first, up to a fixed amount of work. */
export function followRuns(
  graph: Graph,
  starts: readonly Valuation[],
  hints: readonly Q.Rational[],
  visit: (trail: Trail) => "go on" | "stop",
  deadline: Deadline,
  mostSteps = MOST_STEPS,
  live = graph.liveSlots(graph.layout.names),
): void {
  const { layout, entry, locations } = graph;
  const queue = starts.map((start): Trail => ({ location: entry, state: layout.stateOf(start), branch: 0 }));
  const seen = locations.map(() => new Set<number | string>());
  for (let index = 0, steps = 0; index < queue.length && steps < mostSteps; index++) {
    if (index % 1024 === 0) deadline.check();
    const trail = queue[index]!;
    const known = seen[trail.location.index]!;
    if (known.size === known.add(shortKeyOf(trail.state, live[trail.location.index]!)).size) continue;
    steps++;
    if (visit(trail) === "go on") queue.push(...continuations(graph, trail, hints));
  }
}

/**
 * One run that can happen, though not with its true probability: at each statement it has a liking for one move,
 * which takes it to corners that fair runs seldom reach. Gives where it ends, or is stopped.
 * `always`, from 0 to below 1, is the place among the moves that it takes everywhere.
 */
export function wander(
  graph: Graph,
  start: Valuation,
  mostSteps: number,
  visit: (trail: Trail) => "go on" | "stop",
  random: Random,
  always?: number,
): Trail {
  const likings = new Map<Location, { move: number; strength: number }>();
  const placeAt = (location: Location): number => {
    const { move, strength } = entryOf(likings, location, () => ({
      move: random.next(),
      strength: random.pick(STRENGTHS),
    }));
    return random.next() < strength ? move : random.next();
  };
  let trail: Trail = { location: graph.entry, state: graph.layout.stateOf(start), branch: 0 };
  for (let length = 0; length < mostSteps && visit(trail) === "go on"; length++) {
    const trails = continuations(graph, trail, []);
    if (trails.length === 0) break;
    trail =
      trails[trails.length === 1 ? 0 : Math.floor(trails.length * (always ?? placeAt(trail.location)))]!;
  }
  return trail;
}

/** The last state of one short run that can happen. */
export function someOutcome(statement: Statement, start: Valuation, random: Random): Valuation | undefined {
  const known = entryOf(graphs, statement, () => new Map());
  const graph = entryOf(known, [...start.keys()].join(), () => new Graph(statement, start.keys()));
  const { location, state } = wander(graph, start, LONGEST_RUN, () => "go on", random);
  return location === graph.end ? graph.layout.valuationOf(state) : undefined;
}

const STRENGTHS = [0, 0, 0.5, 0.9, 1];
const FEW_VALUES = 24;
const LONGEST_RUN = 2_000;
const MOST_STEPS = 60_000;
const MOST_BITS = 1_000;
const graphs = new WeakMap<Statement, Map<string, Graph>>();

function continuations(graph: Graph, before: Trail, hints: readonly Q.Rational[]): Trail[] {
  const { location, state } = before;
  const { command, next } = location;
  const values = command && someValues(command, graph, state, hints);
  const slot = command && "target" in command ? graph.layout.slots.get(command.target) : undefined;
  const moves =
    values?.map((value) => ({ branch: 0, state: state.with(slot!, toValue(value)), probability: Q.ONE })) ??
    location.step(state);
  const trails: Trail[] = [];
  for (const move of moves) {
    const value = slot === undefined ? 0 : move.state[slot];
    if (move.probability && value !== undefined && (typeof value === "number" || Q.size(value) <= MOST_BITS))
      trails.push({ location: next[move.branch]!, state: move.state, branch: move.branch, before });
  }
  return trails;
}

/** A few of the values of an update that has many. */
function someValues(
  command: Command,
  { layout, types }: Graph,
  state: State,
  hints: readonly Q.Rational[],
): Q.Rational[] | undefined {
  if (command.kind === "draw" && !outcomesOf(command.distribution))
    return someDraws(lawOf(command.distribution) as DensityLaw, layout.valuationOf(state), hints);
  if (command.kind !== "choose") return undefined;
  const [low, high] = [command.low, command.high].map((end) => rationalValue(end, layout.valuationOf(state)));
  if (!low || !high) return [];
  const isInteger = isIntegerType(types.get(command.target) ?? "int");
  const near = Array.from({ length: FEW_VALUES }, (_, step) => Q.of(Q.ceil(low) + BigInt(step)));
  return [
    ...(isInteger ? near : [low, Q.divide(Q.add(low, high), Q.of(2)), high]),
    Q.of(Q.floor(high)),
    ...hints,
  ].filter(
    (value) =>
      Q.compare(low, value) <= 0 && Q.compare(value, high) <= 0 && (!isInteger || Q.isInteger(value)),
  );
}

/** Continuous draws get values that are not round, since a fault at one exact value has probability 0. */
function someDraws(law: DensityLaw, state: Valuation, hints: readonly Q.Rational[]): Q.Rational[] {
  const { kind, low, high, noise, canBe } = law;
  const spread = (origin: Expression, unit: Expression, thousandths: number[]): Expression[] =>
    thousandths.map((step) => add(origin, multiply(number(Q.of(step, 1009)), unit)));
  const ends = [low, high].flatMap((end) => (end ? [end, add(end, ONE), subtract(end, ONE)] : []));
  const values =
    kind === "integer"
      ? [...ends, ...hints.filter(Q.isInteger).map(number), ...(noise ? [10, 1000].map(number) : [])]
      : noise
        ? spread(noise.centre, noise.scale, [-100_003, -997, 1, 997, 100_003])
        : spread(low, subtract(high, low), [1, 503, 1008]);
  return values.flatMap((value) => (holds(canBe(value), state) && rationalValue(value, state)) || []);
}
