/** Searches for the order, factors and slacks with which the terms of an invariant shrink. */
import { rationalValue } from "../../../algebra/evaluate";
import { polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { mentions, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { atWorst, type LoopView } from "../../../kernel/loop-view";
import { magnitudesOfTerms, shrinks, type Shrinking } from "../../../kernel/rules/contraction";
import { solveInequalities, unknown } from "../bounds/farkas";
import { afterIteration } from "../calculus";
import { atState, sampledLimit } from "./constants";
import { establishes, samplesOf } from "./establish";
import type { Attempt } from "./rule-searches";

export async function shrinkingTerms(attempt: Attempt): Promise<Shrinking[] | undefined> {
  const terms = magnitudesOfTerms(attempt);
  if (!terms) return undefined;
  const settled: Shrinking[] = [];
  for (let count = -1; count < settled.length;) {
    count = settled.length;
    for (const term of terms.filter((own) => !settled.some((known) => known.term === own))) {
      const found = await shrinkingOf(term, settled, attempt);
      if (found) settled.push(found);
    }
  }
  return settled.length === terms.length ? settled : undefined;
}

async function shrinkingOf(
  term: Expression,
  earlier: readonly Shrinking[],
  { question, view, context }: Attempt,
): Promise<Shrinking | undefined> {
  const whileRunning = E.multiply(E.bracket(view.loop.guard), term);
  const next = await afterIteration(
    { ...question, setting: atWorst(question.setting, view.loop), cost: "none" },
    whileRunning,
    "upper",
  );
  if (!next) return undefined;
  const { changed, variables } = view.running.bounds;
  const parameters = [...namesIn(next.value)].filter(
    (name) => !changed.has(name) && variables.get(name) !== "prob",
  );
  const size = E.add(E.ONE, ...parameters.map((name) => E.call("abs", [E.variable(name)])));
  const [ownFactor, ownSlack] = [unknown("factor"), E.multiply(unknown("slack"), size)];
  const rest = E.multiply(ownSlack, E.add(E.ONE, ...earlier.map((own) => own.term)));
  const holdsWith = async (factor: Expression, slack: Expression): Promise<Shrinking | undefined> => {
    const guess = { term, factor, slack, inner: next.loops };
    return (await establishes(shrinks(guess, earlier, view), view, context, "quick")) ? guess : undefined;
  };
  // A linear program finds no factor that depends on a parameter.
  for (const factor of guessedFactor(term, next.value, view)) {
    const found = await holdsWith(factor, E.multiply(sampledLimit(next.value, view.running), size));
    if (found) return found;
  }
  const values = [ownFactor, E.subtract(E.add(E.multiply(ownFactor, term), rest), next.value)];
  const inequalities = values.map((value) => ({ where: view.running.condition, value }));
  const solved = await solveInequalities(
    inequalities,
    [polynomialOf(ownFactor)!],
    variables,
    context.deadline,
  );
  return solved && holdsWith(solved(ownFactor), solved(ownSlack));
}

/** Halfway from the slope between two sampled states to 1. It mentions no variable that the loop changes. */
function guessedFactor(term: Expression, next: Expression, view: LoopView): Expression[] {
  const sized = samplesOf(view.running)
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
