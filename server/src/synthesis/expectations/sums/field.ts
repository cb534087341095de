/** Rational functions in which shifted sums, factorials and powers cancel. They only guess, and ignore poles. */
import { at } from "../../../algebra/calculus/integrand";
import { expand, expressionOf, type Atoms } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import { splitPowers } from "../../../algebra/power-forms";
import { mentions } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { series } from "../../../algebra/series";
import { rewrite } from "../../../algebra/traverse";
import { NoClosedForm } from "../../../algebra/work";
import { DRAWN } from "../../../kernel/calculus/cases";

/** The variable of a recurrence. It has the name that the calculus sums over. */
export const INDEX = DRAWN;
export const K = E.variable(INDEX);
export const PREVIOUS = E.subtract(K, E.ONE);

const LONGEST_SHIFT = 6;
const MOST_TERMS = 400;

export class Field {
  readonly atoms: Atoms = new Map();

  of(expression: Expression): F.Fraction {
    const anchored = rewrite(expression, { expression: (node) => this.anchored(node) });
    const fraction = F.fromExpression(splitPowers(anchored), this.atoms);
    if (fraction.numerator.size + fraction.denominator.size > MOST_TERMS) throw new NoClosedForm();
    return fraction;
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

  /** `harmonic(n + 1)` as `harmonic(n) + 1 / (n + 1)`, and likewise for factorials and series. */
  private anchored(node: Expression): Expression {
    if (node.kind === "call" && node.name === "comb" && expand(node.operands[1]!, this.atoms).size === 0)
      return E.ONE;
    const isCounting = node.kind === "call" && (node.name === "harmonic" || node.name === "factorial");
    if (!isCounting && node.kind !== "series") return node;
    const end = expand(node.kind === "series" ? node.high : node.operands[0]!, this.atoms);
    const offset = P.coefficientOf(end, []);
    const shift =
      Q.isInteger(offset) && !P.constantOf(end) && Math.abs(Q.toNumber(offset)) <= LONGEST_SHIFT
        ? Q.toNumber(offset)
        : 0;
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
