/**
 * Sparse polynomials with rational coefficients, over named indeterminates. Most queries end before V8 has optimised
 * this file, so its inner loops do without array patterns and iterators, which are slow until then.
 */
import { entryOf } from "./collections";
import * as Q from "./rational";
import { NoClosedForm } from "./work";

/** Names in ascending order, each with a positive exponent. */
export type Monomial = readonly (readonly [name: string, exponent: number])[];

export interface Term {
  readonly monomial: Monomial;
  readonly coefficient: Q.Rational;
}

/** The terms with a coefficient other than 0, by `monomialKey`. */
export type Polynomial = ReadonlyMap<string, Term>;

export const ZERO: Polynomial = new Map();
export const ONE: Polynomial = constant(Q.ONE);

export function constant(value: Q.Rational): Polynomial {
  return Q.isZero(value) ? ZERO : new Map<string, Term>().set("", { monomial: [], coefficient: value });
}

export function indeterminate(name: string): Polynomial {
  const monomial: Monomial = [[name, 1]];
  return new Map<string, Term>().set(monomialKey(monomial), { monomial, coefficient: Q.ONE });
}

export function fromTerms(terms: Iterable<Term>): Polynomial {
  const result = new Map<string, Term>();
  for (const term of terms) accumulate(result, monomialKey(term.monomial), term);
  return result;
}

export function sum(polynomials: Iterable<Polynomial>): Polynomial {
  const result = new Map<string, Term>();
  const include = (term: Term, key: string): void => accumulate(result, key, term);
  for (const polynomial of polynomials) polynomial.forEach(include);
  return result;
}

export function add(a: Polynomial, b: Polynomial): Polynomial {
  return b.size === 0 ? a : a.size === 0 ? b : sum([a, b]);
}

export function subtract(a: Polynomial, b: Polynomial): Polynomial {
  return add(a, negate(b));
}

export function negate(polynomial: Polynomial): Polynomial {
  return scale(polynomial, Q.MINUS_ONE);
}

export function scale(polynomial: Polynomial, factor: Q.Rational): Polynomial {
  if (Q.isZero(factor) || polynomial.size === 0) return ZERO;
  if (Q.equals(factor, Q.ONE)) return polynomial;
  const result = new Map<string, Term>();
  polynomial.forEach(({ monomial, coefficient }, key) =>
    result.set(key, { monomial, coefficient: Q.multiply(coefficient, factor) }),
  );
  return result;
}

export function multiply(a: Polynomial, b: Polynomial): Polynomial {
  const first = constantOf(a);
  if (first) return scale(b, first);
  const second = constantOf(b);
  if (second) return scale(a, second);
  const result = new Map<string, Term>();
  a.forEach((left, leftKey) =>
    b.forEach((right, rightKey) => {
      const monomial = multiplyMonomials(left.monomial, right.monomial);
      const key = leftKey === "" ? rightKey : rightKey === "" ? leftKey : monomialKey(monomial);
      accumulate(result, key, { monomial, coefficient: Q.multiply(left.coefficient, right.coefficient) });
    }),
  );
  return result;
}

export function power(base: Polynomial, exponent: number): Polynomial {
  if (exponent < 2) return exponent === 0 ? ONE : base;
  const half = power(base, Math.floor(exponent / 2));
  const square = multiply(half, half);
  return exponent % 2 === 0 ? square : multiply(square, base);
}

/** The value of a polynomial without indeterminates. */
export function constantOf(polynomial: Polynomial): Q.Rational | undefined {
  if (polynomial.size === 0) return Q.ZERO;
  return polynomial.size === 1 ? polynomial.get("")?.coefficient : undefined;
}

export function coefficientOf(polynomial: Polynomial, monomial: Monomial): Q.Rational {
  return polynomial.get(monomialKey(monomial))?.coefficient ?? Q.ZERO;
}

export function equals(a: Polynomial, b: Polynomial): boolean {
  return a === b || (a.size === b.size && subtract(a, b).size === 0);
}

/** The total degree; 0 for every constant. */
export function degree(polynomial: Polynomial): number {
  let highest = 0;
  polynomial.forEach(({ monomial }) => (highest = Math.max(highest, monomialDegree(monomial))));
  return highest;
}

export function indeterminatesOf(polynomial: Polynomial): Set<string> {
  const names = new Set<string>();
  polynomial.forEach(({ monomial }) => {
    for (let place = 0; place < monomial.length; place++) names.add(monomial[place]![0]);
  });
  return names;
}

export function mentions(polynomial: Polynomial, isWanted: (name: string) => boolean): boolean {
  for (const { monomial } of polynomial.values())
    for (let place = 0; place < monomial.length; place++) if (isWanted(monomial[place]![0])) return true;
  return false;
}

/** The coefficients of name^0, name^1 and so on, as polynomials in the other indeterminates. */
export function coefficientsIn(polynomial: Polynomial, name: string): Polynomial[] {
  const groups: Map<string, Term>[] = [];
  polynomial.forEach((term, key) => {
    const place = term.monomial.findIndex((factor) => factor[0] === name);
    const exponent = place < 0 ? 0 : term.monomial[place]![1];
    while (groups.length <= exponent) groups.push(new Map());
    const monomial = place < 0 ? term.monomial : term.monomial.toSpliced(place, 1);
    groups[exponent]!.set(place < 0 ? key : monomialKey(monomial), {
      monomial,
      coefficient: term.coefficient,
    });
  });
  return groups;
}

/** The coefficient of each indeterminate, in a polynomial of degree 1. */
export function slopesOf(polynomial: Polynomial): Map<string, Q.Rational> {
  return new Map(
    [...indeterminatesOf(polynomial)].map((name) => [name, coefficientOf(polynomial, [[name, 1]])]),
  );
}

/** As `slope * name + rest`, if the indeterminate occurs in just one term, and alone there. */
export function linearIn(
  polynomial: Polynomial,
  name: string,
): { slope: Q.Rational; rest: Polynomial } | undefined {
  const [rest, coefficient, ...higher] = coefficientsIn(polynomial, name);
  const slope = coefficient && higher.length === 0 ? constantOf(coefficient) : undefined;
  return slope && { slope, rest: rest! };
}

/** For each monomial in the chosen indeterminates, by its key, its coefficient as a polynomial in the others. */
export function collect(
  terms: Iterable<Term>,
  isChosen: (name: string) => boolean,
): Map<string, { monomial: Monomial; coefficient: Polynomial }> {
  const groups = new Map<string, { monomial: Monomial; coefficient: Map<string, Term> }>();
  for (const { monomial, coefficient } of terms) {
    const outer = monomial.filter((factor) => isChosen(factor[0]));
    const inner = monomial.filter((factor) => !outer.includes(factor));
    const group = entryOf(groups, monomialKey(outer), () => ({ monomial: outer, coefficient: new Map() }));
    accumulate(group.coefficient, monomialKey(inner), { monomial: inner, coefficient });
  }
  return groups;
}

export function valueAt(polynomial: Polynomial, valueOf: (name: string) => Q.Rational): Q.Rational {
  let total = Q.ZERO;
  polynomial.forEach(({ monomial, coefficient }) => {
    let term = coefficient;
    for (const factor of monomial) term = Q.multiply(term, Q.power(valueOf(factor[0]), factor[1]));
    total = Q.add(total, term);
  });
  return total;
}

/** Replaces indeterminates, all at once. */
export function substitute(polynomial: Polynomial, values: ReadonlyMap<string, Polynomial>): Polynomial {
  return sum(
    Array.from(
      collect(polynomial.values(), (name) => values.has(name)).values(),
      ({ monomial, coefficient }) =>
        monomial.reduce(
          (product, factor) => multiply(product, power(values.get(factor[0])!, factor[1])),
          coefficient,
        ),
    ),
  );
}

/** The positive number that leaves coprime integer coefficients when it is divided out. */
export function content(polynomial: Polynomial): Q.Rational {
  const coefficients: Q.Rational[] = [];
  polynomial.forEach(({ coefficient }) => coefficients.push(coefficient));
  return Q.content(coefficients);
}

/** The terms from the lowest degree to the highest, in an order that multiplication keeps. */
export function sortedTerms(polynomial: Polynomial): Term[] {
  const terms = [...polynomial.values()];
  return terms.length < 2 ? terms : terms.sort((a, b) => compareMonomials(a.monomial, b.monomial));
}

/** By degree, and then with higher powers of earlier names first. */
export function compareMonomials(a: Monomial, b: Monomial): number {
  const byDegree = monomialDegree(a) - monomialDegree(b);
  if (byDegree !== 0) return byDegree;
  for (let place = 0; place < a.length; place++) {
    const own = a[place]!;
    const other = b[place]!;
    if (own[0] !== other[0]) return own[0] < other[0] ? -1 : 1;
    if (own[1] !== other[1]) return other[1] - own[1];
  }
  return 0;
}

export function monomialKey(monomial: Monomial): string {
  let key = "";
  for (let place = 0; place < monomial.length; place++)
    key += `${monomial[place]![0]}@${monomial[place]![1]};`;
  return key;
}

export function monomialDegree(monomial: Monomial): number {
  let total = 0;
  for (let place = 0; place < monomial.length; place++) total += monomial[place]![1];
  return total;
}

export function multiplyMonomials(a: Monomial, b: Monomial): Monomial {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const merged: Monomial[number][] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (j === b.length || (i < a.length && a[i]![0] < b[j]![0])) merged.push(a[i++]!);
    else if (i === a.length || b[j]![0] < a[i]![0]) merged.push(b[j++]!);
    else {
      const exponent = a[i]![1] + b[j++]![1];
      // A double would round the exponent, and lose its parity.
      if (exponent > Number.MAX_SAFE_INTEGER) throw new NoClosedForm("a degree is past 2^53");
      merged.push([a[i++]![0], exponent]);
    }
  }
  return merged;
}

/** The number of monomials up to a total degree. It is infinite where a double cannot hold it. */
export function monomialCount(indeterminates: number, highestDegree: number): number {
  const [fewer, more] = [Math.min(indeterminates, highestDegree), Math.max(indeterminates, highestDegree)];
  let count = 1;
  for (let step = 1; step <= fewer && count < Infinity; step++) count = (count * (more + step)) / step;
  return Math.round(count);
}

/** Every monomial in the names up to a total degree, from the lowest degree to the highest. */
export function monomialsUpTo(names: readonly string[], highestDegree: number): Monomial[] {
  let layer: { monomial: Monomial; last: number }[] = [{ monomial: [], last: 0 }];
  const monomials: Monomial[] = [[]];
  for (let reached = 0; reached < highestDegree; reached++) {
    layer = layer.flatMap(({ monomial, last }) =>
      names
        .slice(last)
        .map((name, step) => ({ monomial: multiplyMonomials(monomial, [[name, 1]]), last: last + step })),
    );
    for (const { monomial } of layer) monomials.push(monomial);
  }
  return monomials;
}

function accumulate(terms: Map<string, Term>, key: string, term: Term): void {
  const earlier = terms.get(key);
  const total = earlier
    ? { monomial: term.monomial, coefficient: Q.add(earlier.coefficient, term.coefficient) }
    : term;
  if (Q.isZero(total.coefficient)) terms.delete(key);
  else terms.set(key, total);
}
