/** Writes h as a person would. Only its sign matters, so it may be scaled by a positive number. */
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import {
  constantOf,
  number,
  power,
  product,
  sum,
  termsOf,
  type Expression,
} from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import * as P from "../../../algebra/polynomial";
import { print, withoutMinus } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { shortest } from "../../../algebra/readable-fraction";
import { combination, degreeOf, type Template } from "./template";

/** The shortest of: as it is, scaled by a power of ten, multiplied out, and factored. */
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
    termsOf(h).length > MOST_TERMS_TO_FACTOR ||
    template.length > LARGEST_TEMPLATE_TO_FACTOR ||
    degreeOf(h) > HIGHEST_DEGREE_TO_FACTOR
  )
    return h;
  const polynomial = polynomialOf(h);
  if (!polynomial || P.constantOf(polynomial)) return h;
  const written = (part: P.Polynomial): Expression => positiveFirst(termsOf(expressionOf(part)));
  const { coefficient, factors } = factor(polynomial);
  const factored = product([
    number(Q.sign(coefficient)),
    ...factors.map(({ base, exponent }) => power(written(base), exponent)),
  ]);
  const others = [
    written(P.scale(polynomial, Q.reciprocal(P.content(polynomial)))),
    ...(factors.length > 1 || factors[0]!.exponent > 1 ? [factored] : []),
  ];
  return others.reduce((best, other) => (print(other).length < print(best).length ? other : best), h);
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
const MOST_TERMS_TO_FACTOR = 12;
const LARGEST_TEMPLATE_TO_FACTOR = 30;
const HIGHEST_DEGREE_TO_FACTOR = 12;
