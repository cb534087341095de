/** From one location of a graph to the next stops: the exact distribution of where a run arrives, and its cost. */
import { entryOf } from "../algebra/collections";
import * as Q from "../algebra/rational";
import { COST_OF_ENDING, type Cost } from "../core/program";
import type { Graph, Location } from "./graph";
import { keyOf, toRational, type State } from "./layout";

export interface Arrival {
  readonly location: Location;
  readonly state: State;
  /** Positive. */
  readonly probability: Q.Rational;
}

export interface Passage {
  /** A state may come more than once. */
  readonly arrivals: readonly Arrival[];
  readonly meanCost: Q.Rational;
}

/**
 * From a location at which no adversary chooses. Nothing where a probability or a cost is not known, or more than
 * `most` states are at one location.
 */
export type Passages = (from: Location, state: State, most: number) => Passage | undefined;

/** States that agree in the live slots of their location may be merged. */
export function passagesOf(graph: Graph, cost: Cost, live: readonly (readonly number[])[]): Passages {
  const { locations, layout } = graph;
  const ticks = locations.map(({ command }) =>
    cost === "ticks" && command?.kind === "tick" ? layout.value(command.cost) : undefined,
  );
  const times = rememberedProduct();
  return (from, start, most) => {
    const waiting: (Arrival[] | undefined)[] = [[{ location: from, state: start, probability: Q.ONE }]];
    const arrivals: Arrival[] = [];
    let meanCost = Q.ZERO;
    for (let offset = 0; offset < waiting.length; offset++) {
      let here = waiting[offset];
      if (!here) continue;
      if (here.length > Math.min(most, FEW_STATES)) here = merged(here, live);
      if (here.length > most) return undefined;
      for (const { location, state, probability } of here) {
        const tick = ticks[location.index];
        if (tick) {
          const amount = tick(state);
          if (amount === undefined) return undefined;
          meanCost = Q.add(meanCost, Q.multiply(probability, toRational(amount)));
        }
        const moves = location.step(state);
        if (moves.length * here.length > MOVES_PER_STATE * most) return undefined;
        for (const move of moves) {
          if (!move.probability) return undefined;
          const share = times(probability, move.probability);
          if (costOfBranch(location, move.branch) === cost)
            meanCost = meanCost === Q.ZERO ? share : Q.add(meanCost, share);
          const next = location.next[move.branch]!;
          const list = next.isStop ? arrivals : (waiting[next.index - from.index] ??= []);
          list.push({ location: next, state: move.state, probability: share });
        }
      }
    }
    return { arrivals, meanCost };
  };
}

/** The cost under which taking a branch counts 1. */
function costOfBranch({ command }: Location, branch: number): Cost | undefined {
  if (command?.kind === "while") return branch === 0 ? "iterations" : undefined;
  const isEnding = (command?.kind === "assert" || command?.kind === "observe") && branch === 1;
  return isEnding ? COST_OF_ENDING[command.kind] : undefined;
}

/** Each state once at each location, with the sum of its probabilities. */
export function merged(arrivals: readonly Arrival[], live: readonly (readonly number[])[]): Arrival[] {
  const byKey = new Map<string, Arrival>();
  for (const arrival of arrivals) {
    const { index } = arrival.location;
    const key = keyOf(arrival.state, live[index]!) + index;
    const known = byKey.get(key);
    byKey.set(
      key,
      known ? { ...known, probability: Q.add(known.probability, arrival.probability) } : arrival,
    );
  }
  return [...byKey.values()];
}

const FEW_STATES = 8;
const MOVES_PER_STATE = 16;
const MOST_PRODUCTS = 4096;

/** Most programs multiply the same few constants in every state, and a large chain then shares the results. */
function rememberedProduct(): (a: Q.Rational, b: Q.Rational) => Q.Rational {
  const products = new Map<Q.Rational, Map<Q.Rational, Q.Rational>>();
  let count = 0;
  return (a, b) => {
    if (a === Q.ONE || b === Q.ONE) return a === Q.ONE ? b : a;
    const known = products.get(a)?.get(b);
    if (known) return known;
    const product = Q.multiply(a, b);
    if (count++ < MOST_PRODUCTS) entryOf(products, a, () => new Map()).set(b, product);
    return product;
  };
}
