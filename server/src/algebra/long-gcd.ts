/** Integers from here on are long enough for `longGcd` to beat Euclid's method on `bigint`s. */
export const LONG = 1n << 24n;

const LEADING_BITS = 50;
const EXACT_IN_DOUBLES = 1n << 53n;

/**
 * The greatest common divisor of positive integers, by Lehmer's method: Euclid's steps run on the leading
 * bits alone, in doubles, and are then applied to the whole numbers at once.
 */
export function longGcd(first: bigint, second: bigint): bigint {
  let larger = first < second ? second : first;
  let smaller = first < second ? first : second;
  let shift = smaller < EXACT_IN_DOUBLES ? 0 : 4 * larger.toString(16).length - LEADING_BITS;
  while (smaller >= EXACT_IN_DOUBLES) {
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
      const nextC = a - quotient * c;
      const nextD = b - quotient * d;
      const rest = top - quotient * bottom;
      a = c;
      b = d;
      c = nextC;
      d = nextD;
      top = bottom;
      bottom = rest;
    }
    const rest = b === 0 ? larger % smaller : BigInt(c) * larger + BigInt(d) * smaller;
    larger = b === 0 ? smaller : BigInt(a) * larger + BigInt(b) * smaller;
    smaller = rest;
  }
  if (smaller === 0n) return larger;
  let divisor = Number(smaller);
  for (let rest = Number(larger % smaller); rest !== 0;) {
    const next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return BigInt(divisor);
}
