/** The factors of a polynomial that annihilates a quantity's moments, found block by block. */
import { reachedFrom, remembered } from "../../../algebra/collections";
import { factor } from "../../../algebra/factor";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import { exactQuotient } from "../../../algebra/polynomial-division";
import * as Q from "../../../algebra/rational";
import type { Deadline } from "../../../core/deadline";
import { advance, applied, type MomentSystem, type Row } from "../../../kernel/recurrence/moments";
import { Elimination, FRACTIONS } from "../../../provers/linear-systems/elimination";
import { complexRoots } from "./complex-roots";

/** Without its leading coefficient, from the lowest. */
export type Monic = readonly F.Fraction[];

export const MOST_WORK = 3_000_000;

export function characteristicFactors(system: MomentSystem, deadline: Deadline): Monic[] {
  const reach = remembered((index: number) => reachedFrom([index], (own) => system.rows[own]!.keys()));
  const factors: Monic[] = [];
  for (let row = system.post; row.size > 0;) {
    deadline.check();
    const first = [...row.keys()].reduce((a, b) => (reach(b).size > reach(a).size ? b : a));
    const block = new Set([...reach(first)].filter((index) => reach(index).has(first)));
    const polynomial = minimalPolynomial(system, row, block);
    const diagonal = [...block].map((index) => system.rows[index]!.get(index) ?? F.ZERO);
    factors.push(...factorsOf(polynomial, diagonal));
    row = applied(system, row, polynomial);
  }
  return factors;
}

/** Of a row within a block, by the first dependence among its Krylov vectors. */
function minimalPolynomial(system: MomentSystem, start: Row, block: ReadonlySet<number>): Monic {
  const within = (row: Row): Row => new Map([...row].filter(([index]) => block.has(index)));
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  const tags: number[] = [];
  for (let row = within(start); ; row = within(advance(system, row))) {
    const last = system.rows.length + tags.length;
    elimination.add(new Map([...row, [last, F.ONE]]), "first");
    const solved = [...tags, last].find((tag) => !elimination.formOf(tag).has(tag));
    if (solved !== undefined) {
      const relation = elimination.formOf(solved).set(solved, F.subtract(F.ZERO, F.ONE));
      return tags.map((tag) => F.divide(relation.get(tag) ?? F.ZERO, relation.get(last)!));
    }
    tags.push(last);
  }
}

const NAME = "#root";
const ROOT = F.of(P.indeterminate(NAME));

function factorsOf(monic: Monic, likelyRoots: readonly F.Fraction[]): Monic[] {
  if (monic.length === 1) return [monic];
  let rest = wholeOf(monic);
  const found: P.Polynomial[] = [];
  const divideOut = (divisor: P.Polynomial): void => {
    for (let quotient; (quotient = exactQuotient(rest, divisor)); rest = quotient) found.push(divisor);
  };
  for (const root of [F.ZERO, F.ONE, ...likelyRoots]) divideOut(F.subtract(ROOT, root).numerator);
  for (const { base } of factor(rest).factors) {
    for (const divisor of numericDivisors(base)) divideOut(divisor);
  }
  for (const { base, exponent } of factor(rest).factors)
    found.push(...Array<P.Polynomial>(exponent).fill(base));
  return found.flatMap((polynomial) => {
    const coefficients = P.coefficientsIn(polynomial, NAME);
    const leading = coefficients.pop()!;
    return coefficients.length > 0 ? [coefficients.map((own) => F.of(own, leading))] : [];
  });
}

function wholeOf(monic: Monic): P.Polynomial {
  return monic.reduceRight((value, coefficient) => F.add(F.multiply(value, ROOT), coefficient), F.ONE)
    .numerator;
}

/** Guesses of the linear and then the quadratic factors, where the coefficients are numbers. */
function numericDivisors(polynomial: P.Polynomial): P.Polynomial[] {
  if (P.degree(polynomial) < 3 || [...P.indeterminatesOf(polynomial)].join() !== NAME) return [];
  const roots = complexRoots(P.coefficientsIn(polynomial, NAME).map((own) => Q.toNumber(P.constantOf(own)!)));
  const guesses = [
    ...roots.map(([re, im]) => [-re, im]),
    ...roots.flatMap(([a, b], index) =>
      roots.slice(0, index).map(([c, d]) => [a * c - b * d, -a - c, Math.hypot(a * d + b * c, b + d)]),
    ),
  ];
  return guesses
    .filter((guess) => guess.every(Number.isFinite) && Math.abs(guess.at(-1)!) < 1e-8)
    .map((guess) =>
      wholeOf(guess.slice(0, -1).map((value) => F.of(P.constant(Q.simplestNear(value, 1e-10))))),
    );
}
