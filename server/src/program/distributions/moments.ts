/** What the moments of several families are made of. */
import { HIGHEST_DEGREE, raised } from "../../algebra/calculus/integrand";
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { exactQuotient } from "../../algebra/polynomial-division";
import { substitute } from "../../algebra/traverse";
import type { DensityLaw } from "./family";

export { raised };

/** The value of a parameter that is a small natural number. */
export function smallCount(parameter: Expression): number | undefined {
  const count = E.naturalExponent(parameter);
  return count !== undefined && count <= HIGHEST_DEGREE ? count : undefined;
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
function sumUpTo(last: number, term: (k: number) => Expression): Expression {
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

/**
 * The moments of an even spread from `low` to `high`. `total` is the sum or integral of x^order up to a name, and
 * `past` takes a last value to the end of its range.
 */
export function evenSpread(
  low: Expression,
  high: Expression,
  total: (order: number, name: string) => P.Polynomial,
  past: (last: Expression) => Expression,
): Pick<DensityLaw, "moment" | "stretches"> {
  const across = (order: number): P.Polynomial => P.subtract(total(order, END), total(order, START));
  const between = (polynomial: P.Polynomial): Expression =>
    substitute(
      expressionOf(polynomial),
      new Map([
        [START, low],
        [END, past(high)],
      ]),
    );
  return {
    moment: (order) => between(exactQuotient(across(order), across(0))!),
    stretches: [{ low, high, density: () => E.divide(E.ONE, E.subtract(past(high), low)) }],
  };
}

const START = "start";
const END = "end";
