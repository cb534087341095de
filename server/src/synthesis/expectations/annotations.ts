/** The steps of the calculus through a loop's body, for display. */
import type { Expression } from "../../algebra/expression";
import { readable } from "../../algebra/readable";
import { nodesOf } from "../../algebra/traverse";
import type { ExpectationProblem } from "../../core/problem";
import { loopsOf, type Site } from "../../core/program";
import { probabilitiesIn } from "../../core/variables";
import { preExpectation } from "../../kernel/calculus/pre-expectation";

export interface Annotation {
  readonly site: Site;
  /** The expected cost of the rest of the iteration, plus the mean of the invariant at its end. */
  readonly value: Expression;
}

/**
 * The pre-expectation before each statement in the body of the first outermost loop, in source order.
 * Inner loops are not solved, so the statements up to the last of them get none.
 */
export function annotateBody(
  { program, variables, quantity }: ExpectationProblem,
  invariant: Expression,
): Annotation[] {
  const [loop] = loopsOf(program);
  if (!loop) return [];
  const probabilities = probabilitiesIn(variables);
  const annotations: Annotation[] = [];
  preExpectation(loop.body, invariant, {
    variables,
    cost: quantity.kind === "ert" ? quantity.counts : "none",
    listener: (site, value) => {
      if (nodesOf(value).length <= LARGEST_ANNOTATION)
        annotations.push({ site, value: readable(value, probabilities) });
    },
  });
  return annotations.sort((a, b) => a.site - b.site);
}

/** In nodes. Nobody reads a larger one. */
const LARGEST_ANNOTATION = 400;
