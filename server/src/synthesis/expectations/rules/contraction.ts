/**
 * For invariants that grow exponentially, but more slowly than the loop ends. Where the guard holds, |I| is
 * bounded by a constant times 1 plus the sum of its unbounded terms V. If for each of them the mean of
 * [guard] * V after one iteration is at most γ * V + c, with γ < 1, then m(n) = E([T > n] * V(X(n))) has
 * m(n + 1) <= γ * m(n) + c * P(T > n). If the loop ends almost surely, m(n) and so the remainder tend to 0.
 * The bound may also add multiples of the terms whose m(n) is already known to tend to 0.
 */
import { and, compare } from "../../../algebra/condition";
import { rationalValue } from "../../../algebra/evaluate";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { mentions, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import type { Context } from "../../../core/context";
import { afterIteration } from "../../../kernel/calculus/pre-expectation";
import { isNonNegative } from "../../../kernel/calculus/evident";
import { establish, samplesOf } from "./establish";
import { atState, type LoopView } from "./loop-view";
import { unboundedTerms } from "./magnitudes/terms";
import { joinEvidence, shown, type Candidate, type Evidence, type Rule } from "./rule";
import { proveTermination } from "./termination/termination";

export const contraction: Rule = {
  name: "contraction",
  async apply(candidate, context) {
    const sign = await candidate.postSign();
    const { running } = candidate.view;
    const terms = unboundedTerms(candidate.invariant, running)?.map((term) =>
      isNonNegative(term, running.region.variables) ? term : E.call("abs", [term]),
    );
    if (!sign || !terms) return undefined;
    const settled = new Map<Expression, Evidence>();
    for (let count = -1; count < settled.size;) {
      count = settled.size;
      for (const term of terms.filter((own) => !settled.has(own))) {
        const part = await proveContraction(term, [...settled.keys()], candidate, context);
        if (part) settled.set(term, part);
      }
    }
    if (settled.size < terms.length) return undefined;
    const ends = await proveTermination(candidate, "almost-sure", context);
    return ends && joinEvidence(ends, sign, ...settled.values());
  },
};

const SLACK = E.number(1_000_000);
const NEARLY_ONE = E.number(Q.of(999, 1000));

async function proveContraction(
  term: Expression,
  settled: readonly Expression[],
  { task, view }: Candidate,
  context: Context,
): Promise<Evidence | undefined> {
  const whileRunning = E.multiply(E.bracket(task.loop.guard), term);
  const next = await afterIteration({ ...task, cost: "none" }, whileRunning, "upper");
  if (!next) return undefined;
  const { changed, variables } = view.running.bounds;
  const parameters = [...namesIn(next.value)].filter(
    (name) => !changed.has(name) && variables.get(name) !== "prob",
  );
  const slack = E.multiply(
    SLACK,
    E.add(E.ONE, ...settled, ...parameters.map((name) => E.call("abs", [E.variable(name)]))),
  );
  for (const factor of [...guessedFactor(term, next.value, view), NEARLY_ONE]) {
    const goal = and(
      compare(factor, "<", E.ONE),
      compare(next.value, "<=", E.add(E.multiply(factor, term), slack)),
    );
    const description = `Over the runs that go on, one iteration shrinks the mean of ${print(term)} by a factor below 1`;
    const proof = await establish(
      view.running.region,
      goal,
      `${description}, up to smaller terms.`,
      context,
      { effort: "quick" },
    );
    if (proof) return joinEvidence(next, proof, shown(description, factor));
  }
  return undefined;
}

/** Halfway from the slope between two sampled states to 1. It mentions no variable that the loop changes. */
function guessedFactor(term: Expression, next: Expression, view: LoopView): Expression[] {
  const sized = samplesOf(view.running.region)
    .flatMap((state) => {
      const size = rationalValue(term, state);
      return size ? [{ state, size }] : [];
    })
    .sort((a, b) => Q.compare(b.size, a.size));
  const [first, second] = [sized[0], sized.find(({ size }) => !Q.equals(size, sized[0]!.size))];
  if (!first || !second) return [];
  const other = new Map(
    [...first.state].map(([name, value]) => [name, mentions(term, name) ? second.state.get(name)! : value]),
  );
  const rise = (value: Expression): Expression =>
    E.subtract(atState(value, first.state, view), atState(value, other, view));
  return [readable(E.divide(E.add(E.ONE, E.divide(rise(next), rise(term))), E.number(2)))];
}
