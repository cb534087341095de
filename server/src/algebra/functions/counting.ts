/** Functions of integers. The arithmetic prover knows them by their one-step recurrences. */
import { entryOf } from "../collections";
import { and, compare, or, type Condition } from "../condition";
import type { ExactValue } from "../exact-power";
import * as E from "../expression";
import * as I from "../interval";
import * as F from "../interval-functions";
import * as Q from "../rational";
import type { BuiltIn } from "./built-in";

/** Up to these, a value has fewer than the 10,000 digits that a numeral may have. */
const LARGEST = { harmonic: 10_000, factorial: 3000, combBits: 33_000 };
const EULER_GAMMA = 0.5772156649015329;

const harmonics = new Map<bigint, Q.Rational>();

const harmonic: BuiltIn = {
  ...onNaturals(),
  description: "The harmonic number 1 + 1/2 + … + 1/n, for an integer n >= 0.",
  latex: ([n]) => `H_{${n}}`,
  exact: (n) =>
    exactOnNaturals(n, LARGEST.harmonic, (last) =>
      entryOf(harmonics, last, () => Q.of(...reciprocals(1n, last))),
    ),
  double: harmonicOf,
  range: (n) => rangeOnNaturals(n, harmonicOf),
  facts: (value, n) => [
    compare(value, ">=", E.call("log", [E.add(n, E.ONE)])),
    compare(value, "<=", n),
    or(compare(n, "==", E.ZERO), compare(value, "<=", E.add(E.ONE, E.call("log", [n])))),
  ],
  growth: "linear",
};

const factorial: BuiltIn = {
  ...onNaturals(),
  description: "The product 1 * 2 * … * n, for an integer n >= 0.",
  latex: ([n], enclosed) => `${/^\w+$/.test(n!) ? n : enclosed("(", n!, ")")}!`,
  exact: (n) => exactOnNaturals(n, LARGEST.factorial, (last) => Q.of(productOf(1n, last))),
  double: factorialOf,
  range: (n) => I.intersect(rangeOnNaturals(n, factorialOf), I.of(1, Infinity)),
  facts: (value, n) => [compare(value, ">=", E.ONE), compare(value, ">=", n)],
  isPositive: true,
  isInteger: "always",
  growth: "finite",
};

const comb: BuiltIn = {
  parameters: ["n", "k"],
  description: "The binomial coefficient, for integers n and k. It is 0 unless 0 <= k <= n.",
  kind: "transcendental",
  latex: ([n, k]) => `{${n} \\choose ${k}}`,
  domain: (n, k) => and(isInteger(n), isInteger(k)),
  isDefinedOn: (n, k) => F.isInteger(n) && F.isInteger(k),
  exact: exactComb,
  double: (n, k) => {
    if (!Number.isInteger(n) || !Number.isInteger(k)) return NaN;
    let value = k >= 0 && k <= n ? 1 : 0;
    for (let step = 1; step <= Math.min(k, n - k) && value < Infinity; step++)
      value = (value * (n - step + 1)) / step;
    return Math.round(value);
  },
  range: (n, k) => {
    const value = F.isInteger(n) && F.isInteger(k) && exactComb(Q.of(n.low), Q.of(k.low));
    return typeof value === "object" ? I.fromRational(value) : I.of(0, F.power(I.of(2), n).high);
  },
  slopes: () => [I.REALS, I.REALS],
  facts: (value) => [compare(value, ">=", E.ZERO)],
  isInteger: "always",
  growth: "finite",
};

export const COUNTING = { harmonic, factorial, comb };

function onNaturals(): Pick<
  BuiltIn,
  "parameters" | "kind" | "domain" | "isDefinedOn" | "slopes" | "isIncreasing"
> {
  return {
    parameters: ["n"],
    kind: "transcendental",
    domain: (n) => and(isInteger(n), compare(n, ">=", E.ZERO)),
    isDefinedOn: (n) => F.isInteger(n) && n.low >= 0,
    slopes: () => [I.REALS],
    isIncreasing: true,
  };
}

function isInteger(value: E.Expression): Condition {
  return compare(E.call("floor", [value]), "==", value);
}

function exactOnNaturals(n: Q.Rational, largest: number, valueAt: (n: bigint) => Q.Rational): ExactValue {
  if (!Q.isInteger(n) || Q.sign(n) < 0) return "undefined";
  return n.numerator > largest ? "inexact" : valueAt(n.numerator);
}

/** For an increasing function whose doubles are off by at most 200 roundings. */
function rangeOnNaturals(n: I.Interval, valueAt: (n: number) => number): I.Interval {
  const [first, last] = [Math.max(0, Math.ceil(n.low)), Math.floor(n.high)];
  if (first > last) return I.EMPTY;
  const ends = I.of(Math.min(valueAt(first), Number.MAX_VALUE), last === Infinity ? last : valueAt(last));
  return I.multiply(ends, I.of(1 - 200 * Number.EPSILON, 1 + 200 * Number.EPSILON));
}

/** From 100 on, the rest of the asymptotic series is below 1e-18. */
function harmonicOf(n: number): number {
  if (!Number.isInteger(n) || n < 0) return NaN;
  if (n >= 100)
    return (
      Math.log(n) + EULER_GAMMA + 1 / (2 * n) - 1 / (12 * n ** 2) + 1 / (120 * n ** 4) - 1 / (252 * n ** 6)
    );
  let total = 0;
  for (let k = n; k > 0; k--) total += 1 / k;
  return total;
}

function factorialOf(n: number): number {
  if (!Number.isInteger(n) || n < 0) return NaN;
  let total = 1;
  for (let k = 2; k <= n && total < Infinity; k++) total *= k;
  return total;
}

function exactComb(n: Q.Rational, k: Q.Rational): ExactValue {
  if (!Q.isInteger(n) || !Q.isInteger(k)) return "undefined";
  const fewer = Q.min(k, Q.subtract(n, k)).numerator;
  if (fewer < 0n) return Q.ZERO;
  if (Math.min(Number(fewer) * Q.size(n), Number(n.numerator)) > LARGEST.combBits) return "inexact";
  return Q.of(productOf(n.numerator - fewer + 1n, n.numerator) / productOf(1n, fewer));
}

/** By halves, so that the long multiplications are few. */
function productOf(first: bigint, last: bigint): bigint {
  if (first >= last) return first > last ? 1n : first;
  const middle = (first + last) / 2n;
  return productOf(first, middle) * productOf(middle + 1n, last);
}

function reciprocals(first: bigint, last: bigint): [numerator: bigint, denominator: bigint] {
  if (first >= last) return first > last ? [0n, 1n] : [1n, first];
  const middle = (first + last) / 2n;
  const [[a, b], [c, d]] = [reciprocals(first, middle), reciprocals(middle + 1n, last)];
  return [a * d + c * b, b * d];
}
