import { concatenated } from "./collections";
import * as P from "./polynomial";
import * as Q from "./rational";

/** The quotient, where the divisor is not 0 and leaves no remainder. */
export function exactQuotient(dividend: P.Polynomial, divisor: P.Polynomial): P.Polynomial | undefined {
  if (divisor.size === 0) return undefined;
  const constant = P.constantOf(divisor);
  if (constant) return P.scale(dividend, Q.reciprocal(constant));
  const [name] = P.indeterminatesOf(divisor);
  const divisorCoefficients = P.coefficientsIn(divisor, name!);
  const rest = P.coefficientsIn(dividend, name!);
  const quotient: P.Polynomial[] = [];
  for (let shift = rest.length - divisorCoefficients.length; shift >= 0; shift--) {
    const digit = exactQuotient(rest.pop()!, divisorCoefficients.at(-1)!);
    if (!digit) return undefined;
    quotient.push(P.multiply(digit, P.power(P.indeterminate(name!), shift)));
    for (const [index, coefficient] of divisorCoefficients.slice(0, -1).entries()) {
      rest[shift + index] = P.subtract(rest[shift + index]!, P.multiply(digit, coefficient));
    }
  }
  return rest.every((coefficient) => coefficient.size === 0) ? P.sum(quotient) : undefined;
}

/**
 * A common divisor in `primitive` form. It is the greatest one, except that the search gives 1 where
 * it would need very long integers, so callers may rely only on its dividing both.
 */
export function commonDivisor(a: P.Polynomial, b: P.Polynomial): P.Polynomial {
  if (a.size === 0 || b.size === 0) return a.size + b.size === 0 ? P.ONE : primitive(P.add(a, b));
  if (a.size === 1 || b.size === 1) return commonMonomial([...a.values(), ...b.values()]);
  return primitive(integerCommonDivisor(primitive(a), primitive(b)) ?? P.ONE);
}

/** The multiple with coprime integer coefficients whose last sorted term is positive. */
export function primitive(polynomial: P.Polynomial): P.Polynomial {
  return P.scale(polynomial, Q.reciprocal(signedContent(polynomial)));
}

/** The number that `primitive` divides out. */
export function signedContent(polynomial: P.Polynomial): Q.Rational {
  let last: P.Term | undefined;
  for (const term of polynomial.values())
    if (!last || P.compareMonomials(term.monomial, last.monomial) > 0) last = term;
  return last && Q.sign(last.coefficient) < 0 ? Q.negate(P.content(polynomial)) : P.content(polynomial);
}

function commonMonomial(terms: readonly P.Term[]): P.Polynomial {
  const monomial = terms
    .map((term) => term.monomial)
    .reduce((common, other) =>
      concatenated(common, ({ 0: name, 1: exponent }) => {
        const shared = other.find((factor) => factor[0] === name);
        return shared ? [[name, Math.min(exponent, shared[1])] as const] : [];
      }),
    );
  return P.fromTerms([{ monomial, coefficient: Q.ONE }]);
}

const LONGEST_EVALUATION_BITS = 20_000;

/**
 * The heuristic of Char, Geddes and Gonnet: put a large integer in place of one indeterminate, find the
 * divisor of the images, read its digits in that base as coefficients, and check by dividing.
 */
function integerCommonDivisor(a: P.Polynomial, b: P.Polynomial): P.Polynomial | undefined {
  const content = Q.of(Q.gcd(P.content(a).numerator, P.content(b).numerator));
  const others = P.indeterminatesOf(b);
  const name = [...P.indeterminatesOf(a)].find((candidate) => others.has(candidate));
  if (name === undefined) return P.constant(content);
  const bits = Math.max(...[...a.values(), ...b.values()].map(({ coefficient }) => Q.size(coefficient)));
  if (bits * Math.max(P.degree(a), P.degree(b)) > LONGEST_EVALUATION_BITS) return undefined;
  for (let base = (4n << BigInt(bits)) + 29n, attempt = 0; attempt < 4; base = 3n * base + 2n, attempt++) {
    const atBase = new Map([[name, P.constant(Q.of(base))]]);
    const image = integerCommonDivisor(P.substitute(a, atBase), P.substitute(b, atBase));
    if (!image) return undefined;
    const candidate = primitive(fromDigits(image, name, base));
    if (exactQuotient(a, candidate) && exactQuotient(b, candidate)) return P.scale(candidate, content);
  }
  return undefined;
}

function fromDigits(image: P.Polynomial, name: string, base: bigint): P.Polynomial {
  const terms: P.Term[] = [];
  for (const { monomial, coefficient } of image.values()) {
    for (let rest = coefficient.numerator, exponent = 0; rest !== 0n; exponent++) {
      const higher = Q.floor(Q.of(2n * rest + base, 2n * base));
      const power: P.Monomial = exponent === 0 ? [] : [[name, exponent]];
      terms.push({ monomial: P.multiplyMonomials(monomial, power), coefficient: Q.of(rest - higher * base) });
      rest = higher;
    }
  }
  return P.fromTerms(terms);
}
