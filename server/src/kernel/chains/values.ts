/**
 * Claim: where runs reach finitely many states, the one solution of their equations is the value. With an adversary
 * they are the equations of one policy, and no other choice may do better.
 */
import { all, any, compare, type Condition } from "../../algebra/condition";
import type { Valuation } from "../../algebra/evaluate";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { optimumOf, type ExpectationProblem, type Optimum } from "../../core/problem";
import { pointText, toPoint } from "../../core/variables";
import { count } from "../../core/words";
import { following, meanAfter, successorsOf, type Chain, type Policy } from "../../program/chain";
import { rewardsOf } from "../../program/counters";
import { idleStates, Reachability, surelyReaching } from "../../program/reachability";
import { isAt } from "../../program/states";
import { noValue, type Derived } from "../derived";
import { memoised } from "../memoised";
import { claimed, judged, refusal, type VerificationCondition } from "../verification-condition";
import { modelOf, type Model, type Start } from "./model";

export interface ChainProof extends Start {
  readonly kind: "chain";
  readonly policy: Policy;
  /** For each monomial in the counters, its coefficient in the value of each state, times the denominator. */
  readonly numerators: readonly (readonly bigint[])[];
  readonly denominator: bigint;
}

export const chainValue = memoised(checkedValue);

function checkedValue(problem: ExpectationProblem, proof: ChainProof): Derived {
  const { starts, policy, numerators, denominator } = proof;
  const model = modelOf(problem, proof);
  const { chain, entries, counters, layers } = model;
  const isWhole =
    chain.complete(numerators[0]?.length ?? 0) && numerators.every(({ length }) => length === chain.size);
  const rewards = layers.map(
    (_, layer) =>
      isWhole && numerators[layer] && rewardsOf(chain, layers, numerators.slice(0, layer), denominator),
  );
  if (denominator <= 0n || !rewards.every((own) => typeof own === "object"))
    return noValue("The values are those of all states.");
  const optimumAt = (layer: number): Optimum | undefined =>
    layer === layers.length - 1 ? optimumOf(problem) : undefined;
  const isSolved = rewards.every((own, layer) =>
    solves(model, policy, own, numerators[layer]!, optimumAt(layer)),
  );
  const hasChoices = chain.choices.length > 0;
  // An adversary that can put off the end can leave a counter with no mean.
  const isEndedByAll = !hasChoices || counters.length === 0 || !idleStates(chain, () => false).includes(1);
  const description = [
    `Exact execution lists the ${count(chain.size, "state")} that runs reach. Those that can reach no reward have the value 0.`,
    "A run is sure to leave the others, so their equations have one solution, which was checked exactly.",
    ...(counters.length > 0
      ? [`Each value is a polynomial in ${counters.join(" and ")}, with equations for each coefficient.`]
      : []),
    ...(hasChoices
      ? ["They are those of one policy, and neither another choice nor going on for ever does better."]
      : []),
  ].join(" ");
  const atStarts = entries.map((entry) =>
    E.sum(
      layers.map(({ atStart }, layer) =>
        E.multiply(E.number(Q.of(numerators[layer]![entry]!, denominator)), atStart),
      ),
    ),
  );
  return {
    value: byStart(starts, atStarts),
    direction: "exact",
    conditions: [
      ...coverage(problem, starts),
      judged("finite chain", description, isSolved && isEndedByAll),
      equations(model, proof, rewards.at(-1)!),
    ],
  };
}

/** The starts give values to the same variables, no two give the same, and no allowed initial state is left out. */
export function coverage(
  { variables, initial }: ExpectationProblem,
  starts: readonly Valuation[],
): VerificationCondition[] {
  const cases = starts.map(isAt);
  const isAlike = starts.every((start) => [...start.keys()].join() === [...starts[0]!.keys()].join());
  if (!isAlike || new Set(cases.map(print)).size < starts.length)
    return [refusal("The starts are disjoint.")];
  const description = "Every allowed initial state is one of those that the chain starts from.";
  return starts[0]?.size === 0
    ? []
    : [claimed(description, { variables, assumption: initial, goal: any(cases) })];
}

export function byStart(starts: readonly Valuation[], values: readonly Expression[]): Expression {
  if (starts.length === 1) return values[0]!;
  return E.sum(starts.map((start, index) => E.multiply(E.bracket(isAt(start)), values[index]!)));
}

/** Whether the values are the policy's, and the extreme over all adversaries; with no optimum, every adversary's. */
function solves(
  { chain, entries }: Model,
  policy: Policy,
  rewards: readonly Q.Rational[],
  values: readonly bigint[],
  optimum: Optimum | undefined,
): boolean {
  const isRewarded = (index: number): boolean => !Q.isZero(rewards[index]!);
  const edges = following(policy, chain);
  const { transient, endless } = new Reachability(edges).fates(isRewarded);
  const isPolicys = values.every((value, index) =>
    transient[index]
      ? Q.equals(Q.of(value), Q.add(rewards[index]!, meanAfter(edges, index, values)))
      : value === 0n,
  );
  if (!isPolicys || entries.some((entry) => endless[entry])) return false;
  if (chain.choices.length === 0) return true;
  const isNoBetter = (other: bigint, own: bigint): boolean =>
    other === own || (optimum === "max" ? other < own : optimum === "min" && other > own);
  const idle = idleStates(chain, isRewarded);
  return (
    (!endless.includes(1) || (optimum === "min" && isEndlessForAll(chain, endless, idle))) &&
    values.every((value, index) => !idle[index] || isNoBetter(0n, value)) &&
    chain.choices.every((index) =>
      successorsOf(chain, index).every((next) => endless[next] || isNoBetter(values[next]!, values[index]!)),
    )
  );
}

/** From these states, no adversary is sure to stop paying. So it may as well keep away from them. */
function isEndlessForAll(chain: Chain, endless: Uint8Array, idle: Uint8Array): boolean {
  const { states } = surelyReaching(chain, (index) => chain.isEnd(index) || idle[index] === 1);
  return endless.every((mark, index) => !mark || !states[index]);
}

const MOST_PRINTED_STATES = 200;

/** For another solver to check: the equations of all states or, in a large chain, those of the starts. */
function equations(
  { chain, entries, counters }: Model,
  { starts, policy, numerators, denominator }: ChainProof,
  rewards: readonly Q.Rational[],
): VerificationCondition {
  const edges = following(policy, chain);
  const { endless } = new Reachability(edges).fates((index) => !Q.isZero(rewards[index]!));
  const isWhole = chain.size <= MOST_PRINTED_STATES;
  const shown = isWhole ? [...rewards.keys()].filter((index) => !endless[index]) : entries;
  const mentioned = [...new Set([...shown, ...shown.flatMap((index) => successorsOf(chain, index))])];
  const unknown = (index: number): Expression => E.variable(`state${index}`);
  const valueOf = (index: number): Expression => E.number(Q.of(numerators.at(-1)![index]!, denominator));
  const equation = (index: number): Condition => {
    const terms = [E.number(Q.divide(rewards[index]!, Q.of(denominator)))];
    for (let edge = edges.firstEdges[index]!; edge < edges.lastEdges[index]!; edge++)
      terms.push(E.multiply(E.number(edges.probabilities[edge]!), unknown(edges.targets[edge]!)));
    return compare(unknown(index), "==", E.sum(terms));
  };
  const named = entries.map((entry, at) => {
    const from = starts[at]!.size > 0 ? ` from ${pointText(toPoint(starts[at]!))}` : "";
    return `A run${from} starts in state${entry}, whose value is ${print(valueOf(entry))}.`;
  });
  const values = counters.length > 0 ? `With 0 for ${counters.join(" and ")}, the values` : "The values";
  return claimed(
    `${values} satisfy the equations of ${isWhole ? "the chain" : "its starts"}. ${named.join(" ")}`,
    {
      variables: new Map(mentioned.map((index) => [print(unknown(index)), "real"])),
      assumption: all(mentioned.map((index) => compare(unknown(index), "==", valueOf(index)))),
      goal: all(shown.map(equation)),
    },
  );
}
