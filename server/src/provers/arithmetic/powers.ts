/** Normal forms of powers and logarithms, so that more equal values share their atoms. */
import { exactPower } from "../../algebra/exact-power";
import { factor } from "../../algebra/factor";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { keyOfPolynomial, literal, NEGATIVE, ZERO, type Signs } from "./formula";
import { nameOf } from "./facts";
import { isWorthFactoring, type Atom, type Terms } from "./terms";

const LONGEST_POWER_BITS = 4096;
const HIGHEST_EXPANDED_POWER = 64;
/** Of a base with more than two terms. */
const HIGHEST_EXPANDED_SUM = 12;
const HIGHEST_ROOT = 12n;

/** Euler's number. */
export function euler(terms: Terms): P.Polynomial {
  return terms.named("e", { kind: "function", name: "exp", operands: [P.ONE] });
}

/** A power of a positive base, as a product with one factor for each term of the exponent. */
export function exponential(base: P.Polynomial, exponent: P.Polynomial, terms: Terms): P.Polynomial {
  const value = P.constantOf(base);
  if (value && (Q.sign(value) <= 0 || Q.equals(value, Q.ONE))) return P.ONE;
  const inner = atomOf(base, terms);
  if (inner?.kind === "exponential")
    return exponential(inner.base, terms.multiply(inner.exponent, exponent), terms);
  const parts = (terms.isFactoring ? factorsOf(base, terms) : undefined) ?? (value && smallerBase(value));
  const powers = parts
    ? parts.map(([own, times]) => exponential(own, P.scale(exponent, Q.of(times)), terms))
    : [...exponent.values()].map((term) => exponentialOfTerm(base, term, terms));
  return powers.reduce((a, b) => terms.multiply(a, b), P.ONE);
}

/** Of a positive operand. Numbers leave it, and so do other factors where the terms are factoring. */
export function logarithm(operand: P.Polynomial, terms: Terms): P.Polynomial {
  const value = P.constantOf(operand);
  if (value && (Q.sign(value) <= 0 || Q.equals(value, Q.ONE))) return P.ZERO;
  if (P.equals(operand, euler(terms))) return P.ONE;
  const inner = atomOf(operand, terms);
  if (inner?.kind === "exponential") return terms.multiply(inner.exponent, logarithm(inner.base, terms));
  const isFactored = terms.isFactoring || operand.size === 1;
  const parts = isFactored ? factorsOf(operand, terms) : withoutContent(operand);
  if (parts) return P.sum(parts.map(([own, times]) => P.scale(logarithm(own, terms), Q.of(times))));
  return terms.named(`log ${keyOfPolynomial(operand)}`, {
    kind: "function",
    name: "log",
    operands: [operand],
  });
}

/** Powers, with whole exponents, of which a positive value is the product. Each base is positive there too. */
type Parts = (readonly [base: P.Polynomial, times: number])[];

function atomOf(polynomial: P.Polynomial, terms: Terms): Atom | undefined {
  const name = nameOf(polynomial);
  return name && Q.equals(P.coefficientOf(polynomial, [[name, 1]]), Q.ONE)
    ? terms.atoms.get(name)
    : undefined;
}

function exponentialOfTerm(
  base: P.Polynomial,
  { monomial, coefficient }: P.Term,
  terms: Terms,
): P.Polynomial {
  const value = P.constantOf(base);
  const atom = (multiple: Q.Rational): P.Polynomial => {
    const exponent = P.fromTerms([{ monomial, coefficient: multiple }]);
    return terms.named(`${keyOfPolynomial(base)}^${keyOfPolynomial(exponent)}`, {
      kind: "exponential",
      base,
      exponent,
    });
  };
  const times = Math.abs(Q.toNumber(coefficient));
  const isConstant = monomial.length === 0;
  const exact = value && isConstant && exactPower(value, coefficient, LONGEST_POWER_BITS);
  if (typeof exact === "object") return P.constant(exact);
  const logged = atomOf(P.fromTerms([{ monomial, coefficient: Q.ONE }]), terms);
  if (logged?.kind === "function" && logged.name === "log" && P.equals(base, euler(terms)))
    return exponential(magnitude(logged.operands[0]!, terms), P.constant(coefficient), terms);
  const sign = BigInt(Q.sign(coefficient));
  if (isConstant && Q.isInteger(coefficient)) {
    const size = sign * coefficient.numerator;
    const anchor = terms.anchorOfExponent(
      base,
      size,
      base.size > 2 ? HIGHEST_EXPANDED_SUM : HIGHEST_EXPANDED_POWER,
    );
    return terms.multiply(
      anchor === 0n ? P.ONE : terms.integerPower(atom(Q.of(anchor)), sign),
      terms.integerPower(base, coefficient.numerator - sign * anchor),
    );
  }
  if (times > HIGHEST_EXPANDED_POWER || coefficient.denominator > HIGHEST_ROOT)
    return terms.integerPower(atom(Q.abs(coefficient)), sign);
  const whole = Q.floor(Q.abs(coefficient));
  const share = Q.subtract(Q.abs(coefficient), Q.of(whole));
  const unit = isConstant ? base : atom(Q.ONE);
  const rooted = Q.isZero(share)
    ? P.ONE
    : terms.asRoot(atom(Q.of(1, share.denominator)), Number(share.denominator), unit);
  return terms.multiply(
    terms.integerPower(unit, sign * whole),
    terms.integerPower(rooted, sign * share.numerator),
  );
}

/** Writes 1/2, 4 and 8 as powers of 2. */
function smallerBase(value: Q.Rational): Parts | undefined {
  if (Q.compare(value, Q.ONE) < 0) return [[P.constant(Q.reciprocal(value)), -1]];
  for (const degree of [2, 3, 5]) {
    const base = Q.root(value, BigInt(degree));
    if (base) return [[P.constant(base), degree]];
  }
  return undefined;
}

function withoutContent(polynomial: P.Polynomial): Parts | undefined {
  const content = P.content(polynomial);
  if (Q.equals(content, Q.ONE)) return undefined;
  return [
    [P.constant(content), 1],
    [P.scale(polynomial, Q.reciprocal(content)), 1],
  ];
}

/** Primes, and the magnitudes of irreducible factors and divisors. Nothing where there is just one. */
function factorsOf(polynomial: P.Polynomial, terms: Terms): Parts | undefined {
  const value = P.constantOf(polynomial);
  if (value) return primesOf(value);
  if (terms.hasPieces(polynomial)) return undefined;
  for (const name of P.indeterminatesOf(polynomial)) {
    const atom = terms.atoms.get(name);
    if (atom?.kind !== "reciprocal") continue;
    // The divisor is not 0 wherever the value matters.
    const coefficients = P.coefficientsIn(polynomial, name);
    const cleared = coefficients.reduce((total, next) => P.add(terms.multiply(total, atom.operand), next));
    return [
      [magnitude(cleared, terms), 1],
      [magnitude(atom.operand, terms), 1 - coefficients.length],
    ];
  }
  if (!isWorthFactoring(polynomial)) return withoutContent(polynomial);
  const { coefficient, factors } = factor(polynomial);
  if (factors.length === 1 && factors[0]!.exponent === 1) return withoutContent(polynomial);
  return [
    [P.constant(Q.abs(coefficient)), 1],
    ...factors.map(({ base, exponent }) => [magnitude(base, terms), exponent] as const),
  ];
}

/** The absolute value, with 1 for 0, so that it is positive everywhere. */
function magnitude(own: P.Polynomial, terms: Terms): P.Polynomial {
  const where = (signs: Signs, value: P.Polynomial): P.Polynomial =>
    terms.multiply(terms.bracket(literal(own, signs)), value);
  return P.sum([own, where(NEGATIVE, P.scale(own, Q.of(-2))), where(ZERO, P.ONE)]);
}

function primesOf(value: Q.Rational): Parts | undefined {
  const parts = Q.primeFactors(value).map(([prime, times]) => [P.constant(Q.of(prime)), times] as const);
  return parts.length === 1 && parts[0]![1] === 1 ? undefined : parts;
}
