/** The chain of a problem from some starts. It is made once, so a check finds the states that a search has listed. */
import type { Valuation } from "../../algebra/evaluate";
import { print } from "../../algebra/print";
import type { ExpectationProblem } from "../../core/problem";
import { Chain, type Measured } from "../../program/chain";
import { countersOf, layersOf, type Layer } from "../../program/counters";
import { isAt } from "../../program/states";
import { postAndCost } from "../loop-view";
import { memoised } from "../memoised";

export interface Start {
  /** Values of some variables, which allowed initial states have. */
  readonly starts: readonly Valuation[];
  /** Whether the counters are kept out of the states. */
  readonly usesCounters: boolean;
}

export interface Model {
  readonly chain: Chain;
  /** The number of each start. */
  readonly entries: readonly number[];
  readonly counters: readonly string[];
  readonly layers: readonly Layer[];
}

export function modelOf(problem: ExpectationProblem, { starts, usesCounters }: Start): Model {
  const measured = { ...problem, ...postAndCost(problem.quantity) };
  return modelWith(measured, usesCounters ? countersOf(measured) : [], starts);
}

const modelWith = memoised(
  (measured: Measured, counters: readonly string[], starts: readonly Valuation[]): Model => {
    const chain = new Chain(measured, counters);
    const entries = starts.map((start) => chain.start(start));
    return { chain, entries, counters, layers: layersOf(measured, counters) };
  },
  ({ program, post, cost, variables }, counters, starts) => [
    program,
    post,
    [cost, counters, ...starts.map((start) => print(isAt(start))), ...variables].join(";"),
  ],
);
