/** Encloses a constant power that is too long to write down, such as 0.999999^8000000. */
import * as Q from "../../algebra/rational";
import { closed, type Range } from "./range";

const PRECISION = 128;
const LARGEST_SHIFT = 1n << 17n;

/** `mantissa * 2^shift` */
interface Binary {
  readonly mantissa: bigint;
  readonly shift: bigint;
}

/** For a base above 1 and a positive exponent. It squares and multiplies, once rounding down and once up. */
export function rangeOfPower(base: Q.Rational, exponent: bigint): Range {
  const [lower, upper] = [0n, 1n].map((carry) => {
    const rounded = (mantissa: bigint, shift: bigint): Binary => {
      const dropped = BigInt(Math.max(0, mantissa.toString(2).length - PRECISION));
      return { mantissa: (mantissa >> dropped) + carry, shift: shift + dropped };
    };
    const times = (a: Binary, b: Binary): Binary => rounded(a.mantissa * b.mantissa, a.shift + b.shift);
    const factor = rounded((base.numerator << BigInt(PRECISION)) / base.denominator, BigInt(-PRECISION));
    let power = factor;
    for (const digit of exponent.toString(2).slice(1)) {
      power = times(power, power);
      if (digit === "1") power = times(power, factor);
    }
    return power;
  }) as [Binary, Binary];
  const valueOf = ({ mantissa, shift }: Binary): Q.Rational =>
    Q.multiply(Q.of(mantissa), Q.power(Q.of(2), shift));
  if (upper.shift > LARGEST_SHIFT || lower.shift < -LARGEST_SHIFT) return { lower: closed(Q.ONE) };
  return { lower: closed(valueOf(lower)), upper: closed(valueOf(upper)) };
}
