/** Exact moments of the distributions that are not lists of outcomes. */
import { expressionOf } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { exactQuotient } from "../../algebra/polynomial-division";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { Distribution } from "../../core/program";

export type Density = Exclude<Distribution, { kind: "bernoulli" | "weighted" }>;

/** The mean of the drawn value to the given power. */
export function moment(density: Density, order: number): Expression {
  switch (density.kind) {
    case "normal": {
      // The odd moments about the mean are 0, and the even ones are deviation^k * (k - 1)!!.
      const terms: Expression[] = [];
      let coefficient = Q.ONE;
      for (let k = 0; k <= order; k += 2) {
        terms.push(
          E.multiply(E.number(coefficient), raised(density.mean, order - k), raised(density.deviation, k)),
        );
        coefficient = Q.multiply(coefficient, Q.of((order - k) * (order - k - 1), k + 2));
      }
      return E.sum(terms);
    }
    case "exponential":
      return E.divide(E.number(factorial(order)), raised(density.rate, order));
    default: {
      const width = P.subtract(P.indeterminate(END), P.indeterminate(START));
      return between(
        exactQuotient(total(density, order), width)!,
        density.low,
        endAfter(density, density.high),
      );
    }
  }
}

/**
 * The part of a moment that comes from draws in [low, high], which must be a part of the density's range
 * that is not empty. Only `exponential` may leave out `high`.
 */
export function partialMoment(
  density: Exclude<Density, { kind: "normal" }>,
  order: number,
  low: Expression,
  high: Expression | undefined,
): Expression {
  if (density.kind === "exponential") {
    const beyond = (start: Expression): Expression => tailMoment(density.rate, order, start);
    return E.subtract(beyond(low), high ? beyond(high) : E.ZERO);
  }
  const width = E.subtract(endAfter(density, density.high), density.low);
  return E.divide(between(total(density, order), low, endAfter(density, high!)), width);
}

const START = "start";
const END = "end";

type Uniform = Extract<Density, { kind: "uniform" | "uniform_int" }>;

/** The integral, or the sum over the integers, of x^order for START <= x < END. */
function total({ kind }: Uniform, order: number): P.Polynomial {
  const across = (exponent: number): P.Polynomial =>
    P.subtract(P.power(P.indeterminate(END), exponent), P.power(P.indeterminate(START), exponent));
  if (kind === "uniform") return P.scale(across(order + 1), Q.of(1, order + 1));
  // The differences (x + 1)^(k + 1) - x^(k + 1) telescope, which gives each sum from the lower ones.
  const sums: P.Polynomial[] = [];
  for (let k = 0; k <= order; k++) {
    const lower = sums.map((sum, j) =>
      P.scale(sum, Q.of(factorial(k + 1), factorial(j) * factorial(k + 1 - j))),
    );
    sums.push(P.scale(P.subtract(across(k + 1), P.sum(lower)), Q.of(1, k + 1)));
  }
  return sums[order]!;
}

function endAfter({ kind }: Uniform, last: Expression): Expression {
  return kind === "uniform_int" ? E.add(last, E.ONE) : last;
}

function between(polynomial: P.Polynomial, start: Expression, end: Expression): Expression {
  return substitute(
    expressionOf(polynomial),
    new Map([
      [START, start],
      [END, end],
    ]),
  );
}

/** An exponential draw that is past `start` is `start` plus a fresh draw. */
function tailMoment(rate: Expression, order: number, start: Expression): Expression {
  const terms = Array.from({ length: order + 1 }, (_, k) =>
    E.divide(
      E.multiply(E.number(factorial(order) / factorial(k)), raised(start, k)),
      raised(rate, order - k),
    ),
  );
  return E.multiply(E.call("exp", [E.negate(E.multiply(rate, start))]), E.sum(terms));
}

function raised(base: Expression, exponent: number): Expression {
  return exponent === 0 ? E.ONE : E.power(base, exponent);
}

function factorial(count: number): bigint {
  let result = 1n;
  for (let factor = 2; factor <= count; factor++) result *= BigInt(factor);
  return result;
}
