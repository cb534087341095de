/** Writes a rational function in the shortest of the forms that a person would try. */
import { concatenated, entryOf } from "./collections";
import { monomialExpression, type Atoms } from "./expand";
import {
  divide,
  factorsOf,
  multiply,
  number,
  power,
  product,
  sum,
  termsOf,
  type Expression,
} from "./expression";
import { factor, type Factor } from "./factor";
import * as F from "./fraction";
import * as P from "./polynomial";
import { commonDivisor, exactQuotient, primitive } from "./polynomial-division";
import { print, withoutMinus } from "./print";
import * as Q from "./rational";
import { variablesOf } from "./traverse";

export interface Style {
  readonly atoms: Atoms;
  /** Terms follow the order of their variables here. */
  readonly order: readonly string[];
  /** Variables between 0 and 1, for which `1 - p` reads better than `p - 1`. */
  readonly probabilities: ReadonlySet<string>;
  /** High powers, by the names of the variables that stand in for them meanwhile. */
  readonly standIns: Map<string, Expression>;
  /** The ways to write each fraction that has come up so far. */
  readonly forms: Map<string, readonly Expression[]>;
}

/** The fraction, times any `cofactors`. `depth` is how many times in turn terms may be collected by a variable. */
export function writeFraction(
  fraction: F.Fraction,
  style: Style,
  depth = 2,
  cofactors: readonly Expression[] = [],
): Expression {
  const key = [fraction.numerator, fraction.denominator].map(keyOf).join("/") + depth;
  const forms = entryOf(style.forms, key, () => formsOf(fraction, style, depth));
  return shortest(forms.map((form) => overOneLine([...cofactors, form])));
}

/** The first of those that are quickest to read. */
export function shortest(candidates: readonly Expression[]): Expression {
  return candidates.reduce((best, candidate) => (lengthOf(candidate) < lengthOf(best) ? candidate : best));
}

/** A sum in the order of the style, which starts with a positive term if it has one. */
function orderedSum(summands: readonly Expression[], { order }: Style): Expression {
  const rankOf = (term: Expression): number =>
    Math.min(
      order.length,
      ...[...variablesOf(term)].map((name) => order.indexOf(name)).filter((rank) => rank >= 0),
    );
  const terms = concatenated(summands, termsOf)
    .map((term) => ({ term, rank: rankOf(term) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ term }) => term);
  if (terms.length === 0 || !withoutMinus(terms[0]!)) return sum(terms);
  const isOneVariable = variablesOf(...terms).size === 1;
  if (isOneVariable && !withoutMinus(terms.at(-1)!)) return sum(terms.reverse());
  return sum([...terms.filter((term) => !withoutMinus(term)), ...terms.filter(withoutMinus)]);
}

/** A product with one division, at its end. */
export function overOneLine(operands: readonly Expression[]): Expression {
  const factors = concatenated(operands, factorsOf);
  if (factors.every(({ kind }) => kind !== "quotient"))
    return operands.length === 1 ? operands[0]! : product(factors);
  const above = factors.map((part) => (part.kind === "quotient" ? part.dividend : part));
  return divide(
    product(above),
    product(factors.flatMap((part) => (part.kind === "quotient" ? [part.divisor] : []))),
  );
}

const MOST_TERMS_TO_FACTOR = 40;
const MOST_TERMS_TO_COLLECT = 400;
const MOST_NAMES_TO_COLLECT = 5;

function formsOf(fraction: F.Fraction, style: Style, depth: number): Expression[] {
  const { numerator, denominator } = fraction;
  const isPolynomial = P.constantOf(denominator) !== undefined;
  if (numerator.size + denominator.size > MOST_TERMS_TO_FACTOR) {
    return longForms(fraction, style);
  }
  const forms = isPolynomial ? [expanded(numerator, style)] : [];
  if (isPolynomial && numerator.size < 2) return forms;
  forms.push(factored(fraction, style, depth));
  if (!isPolynomial && numerator.size === 2) {
    const scale = P.content(numerator);
    const whole = expanded(P.scale(numerator, Q.reciprocal(scale)), style);
    forms.push(writeFraction(F.of(P.constant(scale), denominator), style, 0, [whole]));
  }
  const below = P.indeterminatesOf(denominator);
  const names = [...P.indeterminatesOf(numerator)].filter((name) => !below.has(name));
  if (!isPolynomial && names.length > 0) forms.unshift(collected(fraction, names, style, depth));
  if (depth > 0 && numerator.size > 2 && names.length <= MOST_NAMES_TO_COLLECT) {
    for (const name of names) forms.push(...collectedByOne(fraction, name, style, depth - 1));
  }
  return forms;
}

/** For a long numerator: as it is, and by the variables in which it is linear, without or with their common factor. */
function longForms(fraction: F.Fraction, style: Style): Expression[] {
  const { numerator, denominator } = fraction;
  const whole = divide(expanded(numerator, style), expanded(denominator, style));
  if (numerator.size > MOST_TERMS_TO_COLLECT || denominator.size > MOST_TERMS_TO_FACTOR / 2) return [whole];
  const monomials = [...numerator.values()].map(({ monomial }) => monomial);
  const linear: string[] = [];
  for (const name of [...P.indeterminatesOf(numerator)].filter((own) => !style.probabilities.has(own))) {
    const degreeOf = (monomial: P.Monomial): number =>
      P.monomialDegree(monomial.filter(([other]) => other === name || linear.includes(other)));
    if (!P.indeterminatesOf(denominator).has(name) && monomials.every((monomial) => degreeOf(monomial) < 2))
      linear.push(name);
  }
  if (linear.length < 2) return [whole];
  const common = P.coefficientsIn(numerator, linear[0]!).reduce((a, b) => commonDivisor(a, b));
  const rest = primitive(exactQuotient(numerator, common)!);
  const shared = F.of(exactQuotient(numerator, rest)!, denominator);
  return [
    whole,
    collected(fraction, linear, style, 0),
    ...(shared.numerator.size < numerator.size
      ? [writeFraction(shared, style, 0, [expanded(rest, style)])]
      : []),
  ];
}

function keyOf(polynomial: P.Polynomial): string {
  return [...polynomial.keys()]
    .sort()
    .map((monomial) => `${monomial}${Q.toString(polynomial.get(monomial)!.coefficient)}`)
    .join();
}

/** Names and signs count 1 each, and numerals, parentheses and divisions a little more. */
export function lengthOf(expression: Expression): number {
  return entryOf(lengths, expression, () => lengthOfText(print(expression)));
}

const lengths = new WeakMap<Expression, number>();

function lengthOfText(printed: string): number {
  const text = printed
    .replace(/[^\s\d.()[\]+*/%^<>=!&|,-][^\s()[\]+*/%^<>=!&|,-]*/g, "v")
    .replaceAll(" ", "");
  return text.length + (text.match(/\(/g)?.length ?? 0) / 2 + (text.match(/\//g)?.length ?? 0);
}

function expanded(polynomial: P.Polynomial, style: Style): Expression {
  const terms = P.sortedTerms(polynomial).sort(
    (a, b) => P.monomialDegree(b.monomial) - P.monomialDegree(a.monomial),
  );
  return orderedSum(
    terms.map(({ monomial, coefficient }) =>
      multiply(number(coefficient), monomialExpression(monomial, style.atoms)),
    ),
    style,
  );
}

/** One term for each monomial in the names. */
function collected(
  { numerator, denominator }: F.Fraction,
  names: readonly string[],
  style: Style,
  depth: number,
): Expression {
  const groups = P.collect(P.sortedTerms(numerator).reverse(), (name) => names.includes(name));
  const terms = [...groups.values()].map(({ monomial, coefficient }) =>
    writeFraction(F.of(coefficient, denominator), style, depth, [monomialExpression(monomial, style.atoms)]),
  );
  return orderedSum(terms, style);
}

/** By powers of one name; as the terms with it and those without; and, for a probability, as a mixture. */
function collectedByOne(fraction: F.Fraction, name: string, style: Style, depth: number): Expression[] {
  const { numerator, denominator } = fraction;
  const [constant, ...higher] = P.coefficientsIn(numerator, name);
  if (constant!.size === 0) return [];
  const apart = (part: P.Polynomial): Expression =>
    orderedSum(
      [part, P.subtract(numerator, part)].map((top) => writeFraction(F.of(top, denominator), style, depth)),
      style,
    );
  const candidates = [collected(fraction, [name], style, depth)];
  if (higher.length > 1) candidates.push(apart(constant!));
  else if (style.probabilities.has(name))
    candidates.push(apart(P.multiply(P.add(constant!, higher[0]!), P.indeterminate(name))));
  return candidates;
}

function factored({ numerator, denominator }: F.Fraction, style: Style, depth: number): Expression {
  const [top, bottom] = [factor(numerator), factor(denominator)];
  let coefficient = Q.divide(top.coefficient, bottom.coefficient);
  const factors = [...top.factors, ...bottom.factors].map((part) => ({ ...part }));
  const flip = (part: { base: P.Polynomial; exponent: number }): void => {
    part.base = P.negate(part.base);
    if (part.exponent % 2 === 1) coefficient = Q.negate(coefficient);
  };
  for (const part of factors) if (typicalSign(part.base, style) < 0) flip(part);
  const reversible = factors.find(({ base, exponent }) => exponent % 2 === 1 && isDifference(base, style));
  if (Q.sign(coefficient) < 0 && reversible) flip(reversible);
  const isWhole = factors.length === 1 && factors[0]!.exponent === 1 && top.factors.length === 1;
  const write = (parts: readonly Factor[], scale: bigint): Expression => {
    const powers = parts.map(({ base, exponent }) =>
      power(
        isWhole || depth === 0 ? expanded(base, style) : writeFraction(F.of(base), style, depth - 1),
        exponent,
      ),
    );
    return product([
      number(scale),
      ...powers.sort((a, b) => lengthOf(a) - lengthOf(b) || (print(a) < print(b) ? -1 : 1)),
    ]);
  };
  return divide(
    write(factors.slice(0, top.factors.length), coefficient.numerator),
    write(factors.slice(top.factors.length), coefficient.denominator),
  );
}

/** The sign where probabilities are 3/5 and all else is large. */
function typicalSign(polynomial: P.Polynomial, { probabilities }: Style): number {
  return Q.sign(P.valueAt(polynomial, (name) => (probabilities.has(name) ? Q.of(3, 5) : Q.of(1000))));
}

function isDifference(polynomial: P.Polynomial, { probabilities }: Style): boolean {
  const hasMinus = [...polynomial.values()].some(({ coefficient }) => Q.sign(coefficient) < 0);
  return hasMinus && [...P.indeterminatesOf(polynomial)].some((name) => !probabilities.has(name));
}
