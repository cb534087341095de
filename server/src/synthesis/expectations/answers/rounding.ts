/** A bound with long numbers gives way to a short and slightly weaker one, which is checked like any other form. */
import { compare, isTruth } from "../../../algebra/condition";
import { constantOf, number, type Expression } from "../../../algebra/expression";
import { fromExpression, fromPieces, toExpression } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import { atomsForWork, tryClosedForm } from "../../../algebra/work";
import type { ExpectationProblem } from "../../../core/problem";
import type { Direction } from "../task";

const LONGEST_BITS = 24;
/** Terms may nearly cancel, so a coefficient keeps more digits than a constant bound. */
const DIGITS = { constant: 4, coefficient: 5 };

export function roundedOutward(
  bound: Expression,
  direction: Direction,
  { goal }: ExpectationProblem,
): Expression {
  if (direction === "exact" || !nodesOf(bound).some((node) => node.kind === "number" && isLong(node.value)))
    return bound;
  const value = constantOf(bound);
  if (value) {
    const short = number(rounded(value, direction, DIGITS.constant));
    return goal.kind !== "prove" || isTruth(compare(short, goal.relation, goal.bound), true) ? short : bound;
  }
  const short =
    goal.kind === "bound" ? tryClosedForm(() => withShortCoefficients(bound, direction)) : undefined;
  return short && print(short).length < print(bound).length ? short : bound;
}

/** As if no term were negative. */
function withShortCoefficients(bound: Expression, direction: Direction): Expression {
  const atoms = atomsForWork();
  const pieces = [...fromExpression(bound, atoms).values()].map(({ guards, polynomial }) => ({
    guards,
    polynomial: P.fromTerms(
      [...polynomial.values()].map(({ monomial, coefficient }) => ({
        monomial,
        coefficient:
          Q.size(coefficient) > LONGEST_BITS / 3
            ? rounded(coefficient, direction, DIGITS.coefficient)
            : coefficient,
      })),
    ),
  }));
  return toExpression(fromPieces(pieces), atoms);
}

function isLong(value: Q.Rational): boolean {
  return Q.size(value) > LONGEST_BITS;
}

function rounded(value: Q.Rational, direction: Direction, digits: number): Q.Rational {
  const { numerator, denominator } = Q.abs(value);
  const magnitude = Math.floor(
    (numerator.toString(2).length - denominator.toString(2).length) * Math.log10(2),
  );
  const unit = Q.power(Q.of(10), magnitude - digits);
  const round = direction === "lower" ? Q.floor : Q.ceil;
  return Q.multiply(Q.of(round(Q.divide(value, unit))), unit);
}
