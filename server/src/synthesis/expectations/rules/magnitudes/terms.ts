/** The terms that make an expression large. */
import { monomialExpression } from "../../../../algebra/expand";
import type { Expression } from "../../../../algebra/expression";
import { distinct } from "../../../../algebra/queries";
import { fromExpression, simplifyWhere } from "../../../../algebra/guarded-sum";
import { atomsForWork, tryClosedForm } from "../../../../algebra/work";
import { isBounded } from "../../../../kernel/form/boundedness";
import type { Place } from "./proofs";

/** In the place, the expression's magnitude is at most a constant times 1 plus the sum of their magnitudes. */
export function unboundedTerms(expression: Expression, { region, bounds }: Place): Expression[] | undefined {
  const atoms = atomsForWork();
  const value = tryClosedForm(() => fromExpression(simplifyWhere(region.condition, expression), atoms));
  if (!value) return undefined;
  const terms = [...value.values()]
    .flatMap(({ polynomial }) => [...polynomial.values()])
    .map(({ monomial }) =>
      monomial.filter((factor) => !isBounded(monomialExpression([factor], atoms), bounds)),
    )
    .filter((monomial) => monomial.length > 0)
    .map((monomial) => monomialExpression(monomial, atoms));
  return distinct(terms);
}
