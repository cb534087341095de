/** Sparse polynomials with rational coefficients, over named indeterminates. */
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
  return fromTerms([{ monomial: [], coefficient: value }]);
}

export function indeterminate(name: string): Polynomial {
  return fromTerms([{ monomial: [[name, 1]], coefficient: Q.ONE }]);
}

export function fromTerms(terms: Iterable<Term>): Polynomial {
  const result = new Map<string, Term>();
  for (const term of terms) accumulate(result, monomialKey(term.monomial), term);
  return result;
}

export function sum(polynomials: Iterable<Polynomial>): Polynomial {
  const result = new Map<string, Term>();
  for (const polynomial of polynomials) for (const [key, term] of polynomial) accumulate(result, key, term);
  return result;
}

export function add(a: Polynomial, b: Polynomial): Polynomial {
  return sum([a, b]);
}

export function subtract(a: Polynomial, b: Polynomial): Polynomial {
  return sum([a, negate(b)]);
}

export function negate(polynomial: Polynomial): Polynomial {
  return scale(polynomial, Q.MINUS_ONE);
}

export function scale(polynomial: Polynomial, factor: Q.Rational): Polynomial {
  if (Q.isZero(factor)) return ZERO;
  const result = new Map<string, Term>();
  for (const [key, { monomial, coefficient }] of polynomial) {
    result.set(key, { monomial, coefficient: Q.multiply(coefficient, factor) });
  }
  return result;
}

export function multiply(a: Polynomial, b: Polynomial): Polynomial {
  const [first, second] = [constantOf(a), constantOf(b)];
  if (first) return scale(b, first);
  if (second) return scale(a, second);
  const result = new Map<string, Term>();
  for (const left of a.values()) {
    for (const right of b.values()) {
      const monomial = multiplyMonomials(left.monomial, right.monomial);
      accumulate(result, monomialKey(monomial), {
        monomial,
        coefficient: Q.multiply(left.coefficient, right.coefficient),
      });
    }
  }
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
  return a.size === b.size && subtract(a, b).size === 0;
}

/** The total degree; 0 for every constant. */
export function degree(polynomial: Polynomial): number {
  let highest = 0;
  for (const { monomial } of polynomial.values()) highest = Math.max(highest, monomialDegree(monomial));
  return highest;
}

export function indeterminatesOf(polynomial: Polynomial): Set<string> {
  const names = new Set<string>();
  for (const { monomial } of polynomial.values()) for (const [name] of monomial) names.add(name);
  return names;
}

/** The coefficients of name^0, name^1 and so on, as polynomials in the other indeterminates. */
export function coefficientsIn(polynomial: Polynomial, name: string): Polynomial[] {
  const groups: Term[][] = [];
  for (const { monomial, coefficient } of polynomial.values()) {
    const exponent = monomial.find(([other]) => other === name)?.[1] ?? 0;
    (groups[exponent] ??= []).push({ monomial: monomial.filter(([other]) => other !== name), coefficient });
  }
  return Array.from(groups, (terms) => fromTerms(terms ?? []));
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
    const outer = monomial.filter(([name]) => isChosen(name));
    const inner = monomial.filter(([name]) => !isChosen(name));
    const group = entryOf(groups, monomialKey(outer), () => ({ monomial: outer, coefficient: new Map() }));
    accumulate(group.coefficient, monomialKey(inner), { monomial: inner, coefficient });
  }
  return groups;
}

export function valueAt(polynomial: Polynomial, valueOf: (name: string) => Q.Rational): Q.Rational {
  let total = Q.ZERO;
  for (const { monomial, coefficient } of polynomial.values()) {
    const factors = monomial.map(([name, exponent]) => Q.power(valueOf(name), exponent));
    total = Q.add(total, factors.reduce(Q.multiply, coefficient));
  }
  return total;
}

/** Replaces indeterminates, all at once. */
export function substitute(polynomial: Polynomial, values: ReadonlyMap<string, Polynomial>): Polynomial {
  return sum(
    [...polynomial.values()].map(({ monomial, coefficient }) => {
      let term = fromTerms([{ monomial: monomial.filter(([name]) => !values.has(name)), coefficient }]);
      for (const [name, exponent] of monomial) {
        const value = values.get(name);
        if (value) term = multiply(term, power(value, exponent));
      }
      return term;
    }),
  );
}

/** The positive number that leaves coprime integer coefficients when it is divided out. */
export function content(polynomial: Polynomial): Q.Rational {
  const coefficients: Q.Rational[] = [];
  for (const { coefficient } of polynomial.values()) coefficients.push(coefficient);
  return Q.content(coefficients);
}

/** The terms from the lowest degree to the highest, in an order that multiplication keeps. */
export function sortedTerms(polynomial: Polynomial): Term[] {
  return [...polynomial.values()].sort((a, b) => compareMonomials(a.monomial, b.monomial));
}

/** By degree, and then with higher powers of earlier names first. */
export function compareMonomials(a: Monomial, b: Monomial): number {
  const byDegree = monomialDegree(a) - monomialDegree(b);
  if (byDegree !== 0) return byDegree;
  for (const [index, [name, exponent]] of a.entries()) {
    const [otherName, otherExponent] = b[index]!;
    if (name !== otherName) return name < otherName ? -1 : 1;
    if (exponent !== otherExponent) return otherExponent - exponent;
  }
  return 0;
}

export function monomialKey(monomial: Monomial): string {
  let key = "";
  for (const [name, exponent] of monomial) key += `${name}@${exponent};`;
  return key;
}

export function monomialDegree(monomial: Monomial): number {
  return monomial.reduce((total, [, exponent]) => total + exponent, 0);
}

export function multiplyMonomials(a: Monomial, b: Monomial): Monomial {
  const merged: Monomial[number][] = [];
  let [i, j] = [0, 0];
  while (i < a.length || j < b.length) {
    const [left, right] = [a[i], b[j]];
    if (!right || (left && left[0] < right[0])) merged.push(a[i++]!);
    else if (!left || right[0] < left[0]) merged.push(b[j++]!);
    else merged.push([left[0], a[i++]![1] + b[j++]![1]]);
    // A double would round the exponent, and lose its parity.
    if (merged.at(-1)![1] > Number.MAX_SAFE_INTEGER) throw new NoClosedForm("a degree is past 2^53");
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
