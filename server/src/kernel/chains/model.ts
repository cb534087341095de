/** The chain of a problem from some starts. It is made once, so a check finds the states that a search has listed. */
import { entryOf } from "../../algebra/collections";
import type { Valuation } from "../../algebra/evaluate";
import { print } from "../../algebra/print";
import type { ExpectationProblem } from "../../core/problem";
import { Chain } from "../../program/chain";
import { countersOf, layersOf, type Layer } from "../../program/counters";
import { isAt } from "../../program/states";
import { postAndCost } from "../loop-view";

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

export function modelOf(
  { variables, program, quantity }: ExpectationProblem,
  { starts, usesCounters }: Start,
): Model {
  const known = entryOf(
    entryOf(models, quantity, () => new WeakMap()),
    program,
    () => new Map(),
  );
  const measured = { variables, program, ...postAndCost(quantity) };
  const counters = usesCounters ? countersOf(measured) : [];
  return entryOf(
    known,
    [counters, ...starts.map((start) => print(isAt(start))), ...variables].join(";"),
    () => {
      const chain = new Chain(measured, counters);
      return {
        chain,
        counters,
        layers: layersOf(measured, counters),
        entries: starts.map((start) => chain.start(start)),
      };
    },
  );
}

const models = new WeakMap<object, WeakMap<object, Map<string, Model>>>();
