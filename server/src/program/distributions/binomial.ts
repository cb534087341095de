import { and, compare, or } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { sampleBeta } from "./beta";
import type { Family, Outcome, UniformSource } from "./family";
import { binomialCoefficient, fromFactorialMoments, productUpTo, raised } from "./moments";
import { isInteger, isProbability } from "./needs";

export const binomial: Family = {
  signature: {
    parameters: ["n", "p"],
    description: "The number of successes in n trials, each with probability p.",
  },
  law: (n, p) => ({
    kind: "integer",
    needs: [
      {
        goal: and(isInteger(n), compare(n, ">=", E.ZERO)),
        inWords: `a natural number ${print(n)} of trials`,
      },
      { goal: isProbability(p), inWords: `a probability ${print(p)} in [0, 1]` },
    ],
    chances: [p],
    low: E.ZERO,
    high: n,
    canBe: (value) =>
      and(
        compare(value, ">=", E.ZERO),
        compare(value, "<=", n),
        or(compare(p, ">", E.ZERO), compare(value, "==", E.ZERO)),
        or(compare(p, "<", E.ONE), compare(value, "==", n)),
      ),
    moment: fromFactorialMoments((order) =>
      E.multiply(
        productUpTo(order, (k) => E.subtract(n, E.number(k))),
        raised(p, order),
      ),
    ),
    stretches: [
      {
        low: E.ZERO,
        high: n,
        density: (value) =>
          E.multiply(
            waysToChoose(n, value),
            E.power(p, value),
            E.power(E.subtract(E.ONE, p), E.subtract(n, value)),
          ),
      },
    ],
    tilted: (ratio, order) =>
      fromFactorialMoments((own) =>
        E.multiply(
          own > 0 ? E.bracket(compare(n, ">=", E.number(own))) : E.ONE,
          productUpTo(own, (k) => E.subtract(n, E.number(k))),
          raised(E.multiply(p, ratio), own),
          E.power(E.add(E.ONE, E.multiply(p, E.subtract(ratio, E.ONE))), E.subtract(n, E.number(own))),
        ),
      )(order),
    list: (most) => outcomesOf(n, p, Math.min(most, MOST_LISTED)),
  }),
  sample: sampleBinomial,
};

/** For 0 <= k <= n. A polynomial in n can be summed again, where n is itself a draw. */
function waysToChoose(n: Expression, k: Expression): Expression {
  const few = E.naturalExponent(k) ?? Infinity;
  if (few > FEW_TRIALS) return E.call("comb", [n, k]);
  return productUpTo(few, (own) => E.divide(E.subtract(n, E.number(own)), E.number(own + 1)));
}

/** Longer lists have probabilities of many thousands of digits. */
const MOST_LISTED = 301;
const FEW_TRIALS = 16;

function outcomesOf(n: Expression, p: Expression, most: number): Outcome[] | undefined {
  const count = E.constantOf(n);
  if (!count || !Q.isInteger(count) || count.numerator < 0n || count.numerator >= most) return undefined;
  const trials = Number(count.numerator);
  return Array.from({ length: trials + 1 }, (_, k) => ({
    value: E.number(k),
    probability: E.multiply(
      E.number(binomialCoefficient(trials, k)),
      raised(p, k),
      raised(E.subtract(E.ONE, p), trials - k),
    ),
  }));
}

/** The median of n uniform draws has a beta distribution, and settles half of the trials. */
export function sampleBinomial(source: UniformSource, n: number, p: number): number {
  if (!Number.isFinite(n)) return NaN;
  // A double no longer holds the noise.
  if (n > 1e34) return n * p;
  if (n <= FEW_TRIALS) {
    let successes = 0;
    for (let trial = 0; trial < n; trial++) if (source.next() < p) successes++;
    return successes;
  }
  const rank = Math.floor(n / 2) + 1;
  const median = sampleBeta(source, rank, n + 1 - rank);
  return median < p
    ? rank + sampleBinomial(source, n - rank, (p - median) / (1 - median))
    : sampleBinomial(source, rank - 1, p / median);
}
