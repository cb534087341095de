/** Multiplying out, where the result is short enough to work with. */
import { expand, type Atoms } from "./expand";
import { constantOf, naturalExponent, type Expression } from "./expression";
import { monomialCount, type Polynomial } from "./polynomial";
import { nodesOf, variablesOf } from "./traverse";

const MOST_TERMS = 20_000;
export const HIGHEST_DEGREE = 64;

/** The polynomial has the value of the expression, and its atoms are defined, wherever that is defined. */
export function boundedExpansion(expression: Expression, atoms: Atoms): Polynomial | undefined {
  // A false bracket hides undefined atoms.
  if (nodesOf(expression).some((node) => node.kind === "bracket" && !constantOf(node))) return undefined;
  const { terms, degree, atomCount } = sizeOf(expression);
  if (degree > HIGHEST_DEGREE) return undefined;
  const most = Math.min(terms, monomialCount(variablesOf(expression).size + atomCount, degree));
  return most <= MOST_TERMS ? expand(expression, atoms) : undefined;
}

/** The most terms that the expression can have once it is multiplied out. */
export function expandedTermBound(expression: Expression): number {
  return sizeOf(expression).terms;
}

interface Size {
  readonly terms: number;
  readonly degree: number;
  readonly atomCount: number;
}

const ATOM: Size = { terms: 1, degree: 1, atomCount: 1 };

/** Upper bounds. */
function sizeOf(expression: Expression): Size {
  switch (expression.kind) {
    case "number":
      return { terms: 1, degree: 0, atomCount: 0 };
    case "variable":
      return { terms: 1, degree: 1, atomCount: 0 };
    case "sum":
      return expression.terms.map(sizeOf).reduce((a, b) => ({
        terms: a.terms + b.terms,
        degree: Math.max(a.degree, b.degree),
        atomCount: a.atomCount + b.atomCount,
      }));
    case "product":
      return expression.factors.map(sizeOf).reduce(sizeOfProduct);
    case "quotient":
      return sizeOfProduct(sizeOf(expression.dividend), ATOM);
    case "power": {
      const exponent = naturalExponent(expression.exponent);
      if (exponent === undefined) return ATOM;
      const { terms, degree, atomCount } = sizeOf(expression.base);
      const isWritten = exponent > 0 && exponent <= HIGHEST_DEGREE;
      return {
        terms: monomialCount(terms - 1, exponent),
        degree: isWritten ? degree * exponent : Infinity,
        atomCount,
      };
    }
    default:
      return ATOM;
  }
}

function sizeOfProduct(a: Size, b: Size): Size {
  return { terms: a.terms * b.terms, degree: a.degree + b.degree, atomCount: a.atomCount + b.atomCount };
}
