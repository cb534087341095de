/**
 * In SMT-LIB, `(/ 1 0)` and `(log 0)` have some value that the standard leaves open. In Pinvar they have
 * none, and a comparison with them fails. So a formula has two readings, which agree where it has no such term.
 */
import { FALSE, or, type Condition } from "../algebra/condition";
import { undefinedWhere } from "../algebra/definedness";
import { rewrite, variablesOf } from "../algebra/traverse";
import {
  DEFAULT_INTERPOLATION_OPTIONS,
  type CommonOptions,
  type Formula,
  type InterpolationProblem,
} from "../core/problem";
import { isTotal } from "../algebra/expression";
import type { Partition } from "./assertions";

/**
 * `possible` holds wherever the formula does for some choice of the open values, so its interpolants are
 * sound. `certain` holds only where the formula does for every choice, so its points are models.
 */
export type Reading = "possible" | "certain";

export function problemOf(
  { first, second, constants }: Partition,
  reading: Reading,
  options: CommonOptions,
): InterpolationProblem {
  const formula = (name: string, certain: Condition): Formula => {
    const condition = reading === "certain" ? certain : possibly(certain);
    const mentioned = variablesOf(condition);
    const variables = constants.map(({ name }) => name).filter((name) => mentioned.has(name));
    return { name, condition, variables };
  };
  return {
    kind: "interpolation",
    phi: formula("phi", first.holds),
    psi: formula("psi", second.holds),
    options: { ...DEFAULT_INTERPOLATION_OPTIONS, ...options },
  };
}

/** Whether the two readings differ. */
export function hasOpenValues({ first, second }: Partition): boolean {
  return [first, second].some(({ holds }) => possibly(holds) !== holds);
}

/** The problem that is proved if the first formula has no point, and refuted by any point that it has. */
export function asEmptinessCheck(problem: InterpolationProblem): InterpolationProblem {
  return { ...problem, separator: FALSE };
}

function possibly(formula: Condition): Condition {
  return rewrite(formula, {
    condition: (part) =>
      part.kind !== "comparison" || (isTotal(part.left) && isTotal(part.right))
        ? part
        : or(part, undefinedWhere(part.left), undefinedWhere(part.right)),
  });
}
