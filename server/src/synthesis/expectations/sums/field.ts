/** Rational functions in which shifted sums, factorials and powers cancel. They only guess, and ignore poles. */
import { at } from "../../../algebra/calculus/integrand";
import { entryOf } from "../../../algebra/collections";
import { expand, expressionOf, type Atoms } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import { splitPowers } from "../../../algebra/power-forms";
import { print } from "../../../algebra/print";
import { mentions } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { series } from "../../../algebra/series";
import { nodesOf, rewrite } from "../../../algebra/traverse";
import { NoClosedForm } from "../../../algebra/work";
import { DRAWN } from "../../../kernel/calculus/cases";

/** The variable of a recurrence. It has the name that the calculus sums over. */
export const INDEX = DRAWN;
export const K = E.variable(INDEX);
export const PREVIOUS = E.subtract(K, E.ONE);

const LONGEST_SHIFT = 6;
const SMALL_OFFSET = 2;
const MOST_TERMS = 400;

export class Field {
  readonly atoms: Atoms = new Map();
  private readonly anchors = new Map<string, number[]>();

  of(expression: Expression): F.Fraction {
    const anchored = rewrite(expression, { expression: (node) => this.anchored(node) });
    return this.bounded(splitPowers(anchored));
  }

  /** Checked at each step, since a sum whose divisors do not cancel grows without limit. */
  private bounded(expression: Expression): F.Fraction {
    const checked = (fraction: F.Fraction): F.Fraction => {
      if (fraction.numerator.size + fraction.denominator.size > MOST_TERMS) throw new NoClosedForm();
      return fraction;
    };
    if (expression.kind !== "sum" || !nodesOf(expression).some(({ kind }) => kind === "quotient"))
      return checked(F.fromExpression(expression, this.atoms));
    return expression.terms.reduce((total, term) => checked(F.add(total, this.bounded(term))), F.ZERO);
  }

  written({ numerator, denominator }: F.Fraction): Expression {
    return E.divide(this.whole(numerator), this.whole(denominator));
  }

  whole(polynomial: P.Polynomial): Expression {
    return expressionOf(polynomial, this.atoms);
  }

  /** With a value in the place of the index. */
  at(fraction: F.Fraction, value: Expression): F.Fraction {
    return this.of(at(this.written(fraction), INDEX, value));
  }

  /** Whether an indeterminate is an atom with the index inside. */
  readonly hidesIndex = (name: string): boolean => mentions(this.atoms.get(name) ?? E.ONE, INDEX);

  /** How far an end lies from its anchor, which is the first end that was met near it. */
  private shiftOf(end: P.Polynomial): number {
    const constant = P.coefficientOf(end, []);
    if (!Q.isInteger(constant) || P.constantOf(end)) return 0;
    const offset = Q.toNumber(constant);
    const key = print(this.whole(P.subtract(end, P.constant(constant))));
    const anchors = entryOf(this.anchors, key, () => (Math.abs(offset) <= SMALL_OFFSET ? [0] : []));
    const near = anchors.find((anchor) => Math.abs(offset - anchor) <= LONGEST_SHIFT);
    if (near === undefined) anchors.push(offset);
    return offset - (near ?? offset);
  }

  /** `harmonic(n + 1)` as `harmonic(n) + 1 / (n + 1)`, and likewise for factorials and series. */
  private anchored(node: Expression): Expression {
    if (node.kind === "call" && node.name === "comb" && expand(node.operands[1]!, this.atoms).size === 0)
      return E.ONE;
    const isCounting = node.kind === "call" && (node.name === "harmonic" || node.name === "factorial");
    if (!isCounting && node.kind !== "series") return node;
    const end = expand(node.kind === "series" ? node.high : node.operands[0]!, this.atoms);
    const shift = this.shiftOf(end);
    const anchor = this.whole(P.subtract(end, P.constant(Q.of(shift))));
    const isSum = node.kind === "series" ? node.operator === "sum" : node.name === "harmonic";
    const steps = Array.from({ length: Math.abs(shift) }, (_, step) => {
      const index = E.add(anchor, E.number(shift > 0 ? step + 1 : -step));
      return node.kind === "series"
        ? at(node.term, node.index, index)
        : isSum
          ? E.divide(E.ONE, index)
          : index;
    });
    const total =
      node.kind === "series"
        ? series(node.operator, node.index, node.low, anchor, node.term)
        : E.call(node.name, [anchor]);
    if (isSum) return (shift > 0 ? E.add : E.subtract)(total, E.sum(steps));
    return (shift > 0 ? E.multiply : E.divide)(total, E.product(steps));
  }
}
