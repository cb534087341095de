/** What the moments of several families are made of. */
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { exactQuotient } from "../../algebra/polynomial-division";
import { substitute } from "../../algebra/traverse";
import type { DensityLaw } from "./family";

export function raised(base: Expression, exponent: number): Expression {
  return exponent === 0 ? E.ONE : E.power(base, exponent);
}

export function factorial(count: number): bigint {
  let result = 1n;
  for (let factor = 2; factor <= count; factor++) result *= BigInt(factor);
  return result;
}

export function binomialCoefficient(count: number, chosen: number): bigint {
  let result = 1n;
  for (let step = 1; step <= chosen; step++) result = (result * BigInt(count - chosen + step)) / BigInt(step);
  return result;
}

/** The sum of a term over k from 0 to `last`. */
export function sumUpTo(last: number, term: (k: number) => Expression): Expression {
  return E.sum(Array.from({ length: last + 1 }, (_, k) => term(k)));
}

/** The product of a factor over k from 0, with so many factors. */
export function productUpTo(count: number, factor: (k: number) => Expression): Expression {
  return E.product(Array.from({ length: count }, (_, k) => factor(k)));
}

/** The moments of X, from the means of X (X - 1) … (X - k + 1), by Stirling's numbers of the second kind. */
export function fromFactorialMoments(falling: (k: number) => Expression): (order: number) => Expression {
  return (order) => {
    let row = [1n];
    for (let size = 0; size < order; size++)
      row = [...row, 0n].map((own, k, above) => BigInt(k) * own + (above[k - 1] ?? 0n));
    return sumUpTo(order, (k) => E.multiply(E.number(row[k]!), falling(k)));
  };
}

/** A moment of `origin + X`, from those of X. */
export function shiftedMoment(
  origin: Expression,
  order: number,
  moment: (k: number) => Expression,
): Expression {
  return sumUpTo(order, (k) =>
    E.multiply(E.number(binomialCoefficient(order, k)), raised(origin, order - k), moment(k)),
  );
}

/** The difference of x^exponent between the two ends of a range. */
export function across(exponent: number): P.Polynomial {
  return P.subtract(P.power(P.indeterminate(END), exponent), P.power(P.indeterminate(START), exponent));
}

/**
 * The moments of an even spread from `low` to `high`. `total` is the sum or integral of x^order, made of
 * `across`, and `past` takes a last value to the end of its range.
 */
export function evenSpread(
  low: Expression,
  high: Expression,
  total: (order: number) => P.Polynomial,
  past: (last: Expression) => Expression,
): Pick<DensityLaw, "moment" | "stretches"> {
  const between = (polynomial: P.Polynomial, first: Expression, last: Expression): Expression =>
    substitute(
      expressionOf(polynomial),
      new Map([
        [START, first],
        [END, past(last)],
      ]),
    );
  const partialMoment = (order: number, first = low, last = high): Expression =>
    E.divide(between(total(order), first, last), E.subtract(past(high), low));
  return {
    moment: (order) => between(exactQuotient(total(order), across(1))!, low, high),
    stretches: [{ low, high, partialMoment }],
  };
}

const START = "start";
const END = "end";
