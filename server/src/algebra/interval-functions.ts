/**
 * Elementary functions on intervals. V8 computes `Math.sin`, `Math.exp` and the like with fdlibm,
 * whose errors are below one unit in the last place; `widen` allows for eight.
 */
import * as I from "./interval";

export const PI: I.Interval = I.widen(I.of(Math.PI));

export const UNIT = I.of(-1, 1);

export function sin(a: I.Interval): I.Interval {
  return wave(Math.sin, a, 1 / 4);
}

export function cos(a: I.Interval): I.Interval {
  return wave(Math.cos, a, 0);
}

export function exp(a: I.Interval): I.Interval {
  return I.isEmpty(a) ? a : I.intersect(increasing(Math.exp, a, 0), I.NON_NEGATIVE);
}

export function log(a: I.Interval): I.Interval {
  return a.high <= 0 ? I.EMPTY : increasing(Math.log, I.intersect(a, I.NON_NEGATIVE), 1);
}

/** The roots, not negative, of the members that are not negative. */
export function root(a: I.Interval, degree: number): I.Interval {
  const radicand = I.intersect(a, I.NON_NEGATIVE);
  if (I.isEmpty(radicand) || radicand.high === 0) return radicand;
  if (degree !== 2) return exp(I.divide(log(radicand), I.of(degree)));
  const near = I.of(Math.sqrt(radicand.low), Math.sqrt(radicand.high));
  const wide = I.widen(near);
  const isExact = (end: number, square: number): boolean => Math.fround(end) === end && end * end === square;
  return I.of(
    isExact(near.low, radicand.low) ? near.low : wide.low,
    isExact(near.high, radicand.high) ? near.high : wide.high,
  );
}

export function power(base: I.Interval, exponent: I.Interval): I.Interval {
  if (I.isEmpty(base) || I.isEmpty(exponent)) return I.EMPTY;
  if (isInteger(exponent)) return I.integerPower(base, exponent.low);
  const ofPositive = (part: I.Interval): I.Interval => exp(I.multiply(log(part), exponent));
  let result = ofPositive(base);
  if (I.contains(base, 0) && exponent.high > 0) result = I.hull(result, I.ZERO);
  if (I.contains(base, 0) && I.contains(exponent, 0)) result = I.hull(result, I.ONE);
  if (Math.ceil(exponent.low) > exponent.high) return result;
  const size = ofPositive(I.negate(base));
  return I.hull(result, I.hull(size, I.negate(size)));
}

/** Of floored division: it lies between 0 and the divisor. */
export function remainder(dividend: I.Interval, divisor: I.Interval): I.Interval {
  const { low, high } = I.divide(dividend, divisor);
  const quotient = I.of(Math.floor(low), Math.floor(high));
  return I.intersect(I.subtract(dividend, I.multiply(divisor, quotient)), I.hull(divisor, I.ZERO));
}

/** Whether the interval is a single integer. */
export function isInteger(a: I.Interval): boolean {
  return a.low === a.high && Number.isSafeInteger(a.low);
}

/** It increases from one pole to the next. */
export function tan(a: I.Interval): I.Interval {
  if (I.contains(cos(a), 0)) return I.REALS;
  return I.magnitude(a) < 1.5 ? increasing(Math.tan, a, 0) : I.widen(I.of(Math.tan(a.low), Math.tan(a.high)));
}

/** `exactAt` is the one argument at which the function has a rational value, which it returns exactly. */
export function increasing(of: (value: number) => number, a: I.Interval, exactAt: number): I.Interval {
  const wide = I.widen(I.of(of(a.low), of(a.high)));
  return I.of(
    a.low >= exactAt ? Math.max(wide.low, of(exactAt)) : wide.low,
    a.high <= exactAt ? Math.min(wide.high, of(exactAt)) : wide.high,
  );
}

/** A sine wave whose crests lie at `crest` full turns and every whole turn from there. */
function wave(of: (value: number) => number, a: I.Interval, crest: number): I.Interval {
  if (!I.isBounded(a)) return UNIT;
  const at = (end: number): I.Interval => (end === 0 ? I.of(of(0)) : I.widen(I.of(of(end))));
  if (a.low === a.high) return I.intersect(at(a.low), UNIT);
  const turns = I.divide(a, I.add(PI, PI));
  const passes = (phase: number): boolean => {
    const shifted = I.subtract(turns, I.of(phase));
    return Math.ceil(shifted.low) <= shifted.high;
  };
  const ends = I.intersect(I.hull(at(a.low), at(a.high)), UNIT);
  return I.of(passes(crest + 1 / 2) ? -1 : ends.low, passes(crest) ? 1 : ends.high);
}
