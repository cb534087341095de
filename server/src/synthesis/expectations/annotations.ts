/** The steps of the calculus through the bodies of loops, for display. */
import type { Expression } from "../../algebra/expression";
import { readable } from "../../algebra/readable";
import { nodesOf } from "../../algebra/traverse";
import type { LoopOutline } from "../../core/expectation-details";
import type { ExpectationProblem } from "../../core/problem";
import { loopsOf, type Site } from "../../core/program";
import { probabilitiesIn } from "../../core/variables";
import { preExpectation } from "../../kernel/calculus/pre-expectation";

export interface Annotation {
  readonly site: Site;
  /** The expected cost of the rest of the iteration, plus the mean of the invariant at its end. */
  readonly value: Expression;
}

/** The pre-expectation before each statement in the body of each loop that has an invariant, in source order. */
export function annotateLoops(
  { program, variables, quantity }: ExpectationProblem,
  outlines: readonly LoopOutline[],
): Annotation[] {
  const invariants = new Map(outlines.map(({ site, invariant }) => [site, invariant]));
  const probabilities = probabilitiesIn(variables);
  const values = new Map<Site, Expression>();
  const listener = (site: Site, value: Expression): void => {
    if (nodesOf(value).length <= LARGEST_ANNOTATION) values.set(site, readable(value, probabilities));
  };
  const cost = quantity.kind === "ert" ? quantity.counts : "none";
  for (const { site, body } of loopsOf(program)) {
    const invariant = invariants.get(site);
    if (invariant)
      preExpectation(body, invariant, { variables, cost, listener }, ({ loop }) => invariants.get(loop.site));
  }
  return [...values].map(([site, value]) => ({ site, value })).sort((a, b) => a.site - b.site);
}

/** In nodes. Nobody reads a larger one. */
const LARGEST_ANNOTATION = 400;
