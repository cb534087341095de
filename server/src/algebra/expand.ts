/**
 * Between expressions and polynomials. A subterm that is not polynomial, such as `sin(x)`, `1 / p` or
 * `[x > 0]`, becomes an atom: an indeterminate named by its text. The polynomial has the value of the
 * expression wherever all of its atoms are defined; terms that cancel may make it defined elsewhere too.
 */
import {
  constantOf,
  divide,
  isExpandable,
  naturalExponent,
  number,
  ONE,
  power,
  product,
  sum,
  variable,
  type Expression,
} from "./expression";
import * as P from "./polynomial";
import { print } from "./print";

/** The subterm that each atom stands for. Variables are not listed. */
export type Atoms = Map<string, Expression>;

/** Multiplies out, adding the atoms that it meets to `atoms`. */
export function expand(expression: Expression, atoms: Atoms): P.Polynomial {
  const value = constantOf(expression);
  if (value) return P.constant(value);
  switch (expression.kind) {
    case "variable":
      return P.indeterminate(expression.name);
    case "sum":
      return P.sum(expression.terms.map((term) => expand(term, atoms)));
    case "product":
      return expression.factors.map((factor) => expand(factor, atoms)).reduce(P.multiply);
    case "quotient":
      return P.multiply(expand(expression.dividend, atoms), atom(divide(ONE, expression.divisor), atoms));
    case "power": {
      const exponent = naturalExponent(expression.exponent);
      return exponent === undefined || !isExpandable(expression.base, exponent)
        ? atom(expression, atoms)
        : P.power(expand(expression.base, atoms), exponent);
    }
    default:
      return atom(expression, atoms);
  }
}

/** The polynomial of an expression that needs no atoms. */
export function polynomialOf(expression: Expression): P.Polynomial | undefined {
  const atoms: Atoms = new Map();
  const polynomial = expand(expression, atoms);
  return atoms.size === 0 ? polynomial : undefined;
}

/** A sum of terms, from the lowest degree to the highest. */
export function expressionOf(polynomial: P.Polynomial, atoms?: Atoms): Expression {
  return sum(
    P.sortedTerms(polynomial).map(({ monomial, coefficient }) =>
      product([number(coefficient), ...powersOf(monomial, atoms)]),
    ),
  );
}

export function monomialExpression(monomial: P.Monomial, atoms?: Atoms): Expression {
  return product(powersOf(monomial, atoms));
}

function powersOf(monomial: P.Monomial, atoms?: Atoms): Expression[] {
  return monomial.map((factor) => power(atoms?.get(factor[0]) ?? variable(factor[0]), factor[1]));
}

function atom(expression: Expression, atoms: Atoms): P.Polynomial {
  const name = `{${print(expression)}}`;
  atoms.set(name, expression);
  return P.indeterminate(name);
}
