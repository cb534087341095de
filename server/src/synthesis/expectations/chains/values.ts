/** The exact values of a complete chain and, by policy iteration, the best policy of its adversary. */
import * as Q from "../../../algebra/rational";
import type { Budget } from "../../../core/budget";
import type { Optimum } from "../../../core/problem";
import type { ChainProof } from "../../../kernel/chains/values";
import { following, successorsOf, type Edges } from "../../../program/chain";
import { rewardsOf } from "../../../program/counters";
import type { Model } from "../../../kernel/chains/model";
import { idleStates, Reachability, surelyReaching, type States } from "../../../program/reachability";
import { solveExactly } from "./lifting";

export type Solution = Pick<ChainProof, "policy" | "numerators" | "denominator">;

/** `endless` where a run from a start collects rewards for ever. It throws `OutOfWork`. */
export function valuesOf(
  { chain, entries, layers }: Model,
  optimum: Optimum | undefined,
  budget: Budget,
): Solution | "endless" | undefined {
  let solution: Solution = { policy: new Map(), numerators: [], denominator: 1n };
  for (const layer of layers) {
    const rewards = rewardsOf(chain, layers, solution.numerators, solution.denominator);
    if (!rewards) return undefined;
    const isRewarded = (index: number): boolean => !Q.isZero(rewards[index]!);
    const policy = firstPolicy(chain, isRewarded);
    for (;;) {
      const edges = following(policy, chain);
      const { transient, endless } = new Reachability(edges).fates(isRewarded);
      if (entries.some((entry) => endless[entry])) return "endless";
      const values = solveExactly(edges, transient, rewards, budget);
      if (!values) return undefined;
      const { numerators, denominator } = values;
      const isBetter = (a: bigint, b: bigint): boolean => (optimum === "min" ? a < b : a > b);
      if (layer === layers.at(-1) && improve(policy, chain, numerators, endless, optimum, isBetter)) continue;
      solution = {
        policy,
        numerators: [
          ...solution.numerators.map((own) => own.map((value) => value * denominator)),
          numerators,
        ],
        denominator: solution.denominator * denominator,
      };
      break;
    }
  }
  return solution;
}

/** It idles where it can, and elsewhere makes sure to end or idle. Strict improvements of it lead to the optimum. */
export function firstPolicy(chain: Edges, isRewarded: (index: number) => boolean): Map<number, number> {
  if (chain.choices.length === 0) return new Map();
  const idle = idleStates(chain, isRewarded);
  const { policy } = surelyReaching(
    chain,
    (index) => chain.firstEdges[index] === chain.lastEdges[index] || idle[index] === 1,
  );
  for (const index of chain.choices.filter((own) => idle[own]))
    policy.set(
      index,
      successorsOf(chain, index).findIndex((next) => idle[next]),
    );
  return policy;
}

/** Switches each choice to its best option, if that is strictly better. Says whether any was. */
export function improve<T>(
  policy: Map<number, number>,
  chain: Edges,
  values: ArrayLike<T>,
  endless: States,
  optimum: Optimum | undefined,
  isBetter: (a: T, b: T) => boolean,
): boolean {
  const beats = (a: number, b: number): boolean =>
    endless[a] || endless[b]
      ? endless[a] !== endless[b] && !endless[a] === (optimum === "min")
      : isBetter(values[a]!, values[b]!);
  let isImproved = false;
  for (const index of optimum ? chain.choices : []) {
    const options = successorsOf(chain, index);
    const current = policy.get(index) ?? 0;
    const best = options.reduce(
      (leader, next, option) => (beats(next, options[leader]!) ? option : leader),
      current,
    );
    policy.set(index, best);
    isImproved ||= best !== current;
  }
  return isImproved;
}
