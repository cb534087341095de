/** A program as a Markov chain over the states in which its runs start, test a loop's guard or end. */
import type { Valuation } from "../algebra/evaluate";
import type { Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import { allOperandsOf, type Cost, type Statement } from "../core/program";
import { Graph, type Location } from "./graph";
import { keyOf, sizeOf, toRational, type Reading, type State, type Value } from "./layout";
import { merged, passagesOf, type Passage, type Passages } from "./passage";
import { sliceOf } from "./slice";

export interface Rewarded {
  readonly program: Statement;
  readonly post: Expression;
  readonly cost: Cost;
}

/**
 * States get their numbers as they are met, and their rewards and edges when they are expanded. The value of a
 * state is its reward plus the mean value at the ends of its edges. A run ends in a state with no edges.
 */
export class Chain {
  /** The variables whose initial values can matter. */
  readonly needed: ReadonlySet<string>;
  readonly rewards: (Q.Rational | undefined)[] = [];
  /** The edges of a state are those from its first up to its last, which is left out. */
  readonly firstEdges: number[] = [];
  readonly lastEdges: number[] = [];
  readonly targets: number[] = [];
  readonly probabilities: Q.Rational[] = [];

  private readonly graph: Graph;
  private readonly live: readonly (readonly number[])[];
  private readonly passageFrom: Passages;
  private readonly post: Reading<Value>;
  private readonly numbers: Map<string, number>[];
  private readonly locations: Location[] = [];
  private readonly states: State[] = [];
  private expandedInOrder = 0;

  constructor({ program, post, cost }: Rewarded) {
    const { statement, needed } = sliceOf(program, variablesOf(post), cost);
    this.needed = needed;
    this.graph = new Graph(statement, variablesOf(post, ...allOperandsOf(statement)));
    this.live = this.graph.liveSlots(variablesOf(post));
    this.passageFrom = passagesOf(this.graph, cost, this.live);
    this.post = this.graph.layout.value(post);
    this.numbers = this.live.map(() => new Map());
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
    if (this.rewards[index]) return true;
    const passage = this.passageOf(index);
    if (!passage) return false;
    const { arrivals } = passage;
    this.rewards[index] = passage.meanCost;
    this.firstEdges[index] = this.targets.length;
    for (const { location, state, probability } of arrivals.length > FEW_EDGES
      ? merged(arrivals, this.live)
      : arrivals) {
      this.targets.push(this.numberOf(location, state));
      this.probabilities.push(probability);
    }
    this.lastEdges[index] = this.targets.length;
    return true;
  }

  /** Expands all states in order, as long as they are at most so many. Says whether none is left. */
  complete(most: number, onProgress?: () => void): boolean {
    for (; this.expandedInOrder < this.size; this.expandedInOrder++) {
      if (this.expandedInOrder % 256 === 0) onProgress?.();
      const isSmall = this.size <= most && this.targets.length <= EDGES_PER_STATE * most;
      if (!isSmall || this.bitsOf(this.expandedInOrder) > MOST_BITS) return false;
      if (!this.expand(this.expandedInOrder)) return false;
    }
    return true;
  }

  isEnd(index: number): boolean {
    return !this.locations[index]!.command;
  }

  /** The length of the longest value in a state. */
  bitsOf(index: number): number {
    return sizeOf(this.states[index]!);
  }

  /** The states that can follow an expanded one. One may come more than once. */
  successorsOf(index: number): number[] {
    return this.targets.slice(this.firstEdges[index], this.lastEdges[index]);
  }

  /** The right side of an expanded state's equation. */
  meanAfter(index: number, values: readonly Q.Rational[]): Q.Rational {
    let total = this.rewards[index]!;
    for (let edge = this.firstEdges[index]!; edge < this.lastEdges[index]!; edge++)
      total = Q.add(total, Q.multiply(this.probabilities[edge]!, values[this.targets[edge]!]!));
    return total;
  }

  private passageOf(index: number): Passage | undefined {
    const [location, state] = [this.locations[index]!, this.states[index]!];
    if (location.command) return this.passageFrom(location, state, MOST_STATES_IN_A_STEP);
    const value = this.post(state);
    return value === undefined ? undefined : { arrivals: [], meanCost: toRational(value) };
  }

  private numberOf(location: Location, state: State): number {
    const numbers = this.numbers[location.index]!;
    const key = keyOf(state, this.live[location.index]!);
    const known = numbers.get(key);
    if (known !== undefined) return known;
    numbers.set(key, this.size);
    this.locations.push(location);
    this.rewards.push(undefined);
    this.firstEdges.push(0);
    this.lastEdges.push(0);
    return this.states.push(state) - 1;
  }
}

/** Longer values come from a variable that grows without end. */
const MOST_BITS = 256;
const EDGES_PER_STATE = 10;
const FEW_EDGES = 8;
const MOST_STATES_IN_A_STEP = 8192;
