/** From conditions to formulas. A comparison becomes: both sides are defined, and their difference has a sign. */
import { remembered } from "../../algebra/collections";
import type { Condition, Relation } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { holds } from "../../algebra/evaluate";
import { constantOf, power as raised, type Expression, type FunctionName } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { namesIn } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import * as F from "./formula";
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
): (condition: Condition) => F.Formula {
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
        return P.indeterminate(expression.name);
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
        const folded = constantOf(raised(expression.base, expression.exponent));
        return folded ? P.constant(folded) : power(valueOf(expression.base), valueOf(expression.exponent));
      }
      case "call":
        return call(expression.name, expression.operands.map(valueOf));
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
      where(base, F.POSITIVE, () => terms.exponential(base, exponent)),
      where(base, F.ZERO, () => where(exponent, F.ZERO, () => P.ONE)),
      where(base, F.NEGATIVE, () =>
        terms.multiply(alternating(), terms.exponential(P.negate(base), exponent)),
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
        return where(operand, F.POSITIVE, () => terms.exponential(operand, P.constant(HALF)));
      default:
        return terms.call(name, operands);
    }
  }

  function maximum(a: P.Polynomial, b: P.Polynomial): P.Polynomial {
    const excess = P.subtract(b, a);
    return P.add(
      a,
      where(excess, F.AT_LEAST_ZERO, () => excess),
    );
  }

  return formulaOf;
}
