/** Claim: what runs collect in their first steps is the value if all have ended, and else at most the value. */
import type { Valuation } from "../../algebra/evaluate";
import { number, ZERO } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import type { ExpectationProblem } from "../../core/problem";
import type { Supports } from "../../core/program";
import { pointText, toPoint } from "../../core/variables";
import { Chain } from "../../program/chain";
import { isAt } from "../../program/states";
import type { Derived } from "../derived";
import { postAndCost } from "../loop-view";
import { memoised } from "../memoised";
import { postIs } from "../safety";
import { judged } from "../verification-condition";

export interface UnrollingProof {
  readonly kind: "unrolling";
  readonly state: Valuation;
  /** The work after which runs are followed no further. */
  readonly steps: number;
}

/** The supports are those of the proof of safety. They may help to show that the post is never negative. */
export function unrolledValue(
  problem: ExpectationProblem,
  proof: UnrollingProof,
  supports: Supports,
): Derived {
  const { value, isComplete } = unroll(problem, proof);
  const runs = `runs from ${pointText(toPoint(proof.state))}`;
  const description = isComplete
    ? `Exact execution follows all ${runs} to their ends.`
    : `Exact execution follows the ${runs} for some steps. The rest can only add to the value.`;
  return {
    value: number(value),
    direction: isComplete ? "exact" : "lower",
    where: isAt(proof.state),
    conditions: [
      judged("unrolling", description, true),
      ...(isComplete ? [] : postIs(">=", ZERO, problem, supports)),
    ],
  };
}

export interface Unrolling {
  /** The cost so far, and the post of the runs that have ended. */
  readonly value: Q.Rational;
  readonly isComplete: boolean;
}

/** A run is dropped where its step cannot be listed, or an adversary chooses. */
export function unroll(problem: ExpectationProblem, { state, steps }: UnrollingProof): Unrolling {
  const chain = chainOf(problem);
  const postAt = chain.atEnds(postAndCost(problem.quantity).post);
  let [value, isComplete, stepsLeft] = [Q.ZERO, true, steps];
  for (let masses = new Map([[chain.start(state), Q.ONE]]); masses.size > 0;) {
    const next = new Map<number, Q.Rational>();
    const isLate = stepsLeft <= 0;
    for (const [index, mass] of masses) {
      const isFollowed = chain.isEnd(index) || (!isLate && !chain.isChoice(index) && chain.expand(index));
      const reward = isFollowed && (chain.isEnd(index) ? postAt(index) : chain.costs[index]);
      if (!reward) {
        isComplete = false;
        continue;
      }
      value = Q.add(value, Q.multiply(mass, reward));
      const weight = Math.ceil(Math.max(chain.bitsOf(index), Q.size(mass)) / BITS_PER_STEP) ** 2;
      for (let edge = chain.firstEdges[index]!; edge < chain.lastEdges[index]!; edge++) {
        const target = chain.targets[edge]!;
        next.set(target, Q.add(next.get(target) ?? Q.ZERO, Q.multiply(mass, chain.probabilities[edge]!)));
        stepsLeft -= weight;
      }
    }
    masses = next;
  }
  return { value, isComplete };
}

/** A step on longer numbers counts as several. */
const BITS_PER_STEP = 128;
const chainOf = memoised(
  (problem: ExpectationProblem) => new Chain({ ...problem, ...postAndCost(problem.quantity) }),
);
