import { LONG, longGcd } from "./long-gcd";

/**
 * An exact fraction in lowest terms with a positive denominator. It is plain data, unlike a class
 * instance, so that problems and results cross the worker boundary as they are.
 */
export interface Rational {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

export const ZERO: Rational = { numerator: 0n, denominator: 1n };
export const ONE: Rational = { numerator: 1n, denominator: 1n };
export const MINUS_ONE: Rational = { numerator: -1n, denominator: 1n };

/** The fraction of two integers. */
export function of(numerator: bigint | number, denominator: bigint | number = 1n): Rational {
  const top = BigInt(numerator);
  const bottom = BigInt(denominator);
  if (bottom === 1n) return { numerator: top, denominator: 1n };
  if (bottom === 0n) throw new RangeError("division by zero");
  const divisor = bottom < 0n ? -gcd(top, bottom) : gcd(top, bottom);
  return { numerator: top / divisor, denominator: bottom / divisor };
}

/** The exact value of a decimal numeral such as `-0.1`, `.5` or `1e-12`. */
export function fromDecimal(numeral: string): Rational {
  const [mantissa = "", exponent = "0"] = numeral.toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return multiply(of(BigInt(whole + fraction)), power(of(10), Number(exponent) - fraction.length));
}

/** The exact value of a finite double. */
export function fromNumber(value: number): Rational {
  if (!Number.isFinite(value)) throw new RangeError(`${value} is not a rational number`);
  let scaled = value;
  let shift = 0n;
  while (!Number.isInteger(scaled)) {
    scaled *= 2;
    shift++;
  }
  return { numerator: BigInt(scaled), denominator: 1n << shift };
}

/** A double within two units in the last place, however long the numerator and denominator are. */
export function toNumber({ numerator, denominator }: Rational): number {
  const top = Number(numerator);
  const bottom = Number(denominator);
  if (Number.isFinite(top) && Number.isFinite(bottom)) return top / bottom;
  const shift = bitLength(denominator) - bitLength(numerator) + 72;
  const half = Math.trunc(shift / 2);
  return Number((numerator << BigInt(shift)) / denominator) * 2 ** -half * 2 ** (half - shift);
}

export function add(a: Rational, b: Rational): Rational {
  if (a.numerator === 0n) return b;
  if (b.numerator === 0n) return a;
  if (a.denominator === 1n && b.denominator === 1n)
    return { numerator: a.numerator + b.numerator, denominator: 1n };
  if (a.denominator === b.denominator) return of(a.numerator + b.numerator, a.denominator);
  const common = gcd(a.denominator, b.denominator);
  const top = a.numerator * (b.denominator / common) + b.numerator * (a.denominator / common);
  const divisor = gcd(top, common);
  return { numerator: top / divisor, denominator: (a.denominator / common) * (b.denominator / divisor) };
}

export function subtract(a: Rational, b: Rational): Rational {
  return add(a, negate(b));
}

export function multiply(a: Rational, b: Rational): Rational {
  if (a === ONE) return b;
  if (b === ONE) return a;
  if (a.denominator === 1n && b.denominator === 1n)
    return { numerator: a.numerator * b.numerator, denominator: 1n };
  const first = gcd(a.numerator, b.denominator);
  const second = gcd(b.numerator, a.denominator);
  return {
    numerator: (a.numerator / first) * (b.numerator / second),
    denominator: (a.denominator / second) * (b.denominator / first),
  };
}

export function divide(a: Rational, b: Rational): Rational {
  return multiply(a, reciprocal(b));
}

export function reciprocal({ numerator, denominator }: Rational): Rational {
  if (numerator === denominator) return ONE;
  if (numerator === 0n) throw new RangeError("division by zero");
  return { numerator: numerator < 0n ? -denominator : denominator, denominator: magnitude(numerator) };
}

export function negate({ numerator, denominator }: Rational): Rational {
  return { numerator: -numerator, denominator };
}

export function abs(a: Rational): Rational {
  return a.numerator < 0n ? negate(a) : a;
}

/** An integer power; 0^0 is 1. */
export function power(base: Rational, exponent: number | bigint): Rational {
  if (exponent === 1) return base;
  const { numerator, denominator } = exponent < 0 ? reciprocal(base) : base;
  const times = magnitude(BigInt(exponent));
  return { numerator: numerator ** times, denominator: denominator ** times };
}

/** The root of a non-negative fraction, where that is rational. */
export function root({ numerator, denominator }: Rational, degree: bigint): Rational | undefined {
  const top = integerRoot(numerator, degree);
  const bottom = integerRoot(denominator, degree);
  return top === undefined || bottom === undefined ? undefined : { numerator: top, denominator: bottom };
}

export function floor({ numerator, denominator }: Rational): bigint {
  const truncated = numerator / denominator;
  return numerator < 0n && denominator !== 1n ? truncated - 1n : truncated;
}

export function ceil(a: Rational): bigint {
  return -floor(negate(a));
}

/** The remainder of floored division: it has the sign of the divisor. */
export function remainder(dividend: Rational, divisor: Rational): Rational {
  return subtract(dividend, multiply(divisor, of(floor(divide(dividend, divisor)))));
}

export function sign({ numerator }: Rational): -1 | 0 | 1 {
  return numerator > 0n ? 1 : numerator < 0n ? -1 : 0;
}

export function compare(a: Rational, b: Rational): -1 | 0 | 1 {
  const isAlike = a.denominator === b.denominator;
  const left = isAlike ? a.numerator : a.numerator * b.denominator;
  const right = isAlike ? b.numerator : b.numerator * a.denominator;
  return left === right ? 0 : left > right ? 1 : -1;
}

export function equals(a: Rational, b: Rational): boolean {
  return a.numerator === b.numerator && a.denominator === b.denominator;
}

export function isZero(a: Rational): boolean {
  return a.numerator === 0n;
}

export function isInteger(a: Rational): boolean {
  return a.denominator === 1n;
}

export function min(a: Rational, b: Rational): Rational {
  return compare(a, b) <= 0 ? a : b;
}

export function max(a: Rational, b: Rational): Rational {
  return compare(a, b) >= 0 ? a : b;
}

/** The fraction with the least denominator, and then the least magnitude, in [low, high]. */
export function simplestBetween(low: Rational, high: Rational): Rational {
  if (sign(high) < 0) return negate(simplestBetween(negate(high), negate(low)));
  if (sign(low) <= 0) return ZERO;
  const above = of(ceil(low));
  if (compare(above, high) <= 0) return above;
  const whole = of(floor(low));
  const tail = simplestBetween(reciprocal(subtract(high, whole)), reciprocal(subtract(low, whole)));
  return add(whole, reciprocal(tail));
}

/** The simplest fraction within `tolerance` of a double. */
export function simplestNear(value: number, tolerance: number): Rational {
  return simplestBetween(fromNumber(value - tolerance), fromNumber(value + tolerance));
}

/** `3` or `-9/20`. */
export function toString({ numerator, denominator }: Rational): string {
  return denominator === 1n ? `${numerator}` : `${numerator}/${denominator}`;
}

/** The bits of the longer of numerator and denominator, rounded up to a multiple of four. */
export function size({ numerator, denominator }: Rational): number {
  return Math.max(bitLength(numerator), bitLength(denominator));
}

export function commonDenominator(values: readonly Rational[]): bigint {
  return values.reduce((common, { denominator }) => lcm(common, denominator), 1n);
}

/** The positive number that leaves coprime integers when it is divided out; 1 where all are 0. */
export function content(values: readonly Rational[]): Rational {
  let top = 0n;
  let bottom = 1n;
  for (const { numerator, denominator } of values) {
    top = gcd(top, numerator);
    if (denominator !== 1n) bottom = lcm(bottom, denominator);
  }
  return top === 0n || (top === 1n && bottom === 1n) ? ONE : { numerator: top, denominator: bottom };
}

/** The primes below 1,000 in a positive fraction, with their signed multiplicities. What they leave stays together. */
export function primeFactors({ numerator, denominator }: Rational): [factor: bigint, times: number][] {
  const factors: [bigint, number][] = [];
  for (const [whole, side] of [
    [numerator, 1],
    [denominator, -1],
  ] as const) {
    let rest = whole;
    for (let prime = 2n; prime < 1000n && rest > 1n; prime++) {
      let times = 0;
      for (; rest % prime === 0n; rest /= prime) times += side;
      if (times !== 0) factors.push([prime, times]);
    }
    if (rest > 1n) factors.push([rest, side]);
  }
  return factors;
}

export function gcd(a: bigint, b: bigint): bigint {
  if (a === 1n || b === 1n) return 1n;
  let larger = magnitude(a);
  let smaller = magnitude(b);
  if (smaller >= LONG && larger >= LONG) return longGcd(larger, smaller);
  while (smaller !== 0n) {
    const rest = larger % smaller;
    larger = smaller;
    smaller = rest;
  }
  return larger;
}

export function lcm(a: bigint, b: bigint): bigint {
  return (a / gcd(a, b)) * b;
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function bitLength(value: bigint): number {
  return 4 * magnitude(value).toString(16).length;
}

function integerRoot(value: bigint, degree: bigint): bigint | undefined {
  if (value < 2n) return value;
  if (degree >= bitLength(value)) return undefined;
  let guess = 1n << (BigInt(bitLength(value)) / degree + 1n);
  for (;;) {
    const next = ((degree - 1n) * guess + value / guess ** (degree - 1n)) / degree;
    if (next >= guess) return guess ** degree === value ? guess : undefined;
    guess = next;
  }
}
