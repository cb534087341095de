/** From conditions to formulas. A comparison becomes: both sides are defined, and their difference has a sign. */
import { boundedExpansion } from "../../algebra/bounded-expansion";
import { remembered } from "../../algebra/collections";
import { compare, type Condition, type Relation } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { holds } from "../../algebra/evaluate";
import { expressionOf, monomialExpression, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression, FunctionName, Series } from "../../algebra/expression";
import { rangeOf } from "../../algebra/expression-range";
import * as P from "../../algebra/polynomial";
import { mentions, namesIn } from "../../algebra/queries";
import { isNonNegative } from "../../algebra/range";
import * as Q from "../../algebra/rational";
import { forSomeIndex } from "../../algebra/series";
import * as F from "./formula";
import { exponential } from "./powers";
import { prefix, type Sequence } from "./recurrences";
import type { Terms } from "./terms";

const SIGNS: Readonly<Record<Relation, F.Signs>> = {
  "<": F.NEGATIVE,
  "<=": F.AT_MOST_ZERO,
  ">": F.POSITIVE,
  ">=": F.AT_LEAST_ZERO,
  "==": F.ZERO,
  "!=": F.NOT_ZERO,
};

const HALF = Q.of(1, 2);
const HIGHEST_MULTIPLIED_POWER = 10_000;

/** `simplify` is applied to each literal, so that what the types alone decide never becomes an atom. */
export function translator(
  terms: Terms,
  simplify: (formula: F.Formula) => F.Formula,
  variableValue: (name: string) => P.Polynomial = P.indeterminate,
): { formulaOf: (condition: Condition) => F.Formula; valueOf: (expression: Expression) => P.Polynomial } {
  const literal = (polynomial: P.Polynomial, signs: F.Signs): F.Formula =>
    simplify(F.literal(polynomial, signs));
  const where = (polynomial: P.Polynomial, signs: F.Signs, value: () => P.Polynomial): P.Polynomial => {
    const guard = terms.bracket(literal(polynomial, signs));
    return guard.size === 0 ? guard : terms.multiply(guard, value());
  };

  const formulaOf = remembered((condition: Condition): F.Formula => {
    if (condition.kind === "truth") return condition.value ? F.TRUE : F.FALSE;
    if (condition.kind !== "comparison") return F.connect(condition.kind, condition.operands.map(formulaOf));
    const known = namesIn(condition).size === 0 ? holds(condition, new Map()) : undefined;
    if (known !== undefined) return known ? F.TRUE : F.FALSE;
    const { left, relation, right } = condition;
    const difference = P.subtract(valueOf(left), valueOf(right));
    return F.connect("and", [domainOf(left), domainOf(right), literal(difference, SIGNS[relation])]);
  });

  const domainOf = remembered((expression: Expression): F.Formula => formulaOf(definedWhere(expression)));

  const valueOf = remembered((expression: Expression): P.Polynomial => {
    terms.budget.spend(1);
    switch (expression.kind) {
      case "number":
        return P.constant(expression.value);
      case "pi":
        return terms.call("pi", []);
      case "variable":
        return variableValue(expression.name);
      case "sum":
        return P.sum(expression.terms.map(valueOf));
      case "product":
        return expression.factors.map(valueOf).reduce((a, b) => terms.multiply(a, b));
      case "quotient":
        return terms.multiply(valueOf(expression.dividend), terms.reciprocal(valueOf(expression.divisor)));
      case "remainder":
        return remainder(valueOf(expression.dividend), valueOf(expression.divisor));
      case "power": {
        // A result may show a number as a power, which is that number again when it is read.
        const folded = E.constantOf(E.power(expression.base, expression.exponent));
        return folded ? P.constant(folded) : power(valueOf(expression.base), valueOf(expression.exponent));
      }
      case "call":
        return call(expression.name, expression.operands.map(valueOf));
      case "series":
        return seriesValue(expression);
      case "bracket":
        return terms.bracket(formulaOf(expression.condition));
    }
  });

  function remainder(dividend: P.Polynomial, divisor: P.Polynomial): P.Polynomial {
    const quotient = terms.floor(terms.multiply(dividend, terms.reciprocal(divisor)));
    return P.subtract(dividend, terms.multiply(divisor, quotient));
  }

  function power(base: P.Polynomial, exponent: P.Polynomial): P.Polynomial {
    const times = P.constantOf(exponent);
    const isShort = times && Q.isInteger(times) && Q.abs(times).numerator <= HIGHEST_MULTIPLIED_POWER;
    if (isShort && !P.constantOf(base)) return terms.integerPower(base, times.numerator);
    const two = P.constant(Q.of(2));
    const alternating = (): P.Polynomial => P.subtract(P.ONE, P.multiply(two, remainder(exponent, two)));
    return P.sum([
      where(base, F.POSITIVE, () => exponential(base, exponent, terms)),
      where(base, F.ZERO, () => where(exponent, F.ZERO, () => P.ONE)),
      where(base, F.NEGATIVE, () =>
        terms.multiply(alternating(), exponential(P.negate(base), exponent, terms)),
      ),
    ]);
  }

  function call(name: FunctionName, operands: P.Polynomial[]): P.Polynomial {
    const operand = operands[0]!;
    switch (name) {
      case "abs":
        return maximum(operand, P.negate(operand));
      case "max":
        return operands.reduce(maximum);
      case "min":
        return P.negate(operands.map(P.negate).reduce(maximum));
      case "floor":
        return terms.floor(operand);
      case "ceil":
        return P.negate(terms.floor(P.negate(operand)));
      case "sqrt":
        return where(operand, F.POSITIVE, () => exponential(operand, P.constant(HALF), terms));
      case "harmonic":
      case "factorial":
        return counting(name, operand);
      case "comb": {
        const [total, chosen] = operands as [P.Polynomial, P.Polynomial];
        const rest = P.subtract(total, chosen);
        const ways = (): P.Polynomial =>
          [chosen, rest].reduce(
            (count, part) => terms.multiply(count, terms.reciprocal(counting("factorial", part))),
            counting("factorial", total),
          );
        return where(chosen, F.AT_LEAST_ZERO, () => where(rest, F.AT_LEAST_ZERO, ways));
      }
      default:
        return terms.call(name, operands);
    }
  }

  function counting(name: "harmonic" | "factorial", operand: P.Polynomial): P.Polynomial {
    const termAt = ([index]: readonly P.Polynomial[]): P.Polynomial => {
      const past = P.subtract(index!, P.ONE);
      return name === "harmonic"
        ? where(past, F.AT_LEAST_ZERO, () => terms.reciprocal(index!))
        : P.add(
            P.ONE,
            where(past, F.AT_LEAST_ZERO, () => past),
          );
    };
    const operator = name === "harmonic" ? "sum" : "prod";
    return prefix({ key: name, name, operator, termAt, isNonNegative: true }, [operand], terms);
  }

  /** A sum splits into its terms, and factors without the index leave them. A product first sets its zeros aside. */
  function seriesValue(node: Series): P.Polynomial {
    const { operator, index, term } = node;
    const before = P.subtract(call("ceil", [valueOf(node.low)]), P.ONE);
    const last = terms.floor(valueOf(node.high));
    const ends = (own: Expression): P.Polynomial[] => {
      const parameters = [...namesIn(own)].filter((name) => name !== index).sort();
      const sequence = sequenceOf(operator, own, [index, ...parameters]);
      return [before, last].map((end) => prefix(sequence, [end, ...parameters.map(variableValue)], terms));
    };
    const count = P.subtract(last, before);
    if (operator === "prod") {
      const isZero = forSomeIndex(node, compare(term, "==", E.ZERO));
      const [start, end] = ends(term);
      const value = terms.multiply(
        terms.bracket(F.negation(formulaOf(isZero))),
        terms.multiply(end!, terms.reciprocal(start!)),
      );
      return P.add(
        P.ONE,
        where(count, F.POSITIVE, () => P.subtract(value, P.ONE)),
      );
    }
    const atoms: Atoms = new Map([["{}", term]]);
    const expanded = boundedExpansion(term, atoms) ?? P.indeterminate("{}");
    const parts = P.collect(
      expanded.values(),
      (name) => name === index || mentions(atoms.get(name) ?? E.ONE, index),
    );
    const totals = [...parts.values()].map(({ monomial, coefficient }) => {
      const [start, end] = monomial.length === 0 ? [before, last] : ends(monomialExpression(monomial, atoms));
      return terms.multiply(valueOf(expressionOf(coefficient, atoms)), P.subtract(end!, start!));
    });
    return where(count, F.POSITIVE, () => P.sum(totals));
  }

  /** The first name is the index. A term without a value, or a factor 0, leaves the total as it is. */
  function sequenceOf(operator: Series["operator"], term: Expression, names: readonly string[]): Sequence {
    const termAt = (operands: readonly P.Polynomial[]): P.Polynomial => {
      const inner = translator(terms, simplify, (name) => operands[names.indexOf(name)]!);
      if (operator === "sum") return inner.valueOf(E.multiply(E.bracket(definedWhere(term)), term));
      return inner.valueOf(
        E.add(E.ONE, E.multiply(E.bracket(compare(term, "!=", E.ZERO)), E.subtract(term, E.ONE))),
      );
    };
    const placeholders = names.map((_, place) =>
      place === 0 ? terms.integer("#index") : P.indeterminate(`#operand${place}`),
    );
    return {
      key: `${operator} ${F.keyOfPolynomial(termAt(placeholders))}`,
      operator,
      termAt,
      isNonNegative: isNonNegative(rangeOf(term, () => ({}))),
    };
  }

  function maximum(a: P.Polynomial, b: P.Polynomial): P.Polynomial {
    const excess = P.subtract(b, a);
    return P.add(
      a,
      where(excess, F.AT_LEAST_ZERO, () => excess),
    );
  }

  return { formulaOf, valueOf };
}
