/**
 * Expressions as polynomials over variables and atoms. Every operation is total here, with 1 / 0 = 0;
 * translate.ts adds the conditions under which the values are the true ones.
 */
import { entryOf } from "../../algebra/collections";
import type { FunctionName } from "../../algebra/expression";
import { factor } from "../../algebra/factor";
import { FUNCTIONS, rangeOfCall, valuesOf } from "../../algebra/functions/table";
import * as I from "../../algebra/interval";
import { PI, power } from "../../algebra/interval-functions";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { isIntegerType, type Variables } from "../../core/variables";
import type { Budget } from "../../core/budget";
import { FALSE, keyOfFormula, keyOfPolynomial, literalsOf, shapeOf, TRUE, type Formula } from "./formula";
import { rangeOfPower } from "../../algebra/large-powers";
import { closed, POSITIVE, toInterval, type Range } from "../../algebra/range";
import { euler, exponential, logarithm } from "./powers";
import type { Sequence } from "./recurrences";
import { rangeOnBox } from "./signs-on-box";

export type Atom =
  | { readonly kind: "bracket"; readonly formula: Formula }
  | { readonly kind: "reciprocal" | "floor"; readonly operand: P.Polynomial }
  /** It occurs only in terms that a bracket makes 0 unless the base is positive. */
  | { readonly kind: "exponential"; readonly base: P.Polynomial; readonly exponent: P.Polynomial }
  | { readonly kind: "prefix"; readonly sequence: Sequence; readonly operands: readonly P.Polynomial[] }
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
  private readonly anchors = new Map<string, bigint[]>();
  private readonly exponents = new Map<string, Map<bigint, bigint>>();
  private readonly roots = new Map<string, { degree: number; base: P.Polynomial }>();
  private readonly piecewise = new Set<string>();

  constructor(
    variables: Variables,
    readonly budget: Budget,
    /** Whether bases split into their factors. That shows 6^n = 2^n * 3^n, but hides 0.9^n <= 1. */
    readonly isFactoring = false,
  ) {
    for (const [name, type] of variables) if (isIntegerType(type)) this.integers.add(name);
  }

  freshInteger(): P.Polynomial {
    return this.integer(`#integer${this.integers.size}`);
  }

  integer(name: string): P.Polynomial {
    this.integers.add(name);
    return P.indeterminate(name);
  }

  isInteger(name: string): boolean {
    return this.integers.has(name);
  }

  hasIntegerTerms(polynomial: P.Polynomial): boolean {
    for (const { monomial, coefficient } of polynomial.values()) {
      if (!Q.isInteger(coefficient) || !monomial.every((factor) => this.integers.has(factor[0])))
        return false;
    }
    return true;
  }

  /** Whether it is a bracket, or an atom with one inside. */
  isPiecewise(name: string): boolean {
    return this.piecewise.has(name);
  }

  hasPieces(polynomial: P.Polynomial): boolean {
    return this.piecewise.size > 0 && P.mentions(polynomial, (name) => this.piecewise.has(name));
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
    return this.withoutWholeRoots(P.multiply(a, b));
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

  call(name: FunctionName | "pi", operands: readonly P.Polynomial[]): P.Polynomial {
    const [first] = operands as [P.Polynomial];
    if (name === "exp") return exponential(euler(this), first, this);
    if (name === "log") return logarithm(first, this);
    const values = operands.map(P.constantOf);
    const result = name !== "pi" && values.every((value) => !!value) && FUNCTIONS[name].exact(...values);
    if (typeof result === "object") return P.constant(result);
    const parity = name !== "pi" && FUNCTIONS[name].parity;
    if (parity && Q.sign(values[0] ?? shapeOf(first).scale) < 0)
      return P.scale(this.call(name, [P.negate(first)]), parity === "odd" ? Q.MINUS_ONE : Q.ONE);
    return this.named(`${name} ${operands.map(keyOfPolynomial).join()}`, {
      kind: "function",
      name,
      operands,
    });
  }

  /** Integers of one family that lie close together share an anchor, so that b^1001 is b times b^1000. */
  anchorNear(family: string, integer: bigint, distance: number): bigint {
    const anchors = entryOf(this.anchors, family, () => []);
    const near = anchors.find((anchor) => Math.abs(Number(anchor - integer)) <= distance);
    if (near === undefined) anchors.push(integer);
    return near ?? integer;
  }

  /** 0 for an exponent that is small enough to multiply out. Neighbours on both sides of that limit get the same anchor. */
  anchorOfExponent(base: P.Polynomial, exponent: bigint, limit: number): bigint {
    const known = entryOf(this.exponents, keyOfPolynomial(base), () => new Map());
    const isSmall = exponent <= limit;
    const neighbour =
      exponent > limit / 2 && exponent < 2 * limit
        ? (known.get(exponent - 1n) ?? known.get(exponent + 1n))
        : undefined;
    return entryOf(
      known,
      exponent,
      () => neighbour ?? (isSmall ? 0n : this.anchorNear(`exponent ${limit}`, exponent, limit)),
    );
  }

  /** Notes that a power of an atom is the given value, and returns the atom. */
  asRoot(atom: P.Polynomial, degree: number, base: P.Polynomial): P.Polynomial {
    for (const name of P.indeterminatesOf(atom)) this.roots.set(name, { degree, base });
    return atom;
  }

  /** The square of a square root is its radicand, and so on. */
  private withoutWholeRoots(polynomial: P.Polynomial): P.Polynomial {
    if (this.roots.size === 0) return polynomial;
    for (const [name, { degree, base }] of this.roots) {
      const isWhole = ({ monomial }: P.Term): boolean =>
        monomial.some(([own, times]) => own === name && times >= degree);
      if (![...polynomial.values()].some(isWhole)) continue;
      return P.sum(
        P.coefficientsIn(polynomial, name).map((coefficient, times) =>
          this.multiply(
            P.multiply(coefficient, P.power(P.indeterminate(name), times % degree)),
            this.integerPower(base, BigInt(Math.floor(times / degree))),
          ),
        ),
      );
    }
    return polynomial;
  }

  private rangeOfAtom(atom: Atom): Range {
    if (atom.kind === "bracket") return { lower: closed(Q.ZERO), upper: closed(Q.ONE) };
    if ("operand" in atom) return {};
    const values = operandsOf(atom).map(P.constantOf);
    if (atom.kind === "exponential" && values[0] && values[1] && Q.isInteger(values[1]))
      return rangeOfPower(values[0], values[1].numerator);
    const operands = operandsOf(atom).map((operand) =>
      toInterval(rangeOnBox(operand, (name) => this.rangeOf(name))),
    );
    const isConstant = operands.every(
      (operand) => I.isBounded(operand) && I.width(operand) <= 1e-6 * I.magnitude(operand),
    );
    if (atom.kind === "exponential")
      return shortRange(
        isConstant && operands[0]!.low > 0 ? power(operands[0]!, operands[1]!) : I.REALS,
        true,
      );
    const name = atom.kind === "function" ? atom.name : atom.sequence.name;
    if (name === "pi") return shortRange(PI, true);
    if (!name)
      return atom.kind === "prefix" && atom.sequence.operator === "prod" && atom.sequence.isNonNegative
        ? POSITIVE
        : {};
    const isSure = isConstant && (atom.kind === "function" || (values[0] && Q.isInteger(values[0])));
    return shortRange(isSure ? rangeOfCall(name, operands) : valuesOf(name), !!FUNCTIONS[name].isPositive);
  }

  named(key: string, atom: Atom): P.Polynomial {
    const known = this.names.get(key);
    if (known) return known;
    const name = `#${this.atoms.size}`;
    this.atoms.set(name, atom);
    if (atom.kind === "bracket" || atom.kind === "floor") this.integers.add(name);
    if (atom.kind === "bracket" || operandsOf(atom).some((operand) => this.hasPieces(operand))) {
      this.piecewise.add(name);
    }
    this.ranges.set(name, this.rangeOfAtom(atom));
    const polynomial = P.indeterminate(name);
    this.names.set(key, polynomial);
    return polynomial;
  }
}

export function operandsOf(atom: Atom): readonly P.Polynomial[] {
  if (atom.kind === "function" || atom.kind === "prefix") return atom.operands;
  if (atom.kind === "bracket") return literalsOf(atom.formula).map(({ polynomial }) => polynomial);
  return atom.kind === "exponential" ? [atom.base, atom.exponent] : [atom.operand];
}

/** The simplex method is quicker with short ends. */
function shortRange(interval: I.Interval, isPositive: boolean): Range {
  const [lower, negatedUpper] = [interval.low, -interval.high].map((end) =>
    Number.isFinite(end)
      ? closed(Q.simplestBetween(Q.fromNumber(end - 1e-12 * Math.abs(end)), Q.fromNumber(end)))
      : undefined,
  );
  return {
    lower: isPositive && !(interval.low > 0) ? POSITIVE.lower : lower,
    upper: negatedUpper && closed(Q.negate(negatedUpper.value)),
  };
}

export function isWorthFactoring(polynomial: P.Polynomial): boolean {
  return polynomial.size <= 60 && P.degree(polynomial) <= 12 && shapeOf(polynomial).key.length < 4000;
}
