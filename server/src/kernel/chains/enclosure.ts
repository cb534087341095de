/**
 * Claim: numbers for the states of a chain that no step moves to the wrong side are a bound on the value. The chain may
 * be cut off, with another bound for the states at its frontier. The numbers are doubles, and every rounding is allowed for.
 */
import { rationalValue } from "../../algebra/evaluate";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { mentionsOnly } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { optimumOf, type ExpectationProblem } from "../../core/problem";
import { loopsOf, type Site, type Supports } from "../../core/program";
import { count } from "../../core/words";
import { following, successorsOf, type Edges, type Policy } from "../../program/chain";
import { rewardsOf } from "../../program/counters";
import { idleStates } from "../../program/reachability";
import { isAt } from "../../program/states";
import { noValue, type Derived } from "../derived";
import { integrabilityConditions } from "../integrability";
import type { InvariantProof } from "../invariants";
import { valueThrough } from "../loop-proof";
import { postAndCost } from "../loop-view";
import { memoised } from "../memoised";
import { postIs } from "../safety";
import { judged, type VerificationCondition } from "../verification-condition";
import { modelOf, type Model, type Start } from "./model";
import { byStart, coverage } from "./values";

export interface Truncation extends Start {
  readonly direction: "lower" | "upper";
  /** The states from this number on are the frontier. */
  readonly expanded: number;
  /** What bounds the value at the frontier: a number, or the invariants of the outermost loops. */
  readonly rest?: { readonly kind: "constant"; readonly bound: Q.Rational } | InvariantProof;
}

export interface EnclosureProof extends Truncation {
  readonly kind: "enclosure";
  /** Whether it is about its first start only, and not about every allowed initial state. */
  readonly isLocal: boolean;
  readonly policy: Policy;
  readonly bounds: Float64Array;
}

/** A chain in which each state of the frontier is an end. */
export interface Truncated extends Edges {
  /** Each is within two units in the last place, and 0 only where the reward is. NaN where it is not known. */
  readonly rewards: Float64Array;
  readonly chances: Float64Array;
  readonly conditions: readonly VerificationCondition[];
}

export const enclosedValue = memoised(checkedValue, (problem, proof, supports) => [proof, problem, supports]);

function checkedValue(problem: ExpectationProblem, proof: EnclosureProof, supports: Supports): Derived {
  const { starts, direction, bounds, isLocal } = proof;
  const { entries, layers } = modelOf(problem, proof);
  const chain = truncated(problem, proof, supports);
  if (chain?.size !== bounds.length || !bounds.every(Number.isFinite))
    return noValue("The bounds are those of all states.");
  const edges = isForAll(problem, direction) ? chain : following(proof.policy, chain);

  const sign = direction === "upper" ? 1 : -1;
  const options = new Set(edges.choices);
  // A step from numbers other than 0 must leave room. So where a run can idle for ever, only 0 passes.
  const isInductive = bounds.every((bound, index) => {
    if (options.has(index))
      return successorsOf(edges, index).every((next) => sign * bound >= sign * bounds[next]!);
    const { mean, error } = stepAt(chain, edges, index, bounds);
    return sign * (bound - mean) >= error;
  });
  const counted = E.sum(
    layers.slice(0, -1).map(({ coefficient, atStart }) => E.multiply(coefficient, atStart)),
  );
  const description = `Exact execution lists ${count(chain.size, "state")}. Each has a number that is at ${sign > 0 ? "least" : "most"} its reward plus the mean number after a step, allowing for rounding, and so bounds its value.`;
  const atStarts = entries.map((entry) => E.number(Q.fromNumber(bounds[entry]!)));
  const conditions = [...chain.conditions, judged("enclosure", description, isInductive)];
  return isLocal
    ? { value: E.add(counted, atStarts[0]!), direction, where: isAt(starts[0]!), conditions }
    : {
        value: E.add(counted, byStart(starts, atStarts)),
        direction,
        conditions: [...coverage(problem, starts), ...conditions],
      };
}

/** Whether a bound from this side must hold for every option of an adversary. From the other, one policy shows it. */
export function isForAll(problem: ExpectationProblem, direction: Truncation["direction"]): boolean {
  return optimumOf(problem) !== (direction === "upper" ? "min" : "max");
}

/** A state's reward plus the mean of the values after its step, and more than rounding can have changed that by. */
export function stepAt(
  { rewards, chances }: Truncated,
  { firstEdges, lastEdges, targets }: Edges,
  index: number,
  values: Float64Array,
): { mean: number; error: number } {
  let mean = rewards[index]!;
  let magnitude = mean === 0 ? 0 : Math.abs(mean) + TINY;
  for (let edge = firstEdges[index]!; edge < lastEdges[index]!; edge++) {
    const value = values[targets[edge]!]!;
    if (value === 0) continue;
    mean += chances[edge]! * value;
    magnitude += (chances[edge]! + TINY) * Math.abs(value) + TINY;
  }
  return { mean, error: (lastEdges[index]! - firstEdges[index]! + 8) * Number.EPSILON * magnitude };
}

/** Its product with the precision covers what is lost where a number underflows. */
const TINY = 1e-300;

/** Nothing where the counters cannot be taken for rewards. */
export function truncated(
  problem: ExpectationProblem,
  truncation: Truncation,
  supports: Supports,
): Truncated | undefined {
  const model = modelOf(problem, truncation);
  const { chain } = model;
  const size = chain.explore(truncation.expanded);
  const isOpen = (index: number): boolean => index < truncation.expanded && chain.costs[index] !== undefined;
  const counted = model.counters.length > 0 ? countedRewards(model) : [];
  if (!counted || truncation.expanded < counted.length) return undefined;
  const rest = restOf(problem, truncation, model, supports);
  const postAt = chain.atEnds(postAndCost(problem.quantity).post);
  const nearest = rememberedDouble();
  let hasFrontier = false;
  const rewards = new Float64Array(size).map((_, index) => {
    const isFrontier = !chain.isEnd(index) && !isOpen(index);
    hasFrontier ||= isFrontier;
    const reward =
      counted[index] ??
      (isFrontier ? rest.at(index) : chain.isEnd(index) ? postAt(index) : chain.costs[index]);
    return reward ? nearest(reward) || Q.sign(reward) * Number.MIN_VALUE : NaN;
  });
  return {
    size,
    firstEdges: chain.firstEdges,
    lastEdges: new Int32Array(size).map(
      (_, index) => (isOpen(index) ? chain.lastEdges : chain.firstEdges)[index]!,
    ),
    targets: chain.targets,
    probabilities: chain.probabilities,
    choices: chain.choices.filter(isOpen),
    rewards,
    chances: new Float64Array(chain.targets.length).map((_, edge) => nearest(chain.probabilities[edge]!)),
    conditions: hasFrontier ? rest.conditions() : [],
  };
}

const countedRewards = memoised(rewardsWithCounters, (model) => [model, model.chain.costs.every(Boolean)]);

/** Where the post is linear in the counters and every run reaches the program's end, what they gain is a reward. */
function rewardsWithCounters({ chain, layers }: Model): Q.Rational[] | undefined {
  const weights = layers
    .slice(0, -1)
    .map(({ exponents, coefficient }) =>
      exponents.reduce((a, b) => a + b) === 1 ? E.constantOf(coefficient) : undefined,
    );
  const isWhole = chain.costs.every(Boolean) && !chain.locations.includes(chain.graph.stopped);
  if (!isWhole || !weights.every((own) => own !== undefined) || idleStates(chain, () => false).includes(1))
    return undefined;
  const scale = Q.commonDenominator(weights);
  const solved = weights.map((own) =>
    new Array<bigint>(chain.size).fill((own.numerator * scale) / own.denominator),
  );
  return rewardsOf(chain, layers, solved, scale)?.map((reward) => Q.divide(reward, Q.of(scale)));
}

/** A bound on the value from a state on, and what it rests on. */
function restOf(
  problem: ExpectationProblem,
  { rest, direction }: Truncation,
  { chain }: Model,
  supports: Supports,
): { at: (index: number) => Q.Rational | undefined; conditions: () => VerificationCondition[] } {
  const { post, cost } = postAndCost(problem.quantity);
  if (rest?.kind === "constant") {
    // A run that never ends, fails or is rejected has the post 0.
    const most = cost === "ticks" || cost === "iterations" ? undefined : Q.of(cost === "none" ? 0 : 1);
    const isBound =
      direction === "lower" ? Q.sign(rest.bound) <= 0 : most && Q.compare(rest.bound, most) >= 0;
    return {
      at: () => (isBound ? rest.bound : undefined),
      conditions: () => postIs(direction === "lower" ? ">=" : "<=", E.number(rest.bound), problem, supports),
    };
  }
  const sites = loopsOf(problem.program).map(({ site }) => site);
  if (!rest || new Set(sites).size < sites.length) return { at: () => undefined, conditions: () => [] };
  const invariants = new Map<Site, Expression>();
  const prepared = (invariant: Expression, site: Site): Expression =>
    invariants.set(site, invariant).get(site)!;
  const setting = { variables: problem.variables, supports, optimum: optimumOf(problem) };
  const walked = { setting, cost, direction, loops: rest.loops, prepared };
  const { conditions } = valueThrough(problem.program, post, walked);
  return {
    at: (index) => {
      const { command } = chain.locations[index]!;
      const [invariant, state] = [
        command?.kind === "while" && invariants.get(command.site),
        chain.valuationOf(index),
      ];
      return invariant && mentionsOnly(invariant, state) ? rationalValue(invariant, state) : undefined;
    },
    conditions: () => [...conditions, ...integrabilityConditions(problem, setting, rest.integrability)],
  };
}

/** The same few fractions recur all over a chain. */
function rememberedDouble(): (rational: Q.Rational) => number {
  let [last, double] = [Q.ZERO, 0];
  return (rational) => (rational === last ? double : (double = Q.toNumber((last = rational))));
}
