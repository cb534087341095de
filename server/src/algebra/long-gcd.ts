/** Integers from here on are long enough for Lehmer's method to beat Euclid's. */
export const LONG = 1n << 192n;

const LEADING_BITS = 50;

/**
 * A short pair with the same greatest common divisor as a long one, by Lehmer's method: Euclid's steps run
 * on the leading bits alone, in doubles, and are then applied to the whole numbers at once.
 */
export function shortenedPair(first: bigint, second: bigint): [bigint, bigint] {
  let [larger, smaller] = first < second ? [second, first] : [first, second];
  let shift = 4 * larger.toString(16).length;
  while (smaller >= LONG) {
    let top = Number(larger >> BigInt(shift));
    while (top < 2 ** (LEADING_BITS - 4)) {
      shift -= top === 0 ? LEADING_BITS : LEADING_BITS - 1 - Math.floor(Math.log2(top));
      top = Number(larger >> BigInt(shift));
    }
    let bottom = Number(smaller >> BigInt(shift));
    let [a, b, c, d] = [1, 0, 0, 1];
    while (bottom + c !== 0 && bottom + d !== 0) {
      const quotient = Math.floor((top + a) / (bottom + c));
      if (quotient !== Math.floor((top + b) / (bottom + d))) break;
      [a, b, c, d] = [c, d, a - quotient * c, b - quotient * d];
      [top, bottom] = [bottom, top - quotient * bottom];
    }
    [larger, smaller] =
      b === 0
        ? [smaller, larger % smaller]
        : [BigInt(a) * larger + BigInt(b) * smaller, BigInt(c) * larger + BigInt(d) * smaller];
  }
  return [larger, smaller];
}
