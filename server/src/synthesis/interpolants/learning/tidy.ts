/** Writes h as a person would. Only its sign matters, so it may be scaled by a positive number. */
import { constantOf, sum, termsOf, type Expression } from "../../../algebra/expression";
import { print, withoutMinus } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { readable } from "../../../algebra/readable";
import { shortest } from "../../../algebra/readable-fraction";
import { combination, degreeOf, type Template } from "./template";

/** The shortest of: as it is, scaled by a power of ten, and as the simplifier writes it. */
export function tidyCombination(template: Template, coefficients: readonly Q.Rational[]): Expression {
  const largest = Math.max(...coefficients.map((value) => Math.abs(Q.toNumber(value))));
  const shifts = Array.from(
    { length: largest < LARGEST_PLAIN ? 1 : Math.min(30, Math.log10(largest) + 1) },
    (_, shift) => Q.power(Q.of(10), -shift),
  );
  const h = shortest(
    shifts.map((shift) =>
      positiveFirst(
        termsOf(
          combination(
            template,
            coefficients.map((value) => Q.multiply(value, shift)),
          ),
        ),
      ),
    ),
  );
  if (
    termsOf(h).length > MOST_TERMS_TO_SIMPLIFY ||
    template.length > LARGEST_TEMPLATE_TO_SIMPLIFY ||
    degreeOf(h) > HIGHEST_DEGREE_TO_SIMPLIFY
  )
    return h;
  const simplified = readable(h);
  return print(simplified).length < 0.8 * print(h).length ? simplified : h;
}

/** A sum that starts with a positive term if it has one. A negative constant goes last. */
export function positiveFirst(terms: readonly Expression[]): Expression {
  const isNegativeConstant = (term: Expression): number =>
    Number(Boolean(constantOf(term) && withoutMinus(term)));
  const ordered = terms.toSorted((a, b) => isNegativeConstant(a) - isNegativeConstant(b));
  const first = ordered.findIndex((term) => !withoutMinus(term));
  return sum(first > 0 ? [ordered[first]!, ...ordered.toSpliced(first, 1)] : ordered);
}

const LARGEST_PLAIN = 1e5;
const MOST_TERMS_TO_SIMPLIFY = 12;
const LARGEST_TEMPLATE_TO_SIMPLIFY = 30;
const HIGHEST_DEGREE_TO_SIMPLIFY = 12;
