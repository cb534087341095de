/**
 * For invariants that grow exponentially, but more slowly than the loop ends. Where the guard holds, |I| is
 * bounded by a constant times 1 plus the sum of its unbounded terms V. If for each of them the mean of
 * [guard] * V after one iteration is at most γ * V + c, with γ < 1, then m(n) = E([T > n] * V(X(n))) has
 * m(n + 1) <= γ * m(n) + c * P(T > n). If the loop ends almost surely, m(n) and so the remainder tend to 0.
 * The bound may also add multiples of the earlier terms, whose m(n) is already known to tend to 0.
 */
import { and, compare } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { isNonNegative } from "../../program/form/evident";
import { meanWhileRunning, type LoopProofs } from "../loop-proof";
import type { LoopView } from "../loop-view";
import { areConstant, holdsIn, unboundedTerms, type Sign } from "../magnitudes";
import { refusal, type VerificationCondition } from "../verification-condition";
import { postHasSign, type Candidate, type Rule } from "./rule";

export interface Shrinking {
  readonly term: Expression;
  readonly factor: Expression;
  readonly slack: Expression;
  readonly inner: LoopProofs;
}

export const contraction: Rule<{ readonly sign: Sign; readonly terms: readonly Shrinking[] }> = {
  needs: "almost-sure",
  conditions({ sign, terms }, candidate) {
    const given = terms.map(({ term }) => print(term)).sort();
    const needed = magnitudesOfTerms(candidate)?.map(print).sort();
    if (needed?.join() !== given.join())
      return [refusal("Each unbounded term of the invariant must shrink.")];
    return [
      ...postHasSign(sign, candidate),
      ...terms.flatMap((own, index) => shrinks(own, terms.slice(0, index), candidate.view)),
    ];
  },
};

export function magnitudesOfTerms({ invariant, view: { running } }: Candidate): Expression[] | undefined {
  return unboundedTerms(invariant, running)?.map((term) =>
    isNonNegative(term, running.variables) ? term : E.call("abs", [term]),
  );
}

export function shrinks(
  { term, factor, slack, inner }: Shrinking,
  earlier: readonly Shrinking[],
  { loop, setting, running }: LoopView,
): VerificationCondition[] {
  const next = meanWhileRunning(term, loop, { setting, direction: "upper", loops: inner });
  if (!next.value) return next.conditions;
  const rest = E.multiply(slack, E.add(E.ONE, ...earlier.map((own) => own.term)));
  const goal = and(
    compare(factor, "<", E.ONE),
    compare(next.value, "<=", E.add(E.multiply(factor, term), rest)),
  );
  const statement = `up to smaller terms, one iteration shrinks the mean of ${print(term)} by a factor below 1`;
  return [...next.conditions, ...areConstant(running, factor, slack), holdsIn(running, goal, statement)];
}
