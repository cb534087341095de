import * as P from "./polynomial";
import { commonDivisor, exactQuotient, primitive } from "./polynomial-division";
import * as Q from "./rational";

export interface Factorisation {
  readonly coefficient: Q.Rational;
  /** Each is primitive and not constant, and comes once. */
  readonly factors: readonly Factor[];
}

export interface Factor {
  readonly base: P.Polynomial;
  readonly exponent: number;
}

/**
 * The product is always the polynomial. It finds common and repeated factors, those of quadratics, and
 * small rational roots in one indeterminate or the difference of two; other factors may stay together.
 */
export function factor(polynomial: P.Polynomial): Factorisation {
  const factors: { base: P.Polynomial; exponent: number }[] = [];
  let rest = polynomial;
  for (const base of split(primitive(polynomial))) {
    rest = exactQuotient(rest, base)!;
    const earlier = factors.find((known) => P.equals(known.base, base));
    if (earlier) earlier.exponent++;
    else factors.push({ base, exponent: 1 });
  }
  return { coefficient: P.constantOf(rest)!, factors };
}

function split(polynomial: P.Polynomial): P.Polynomial[] {
  const degree = P.degree(polynomial);
  if (degree < 2) return degree === 0 ? [] : [polynomial];
  for (const candidate of candidateDivisors(polynomial)) {
    const isProper = P.degree(candidate) > 0 && P.degree(candidate) < degree;
    const quotient = isProper && exactQuotient(polynomial, candidate);
    if (quotient) return [...split(primitive(candidate)), ...split(primitive(quotient))];
  }
  return [polynomial];
}

function* candidateDivisors(polynomial: P.Polynomial): Generator<P.Polynomial> {
  const views = [...P.indeterminatesOf(polynomial)].map((name) => ({
    indeterminate: P.indeterminate(name),
    coefficients: P.coefficientsIn(polynomial, name),
  }));
  for (const { indeterminate, coefficients } of views) {
    yield coefficients[0]!.size === 0 ? indeterminate : coefficients.reduce((a, b) => commonDivisor(a, b));
  }
  const { indeterminate, coefficients } = views.reduce((a, b) =>
    b.coefficients.length < a.coefficients.length ? b : a,
  );
  if (coefficients.length === 2) return;
  const derivative = coefficients
    .slice(1)
    .map((part, index) => P.multiply(P.scale(part, Q.of(index + 1)), P.power(indeterminate, index)));
  yield commonDivisor(polynomial, P.sum(derivative));
  if (coefficients.length === 3) yield quadraticDivisor(polynomial, P.sum(derivative), coefficients);
  else if (views.length === 1) yield* linearDivisors(indeterminate);
  else if (views.length === 2) yield* divisorsInDifference(polynomial);
}

/** For a·x² + b·x + c, the derivative plus the root of the discriminant is a multiple of a factor. */
function quadraticDivisor(
  polynomial: P.Polynomial,
  derivative: P.Polynomial,
  [c, b, a]: P.Polynomial[],
): P.Polynomial {
  const { coefficient, factors } = factor(P.subtract(P.power(b!, 2), P.scale(P.multiply(a!, c!), Q.of(4))));
  const scale = Q.sign(coefficient) > 0 && Q.root(coefficient, 2n);
  if (!scale || factors.some(({ exponent }) => exponent % 2 === 1)) return P.ONE;
  const root = factors
    .map(({ base, exponent }) => P.power(base, exponent / 2))
    .reduce(P.multiply, P.constant(scale));
  return commonDivisor(polynomial, P.add(derivative, root));
}

/** For a polynomial in two names that depends only on their difference. */
function* divisorsInDifference(polynomial: P.Polynomial): Generator<P.Polynomial> {
  const names = [...P.indeterminatesOf(polynomial)];
  const shifted = new Map(names.map((name) => [name, P.add(P.indeterminate(name), P.ONE)]));
  if (!P.equals(P.substitute(polynomial, shifted), polynomial)) return;
  yield* linearDivisors(P.subtract(P.indeterminate(names[0]!), P.indeterminate(names[1]!)));
}

function* linearDivisors(indeterminate: P.Polynomial): Generator<P.Polynomial> {
  for (let slope = 1; slope <= 3; slope++) {
    for (let offset = -6; offset <= 6; offset++)
      yield P.add(P.scale(indeterminate, Q.of(slope)), P.constant(Q.of(offset)));
  }
}
