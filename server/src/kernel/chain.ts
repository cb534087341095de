/** Claim: where runs reach finitely many states, the one solution of their equations is the value. */
import { entryOf } from "../algebra/collections";
import { all, any, compare } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import type { ExpectationProblem } from "../core/problem";
import { pointText, toPoint } from "../core/variables";
import { count } from "../core/words";
import { withoutCounters, type Accumulated } from "../program/accumulators";
import { Chain } from "../program/chain";
import { fateOf } from "../program/reachability";
import { isAt } from "../program/states";
import type { Derived } from "./derived";
import { postAndCost } from "./loop-view";
import { claimed, judged, refusal, type VerificationCondition } from "./verification-condition";

export interface ChainProof {
  readonly kind: "chain";
  /** Values of the same variables, one of which every allowed initial state has. */
  readonly starts: readonly Valuation[];
  /** By the number of the state. */
  readonly values: readonly Q.Rational[];
}

export interface Model extends Pick<Accumulated, "offset" | "counters"> {
  readonly chain: Chain;
  /** The number of each start. */
  readonly entries: readonly number[];
}

/** The chain from some starts. It is made once, so a check finds the states that a search has listed. */
export function modelOf(problem: ExpectationProblem, starts: readonly Valuation[]): Model {
  const known = entryOf(models, problem, () => new Map());
  return entryOf(known, starts.map((start) => print(isAt(start))).join(";"), () => {
    const accumulated = withoutCounters({ program: problem.program, ...postAndCost(problem.quantity) });
    const chain = new Chain(accumulated);
    return { ...accumulated, chain, entries: starts.map((start) => chain.start(start)) };
  });
}

export function chainValue(problem: ExpectationProblem, { starts, values }: ChainProof): Derived {
  const model = modelOf(problem, starts);
  const { chain, entries, offset, counters } = model;
  if (!chain.complete(values.length) || chain.size !== values.length) {
    return {
      value: E.ZERO,
      direction: "exact",
      conditions: [refusal("The values are those of all states.")],
    };
  }
  const { isRewarded, isTransient, endsAlmostSurely } = fateOf(chain);
  const isSolved = values.every((value, index) =>
    Q.equals(value, isRewarded[index] ? chain.meanAfter(index, values) : Q.ZERO),
  );
  const ending =
    counters.length > 0 ? ` Almost every run ends, so what ${counters.join(" and ")} gain is a reward.` : "";
  const listing = judged(
    "finite chain",
    `Exact execution lists the ${count(chain.size, "state")} that runs reach. Those that can reach no reward have the value 0. A run is sure to leave the others, so their equations have one solution, which was checked exactly.${ending}`,
    isSolved && isTransient && (endsAlmostSurely || counters.length === 0),
  );
  const atStarts = entries.map((entry) => E.number(values[entry]!));
  return {
    value: E.add(offset, byStart(starts, atStarts)),
    direction: "exact",
    conditions: [...coverage(problem, starts), listing, equations(model, starts, values)],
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

const models = new WeakMap<ExpectationProblem, Map<string, Model>>();
const MOST_PRINTED_STATES = 200;

/** For another solver to check: the equations of all states or, in a large chain, those of the starts. */
function equations(
  { chain, entries }: Model,
  starts: readonly Valuation[],
  values: readonly Q.Rational[],
): VerificationCondition {
  const isWhole = chain.size <= MOST_PRINTED_STATES;
  const shown = isWhole ? [...values.keys()] : entries;
  const mentioned = [...new Set([...shown, ...shown.flatMap((index) => chain.successorsOf(index))])];
  const unknown = (index: number): Expression => E.variable(`state${index}`);
  const rightSide = (index: number): Expression =>
    E.sum([
      E.number(chain.rewards[index]!),
      ...chain
        .successorsOf(index)
        .map((next, at) =>
          E.multiply(E.number(chain.probabilities[chain.firstEdges[index]! + at]!), unknown(next)),
        ),
    ]);
  const named = entries.map((entry, at) => {
    const from = starts[at]!.size > 0 ? ` from ${pointText(toPoint(starts[at]!))}` : "";
    return `A run${from} starts in state${entry}, whose value is ${Q.toString(values[entry]!)}.`;
  });
  return claimed(
    `The values satisfy the equations of ${isWhole ? "the chain" : "its starts"}. ${named.join(" ")}`,
    {
      variables: new Map(mentioned.map((index) => [print(unknown(index)), "real"])),
      assumption: all(mentioned.map((index) => compare(unknown(index), "==", E.number(values[index]!)))),
      goal: all(shown.map((index) => compare(unknown(index), "==", rightSide(index)))),
    },
  );
}
