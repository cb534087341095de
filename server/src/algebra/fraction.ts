/** Rational functions over the atoms of expand.ts, with common factors cancelled. */
import { expand, type Atoms } from "./expand";
import { constantOf, isExpandable, type Expression } from "./expression";
import * as P from "./polynomial";
import { commonDivisor, exactQuotient, signedContent } from "./polynomial-division";
import * as Q from "./rational";

export interface Fraction {
  readonly numerator: P.Polynomial;
  /** Primitive. */
  readonly denominator: P.Polynomial;
}

export const ZERO: Fraction = { numerator: P.ZERO, denominator: P.ONE };
export const ONE: Fraction = { numerator: P.ONE, denominator: P.ONE };

export function of(numerator: P.Polynomial, denominator: P.Polynomial = P.ONE): Fraction {
  if (denominator.size === 0) throw new RangeError("division by zero");
  const constant = P.constantOf(denominator);
  if (constant) return { numerator: P.scale(numerator, Q.reciprocal(constant)), denominator: P.ONE };
  const divisor = P.scale(commonDivisor(numerator, denominator), signedContent(denominator));
  return { numerator: exactQuotient(numerator, divisor)!, denominator: exactQuotient(denominator, divisor)! };
}

/** It has the value of the expression wherever every subterm of that is defined. */
export function fromExpression(expression: Expression, atoms: Atoms): Fraction {
  const convert = (operand: Expression): Fraction => fromExpression(operand, atoms);
  switch (expression.kind) {
    case "sum":
      return expression.terms.map(convert).reduce(add);
    case "product":
      return expression.factors.map(convert).reduce(multiply);
    case "quotient": {
      const divisor = convert(expression.divisor);
      if (isZero(divisor)) break;
      return divide(convert(expression.dividend), divisor);
    }
    case "power": {
      const exponent = constantOf(expression.exponent);
      if (!exponent || !Q.isInteger(exponent) || !isExpandable(expression.base, Q.toNumber(exponent))) break;
      const base = convert(expression.base);
      if (isZero(base)) break;
      return power(base, Number(exponent.numerator));
    }
  }
  return of(expand(expression, atoms));
}

export function isZero({ numerator }: Fraction): boolean {
  return numerator.size === 0;
}

export function add(a: Fraction, b: Fraction): Fraction {
  if (P.equals(a.denominator, b.denominator)) return of(P.add(a.numerator, b.numerator), a.denominator);
  const numerator = P.add(P.multiply(a.numerator, b.denominator), P.multiply(b.numerator, a.denominator));
  return of(numerator, P.multiply(a.denominator, b.denominator));
}

export function subtract(a: Fraction, b: Fraction): Fraction {
  return add(a, { numerator: P.negate(b.numerator), denominator: b.denominator });
}

export function multiply(a: Fraction, b: Fraction): Fraction {
  return of(P.multiply(a.numerator, b.numerator), P.multiply(a.denominator, b.denominator));
}

export function divide(a: Fraction, b: Fraction): Fraction {
  return of(P.multiply(a.numerator, b.denominator), P.multiply(a.denominator, b.numerator));
}

function power(base: Fraction, exponent: number): Fraction {
  const { numerator, denominator } = exponent < 0 ? divide(ONE, base) : base;
  return {
    numerator: P.power(numerator, Math.abs(exponent)),
    denominator: P.power(denominator, Math.abs(exponent)),
  };
}
