/** Exact intervals with open or closed ends. An operation's range holds its value wherever that is defined. */
import { signSatisfies, type Relation } from "./condition";
import * as I from "./interval";
import * as Q from "./rational";

export interface End {
  readonly value: Q.Rational;
  readonly isOpen: boolean;
}

/** An end that is left out is infinite. */
export interface Range {
  readonly lower?: End | undefined;
  readonly upper?: End | undefined;
}

export const POSITIVE: Range = { lower: { value: Q.ZERO, isOpen: true } };

export function closed(value: Q.Rational): End {
  return { value, isOpen: false };
}

export function exactly(value: Q.Rational): Range {
  return { lower: closed(value), upper: closed(value) };
}

export function fromInterval({ low, high }: I.Interval): Range {
  const end = (value: number): End | undefined =>
    Number.isFinite(value) ? closed(Q.fromNumber(value)) : undefined;
  return { lower: end(low), upper: end(high) };
}

export function toInterval({ lower, upper }: Range): I.Interval {
  return I.of(
    lower ? I.fromRational(lower.value).low : -Infinity,
    upper ? I.fromRational(upper.value).high : Infinity,
  );
}

/** Of two lower ends (`inward` is 1) or two upper ends (-1), the one that allows less. */
export function tighter(earlier: End | undefined, end: End, inward: 1 | -1): End {
  if (!earlier) return end;
  const order = inward * Q.compare(end.value, earlier.value);
  return order > 0 || (order === 0 && end.isOpen) ? end : earlier;
}

/** The least and the greatest sign of `x - threshold` for x in the range. */
export function extremeSigns({ lower, upper }: Range, threshold = Q.ZERO): [least: number, greatest: number] {
  return [
    lower ? Q.compare(lower.value, threshold) || Number(lower.isOpen) : -1,
    upper ? Q.compare(upper.value, threshold) || (upper.isOpen ? -1 : 0) : 1,
  ];
}

export function contains(range: Range, value: Q.Rational): boolean {
  const { 0: least, 1: greatest } = extremeSigns(range, value);
  return least <= 0 && greatest >= 0;
}

/** `true` if every member stands in the relation to 0, and `false` if none does. */
export function satisfies(range: Range, relation: Relation): boolean | undefined {
  const { 0: least, 1: greatest } = extremeSigns(range);
  if (least > greatest) return undefined;
  const outcome = signSatisfies(least, relation);
  for (let sign = least + 1; sign <= greatest; sign++)
    if (signSatisfies(sign, relation) !== outcome) return undefined;
  return outcome;
}

export function isNonNegative({ lower }: Range): boolean {
  return lower !== undefined && Q.sign(lower.value) >= 0;
}

export function add(a: Range, b: Range): Range {
  return { lower: sumOfEnds(a.lower, b.lower), upper: sumOfEnds(a.upper, b.upper) };
}

function sumOfEnds(x: End | undefined, y: End | undefined): End | undefined {
  return x && y && { value: Q.add(x.value, y.value), isOpen: x.isOpen || y.isOpen };
}

/** Times a number other than 0. */
export function scale({ lower, upper }: Range, factor: Q.Rational): Range {
  const first = lower && { value: Q.multiply(lower.value, factor), isOpen: lower.isOpen };
  const second = upper && { value: Q.multiply(upper.value, factor), isOpen: upper.isOpen };
  return Q.sign(factor) > 0 ? { lower: first, upper: second } : { lower: second, upper: first };
}

export function negate(range: Range): Range {
  return scale(range, Q.MINUS_ONE);
}

/** Nothing is said unless both are known not to be negative. */
export function multiplyNonNegative(a: Range, b: Range): Range {
  if (!isNonNegative(a) || !isNonNegative(b)) return {};
  // A closed 0 is reached whatever the other factor is.
  const times = (x: End, y: End): End => ({
    value: Q.multiply(x.value, y.value),
    isOpen: (x.isOpen || y.isOpen) && ![x, y].some(({ value, isOpen }) => !isOpen && Q.isZero(value)),
  });
  return { lower: times(a.lower!, b.lower!), upper: a.upper && b.upper && times(a.upper, b.upper) };
}

export function multiply(a: Range, b: Range): Range {
  if (isNonNegative(a) && isNonNegative(b)) return multiplyNonNegative(a, b);
  if (!isNonNegative(a) && isNonNegative(negate(a))) return negate(multiply(negate(a), b));
  if (!isNonNegative(b) && isNonNegative(negate(b))) return negate(multiply(a, negate(b)));
  return fromInterval(I.multiply(toInterval(a), toInterval(b)));
}

export function reciprocal(range: Range): Range {
  if (!isNonNegative(range)) return isNonNegative(negate(range)) ? negate(reciprocal(negate(range))) : {};
  const inverse = (end: End | undefined): End | undefined =>
    end && !Q.isZero(end.value) ? { value: Q.reciprocal(end.value), isOpen: end.isOpen } : undefined;
  return { lower: inverse(range.upper) ?? POSITIVE.lower, upper: inverse(range.lower) };
}

/** For a positive exponent. Of a base that may be negative, it says only that an even power is not. */
export function naturalPower(base: Range, exponent: number): Range {
  if (exponent === 1) return base;
  if (!isNonNegative(base)) return exponent % 2 === 0 ? { lower: closed(Q.ZERO) } : {};
  const isTooLong = (end: End | undefined): boolean =>
    !!end && exponent * Q.size(end.value) > LONGEST_END_BITS;
  if (isTooLong(base.lower) || isTooLong(base.upper))
    return extremeSigns(base)[0] > 0 ? POSITIVE : { lower: closed(Q.ZERO) };
  const raised = (end: End | undefined): End | undefined =>
    end && { value: Q.power(end.value, exponent), isOpen: end.isOpen };
  return { lower: raised(base.lower), upper: raised(base.upper) };
}

export const LONGEST_END_BITS = 8192;
