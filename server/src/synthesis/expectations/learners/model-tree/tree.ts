/** Grows a decision tree with a model at each leaf, greedily. */
import { compileCondition } from "../../../../algebra/compile";
import { not, type Condition } from "../../../../algebra/condition";
import { add, bracket, multiply } from "../../../../algebra/expression";
import type { Deadline } from "../../../../core/deadline";
import type { LeafFitter, Model } from "./leaves";
import type { Observation } from "./observations";
import { PRICE_OF_A_TERM } from "./regression";

export interface Tree extends Model {
  /** The conditions at its inner nodes, the root's first. */
  readonly splits: readonly Condition[];
}

export interface Grower {
  readonly fitLeaf: LeafFitter;
  readonly splits: readonly Condition[];
  readonly names: readonly string[];
  readonly deadline: Deadline;
}

export function growTree(grower: Grower, observations: readonly Observation[], depth: number): Tree {
  const { fitLeaf, names, deadline } = grower;
  const leaf = { ...fitLeaf(observations), splits: [] };
  if (depth === 0 || leaf.error < NOISE_ALLOWANCE * observations.length) return leaf;
  let best: { split: Condition; sides: Observation[][]; score: number } | undefined;
  for (const split of grower.splits) {
    deadline.check();
    const holdsAt = compileCondition(split, names);
    const sides = [true, false].map((side) => observations.filter(({ state }) => holdsAt(state) === side));
    if (sides.some((side) => side.length < SMALLEST_LEAF)) continue;
    const score = fitLeaf(sides[0]!).score + fitLeaf(sides[1]!).score + PRICE_OF_A_TERM;
    if (score < (best ?? leaf).score) best = { split, sides, score };
  }
  if (!best) return leaf;
  const [yes, no] = best.sides.map((side) => growTree(grower, side, depth - 1)) as [Tree, Tree];
  return {
    value: add(multiply(bracket(best.split), yes.value), multiply(bracket(not(best.split)), no.value)),
    error: yes.error + no.error,
    score: yes.score + no.score + PRICE_OF_A_TERM,
    splits: [best.split, ...yes.splits, ...no.splits],
  };
}

/** Noise alone gives a weighted squared error of about 1 an observation. */
const NOISE_ALLOWANCE = 1.4;
const SMALLEST_LEAF = 8;
