/** Encloses a constant power that is too long to write down, such as 0.999999^8000000. */
import * as Q from "./rational";
import { closed, type Range } from "./range";

const PRECISION = 112;
const LARGEST_SHIFT = 1n << 17n;
/** A larger power is only said to be above this one, which no numeral is. */
const HUGE_SHIFT = 1n << 16n;

/** `mantissa * 2^shift` */
interface Binary {
  readonly mantissa: bigint;
  readonly shift: bigint;
}

/** For a base above 1 and a positive exponent. It squares and multiplies, once rounding down and once up. */
export function rangeOfPower(base: Q.Rational, exponent: bigint): Range {
  // Each bit of the exponent doubles the error.
  const precision = PRECISION + exponent.toString(2).length;
  const [lower, upper] = [0n, 1n].map((carry) => {
    const rounded = (mantissa: bigint, shift: bigint): Binary => {
      const dropped = BigInt(Math.max(0, mantissa.toString(2).length - precision));
      return { mantissa: (mantissa >> dropped) + carry, shift: shift + dropped };
    };
    const times = (a: Binary, b: Binary): Binary => rounded(a.mantissa * b.mantissa, a.shift + b.shift);
    const factor = rounded((base.numerator << BigInt(precision)) / base.denominator, BigInt(-precision));
    let power = factor;
    for (const digit of exponent.toString(2).slice(1)) {
      power = times(power, power);
      if (digit === "1") power = times(power, factor);
    }
    return power;
  }) as [Binary, Binary];
  const valueOf = ({ mantissa, shift }: Binary): Q.Rational =>
    Q.multiply(Q.of(mantissa), Q.power(Q.of(2), shift));
  if (lower.shift < -LARGEST_SHIFT) return { lower: closed(Q.ONE) };
  if (upper.shift > LARGEST_SHIFT)
    return {
      lower: closed(valueOf({ ...lower, shift: lower.shift < HUGE_SHIFT ? lower.shift : HUGE_SHIFT })),
    };
  return { lower: closed(valueOf(lower)), upper: closed(valueOf(upper)) };
}
