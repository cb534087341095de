/**
 * Closed intervals of reals with ends that are doubles, rounded outward. An operation returns an interval
 * that holds its value at every choice of operands where it is defined. Sums and short products that are
 * exact in doubles stay exact, so that a bound which is attained can still be proved.
 */
import * as Q from "./rational";

/** An infinite end means that there is no bound on that side; infinity is never a member. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

export const EMPTY: Interval = of(Infinity, -Infinity);
export const REALS: Interval = of(-Infinity, Infinity);
export const NON_NEGATIVE: Interval = of(0, Infinity);
export const ZERO: Interval = of(0);
export const ONE: Interval = of(1);

export function of(low: number, high: number = low): Interval {
  return { low, high };
}

export function fromRational(value: Q.Rational): Interval {
  const near = Q.toNumber(value);
  if (Number.isFinite(near) && Q.equals(Q.fromNumber(near), value)) return of(near);
  return intersect(widen(of(near)), Q.sign(value) > 0 ? NON_NEGATIVE : negate(NON_NEGATIVE));
}

export function isEmpty(a: Interval): boolean {
  return a.low > a.high;
}

export function isBounded(a: Interval): boolean {
  return a.low > -Infinity && a.high < Infinity;
}

export function contains(a: Interval, value: number): boolean {
  return a.low <= value && value <= a.high;
}

/** Rounded to nearest, so not a bound. */
export function width(a: Interval): number {
  return a.high - a.low;
}

/** The middle of a bounded interval. */
export function midpoint(a: Interval): number {
  return Math.min(a.high, Math.max(a.low, a.low / 2 + a.high / 2));
}

export function magnitude(a: Interval): number {
  return Math.max(-a.low, a.high);
}

export function intersect(a: Interval, b: Interval): Interval {
  if (b.low <= a.low && a.high <= b.high) return a;
  const low = Math.max(a.low, b.low);
  const high = Math.min(a.high, b.high);
  return low > high ? EMPTY : of(low, high);
}

export function hull(a: Interval, b: Interval): Interval {
  return of(Math.min(a.low, b.low), Math.max(a.high, b.high));
}

/** Moves each end out by 8 or more units in the last place: for results that are not correctly rounded. */
export function widen(a: Interval): Interval {
  return of(down(a.low, 8), up(a.high, 8));
}

export function negate(a: Interval): Interval {
  return of(-a.high, -a.low);
}

export function abs(a: Interval): Interval {
  if (a.low >= 0) return a;
  return a.high <= 0 ? negate(a) : of(0, magnitude(a));
}

/** The members of `within` whose absolute value lies in `size`. */
export function withEitherSign(size: Interval, within: Interval): Interval {
  return hull(intersect(within, size), intersect(within, negate(size)));
}

export function add(a: Interval, b: Interval): Interval {
  return isEmpty(a) || isEmpty(b) ? EMPTY : of(sumDown(a.low, b.low), -sumDown(-a.high, -b.high));
}

export function subtract(a: Interval, b: Interval): Interval {
  return isEmpty(a) || isEmpty(b) ? EMPTY : of(sumDown(a.low, -b.high), -sumDown(-a.high, b.low));
}

export function multiply(a: Interval, b: Interval): Interval {
  if (isEmpty(a) || isEmpty(b)) return EMPTY;
  if (a.low >= 0) {
    return of(
      productDown(b.low >= 0 ? a.low : a.high, b.low),
      productUp(b.high >= 0 ? a.high : a.low, b.high),
    );
  }
  if (a.high <= 0) {
    return of(
      productDown(b.high >= 0 ? a.low : a.high, b.high),
      productUp(b.low >= 0 ? a.high : a.low, b.low),
    );
  }
  return of(
    Math.min(productDown(a.low, b.high), productDown(a.high, b.low)),
    Math.max(productUp(a.low, b.low), productUp(a.high, b.high)),
  );
}

export function divide(a: Interval, b: Interval): Interval {
  if (isEmpty(a) || isEmpty(b) || (b.low === 0 && b.high === 0)) return EMPTY;
  if (b.high <= 0) return divide(negate(a), negate(b));
  if (b.low < 0) return a.low === 0 && a.high === 0 ? a : REALS;
  return of(
    quotientDown(a.low, a.low < 0 ? b.low : b.high),
    -quotientDown(-a.high, a.high > 0 ? b.low : b.high),
  );
}

/** The power with an integer exponent; 0^0 is 1. */
export function integerPower(base: Interval, exponent: number): Interval {
  if (isEmpty(base)) return EMPTY;
  if (exponent < 0) return divide(ONE, integerPower(base, -exponent));
  const { low, high } = exponent % 2 === 0 ? abs(base) : base;
  return of(
    low < 0 ? -raise(-low, exponent, productUp) : raise(low, exponent, productDown),
    high < 0 ? -raise(-high, exponent, productDown) : raise(high, exponent, productUp),
  );
}

/** Larger than any error from underflow, yet not subnormal, which would be slow. */
const TINY = 1e-300;

/** A double at least that many units in the last place lower. Infinity stands for an overflow. */
function down(value: number, units = 1): number {
  if (value === Infinity) return Number.MAX_VALUE / 2;
  return value - (Math.abs(value) * (Number.EPSILON * units) + TINY);
}

function up(value: number, units = 1): number {
  return -down(-value, units);
}

/** Knuth's two-sum gives the rounding error exactly, or NaN after an overflow. */
function sumDown(a: number, b: number): number {
  const sum = a + b;
  const share = sum - a;
  return a - (sum - share) + (b - share) >= 0 ? sum : down(sum);
}

/** Two numbers that fit in 24 bits have an exact product. An infinite end is never reached, so 0 times it is 0. */
function productDown(a: number, b: number): number {
  if (a === 0 || b === 0) return 0;
  const product = a * b;
  if (Math.fround(a) === a && Math.fround(b) === b) return product;
  return a > 0 === b > 0 ? Math.max(0, down(product)) : down(product);
}

function productUp(a: number, b: number): number {
  return -productDown(-a, b);
}

/** For a divisor that is not negative; 0 and infinity stand for limits. */
function quotientDown(dividend: number, divisor: number): number {
  if (dividend === 0 || divisor === Infinity) return 0;
  const quotient = dividend / Math.abs(divisor);
  const isShort = Math.fround(quotient) === quotient && Math.fround(divisor) === divisor;
  if (isShort && quotient * divisor === dividend) return quotient;
  return dividend > 0 ? Math.max(0, down(quotient)) : down(quotient);
}

/** Repeated squaring of a number that is not negative, with every product rounded the same way. */
function raise(base: number, exponent: number, times: (a: number, b: number) => number): number {
  if (exponent < 2) return exponent === 0 ? 1 : base;
  const half = raise(base, Math.floor(exponent / 2), times);
  const square = times(half, half);
  return exponent % 2 === 0 ? square : times(square, base);
}
