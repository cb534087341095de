/** Indefinite sums and products: by partial fractions, by parts, and by an ansatz in the manner of Gosper. */
import { powerSum } from "../../../algebra/calculus/summation";
import { monomialExpression } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { series, withIndexNamed } from "../../../algebra/series";
import { Elimination, FRACTIONS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";
import { INDEX, K, PREVIOUS, type Field } from "./field";

/** What is known of the states in which a result is used. */
export interface Domain {
  readonly field: Field;
  /** The name for the index of a series. */
  readonly index: string;
  /** The signs that a value has at sampled states, or nothing unless it is an integer. */
  readonly signsOf: (value: Expression) => readonly number[] | undefined;
}

export function seriesOver(
  operator: "sum" | "prod",
  low: Expression,
  high: Expression,
  term: Expression,
  { index }: Domain,
): Expression {
  return withIndexNamed(index, series(operator, INDEX, low, high, term));
}

const MOST_ROUNDS = 16;
const MOST_WORK = 50_000;

/** The term is closed(k) - closed(k - 1), plus each of the rest. */
export function antidifference(term: F.Fraction, domain: Domain): { closed: F.Fraction; rest: F.Fraction[] } {
  const { field } = domain;
  let [closed, left] = [F.ZERO, term];
  const rest: F.Fraction[] = [];
  const isSum = (name: string): boolean => {
    const atom = field.atoms.get(name)!;
    return atom.kind === "series"
      ? atom.operator === "sum"
      : atom.kind === "call" && atom.name === "harmonic";
  };
  const depth = (monomial: P.Monomial): number => P.monomialDegree(monomial.filter(([name]) => isSum(name)));
  for (let round = 0; !F.isZero(left); round++) {
    const groups = [...P.collect(left.numerator.values(), field.hidesIndex).values()];
    const { monomial, coefficient } = groups.reduce((a, b) =>
      depth(b.monomial) > depth(a.monomial) ? b : a,
    );
    const powerOf = (own: P.Monomial): P.Polynomial => P.fromTerms([{ monomial: own, coefficient: Q.ONE }]);
    const sums = monomial.filter(([name]) => isSum(name));
    const cofactor = F.of(
      P.multiply(coefficient, powerOf(monomial.filter(([name]) => !isSum(name)))),
      left.denominator,
    );
    const isRational = ![cofactor.numerator, cofactor.denominator].some((part) =>
      [...P.indeterminatesOf(part)].some(field.hidesIndex),
    );
    const inner =
      round >= MOST_ROUNDS
        ? undefined
        : isRational
          ? ofRational(cofactor, domain)
          : ofHypergeometric(cofactor, field);
    const guess = inner && timesSums(inner, sums, (name) => field.hidesIndex(name) && isSum(name));
    const taken = guess
      ? F.subtract(guess, field.at(guess, PREVIOUS))
      : F.multiply(cofactor, F.of(powerOf(sums)));
    if (guess) closed = F.add(closed, guess);
    else rest.push(taken);
    left = F.subtract(left, taken);
  }
  return { closed, rest };
}

/** The leading part of a sum by parts. A sum times a power of itself is as x^j dx. */
function timesSums(
  inner: F.Fraction,
  sums: P.Monomial,
  isSum: (name: string) => boolean,
): F.Fraction | undefined {
  const terms: P.Term[] = [];
  for (const { monomial, coefficient } of inner.numerator.values()) {
    const own = monomial.find(([name]) => isSum(name));
    if (own && sums.some(([name]) => name !== own[0])) return undefined;
    const share = Q.of(1, own ? P.monomialDegree(sums) + 1 : 1);
    terms.push({
      monomial: P.multiplyMonomials(monomial, sums),
      coefficient: Q.multiply(coefficient, share),
    });
  }
  return F.of(P.fromTerms(terms), inner.denominator);
}

/** A factor k + c or c - k that is a positive integer, with its slope. */
function countingFactor(
  base: P.Polynomial,
  { field, signsOf }: Domain,
): { value: P.Polynomial; sign: number; slope: number } | undefined {
  const slope = P.linearIn(base, INDEX)?.slope;
  const isPlain =
    slope && Q.equals(Q.abs(slope), Q.ONE) && ![...P.indeterminatesOf(base)].some(field.hidesIndex);
  const signs = isPlain && signsOf(field.whole(base));
  if (!signs) return undefined;
  const sign = signs.reduce((a, b) => a + b, 0) < 0 ? -1 : 1;
  return { value: P.scale(base, Q.of(sign)), sign, slope: sign * Q.sign(slope) };
}

/** Each pole gives a harmonic number, or a sum of higher powers. Those that lie an integer apart then cancel. */
function ofRational(term: F.Fraction, domain: Domain): F.Fraction | undefined {
  const { field } = domain;
  let [closed, left] = [F.ZERO, term];
  for (
    let pole;
    (pole = factor(left.denominator).factors.find(({ base }) => P.indeterminatesOf(base).has(INDEX)));
  ) {
    const counting = countingFactor(pole.base, domain);
    if (!counting) return undefined;
    const { value, slope } = counting;
    const power = F.of(P.power(value, pole.exponent));
    const root = P.scale(P.linearIn(value, INDEX)!.rest, Q.of(-slope));
    const residue = field.at(F.multiply(left, power), field.whole(root));
    const last = field.whole(slope > 0 ? value : P.subtract(value, P.ONE));
    const total =
      pole.exponent === 1
        ? E.call("harmonic", [last])
        : seriesOver("sum", E.ONE, last, E.divide(E.ONE, E.power(K, pole.exponent)), domain);
    closed = F.add(closed, F.multiply(residue, field.of(E.multiply(E.number(slope), total))));
    const reduced = F.subtract(left, F.divide(residue, power));
    if (P.degree(reduced.denominator) >= P.degree(left.denominator) + P.degree(residue.denominator))
      return undefined;
    left = reduced;
  }
  const upTo = (order: number): P.Polynomial =>
    P.add(powerSum(order, INDEX), P.power(P.indeterminate(INDEX), order));
  const sums = P.coefficientsIn(left.numerator, INDEX).map((own, order) => P.multiply(own, upTo(order)));
  return F.add(closed, F.of(P.sum(sums), left.denominator));
}

/** Seeks a multiple of the term, by a polynomial over the term's own polynomial factors. */
function ofHypergeometric(term: F.Fraction, field: Field): F.Fraction | undefined {
  const [only, ...others] = P.collect(term.numerator.values(), field.hidesIndex).values();
  const kernel = F.divide(field.of(monomialExpression(only!.monomial, field.atoms)), F.of(term.denominator));
  const ratio = F.divide(field.at(kernel, PREVIOUS), kernel);
  if (
    others.length > 0 ||
    [ratio.numerator, ratio.denominator].some((part) => [...P.indeterminatesOf(part)].some(field.hidesIndex))
  )
    return undefined;
  // y(k) - ratio * y(k - 1) is the term's polynomial.
  const k = P.indeterminate(INDEX);
  const count =
    P.coefficientsIn(only!.coefficient, INDEX).length + P.coefficientsIn(ratio.denominator, INDEX).length;
  const columns = Array.from({ length: count }, (_, order) =>
    P.subtract(
      P.multiply(ratio.denominator, P.power(k, order)),
      P.multiply(ratio.numerator, P.power(P.subtract(k, P.ONE), order)),
    ),
  );
  const table = [...columns, P.multiply(ratio.denominator, only!.coefficient)].map((own) =>
    P.coefficientsIn(own, INDEX),
  );
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  for (let order = 0; table.some((own) => order < own.length); order++) {
    const equation = table.map(
      (own, place) => [place === count ? RIGHT_SIDE : place, F.of(own[order] ?? P.ZERO)] as const,
    );
    if (!elimination.add(new Map(equation))) return undefined;
  }
  const multiple = [...elimination.solution()].map(([order, own]) =>
    F.multiply(own, F.of(P.power(k, order))),
  );
  return F.multiply(multiple.reduce(F.add, F.ZERO), kernel);
}

/** A function whose values at k and at k - 1 have the given ratio, from `start` on. */
export function antiproduct(ratio: F.Fraction, start: Expression, domain: Domain): F.Fraction {
  const { field } = domain;
  const varies = (base: P.Polynomial): boolean =>
    [...P.indeterminatesOf(base)].some((name) => name === INDEX || field.hidesIndex(name));
  const steps = E.subtract(K, start);
  let [fixed, others, closed] = [F.ONE, F.ONE, F.ONE];
  for (const [part, combine] of [
    [ratio.numerator, F.multiply],
    [ratio.denominator, F.divide],
  ] as const) {
    const { coefficient, factors } = factor(part);
    fixed = combine(fixed, F.of(P.constant(coefficient)));
    for (const { base, exponent } of factors) {
      const counting = varies(base) ? countingFactor(base, domain) : undefined;
      for (let count = 0; count < exponent; count++) {
        if (!varies(base)) fixed = combine(fixed, F.of(base));
        else if (!counting) others = combine(others, F.of(base));
        else {
          fixed = combine(fixed, F.of(P.constant(Q.of(counting.sign))));
          closed = combine(closed, field.of(risingProduct(counting, steps, domain)));
        }
      }
    }
  }
  const rest =
    varies(others.numerator) || varies(others.denominator)
      ? seriesOver("prod", E.add(start, E.ONE), K, field.written(others), domain)
      : E.ONE;
  return F.multiply(closed, field.of(E.multiply(E.power(field.written(fixed), steps), rest)));
}

/** Where a rising factor may start below 1, `comb` gives the 0 that a ratio of factorials would not. */
function risingProduct(
  { value, slope }: { value: P.Polynomial; slope: number },
  steps: Expression,
  { field, signsOf }: Domain,
): Expression {
  const last = field.whole(value);
  if (slope < 0) return E.divide(E.ONE, E.call("factorial", [E.subtract(last, E.ONE)]));
  if (!signsOf(E.subtract(last, steps))?.includes(-1)) return E.call("factorial", [last]);
  return E.multiply(E.call("comb", [last, steps]), E.call("factorial", [steps]));
}
