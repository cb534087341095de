/** What the edges of a chain alone show. A set of states is an array with a 1 for each. */
import { successorsOf, type Edges } from "./chain";

export type States = Uint8Array;
type Test = (index: number) => boolean;

/** Searches along the edges, backwards. */
export class Reachability {
  // The edges into a state form a list: its newest, and for each edge the one before it.
  private readonly newest: Int32Array;
  private readonly earlier: Int32Array;
  private readonly sources: Int32Array;

  constructor(private readonly edges: Edges) {
    const { size, targets, firstEdges, lastEdges } = edges;
    this.newest = new Int32Array(size).fill(-1);
    this.earlier = new Int32Array(targets.length);
    this.sources = new Int32Array(targets.length);
    for (let index = 0; index < size; index++) {
      for (let edge = firstEdges[index]!; edge < lastEdges[index]!; edge++) {
        this.sources[edge] = index;
        this.earlier[edge] = this.newest[targets[edge]!]!;
        this.newest[targets[edge]!] = edge;
      }
    }
  }

  /** The targets, and each state that `admits` when it is asked with an edge from there to a state of the result. */
  reaching(isTarget: Test, admits: (index: number, edge: number) => boolean = () => true): States {
    const marks = new Uint8Array(this.edges.size);
    const found: number[] = [];
    for (let index = 0; index < marks.length; index++) if (isTarget(index)) found.push(index);
    for (const index of found) marks[index] = 1;
    for (const index of found) {
      for (let edge = this.newest[index]!; edge >= 0; edge = this.earlier[edge]!) {
        const source = this.sources[edge]!;
        if (marks[source] || !admits(source, edge)) continue;
        marks[source] = 1;
        found.push(source);
      }
    }
    return marks;
  }

  /**
   * The states of a chain with no choices fall into three sets. Those that can reach no reward have the value 0.
   * From the `endless` ones a run can go on meeting rewards for ever. A run is sure to leave the `transient` ones,
   * so their equations have one solution.
   */
  fates(isRewarded: Test): { transient: States; endless: States } {
    const { firstEdges, lastEdges } = this.edges;
    const rewarded = this.reaching(isRewarded);
    const escaping = this.reaching((index) => !rewarded[index] || firstEdges[index] === lastEdges[index]);
    const endless = this.reaching((index) => !escaping[index]);
    return { transient: rewarded.map((mark, index) => mark & ~endless[index]!), endless };
  }
}

/** The states from which an adversary can make sure that a run goes on for ever and meets no reward. */
export function idleStates(chain: Edges, isRewarded: Test): States {
  const options = new Int32Array(chain.size).fill(1);
  for (const index of chain.choices) options[index] = chain.lastEdges[index]! - chain.firstEdges[index]!;
  return new Reachability(chain)
    .reaching(
      (index) => isRewarded(index) || chain.firstEdges[index] === chain.lastEdges[index],
      (index) => --options[index]! === 0,
    )
    .map((mark) => 1 - mark);
}

/** The states from which an adversary can reach a target almost surely, and a policy that does. */
export function surelyReaching(
  chain: Edges,
  isTarget: Test,
): { states: States; policy: Map<number, number> } {
  const [search, choices] = [new Reachability(chain), new Set(chain.choices)];
  for (let states: States = new Uint8Array(chain.size).fill(1); ;) {
    const [within, policy] = [states, new Map<number, number>()];
    states = search.reaching(isTarget, (index, edge) => {
      if (!choices.has(index)) return successorsOf(chain, index).every((next) => within[next]);
      policy.set(index, edge - chain.firstEdges[index]!);
      return true;
    });
    if (states.every((mark, index) => mark === within[index])) return { states, policy };
  }
}
