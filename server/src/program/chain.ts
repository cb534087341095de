/**
 * A program as a Markov chain or, with an adversary, a decision process. Its states are those in which a run
 * starts, tests a loop's guard, meets a choice of the adversary or ends.
 */
import type { Valuation } from "../algebra/evaluate";
import type { Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import { allOperandsOf, type Cost, type Statement } from "../core/program";
import type { Variables } from "../core/variables";
import { Graph, isChoice, type Location } from "./graph";
import { shortKeyOf, sizeOf, toRational, type State, type Value } from "./layout";
import { merged, passagesOf, type Passage, type Passages } from "./passage";
import { sliceOf } from "./slice";

export interface Measured {
  readonly variables: Variables;
  readonly program: Statement;
  readonly post: Expression;
  readonly cost: Cost;
}

/** The edges of a state are those from its first up to its last, which is left out. */
export interface Edges {
  readonly size: number;
  readonly firstEdges: ArrayLike<number>;
  readonly lastEdges: ArrayLike<number>;
  readonly targets: readonly number[];
  readonly probabilities: readonly Q.Rational[];
  /** The states at which an adversary picks one of the edges. */
  readonly choices: readonly number[];
}

/** A state may come more than once. */
export function successorsOf({ targets, firstEdges, lastEdges }: Edges, index: number): number[] {
  return targets.slice(firstEdges[index], lastEdges[index]);
}

/** The chain that is left once the adversary follows a policy. */
export function following(policy: Policy, edges: Edges): Edges {
  const { size, targets, probabilities, choices } = edges;
  if (choices.length === 0) return edges;
  const [firstEdges, lastEdges] = [Int32Array.from(edges.firstEdges), Int32Array.from(edges.lastEdges)];
  for (const index of choices) {
    const edge = firstEdges[index]! + (policy.get(index) ?? 0);
    if (edge > firstEdges[index]! && edge < lastEdges[index]!) firstEdges[index] = edge;
    lastEdges[index] = firstEdges[index]! + 1;
  }
  return { size, firstEdges, lastEdges, targets, probabilities, choices: [] };
}

/** The mean of integer values over the edges of a state. */
export function meanAfter(edges: Edges, index: number, values: readonly bigint[]): Q.Rational {
  let [total, scale] = [0n, 1n];
  for (let edge = edges.firstEdges[index]!; edge < edges.lastEdges[index]!; edge++) {
    const { numerator, denominator } = edges.probabilities[edge]!;
    const common = denominator === scale ? scale : Q.lcm(scale, denominator);
    total = total * (common / scale) + numerator * (common / denominator) * values[edges.targets[edge]!]!;
    scale = common;
  }
  return Q.of(total, scale);
}

/** The same edges, each from its target to its source. */
export function reversed(edges: Edges): Edges {
  const firstEdges = new Int32Array(edges.size + 1);
  for (const target of edges.targets) firstEdges[target + 1]!++;
  for (let index = 0; index < edges.size; index++) firstEdges[index + 1]! += firstEdges[index]!;
  const lastEdges = firstEdges.slice();
  const [targets, probabilities] = [[...edges.targets], [...edges.probabilities]];
  for (let index = 0; index < edges.size; index++) {
    for (let edge = edges.firstEdges[index]!; edge < edges.lastEdges[index]!; edge++) {
      const place = lastEdges[edges.targets[edge]!]!++;
      targets[place] = index;
      probabilities[place] = edges.probabilities[edge]!;
    }
  }
  return { size: edges.size, firstEdges, lastEdges, targets, probabilities, choices: [] };
}

/** For each state at which an adversary chooses, which of its edges it takes. The default is the first. */
export type Policy = ReadonlyMap<number, number>;

/** States get their numbers as they are met, and their costs and edges when they are expanded. An end has no edges. */
export class Chain implements Edges {
  readonly graph: Graph;
  /** The variables whose initial values can matter. */
  readonly needed: readonly string[];
  /** The mean cost of each state's step. */
  readonly costs: (Q.Rational | undefined)[] = [];
  readonly firstEdges: number[] = [];
  readonly lastEdges: number[] = [];
  readonly targets: number[] = [];
  /** Each option of an adversary has 1. */
  readonly probabilities: Q.Rational[] = [];
  /** For each counter, what it gains along each edge. */
  readonly gains: Value[][];
  readonly locations: Location[] = [];
  readonly choices: number[] = [];

  private readonly live: readonly (readonly number[])[];
  private readonly passageFrom: Passages;
  private readonly numbers: Map<number | string, number>[];
  private readonly states: State[] = [];
  private readonly counterSlots: readonly number[];
  /** After each expansion in order. */
  private readonly sizes: number[] = [];
  private isListed = true;
  /** In edges, where one with a long probability counts as several. */
  private work = 0;

  /** The counters, which the post mentions and nothing else reads, are 0 in every state. */
  constructor({ variables, program, post, cost }: Measured, counters: readonly string[] = []) {
    const { statement, needed } = sliceOf(program, variablesOf(post), cost);
    this.needed = [...needed].filter((name) => !counters.includes(name));
    this.graph = new Graph(statement, variablesOf(post, ...allOperandsOf(statement)), variables);
    this.live = this.graph.liveSlots(variablesOf(post));
    this.passageFrom = passagesOf(this.graph, cost, this.live);
    this.numbers = this.live.map(() => new Map());
    this.counterSlots = counters.map((name) => this.graph.layout.slots.get(name)!);
    this.gains = counters.map(() => []);
  }

  get size(): number {
    return this.states.length;
  }

  /** The number of the state in which a run starts. What is said of it holds for all values that are left out. */
  start(initial: Valuation): number {
    return this.numberOf(this.graph.entry, this.graph.layout.stateOf(initial));
  }

  /** False where the state's step cannot be listed exactly. */
  expand(index: number): boolean {
    if (this.costs[index]) return true;
    const passage = this.passageOf(index);
    const isKnown = ({ state }: { state: State }): boolean =>
      this.counterSlots.every((slot) => state[slot] !== undefined);
    if (!passage?.arrivals.every(isKnown)) return false;
    const { arrivals } = passage;
    const bits = arrivals.length > FEW_EDGES ? Q.size(arrivals[arrivals.length >> 1]!.probability) : 0;
    this.work += arrivals.length * (1 + bits / BITS_PER_EDGE);
    this.costs[index] = passage.meanCost;
    if (this.isChoice(index)) this.choices.push(index);
    this.firstEdges[index] = this.targets.length;
    for (const { location, state, probability } of arrivals) {
      this.targets.push(this.numberOf(location, state));
      this.probabilities.push(probability);
      this.counterSlots.forEach((slot, counter) => this.gains[counter]!.push(state[slot]!));
    }
    this.lastEdges[index] = this.targets.length;
    return true;
  }

  /** Expands all states in order, as long as they are at most so many. Says whether none is left. */
  complete(most: number, onProgress?: () => void): boolean {
    const isSmall = (): boolean => this.size <= most && this.work <= EDGES_PER_STATE * most + SPARE_EDGES;
    while (this.isListed && this.sizes.length < this.size && isSmall()) this.expandNext(onProgress);
    return this.isListed && this.sizes.length === this.size && isSmall();
  }

  /** Expands those of the first so many states that it can, and gives the number of states that they lead to. */
  explore(count: number, onProgress?: () => void): number {
    while (this.sizes.length < Math.min(count, this.size)) this.expandNext(onProgress);
    return this.sizes[count - 1] ?? this.size;
  }

  private expandNext(onProgress?: () => void): void {
    const index = this.sizes.length;
    if (index % 16 === 0) onProgress?.();
    const isTooDense = this.work > DENSEST * (index + SPARE_STATES);
    if (isTooDense || this.bitsOf(index) > MOST_BITS || !this.expand(index)) this.isListed = false;
    this.sizes.push(this.size);
  }

  /** Whether a run has ended there, perhaps by failing or being rejected. */
  isEnd(index: number): boolean {
    return !this.locations[index]!.command;
  }

  isChoice(index: number): boolean {
    return isChoice(this.locations[index]!.command);
  }

  /** What an expression over the post's variables is worth in a state: 0, unless the program has reached its end. */
  atEnds(expression: Expression): (index: number) => Q.Rational | undefined {
    const read = this.graph.layout.value(expression);
    return (index) => {
      if (this.locations[index] !== this.graph.end) return Q.ZERO;
      const value = read(this.states[index]!);
      return value === undefined ? undefined : toRational(value);
    };
  }

  /** The known values that can matter from a state on. The state stands for all values of the other variables. */
  valuationOf(index: number): Valuation {
    const { layout } = this.graph;
    const slots = this.live[this.locations[index]!.index]!.filter(
      (slot) => !this.counterSlots.includes(slot),
    );
    return layout.valuationOf(
      this.states[index]!,
      slots.map((slot) => layout.names[slot]!),
    );
  }

  /** The length of the longest value in a state. */
  bitsOf(index: number): number {
    return sizeOf(this.states[index]!);
  }

  private passageOf(index: number): Passage | undefined {
    const [location, state] = [this.locations[index]!, this.states[index]!];
    if (!location.command || this.isChoice(index)) {
      const arrivals = location
        .step(state)
        .map((move) => ({ location: location.next[move.branch]!, state: move.state, probability: Q.ONE }));
      return { arrivals, meanCost: Q.ZERO };
    }
    const passage = this.passageFrom(location, state, MOST_STATES_IN_A_STEP);
    return passage && passage.arrivals.length > FEW_EDGES
      ? { ...passage, arrivals: merged(passage.arrivals, this.live) }
      : passage;
  }

  private numberOf(location: Location, reached: State): number {
    const state = this.counterSlots.reduce((own, slot) => own.with(slot, 0), reached);
    const numbers = this.numbers[location.index]!;
    const key = shortKeyOf(state, this.live[location.index]!);
    const known = numbers.get(key);
    if (known !== undefined) return known;
    numbers.set(key, this.size);
    this.locations.push(location);
    this.costs.push(undefined);
    this.firstEdges.push(0);
    this.lastEdges.push(0);
    return this.states.push(state) - 1;
  }
}

/** Longer values come from a variable that grows without end. */
const MOST_BITS = 256;
const EDGES_PER_STATE = 10;
const SPARE_EDGES = 100_000;
/** A chain stops growing where its states have more edges than this on average. */
const DENSEST = 100;
const SPARE_STATES = 5000;
const BITS_PER_EDGE = 32;
const FEW_EDGES = 8;
const MOST_STATES_IN_A_STEP = 8192;
