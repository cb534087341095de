/** Short ways to write long constants. */
import { definedWhere } from "./definedness";
import { holds } from "./evaluate";
import { number, ONE, product, subtract, type Expression } from "./expression";
import { rangeOf } from "./expression-range";
import { print, printNumber } from "./print";
import { namesIn } from "./queries";
import * as Q from "./rational";
import { nodesOf, rewrite } from "./traverse";

/**
 * A constant rounded to so many significant digits, such as `0.904792` or `1.00343e-3011`. Nothing for an expression
 * with a variable or without a value, or if its enclosure is too wide to give those digits.
 */
export function decimalOf(constant: Expression, digits = 6): string | undefined {
  if (namesIn(constant).size > 0 || holds(definedWhere(constant), new Map()) === false) return undefined;
  const { lower, upper } = rangeOf(constant, () => ({}));
  if (!lower || !upper) return undefined;
  const width = Q.multiply(Q.subtract(upper.value, lower.value), Q.power(Q.of(10), digits + 2));
  return Q.compare(width, Q.abs(lower.value)) > 0 ? undefined : rounded(lower.value, digits);
}

function rounded(value: Q.Rational, digits: number): string {
  if (Q.sign(value) <= 0) return Q.isZero(value) ? "0" : `-${rounded(Q.negate(value), digits)}`;
  const shift = Math.round(
    (value.numerator.toString(2).length - value.denominator.toString(2).length) * Math.log10(2),
  );
  const scaled = Q.toNumber(Q.multiply(value, Q.power(Q.of(10), -shift)));
  const [mantissa, ownShift] = scaled
    .toExponential(digits - 1)
    .split("e")
    .map(Number) as [number, number];
  const exponent = shift + ownShift;
  return exponent < -6 || exponent > 14
    ? `${mantissa}e${exponent}`
    : String(Number(`${mantissa}e${exponent}`));
}

/** With `0.999^100` or `1 - 0.999^100` in the place of its 300 digits. Reading its text gives the same numbers back. */
export function withShortNumbers(expression: Expression): Expression {
  const isLong = (value: Q.Rational): boolean => Q.size(value) > LONGEST_PLAIN_BITS;
  if (!nodesOf(expression).some((node) => node.kind === "number" && isLong(node.value))) return expression;
  return rewrite(expression, {
    expression: (node, original) => {
      if (original.kind !== "number" || !isLong(original.value)) return node;
      const complement = asPower(Q.subtract(Q.ONE, original.value));
      const forms = [asPower(original.value), complement && subtract(ONE, complement)];
      return (
        forms.find((form) => form && 2 * print(form).length < printNumber(original.value).length) ?? node
      );
    },
  });
}

const LONGEST_PLAIN_BITS = 80;
const LARGEST_TRIED_PRIME = 10_000n;

/** The shortest `c * b^k` with this value, where k divides, or nearly divides, the multiplicities of its primes. */
function asPower(value: Q.Rational): Expression | undefined {
  const multiplicities = new Map<bigint, number>();
  const withoutSmallPrimes = (whole: bigint, sign: number): bigint => {
    for (let prime = 2n; prime < LARGEST_TRIED_PRIME && whole > 1n; prime += prime === 2n ? 1n : 2n) {
      for (; whole % prime === 0n; whole /= prime)
        multiplicities.set(prime, (multiplicities.get(prime) ?? 0) + sign);
    }
    return whole;
  };
  const rest = Q.of(withoutSmallPrimes(Q.abs(value).numerator, 1), withoutSmallPrimes(value.denominator, -1));
  const exponents = [...multiplicities.values()].flatMap((count) =>
    [1, 2, 3, 4, 5, 6].map((share) => Math.round(Math.abs(count) / share)),
  );
  const forms = [...new Set(exponents)]
    .filter((exponent) => exponent >= LEAST_EXPONENT)
    .flatMap((exponent) => {
      const root = Q.size(rest) <= LONGEST_PLAIN_BITS / 2 ? Q.ONE : Q.root(rest, BigInt(exponent));
      if (!root) return [];
      const base = [...multiplicities]
        .map(([prime, count]) => Q.power(Q.of(prime), Math.round(count / exponent)))
        .reduce(Q.multiply, root);
      const power: Expression = { kind: "power", base: number(base), exponent: number(exponent) };
      return product([number(Q.divide(value, Q.power(base, exponent))), power]);
    });
  return forms.sort((a, b) => print(a).length - print(b).length)[0];
}

const LEAST_EXPONENT = 8;
