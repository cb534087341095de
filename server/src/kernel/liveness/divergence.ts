/** Claim: a quantity that is never negative is infinite from the initial states that can enter a region of one loop. */
import { and, compare } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { simplify } from "../../algebra/guarded-sum";
import { print } from "../../algebra/print";
import { optimumOf, type ExpectationProblem } from "../../core/problem";
import { contains, type Cost, type Supports } from "../../core/program";
import { preExpectation, withIterationCost } from "../calculus/pre-expectation";
import type { Derived } from "../derived";
import { restAfter } from "../integrability";
import { meanWhileRunning, valueThrough, type LoopProofs } from "../loop-proof";
import { postAndCost, postAtExit, type LoopView } from "../loop-view";
import { holdsIn, isPositiveConstant, staysPositive, type Limit } from "../magnitudes";
import { postIs } from "../safety";
import { alwaysAfter, BEFORE, meanOfStep } from "../steps";
import { terminationConditions, type Termination } from "../termination/termination";
import { cited, claimed } from "../verification-condition";
import { refused, timeIsInfinite, type InfiniteTime, type Shown } from "./endless";
import { entered, staged, type Entry, type Scene, type Staged } from "./entry";

export type Growth =
  /** Each iteration costs at least a constant in the mean. */
  | { readonly kind: "cost"; readonly time: InfiniteTime; readonly least: Limit }
  /** The loop ends, and its post never falls and rises by at least a constant in the mean. */
  | { readonly kind: "gain"; readonly time: InfiniteTime; readonly least: Limit; readonly ends: Termination }
  /** The mean of a weight over the runs that go on never falls, and each iteration pays a share of it. */
  | {
      readonly kind: "weight";
      readonly weight: Expression;
      readonly share: Expression;
      readonly inner: LoopProofs;
    };

export interface Divergence extends Scene {
  readonly growth: Growth;
  readonly entry: Entry;
  /** Lower bounds on the loops that follow. Without them, all that follows counts as 0. */
  readonly later?: LoopProofs;
}

/** An infinite value is at least any other. */
export interface DivergenceProof extends Divergence {
  readonly kind: "divergence";
  readonly atLeast: Expression;
  /** Whether it covers every allowed initial state. */
  readonly isEverywhere?: boolean;
}

export function divergentValue(
  problem: ExpectationProblem,
  supports: Supports,
  proof: DivergenceProof,
): Derived {
  const { from, conditions } = diverges(problem, supports, proof);
  const bound = { value: proof.atLeast, direction: "lower" } as const;
  if (!proof.isEverywhere) return { ...bound, where: from, conditions };
  const covers = {
    variables: problem.variables,
    assumption: problem.initial,
    goal: and(from, definedWhere(proof.atLeast)),
  };
  return {
    ...bound,
    conditions: [...conditions, claimed("Runs from every allowed initial state can come there.", covers)],
  };
}

export function diverges(problem: ExpectationProblem, supports: Supports, proof: Divergence): Shown {
  const stage = staged(problem, supports, proof);
  if (!stage || (proof.policy.size > 0 && optimumOf(problem) !== "max"))
    return refused("The proof is about another loop, or about one adversary only.");
  const { post, cost } = postAndCost(problem.quantity);
  const [rest, loops] = [restAfter(stage.view.loop, stage.program), proof.later];
  const after =
    rest && loops && valueThrough(rest, post, { setting: stage.setting, cost, direction: "lower", loops });
  const own = grows(proof.growth, stage, after?.value ?? E.ZERO, cost);
  const { from, conditions } = entered(problem, stage, own, proof.entry);
  const description = `${summaryOf(proof.growth)}. So the value is infinite where runs can come there.`;
  const premises = [...postIs(">=", E.ZERO, problem, supports), ...(after?.conditions ?? []), ...conditions];
  return { from, conditions: [...premises, cited("divergence", description)] };
}

/** The post is at most the value of what follows the loop, which is not negative. */
export function grows(growth: Growth, { view, setting }: Staged, post: Expression, cost: Cost): Shown {
  const { loop, running } = view;
  if (growth.kind === "weight") {
    // The value is the sum over n of the mean reward of iteration n, which is at least a share of the mean of the weight's
    // positive part. That never falls either, by Jensen's inequality.
    const { weight, share, inner } = growth;
    const next = meanWhileRunning(weight, loop, { setting, direction: "lower", loops: inner });
    const reward = rewardOf(view, post, cost);
    if (!next.value || !reward) return refused("A mean over one iteration has no closed form.");
    const conditions = [
      ...next.conditions,
      ...isPositiveConstant(share, running),
      holdsIn(running, compare(next.value, ">=", weight), `the mean of ${print(weight)} does not fall`),
      holdsIn(running, compare(reward, ">=", E.multiply(share, weight)), "an iteration pays a share of that"),
    ];
    return { from: compare(weight, ">", E.ZERO), conditions };
  }
  if (cost !== "iterations" && contains(loop.body, "while"))
    return refused("A run may stay in an inner loop, and pay no more.");
  const { from, conditions } = timeIsInfinite(growth.time, view);
  const rate =
    growth.kind === "cost" ? rewardOf(view, E.ZERO, cost) : meanOfStep(view, post, (step) => step, "min");
  const pays = staysPositive(growth.least, `the mean ${growth.kind} of an iteration`, rate, running);
  if (growth.kind === "cost") return { from, conditions: [...conditions, ...pays] };
  const isCollected = [
    ...alwaysAfter(view, compare(post, ">=", BEFORE), post, `No iteration lowers ${print(post)}.`),
    ...terminationConditions(growth.ends, "almost-sure", view),
  ];
  return { from, conditions: [...conditions, ...pays, ...isCollected] };
}

/** At most the mean cost of one iteration, plus the mean of the post where it is the last. Inner loops count as 0. */
export function rewardOf({ loop, setting }: LoopView, post: Expression, cost: Cost): Expression | undefined {
  const calculus = { variables: setting.variables, cost, optimum: "min" } as const;
  const body = preExpectation(loop.body, postAtExit({ loop, post }), calculus, () => E.ZERO);
  return body && simplify(withIterationCost(cost, body));
}

export function summaryOf(growth: Growth | InfiniteTime): string {
  switch (growth.kind) {
    case "trap":
      return "The loop has states that it never leaves";
    case "transience":
      return `From ${print(growth.threshold)} on, ${print(growth.rank)} drifts away fast enough that it may never come back`;
    case "optional-stopping":
      return `${print(growth.rank)} does not fall in the mean, so a finite mean time would contradict optional stopping`;
    case "cost":
    case "gain":
      return `${summaryOf(growth.time)}, and each iteration adds to the value`;
    case "weight":
      return `The mean of ${print(growth.weight)} over the runs that go on never falls, and each iteration pays a share of it`;
  }
}
