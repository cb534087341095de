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

/** `true` if every member stands in the relation to 0, and `false` if none does. */
export function satisfies(range: Range, relation: Relation): boolean | undefined {
  const [least, greatest] = extremeSigns(range);
  const outcomes = [-1, 0, 1]
    .filter((sign) => least <= sign && sign <= greatest)
    .map((sign) => signSatisfies(sign, relation));
  return outcomes.every((outcome) => outcome === outcomes[0]) ? outcomes[0] : undefined;
}

export function isNonNegative({ lower }: Range): boolean {
  return lower !== undefined && Q.sign(lower.value) >= 0;
}

export function add(a: Range, b: Range): Range {
  const plus = (x: End | undefined, y: End | undefined): End | undefined =>
    x && y && { value: Q.add(x.value, y.value), isOpen: x.isOpen || y.isOpen };
  return { lower: plus(a.lower, b.lower), upper: plus(a.upper, b.upper) };
}

/** Times a number other than 0. */
export function scale({ lower, upper }: Range, factor: Q.Rational): Range {
  const [first, second] = [lower, upper].map(
    (end) => end && { value: Q.multiply(end.value, factor), isOpen: end.isOpen },
  );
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
