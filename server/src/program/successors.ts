/** The exact distribution of states after a statement without loops, by the names of their variables. */
import { copyOf, entryOf } from "../algebra/collections";
import type { Valuation } from "../algebra/evaluate";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import { allOperandsOf, changedBy, type Cost, type Statement } from "../core/program";
import { Graph } from "./graph";
import { toRational } from "./layout";
import { merged, passagesOf } from "./passage";

export interface Successor {
  readonly state: Valuation;
  /** Positive. */
  readonly probability: Q.Rational;
}

export interface Step {
  /** Each state comes once. Runs that fail or are rejected are left out. */
  readonly successors: readonly Successor[];
  /** Its mean. */
  readonly cost: Q.Rational;
}

/**
 * Nothing where a run meets a loop, an adversary or a bad probability, ends with a value that cannot be listed or is undefined
 * or irrational, or where there are more than `most` states at once.
 */
export function stepFrom(
  statement: Statement,
  state: Valuation,
  most = 4096,
  cost: Cost = "ticks",
): Step | undefined {
  const known = entryOf(listings, statement, () => new Map());
  return entryOf(known, cost, () => listingOf(statement, cost))(state, Math.max(1, most));
}

type Listing = (state: Valuation, most: number) => Step | undefined;

const listings = new WeakMap<Statement, Map<Cost, Listing>>();

function listingOf(statement: Statement, cost: Cost): Listing {
  const changed = [...changedBy(statement)];
  const graph = new Graph(statement, [...changed, ...variablesOf(...allOperandsOf(statement))]);
  const { layout, entry, end } = graph;
  const live = graph.liveSlots(layout.names);
  const passageFrom = passagesOf(graph, cost, live);
  return (start, most) => {
    if (entry === end) return { successors: [{ state: start, probability: Q.ONE }], cost: Q.ZERO };
    const passage = entry.isStop ? undefined : passageFrom(entry, layout.stateOf(start), most);
    if (!passage) return undefined;
    const arrivals = passage.arrivals.length > 1 ? merged(passage.arrivals, live) : passage.arrivals;
    if (arrivals.length > most) return undefined;
    const successors: Successor[] = [];
    for (const { location, state, probability } of arrivals) {
      if (location === graph.stopped) continue;
      if (location !== end) return undefined;
      const valuation = copyOf(start);
      for (const [slot, name] of changed.entries()) {
        if (state[slot] === undefined) return undefined;
        valuation.set(name, toRational(state[slot]));
      }
      successors.push({ state: valuation, probability });
    }
    return { successors, cost: passage.meanCost };
  };
}
