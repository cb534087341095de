/** An expression taken apart by one variable, for summing or integrating over it. */
import type { Condition } from "../condition";
import { expand, expressionOf, type Atoms } from "../expand";
import * as E from "../expression";
import type { Expression } from "../expression";
import * as F from "../fraction";
import { simplify } from "../guarded-sum";
import * as P from "../polynomial";
import { print } from "../print";
import { mentions } from "../queries";
import * as Q from "../rational";
import { nodesOf, substitute } from "../traverse";

/** The values of a variable between two ends, of which there is more than none. An end that is left out is infinite. */
export interface Span {
  readonly name: string;
  readonly low?: Expression;
  readonly high?: Expression;
  /** Whether a condition on the other variables is sure to hold wherever the result is used. */
  readonly isKnown: (condition: Condition) => boolean;
}

/** `coefficient * x^degree * exp(logarithm)` times the powers. Each power mentions x, and no two have one base. */
export interface Term {
  readonly coefficient: Expression;
  readonly degree: number;
  readonly logarithm: Expression;
  readonly powers: readonly Power[];
}

export interface Power {
  readonly base: Expression;
  readonly exponent: Expression;
}

/** Their sum is the expression wherever that is defined. The variable must stand in no bracket. */
export function termsIn(expression: Expression, name: string): Term[] {
  const atoms: Atoms = new Map();
  const varies = (own: string): boolean => own === name || mentions(atoms.get(own) ?? E.ONE, name);
  const groups = P.collect(expand(expression, atoms).values(), varies);
  return [...groups.values()].flatMap(({ monomial, coefficient }) => {
    const fixed = [expressionOf(coefficient, atoms)];
    const logarithms: Expression[] = [];
    const powers = new Map<string, Power>();
    const raise = (base: Expression, exponent: Expression): void => {
      const earlier = powers.get(print(base))?.exponent ?? E.ZERO;
      powers.set(print(base), { base, exponent: simplify(E.add(earlier, exponent)) });
    };
    const take = (factor: Expression, times: number): void => {
      const natural = factor.kind === "power" ? E.naturalExponent(factor.exponent) : undefined;
      if (!mentions(factor, name))
        fixed.push(times < 0 ? E.divide(E.ONE, E.power(factor, -times)) : E.power(factor, times));
      else if (factor.kind === "product" && E.guardsOf(factor).length === 0)
        factor.factors.forEach((part) => take(part, times));
      else if (factor.kind === "quotient" && E.constantOf(factor.dividend))
        [factor.dividend, factor.divisor].forEach((part, place) => take(part, place ? -times : times));
      else if (factor.kind === "power" && natural && natural <= HIGHEST_DEGREE)
        take(factor.base, times * natural);
      else if (factor.kind === "power") raise(factor.base, E.multiply(E.number(times), factor.exponent));
      else if (factor.kind === "call" && factor.name === "exp")
        logarithms.push(E.multiply(E.number(times), factor.operands[0]!));
      else if (factor.kind === "call" && factor.name === "sqrt")
        raise(factor.operands[0]!, E.number(Q.of(times, 2)));
      else raise(factor, E.number(times));
    };
    for (const [own, times] of monomial) take(atoms.get(own) ?? E.variable(own), times);
    const degree = E.naturalExponent(powers.get(name)?.exponent ?? E.ZERO);
    if (degree !== undefined) powers.delete(name);
    const left = [...powers.values()].filter(({ exponent }) => print(exponent) !== "0");
    const term = {
      coefficient: E.product(fixed),
      degree: degree ?? 0,
      logarithm: simplify(E.sum(logarithms)),
      powers: left,
    };
    // Roots that were multiplied together may hold whole powers of their radicand.
    const whole = left.find(({ base, exponent }) => base.kind === "sum" && wholePartOf(exponent) > 0);
    if (!whole) return [term];
    const times = wholePartOf(whole.exponent);
    const rest = {
      ...term,
      powers: left.map((own) =>
        own === whole ? { base: own.base, exponent: E.subtract(own.exponent, E.number(times)) } : own,
      ),
    };
    return termsIn(E.multiply(E.power(whole.base, times), termOf(rest, name)), name);
  });
}

export const HIGHEST_DEGREE = 64;

function wholePartOf(exponent: Expression): number {
  const whole = Number(Q.floor(E.constantOf(exponent) ?? Q.ZERO));
  return whole <= HIGHEST_DEGREE ? whole : 0;
}

export function termOf({ coefficient, degree, logarithm, powers }: Term, name: string): Expression {
  const isBelow = ({ exponent }: Power): boolean => Q.sign(E.constantOf(exponent) ?? Q.ONE) < 0;
  const above = powers.filter((own) => !isBelow(own)).map(({ base, exponent }) => raised(base, exponent));
  const below = powers.filter(isBelow).map(({ base, exponent }) => raised(base, E.negate(exponent)));
  return E.divide(
    E.multiply(coefficient, raised(E.variable(name), degree), E.call("exp", [logarithm]), ...above),
    E.product(below),
  );
}

/** With 1 for a zeroth power, whatever its base, and `sqrt` for a square root. */
export function raised(base: Expression, exponent: Expression | number): Expression {
  const text = typeof exponent === "number" ? String(exponent) : print(exponent);
  return text === "0" ? E.ONE : text === "1/2" ? E.call("sqrt", [base]) : E.power(base, exponent);
}

/** Those of x^0, x^1 and so on, if the expression is a polynomial in x of at most the given degree. */
export function coefficientsOf(
  expression: Expression,
  name: string,
  highest = Infinity,
): Expression[] | undefined {
  const atoms: Atoms = new Map();
  const polynomial = expand(expression, atoms);
  if ([...P.indeterminatesOf(polynomial)].some((own) => mentions(atoms.get(own) ?? E.ONE, name)))
    return undefined;
  const coefficients = P.coefficientsIn(polynomial, name).map((own) => expressionOf(own, atoms));
  if (coefficients.length > highest + 1) return undefined;
  while (highest < Infinity && coefficients.length <= highest) coefficients.push(E.ZERO);
  return coefficients;
}

export function at(expression: Expression, name: string, value: Expression): Expression {
  return substitute(expression, new Map([[name, value]]));
}

export function isZero(expression: Expression): boolean {
  return print(expression) === "0";
}

/** As one fraction, with common factors and squares of roots cancelled. It keeps every value that the expression has. */
export function asFraction(expression: Expression): { numerator: Expression; denominator: Expression } {
  if (nodesOf(expression).some(({ kind }) => kind === "bracket"))
    return { numerator: expression, denominator: E.ONE };
  const atoms: Atoms = new Map();
  const withoutSquares = (polynomial: P.Polynomial): Expression =>
    E.sum(
      [...polynomial.values()].map(({ monomial, coefficient }) => {
        const factors = monomial.map(([name, times]) => {
          const atom = atoms.get(name) ?? E.variable(name);
          if (atom.kind !== "call" || atom.name !== "sqrt") return E.power(atom, times);
          return E.multiply(raised(atom.operands[0]!, Math.floor(times / 2)), raised(atom, times % 2));
        });
        return E.multiply(E.number(coefficient), ...factors);
      }),
    );
  const first = F.fromExpression(expression, atoms);
  const { numerator, denominator } = F.fromExpression(
    E.divide(withoutSquares(first.numerator), withoutSquares(first.denominator)),
    atoms,
  );
  return { numerator: expressionOf(numerator, atoms), denominator: expressionOf(denominator, atoms) };
}

export function cancelled(expression: Expression): Expression {
  const { numerator, denominator } = asFraction(expression);
  return E.divide(numerator, denominator);
}
