/**
 * Looks for the multipliers of a certificate. The identity is solved exactly first, so that any rounding of
 * the free unknowns keeps it. Where sets touch, every solution has singular matrices, which rounding would
 * spoil: their null vectors are then read off the numerical solution and imposed exactly (facial reduction).
 */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { OutOfWork } from "../../core/budget";
import type { Deadline } from "../../core/deadline";
import { isRefutation, type PositivstellensatzIdentity, type Premise } from "./check";
import { Elimination, RATIONALS } from "../linear-systems/elimination";
import { nullSpace } from "./matrices";
import { iterationCost, mostDefinite, type Combination, type Entry } from "./semidefinite";

/** A premise, and the monomials of its multiplier, or for an inequality those of the squares in that. */
export interface Slot {
  readonly premise: Premise;
  readonly basis: readonly P.Monomial[];
}

/** A symmetric matrix of unknowns. */
interface Gram extends Slot {
  readonly first: number;
  /** The matrix is positive semidefinite if the part in these rows and columns is. */
  rows: number[];
}

const MOST_REDUCTIONS = 6;
/** An eigenvalue above this is taken to be positive, and one below NULL_THRESHOLD to be 0. */
const LEAST_MARGIN = 1e-9;
const NULL_THRESHOLD = 1e-5;
const NULL_VECTOR_TOLERANCE = 2e-4;
/** An operation on fractions takes as long as this many on doubles. */
const EXACT_COST = 30;
const LEAST_EXACT_WORK = 30_000;
/** Only long fractions are measured. */
const FIELD = {
  ...RATIONALS,
  weight: (a: Q.Rational) => (a.denominator < 1e15 ? 1 : 8 * RATIONALS.weight(a)),
};

/** The multipliers that make the identity hold. */
type Subspace = Elimination<Q.Rational>;

/** Whether a certificate was found and checked. `mostCost` limits the operations in one numerical step. */
export function findIdentity(slots: readonly Slot[], mostCost: number, deadline: Deadline): boolean {
  try {
    const space = new Elimination(FIELD, LEAST_EXACT_WORK + (20 * mostCost) / EXACT_COST);
    return findWithin(space, slots, mostCost, deadline);
  } catch (error) {
    if (error instanceof OutOfWork) return false;
    throw error;
  }
}

function findWithin(space: Subspace, slots: readonly Slot[], mostCost: number, deadline: Deadline): boolean {
  let count = 0;
  const reserve = (unknowns: number): number => (count += unknowns) - unknowns;
  const isEquation = ({ premise }: Slot): boolean => premise.relation === "==";
  const multiples = slots.filter(isEquation).map((slot) => ({ ...slot, first: reserve(slot.basis.length) }));
  const grams = slots
    .filter((slot) => !isEquation(slot))
    .map((slot): Gram => ({
      ...slot,
      first: reserve(triangle(slot.basis.length)),
      rows: [...slot.basis.keys()],
    }));

  const equations = coefficientsOf(grams, multiples);
  dropForcedRows(equations, grams, space);
  for (const equation of equations) {
    deadline.check();
    space.add(new Map(equation), "first");
    if (space.work * EXACT_COST > 10 * mostCost) return false;
  }
  const identityAt = (values: ReadonlyMap<number, Q.Rational>): PositivstellensatzIdentity => ({
    squares: grams
      .filter(({ rows }) => rows.length > 0)
      .map((gram) => ({
        ...gram,
        gram: gram.basis.map((_, i) =>
          gram.basis.slice(0, i + 1).map((_, j) => values.get(unknownAt(gram, i, j)) ?? Q.ZERO),
        ),
      })),
    multiples: multiples.map(({ premise, basis, first }) => ({
      premise,
      multiplier: P.fromTerms(
        basis.map((monomial, index) => ({ monomial, coefficient: values.get(first + index) ?? Q.ZERO })),
      ),
    })),
  });

  for (let round = 0; round < MOST_REDUCTIONS; round++) {
    dropZeroRows(grams, space);
    const live = grams.filter(({ rows }) => rows.length > 0);
    if (!live.some(({ premise, rows }) => premise.relation === ">" && rows[0] === 0)) return false;
    const sizes = live.map(({ rows }) => rows.length);
    const matrices = matricesOf(live, space);
    if (iterationCost(sizes, [...matrices.values()]) > mostCost) return false;
    const best = mostDefinite(sizes, [...matrices.values()], deadline);
    if (best.margin > LEAST_MARGIN) {
      return [0.1, 1e-4].some((share) =>
        isRefutation(identityAt(space.solution(rounded(best, matrices, share)))),
      );
    }
    if (!imposeNullVectors(live, best, space, deadline)) return false;
  }
  return false;
}

/** For each monomial, its coefficient on the left of the identity. */
function coefficientsOf(
  grams: readonly Gram[],
  multiples: readonly (Slot & { first: number })[],
): Map<number, Q.Rational>[] {
  const equations = new Map<string, Map<number, Q.Rational>>();
  const enter = (unknown: number, factor: P.Monomial, polynomial: P.Polynomial): void => {
    for (const { monomial, coefficient } of polynomial.values()) {
      const key = P.monomialKey(P.multiplyMonomials(factor, monomial));
      equations.set(key, (equations.get(key) ?? new Map<number, Q.Rational>()).set(unknown, coefficient));
    }
  };
  for (const { premise, basis, first } of multiples) {
    basis.forEach((monomial, index) => enter(first + index, monomial, premise.polynomial));
  }
  for (const gram of grams) {
    const { polynomial } = gram.premise;
    const doubled = P.add(polynomial, polynomial);
    gram.basis.forEach((left, i) => {
      for (let j = 0; j <= i; j++) {
        enter(
          unknownAt(gram, i, j),
          P.multiplyMonomials(left, gram.basis[j]!),
          i === j ? polynomial : doubled,
        );
      }
    });
  }
  return [...equations.values()];
}

/** Diagonal entries are not negative, so those that add up to 0 are 0, and so are their rows. */
function dropForcedRows(
  equations: readonly Map<number, Q.Rational>[],
  grams: readonly Gram[],
  space: Subspace,
): void {
  const diagonal = new Map(
    grams.flatMap((gram) => gram.rows.map((row) => [unknownAt(gram, row, row), { gram, row }] as const)),
  );
  for (let hasDropped = true; hasDropped;) {
    hasDropped = false;
    for (const equation of equations) {
      for (const unknown of equation.keys()) if (space.formOf(unknown).size === 0) equation.delete(unknown);
      const signs = new Set(
        [...equation].map(([unknown, factor]) => (diagonal.has(unknown) ? Q.sign(factor) : 0)),
      );
      if (signs.size !== 1 || signs.has(0)) continue;
      for (const unknown of equation.keys()) {
        const { gram, row } = diagonal.get(unknown)!;
        impose(gram, row, new Map([[row, Q.ONE]]), space);
      }
      hasDropped = true;
    }
  }
}

function dropZeroRows(grams: readonly Gram[], space: Subspace): void {
  for (const gram of grams) {
    const row = gram.rows.find((index) => space.formOf(unknownAt(gram, index, index)).size === 0);
    if (row === undefined) continue;
    impose(gram, row, new Map([[row, Q.ONE]]), space);
    return dropZeroRows(grams, space);
  }
}

/** Whether there were any. Rows of zeros go first, since they need no rounding. */
function imposeNullVectors(
  grams: readonly Gram[],
  { blocks }: Combination,
  space: Subspace,
  deadline: Deadline,
): boolean {
  const found = grams.flatMap((gram, block) => {
    const { rows } = gram;
    return [...nullSpace(blocks[block]!, rows.length, NULL_THRESHOLD)].map(([own, vector]) => {
      const isZeroRow = blocks[block]![own * rows.length + own]! <= NULL_THRESHOLD;
      const entries = isZeroRow
        ? []
        : rows.map((row, index) => [row, Q.simplestNear(vector[index]!, NULL_VECTOR_TOLERANCE)] as const);
      return { gram, row: rows[own]!, isZeroRow, vector: new Map(entries).set(rows[own]!, Q.ONE) };
    });
  });
  const zeroRows = found.filter(({ isZeroRow }) => isZeroRow);
  for (const { gram, row, vector } of zeroRows.length > 0 ? zeroRows : found) {
    deadline.check();
    impose(gram, row, vector, space);
  }
  return found.length > 0;
}

/** Requires a null vector, which makes one of the rows that it involves depend on the others. */
function impose(gram: Gram, dropped: number, vector: ReadonlyMap<number, Q.Rational>, space: Subspace): void {
  for (const row of gram.basis.keys()) {
    space.add(
      new Map([...vector].map(([column, factor]) => [unknownAt(gram, row, column), factor])),
      "first",
    );
  }
  gram.rows = gram.rows.filter((row) => row !== dropped);
}

/** What each free unknown adds to the matrices. */
function matricesOf(grams: readonly Gram[], space: Subspace): Map<number, Entry[]> {
  const matrices = new Map<number, Entry[]>();
  grams.forEach((gram, block) => {
    gram.rows.forEach((i, row) => {
      gram.rows.forEach((j, column) => {
        for (const [unknown, factor] of space.formOf(unknownAt(gram, i, j))) {
          if (!matrices.has(unknown)) matrices.set(unknown, []);
          matrices.get(unknown)!.push({ block, row, column, value: Q.toNumber(factor) });
        }
      });
    });
  });
  return matrices;
}

/** Binary fractions, so near that no entry of a matrix moves by much more than a share of the margin. */
function rounded(
  { weights, margin }: Combination,
  matrices: ReadonlyMap<number, Entry[]>,
  share: number,
): Map<number, Q.Rational> {
  return new Map(
    [...matrices].map(([unknown, entries], index) => {
      const largest = entries.reduce((most, { value }) => Math.max(most, Math.abs(value)), 1);
      const unit = 2 ** Math.floor(Math.log2((share * margin) / largest));
      return [unknown, Q.fromNumber(Math.round(weights[index]! / unit) * unit)];
    }),
  );
}

function unknownAt({ first }: Gram, i: number, j: number): number {
  return first + triangle(Math.max(i, j)) + Math.min(i, j);
}

function triangle(size: number): number {
  return (size * (size + 1)) / 2;
}
