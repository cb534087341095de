/**
 * An adversary's best choice depends on a template's unknowns, so no one linear program says that a template is inductive
 * for it. Its rows are gathered policy by policy: first the constant ones, and then the best reply to each solution.
 */
import { compare } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import { valueAt } from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { hasAdversary } from "../../../core/program";
import type { Calculus } from "../../../kernel/calculus/pre-expectation";
import type { Model } from "../../../provers/arithmetic/relaxation";
import type { Constraints, Target } from "./constraints";
import type { Solution } from "./exact-program";
import { solvedBy } from "./farkas";

type Resolve = Calculus["resolve"];

const MOST_REPLIES = 4;

export async function solveForAllPolicies(
  { program, setting }: Target,
  constraintsUnder: (resolve: Resolve) => Promise<Constraints | undefined>,
  solve: (constraints: Constraints) => Promise<Solution | undefined>,
): Promise<{ constraints: Constraints; solution: Solution | undefined } | undefined> {
  const isContested = hasAdversary(program);
  let constraints = await constraintsUnder(isContested ? (_, values) => values[0] : undefined);
  let more = isContested ? await constraintsUnder((_, values) => values.at(-1)) : undefined;
  for (let replies = 0; constraints; replies++) {
    if (more)
      constraints = {
        ...constraints,
        rows: [...constraints.rows, ...more.rows],
        steps: [...constraints.steps, ...more.steps],
      };
    const solution = await solve(constraints);
    more =
      solution && isContested && replies < MOST_REPLIES
        ? await constraintsUnder(replyTo(solution.rough, setting.optimum === "min"))
        : undefined;
    if (!more || more.rows.every((row) => Q.sign(valueAt(row, solution!.rough)) >= 0))
      return { constraints, solution };
  }
  return undefined;
}

function replyTo(model: Model, minimises: boolean): Resolve {
  const solved = solvedBy(model);
  return (_, values) =>
    values.reduce((best: Expression, other) => {
      const gain = E.subtract(other, best);
      const isBetter = compare(simplify(solved(gain)), minimises ? "<" : ">", E.ZERO);
      return E.add(best, E.multiply(E.bracket(isBetter), gain));
    });
}
