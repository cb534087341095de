/**
 * Expressions as polynomials over variables and atoms. Every operation is total here, with 1 / 0 = 0;
 * translate.ts adds the conditions under which the values are the true ones.
 */
import { exactPower } from "../../algebra/exact-power";
import type { FunctionName } from "../../algebra/expression";
import { factor } from "../../algebra/factor";
import { FUNCTIONS, valuesOf } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { isIntegerType, type Variables } from "../../core/variables";
import type { Budget } from "../../core/budget";
import { FALSE, keyOfFormula, keyOfPolynomial, literalsOf, shapeOf, TRUE, type Formula } from "./formula";
import { rangeOfPower } from "../../algebra/large-powers";
import { closed, fromInterval, POSITIVE, type Range } from "../../algebra/range";

export type Atom =
  | { readonly kind: "bracket"; readonly formula: Formula }
  | { readonly kind: "reciprocal" | "floor"; readonly operand: P.Polynomial }
  /** It occurs only in terms that a bracket makes 0 unless the base is positive. */
  | { readonly kind: "exponential"; readonly base: P.Polynomial; readonly exponent: P.Polynomial }
  | {
      readonly kind: "function";
      readonly name: FunctionName | "pi";
      readonly operands: readonly P.Polynomial[];
    };

/** The atoms of one claim, each under one name, and the operations that make them. */
export class Terms {
  readonly atoms = new Map<string, Atom>();
  private readonly names = new Map<string, P.Polynomial>();
  private readonly integers = new Set<string>();
  private readonly ranges = new Map<string, Range>();
  private readonly anchors: bigint[] = [];
  private readonly piecewise = new Set<string>();

  constructor(
    variables: Variables,
    readonly budget: Budget,
  ) {
    for (const [name, type] of variables) if (isIntegerType(type)) this.integers.add(name);
  }

  freshInteger(): P.Polynomial {
    const name = `#integer${this.integers.size}`;
    this.integers.add(name);
    return P.indeterminate(name);
  }

  isInteger(name: string): boolean {
    return this.integers.has(name);
  }

  hasIntegerTerms(polynomial: P.Polynomial): boolean {
    for (const { monomial, coefficient } of polynomial.values()) {
      if (!Q.isInteger(coefficient) || !monomial.every(([name]) => this.integers.has(name))) return false;
    }
    return true;
  }

  /** Whether it is a bracket, or an atom with one inside. */
  isPiecewise(name: string): boolean {
    return this.piecewise.has(name);
  }

  hasPieces(polynomial: P.Polynomial): boolean {
    return mentions(polynomial, (name) => this.piecewise.has(name));
  }

  /** The indeterminates of some polynomials and of their atoms, at any depth. */
  namesUnder(polynomials: Iterable<P.Polynomial>, names = new Set<string>()): Set<string> {
    for (const polynomial of polynomials) {
      for (const name of P.indeterminatesOf(polynomial)) {
        const atom = !names.has(name) && this.atoms.get(name);
        names.add(name);
        if (atom) this.namesUnder(operandsOf(atom), names);
      }
    }
    return names;
  }

  /** What is known of an indeterminate before any assumption. */
  rangeOf(name: string): Range {
    return this.ranges.get(name) ?? {};
  }

  multiply(a: P.Polynomial, b: P.Polynomial): P.Polynomial {
    this.budget.spend(a.size * b.size);
    return P.multiply(a, b);
  }

  integerPower(base: P.Polynomial, exponent: bigint): P.Polynomial {
    if (exponent < 0n) return this.integerPower(this.reciprocal(base), -exponent);
    if (exponent < 2n) return exponent === 0n ? P.ONE : base;
    const half = this.integerPower(base, exponent / 2n);
    this.budget.spend(Number(exponent));
    const square = this.multiply(half, half);
    return exponent % 2n === 0n ? square : this.multiply(square, base);
  }

  bracket(formula: Formula): P.Polynomial {
    if (formula === TRUE || formula === FALSE) return formula === TRUE ? P.ONE : P.ZERO;
    return this.named(`[${keyOfFormula(formula)}]`, { kind: "bracket", formula });
  }

  reciprocal(operand: P.Polynomial): P.Polynomial {
    const value = P.constantOf(operand);
    if (value) return Q.isZero(value) ? P.ZERO : P.constant(Q.reciprocal(value));
    const key = `1/${keyOfPolynomial(operand)}`;
    const known = this.names.get(key);
    if (known) return known;
    if (this.hasPieces(operand) || !isWorthFactoring(operand)) {
      return this.named(key, { kind: "reciprocal", operand });
    }
    const { coefficient, factors } = factor(operand);
    let result = P.constant(Q.reciprocal(coefficient));
    for (const { base, exponent } of factors) {
      const atom = this.named(`1/${keyOfPolynomial(base)}`, { kind: "reciprocal", operand: base });
      result = this.multiply(result, P.power(atom, exponent));
    }
    this.names.set(key, result);
    return result;
  }

  /** Whole multiples of integers move out of the floor. */
  floor(operand: P.Polynomial): P.Polynomial {
    const whole = P.fromTerms(
      [...operand.values()]
        .filter(({ monomial }) => monomial.every(([name]) => this.integers.has(name)))
        .map(({ monomial, coefficient }) => ({ monomial, coefficient: Q.of(Q.floor(coefficient)) })),
    );
    const rest = P.subtract(operand, whole);
    if (P.constantOf(rest)) return whole;
    return P.add(whole, this.named(`floor ${keyOfPolynomial(rest)}`, { kind: "floor", operand: rest }));
  }

  /** A power of a positive base, as a product with one factor for each term of the exponent. */
  exponential(base: P.Polynomial, exponent: P.Polynomial): P.Polynomial {
    const value = P.constantOf(base);
    if (value && (Q.sign(value) <= 0 || Q.equals(value, Q.ONE))) return P.ONE;
    const smaller = value && smallerBase(value);
    if (smaller) return this.exponential(P.constant(smaller.base), P.scale(exponent, smaller.exponent));
    let result = P.ONE;
    for (const term of exponent.values()) result = this.multiply(result, this.exponentialOfTerm(base, term));
    return result;
  }

  call(name: FunctionName | "pi", operands: readonly P.Polynomial[]): P.Polynomial {
    const values = operands.map(P.constantOf);
    const result = name !== "pi" && values.every((value) => !!value) && FUNCTIONS[name].exact(...values);
    if (typeof result === "object") return P.constant(result);
    return this.named(`${name} ${operands.map(keyOfPolynomial).join()}`, {
      kind: "function",
      name,
      operands,
    });
  }

  private exponentialOfTerm(base: P.Polynomial, { monomial, coefficient }: P.Term): P.Polynomial {
    const value = P.constantOf(base);
    const atom = (multiple: Q.Rational): P.Polynomial => {
      const exponent = P.fromTerms([{ monomial, coefficient: multiple }]);
      const key = `${keyOfPolynomial(base)}^${keyOfPolynomial(exponent)}`;
      return this.named(key, { kind: "exponential", base, exponent });
    };
    const times = Math.abs(Q.toNumber(coefficient));
    if (value && monomial.length === 0) {
      const exact = exactPower(value, coefficient, LONGEST_POWER_BITS);
      if (typeof exact === "object") return P.constant(exact);
    }
    if (monomial.length === 0 && Q.isInteger(coefficient) && times > HIGHEST_EXPANDED_POWER) {
      const sign = BigInt(Q.sign(coefficient));
      const anchor = this.anchorNear(sign * coefficient.numerator);
      return this.multiply(
        this.integerPower(atom(Q.of(anchor)), sign),
        this.integerPower(base, coefficient.numerator - sign * anchor),
      );
    }
    if (!Q.isInteger(coefficient) || times > HIGHEST_EXPANDED_POWER) {
      return this.integerPower(atom(Q.abs(coefficient)), BigInt(Q.sign(coefficient)));
    }
    return this.integerPower(monomial.length === 0 ? base : atom(Q.ONE), coefficient.numerator);
  }

  /** Large exponents that lie close together share one atom, so that b^1001 is b times b^1000. */
  private anchorNear(exponent: bigint): bigint {
    const near = this.anchors.find((anchor) => Math.abs(Number(anchor - exponent)) <= HIGHEST_EXPANDED_POWER);
    if (near === undefined) this.anchors.push(exponent);
    return near ?? exponent;
  }

  private named(key: string, atom: Atom): P.Polynomial {
    const known = this.names.get(key);
    if (known) return known;
    const name = `#${this.atoms.size}`;
    this.atoms.set(name, atom);
    if (atom.kind === "bracket" || atom.kind === "floor") this.integers.add(name);
    if (atom.kind === "bracket" || operandsOf(atom).some((operand) => this.hasPieces(operand))) {
      this.piecewise.add(name);
    }
    this.ranges.set(name, rangeOfAtom(atom));
    const polynomial = P.indeterminate(name);
    this.names.set(key, polynomial);
    return polynomial;
  }
}

export function operandsOf(atom: Atom): readonly P.Polynomial[] {
  if (atom.kind === "function") return atom.operands;
  if (atom.kind === "bracket") return literalsOf(atom.formula).map(({ polynomial }) => polynomial);
  return atom.kind === "exponential" ? [atom.base, atom.exponent] : [atom.operand];
}

function rangeOfAtom(atom: Atom): Range {
  if (atom.kind === "bracket") return { lower: closed(Q.ZERO), upper: closed(Q.ONE) };
  if (atom.kind === "function") {
    if (atom.name === "pi") return { lower: closed(Q.of(333, 106)), upper: closed(Q.of(355, 113)) };
    return FUNCTIONS[atom.name].isPositive ? POSITIVE : fromInterval(valuesOf(atom.name));
  }
  if (atom.kind !== "exponential") return {};
  const [base, exponent] = operandsOf(atom).map(P.constantOf);
  return base && exponent && Q.isInteger(exponent) ? rangeOfPower(base, exponent.numerator) : POSITIVE;
}

export function mentions(polynomial: P.Polynomial, isWanted: (name: string) => boolean): boolean {
  for (const { monomial } of polynomial.values())
    for (const [name] of monomial) if (isWanted(name)) return true;
  return false;
}

export function isWorthFactoring(polynomial: P.Polynomial): boolean {
  return polynomial.size <= 60 && P.degree(polynomial) <= 12 && shapeOf(polynomial).key.length < 4000;
}

const LONGEST_POWER_BITS = 4096;
const HIGHEST_EXPANDED_POWER = 64;

/** Writes 1/2, 4 and 8 as powers of 2, so that their powers share an atom. */
function smallerBase(value: Q.Rational): { base: Q.Rational; exponent: Q.Rational } | undefined {
  if (Q.compare(value, Q.ONE) < 0) return { base: Q.reciprocal(value), exponent: Q.MINUS_ONE };
  for (const degree of [2n, 3n, 5n]) {
    const base = Q.root(value, degree);
    if (base) return { base, exponent: Q.of(degree) };
  }
  return undefined;
}
