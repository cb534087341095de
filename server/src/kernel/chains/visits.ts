/**
 * Claim: the mean numbers of visits to the states of a finite chain give the chance of each final state. The value
 * is then a sum over those, in which the post may be irrational, or mention variables that the program leaves alone.
 */
import { entryOf } from "../../algebra/collections";
import type { Valuation } from "../../algebra/evaluate";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { mentionsAny } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { ExpectationProblem } from "../../core/problem";
import { changedBy } from "../../core/program";
import { toPoint } from "../../core/variables";
import { count } from "../../core/words";
import { meanAfter, reversed } from "../../program/chain";
import { Reachability } from "../../program/reachability";
import { noValue, type Derived } from "../derived";
import { judged } from "../verification-condition";
import { modelOf } from "./model";
import { byStart, coverage } from "./values";

export interface VisitsProof {
  readonly kind: "visits";
  readonly starts: readonly Valuation[];
  /** From each start, by the number of the state. */
  readonly visits: readonly { readonly numerators: readonly bigint[]; readonly denominator: bigint }[];
}

export function visitsValue(problem: ExpectationProblem, { starts, visits }: VisitsProof): Derived {
  const { quantity, program } = problem;
  const { chain, entries } = modelOf(problem, { starts, usesCounters: false });
  const isWhole =
    visits.length === starts.length &&
    chain.complete(visits[0]?.numerators.length ?? 0) &&
    visits.every(({ numerators, denominator }) => numerators.length === chain.size && denominator > 0n);
  if (!isWhole || quantity.kind !== "wpe" || chain.choices.length > 0)
    return noValue("The visits are those to all states of a chain.");
  const isFinal = (index: number): boolean => chain.locations[index] === chain.graph.end;
  const transient = new Reachability(chain).reaching(isFinal);
  const backwards = reversed(chain);
  const isSolved = visits.every(({ numerators, denominator }, start) =>
    numerators.every(
      (own, index) =>
        !transient[index] ||
        Q.equals(
          Q.of(index === entries[start] ? own - denominator : own),
          meanAfter(backwards, index, numerators),
        ),
    ),
  );
  const outcomes = new Map<string, { value: Expression; states: number[] }>();
  for (const index of [...transient.keys()].filter(isFinal)) {
    const value = substitute(quantity.post, toPoint(chain.valuationOf(index)));
    entryOf(outcomes, print(value), () => ({ value, states: [] })).states.push(index);
  }
  const changed = changedBy(program);
  const isKnown = [...outcomes.values()].every(({ value }) => !mentionsAny(value, changed));
  const means = visits.map(({ numerators, denominator }) =>
    E.sum(
      [...outcomes.values()].flatMap(({ value, states }) => {
        const total = states.reduce((sum, index) => sum + numerators[index]!, 0n);
        return total === 0n ? [] : E.multiply(E.number(Q.of(total, denominator)), value);
      }),
    ),
  );
  const description = `Exact execution lists the ${count(chain.size, "state")} that runs reach. A run is sure to leave those from which it can end, so the mean numbers of visits to them are the one solution of their equations, which was checked exactly.`;
  return {
    value: byStart(starts, means),
    direction: "exact",
    conditions: [...coverage(problem, starts), judged("finite chain", description, isSolved && isKnown)],
  };
}
