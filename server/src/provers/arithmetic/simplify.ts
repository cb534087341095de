/** Rewrites formulas under the facts of a case, and finds what to split on next. */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import type { Facts } from "./facts";
import * as F from "./formula";
import { exponential } from "./powers";
import { prefix } from "./recurrences";
import { operandsOf, type Atom, type Terms } from "./terms";

/** It remembers what it has rewritten, so make a new one when the facts have grown. */
export class Simplifier {
  private readonly terms: Terms;
  private readonly values = new Map<string, P.Polynomial | undefined>();

  constructor(
    private readonly facts: Facts,
    replaced?: ReadonlyMap<string, P.Polynomial>,
  ) {
    this.terms = facts.terms;
    replaced?.forEach((value, name) => this.values.set(name, value));
  }

  /** An equivalent formula; the same object if nothing changes. */
  formula(formula: F.Formula): F.Formula {
    if (formula.kind === "literal") return this.literal(formula);
    const decisive = formula.kind === "and" ? F.FALSE : F.TRUE;
    const operands: F.Formula[] = [];
    for (const operand of formula.operands) {
      operands.push(this.formula(operand));
      if (operands.at(-1) === decisive) return decisive;
    }
    const isSame = operands.every((operand, index) => operand === formula.operands[index]);
    return isSame ? formula : F.connect(formula.kind, operands);
  }

  /** Whether a simplified formula can become a fact: it is a literal with no bracket and no divisor. */
  isPlain(formula: F.Formula): formula is F.Literal {
    const isOpen = (name: string): boolean =>
      this.terms.isPiecewise(name) || this.divisorOf(name) !== undefined;
    return formula.kind === "literal" && !P.mentions(formula.polynomial, isOpen);
  }

  /** A plain literal on which a simplified literal depends. The bracket in the most terms goes first. */
  splitFor(literal: F.Literal): F.Literal {
    if (this.isPlain(literal as F.Formula)) return literal;
    const piecewise = this.commonestPiecewise(literal.polynomial);
    if (piecewise?.kind === "bracket") return this.splitFor(F.literalsOf(piecewise.formula)[0]!);
    if (piecewise) {
      const polynomial = operandsOf(piecewise).find((operand) => this.terms.hasPieces(operand))!;
      return this.splitFor({ ...literal, polynomial });
    }
    const polynomial = this.withoutDivisors(this.divisorOf(this.reciprocalsIn(literal.polynomial)[0]!)!);
    const signs = this.facts.signsOf(polynomial) & F.POSITIVE ? F.POSITIVE : F.NEGATIVE;
    return this.splitFor({ kind: "literal", polynomial, signs });
  }

  private literal(literal: F.Literal): F.Formula {
    let polynomial = this.polynomial(literal.polynomial);
    const hasPieces = this.terms.hasPieces(polynomial);
    if (!hasPieces) polynomial = this.withoutDivisors(polynomial);
    const possible = hasPieces ? this.facts.roughSignsOf(polynomial) : this.facts.signsOf(polynomial);
    if ((possible & literal.signs) === 0) return F.FALSE;
    if ((possible & ~literal.signs) === 0) return F.TRUE;
    return polynomial === literal.polynomial ? literal : { ...literal, polynomial };
  }

  private polynomial(polynomial: P.Polynomial): P.Polynomial {
    this.terms.budget.spend(polynomial.size);
    if (!P.mentions(polynomial, (name) => this.valueOf(name) !== undefined)) return polynomial;
    const parts: P.Polynomial[] = [];
    const kept = new Map<string, P.Term>();
    polynomial.forEach((term, key) => {
      const changed = term.monomial.filter((factor) => this.valueOf(factor[0]));
      if (changed.length === 0) kept.set(key, term);
      else if (changed.every((factor) => this.valueOf(factor[0])!.size > 0)) {
        const monomial = term.monomial.filter((factor) => !changed.includes(factor));
        let part = P.fromTerms([{ monomial, coefficient: term.coefficient }]);
        for (const { 0: name, 1: exponent } of changed) {
          const value = this.valueOf(name)!;
          if (value !== P.ONE)
            part = this.terms.multiply(part, this.terms.integerPower(value, BigInt(exponent)));
        }
        parts.push(part);
      }
    });
    return P.sum([kept, ...parts]);
  }

  /** The new value of an indeterminate, if it has one. */
  private valueOf(name: string): P.Polynomial | undefined {
    if (this.values.has(name)) return this.values.get(name);
    const atom = this.terms.atoms.get(name);
    const value = atom && this.rebuilt(atom);
    this.values.set(name, value);
    return value;
  }

  private rebuilt(atom: Atom): P.Polynomial | undefined {
    if (atom.kind === "bracket") {
      const formula = this.formula(atom.formula);
      return formula === atom.formula ? undefined : this.terms.bracket(formula);
    }
    if (atom.kind === "exponential") {
      const [base, exponent] = [this.cancelled(this.polynomial(atom.base)), this.polynomial(atom.exponent)];
      return base === atom.base && exponent === atom.exponent
        ? undefined
        : exponential(base, exponent, this.terms);
    }
    if (atom.kind === "function" || atom.kind === "prefix") {
      const operands = atom.operands.map((operand) => this.polynomial(operand));
      const isSame = operands.every((operand, index) => operand === atom.operands[index]);
      if (isSame) return undefined;
      return atom.kind === "prefix"
        ? prefix(atom.sequence, operands, this.terms)
        : this.terms.call(atom.name, operands);
    }
    let operand = this.polynomial(atom.operand);
    if (atom.kind === "floor") operand = this.cancelled(operand);
    if (atom.kind === "reciprocal" && !this.terms.hasPieces(operand) && this.signsOf(operand) === F.ZERO)
      return P.ZERO;
    return operand === atom.operand ? undefined : this.terms[atom.kind](operand);
  }

  private signsOf(polynomial: P.Polynomial): F.Signs {
    return this.facts.signsOf(this.withoutDivisors(polynomial));
  }

  /** Takes whole multiples of each divisor out of its quotient: (x - k) / k is x / k - 1 where k is not 0. */
  private cancelled(polynomial: P.Polynomial): P.Polynomial {
    if (this.terms.hasPieces(polynomial)) return polynomial;
    for (const name of this.reciprocalsIn(polynomial)) {
      const divisor = this.divisorOf(name)!;
      const [, dividend] = P.coefficientsIn(polynomial, name);
      const leading = P.sortedTerms(divisor).at(-1)!;
      const multiple = Q.divide(P.coefficientOf(dividend!, leading.monomial), leading.coefficient);
      if (Q.isZero(multiple) || this.signsOf(divisor) & F.ZERO) continue;
      const nothing = P.subtract(P.ONE, P.multiply(divisor, P.indeterminate(name)));
      return this.cancelled(P.add(polynomial, P.scale(nothing, multiple)));
    }
    return polynomial;
  }

  /** Multiplies by the magnitude of each divisor whose sign is known, which keeps the sign of the whole. */
  private withoutDivisors(polynomial: P.Polynomial): P.Polynomial {
    for (const name of this.reciprocalsIn(polynomial)) {
      const divisor = this.divisorOf(name)!;
      const signs = this.signsOf(divisor);
      if (signs !== F.POSITIVE && signs !== F.NEGATIVE) continue;
      const coefficients = P.coefficientsIn(polynomial, name);
      const cleared = coefficients.reduce((total, next) => P.add(this.terms.multiply(total, divisor), next));
      const isFlipped = signs === F.NEGATIVE && coefficients.length % 2 === 0;
      return this.withoutDivisors(isFlipped ? P.scale(cleared, Q.MINUS_ONE) : cleared);
    }
    return polynomial;
  }

  private reciprocalsIn(polynomial: P.Polynomial): string[] {
    const isReciprocal = (name: string): boolean => this.divisorOf(name) !== undefined;
    return this.terms.atoms.size > 0 && P.mentions(polynomial, isReciprocal)
      ? [...P.indeterminatesOf(polynomial)].filter(isReciprocal).sort()
      : [];
  }

  private divisorOf(name: string): P.Polynomial | undefined {
    const atom = this.terms.atoms.get(name);
    return atom?.kind === "reciprocal" ? atom.operand : undefined;
  }

  /** Ties fall as if by chance, so that a long row of intervals is halved rather than peeled. */
  private commonestPiecewise(polynomial: P.Polynomial): Atom | undefined {
    const counts = new Map<string, number>();
    for (const { monomial } of polynomial.values()) {
      for (const [name] of monomial)
        if (this.terms.isPiecewise(name)) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    const most = Math.max(...counts.values());
    const tied = [...counts.keys()].filter((name) => counts.get(name) === most);
    return tied.length > 0 ? this.terms.atoms.get(tied[this.terms.budget.spent % tied.length]!) : undefined;
  }
}
