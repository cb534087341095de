/** Two-valued formulas over the signs of polynomials. */
import { concatenated } from "../../algebra/collections";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";

/** A set of signs, as a bit mask. */
export type Signs = number;

export const NEGATIVE = 1;
export const ZERO = 2;
export const POSITIVE = 4;
export const AT_LEAST_ZERO = ZERO | POSITIVE;
export const AT_MOST_ZERO = ZERO | NEGATIVE;
export const NOT_ZERO = NEGATIVE | POSITIVE;
export const ANY_SIGN = NEGATIVE | ZERO | POSITIVE;

/** Says that the polynomial has one of the signs. */
export interface Literal {
  readonly kind: "literal";
  readonly polynomial: P.Polynomial;
  readonly signs: Signs;
}

export type Formula = Literal | { readonly kind: "and" | "or"; readonly operands: readonly Formula[] };

export const TRUE: Formula = { kind: "and", operands: [] };
export const FALSE: Formula = { kind: "or", operands: [] };

export function literal(polynomial: P.Polynomial, signs: Signs): Formula {
  const value = P.constantOf(polynomial);
  if (value) return signOf(value) & signs ? TRUE : FALSE;
  return { kind: "literal", polynomial, signs };
}

export function connect(kind: "and" | "or", parts: readonly Formula[]): Formula {
  const neutral = kind === "and" ? TRUE : FALSE;
  const decisive = kind === "and" ? FALSE : TRUE;
  if (parts.includes(decisive)) return decisive;
  const operands = concatenated(parts, (part) => (part.kind === kind ? part.operands : [part]));
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? neutral);
}

export function negation(formula: Formula): Formula {
  if (formula.kind === "literal") return { ...formula, signs: ANY_SIGN ^ formula.signs };
  return connect(formula.kind === "and" ? "or" : "and", formula.operands.map(negation));
}

export function literalsOf(formula: Formula): Literal[] {
  return formula.kind === "literal" ? [formula] : formula.operands.flatMap(literalsOf);
}

/** The polynomials that are at least 0 wherever the literal holds. */
export function sidesOf({ polynomial, signs }: Literal): P.Polynomial[] {
  return [...(signs & NEGATIVE ? [] : [polynomial]), ...(signs & POSITIVE ? [] : [P.negate(polynomial)])];
}

export function signOf(value: Q.Rational): Signs {
  return 1 << (Q.sign(value) + 1);
}

/** The signs of the negated numbers. */
export function mirrored(signs: Signs): Signs {
  return (signs & ZERO) | (signs & NEGATIVE ? POSITIVE : 0) | (signs & POSITIVE ? NEGATIVE : 0);
}

/** A polynomial as `scale * (form - threshold)`. Polynomials that differ only in those two share a form. */
export interface Shape {
  /** Has coprime integer coefficients and no constant term. */
  readonly form: P.Polynomial;
  readonly key: string;
  readonly threshold: Q.Rational;
  readonly scale: Q.Rational;
}

export function shapeOf(polynomial: P.Polynomial): Shape {
  const known = shapes.get(polynomial);
  if (known) return known;
  const terms = new Map<string, P.Term>();
  polynomial.forEach((term, key) => key !== "" && terms.set(key, term));
  const keys = [...terms.keys()].sort();
  const isNegated = keys.length > 0 && Q.sign(terms.get(keys[0]!)!.coefficient) < 0;
  const scale = isNegated ? Q.negate(P.content(terms)) : P.content(terms);
  const form = P.scale(terms, Q.reciprocal(scale));
  const key = keys.map((monomial) => `${form.get(monomial)!.coefficient.numerator}*${monomial}`).join("");
  const threshold = Q.negate(Q.divide(polynomial.get("")?.coefficient ?? Q.ZERO, scale));
  const shape = { form, key, threshold, scale };
  shapes.set(polynomial, shape);
  return shape;
}

/** The key of the form that is one indeterminate. */
export function keyOfName(name: string): string {
  return `1*${P.monomialKey([[name, 1]])}`;
}

export function keyOfPolynomial(polynomial: P.Polynomial): string {
  const { key, threshold, scale } = shapeOf(polynomial);
  return `${Q.toString(scale)}(${key}-${Q.toString(threshold)})`;
}

export function keyOfFormula(formula: Formula): string {
  if (formula.kind !== "literal") return `${formula.kind}(${formula.operands.map(keyOfFormula).join()})`;
  const { key, threshold, scale } = shapeOf(formula.polynomial);
  return `${key}:${Q.sign(scale) < 0 ? mirrored(formula.signs) : formula.signs}:${Q.toString(threshold)}`;
}

const shapes = new WeakMap<P.Polynomial, Shape>();
