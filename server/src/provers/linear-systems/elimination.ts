/** Sparse Gaussian elimination, exact, over rational numbers or rational functions. */
import * as F from "../../algebra/fraction";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { OutOfWork } from "../../core/budget";

export interface Field<T> {
  readonly ZERO: T;
  readonly ONE: T;
  readonly isZero: (a: T) => boolean;
  readonly subtract: (a: T, b: T) => T;
  readonly multiply: (a: T, b: T) => T;
  readonly divide: (a: T, b: T) => T;
  /** Roughly the work of one operation on the value, where a small fraction has 1. */
  readonly weight: (a: T) => number;
}

export const RATIONALS: Field<Q.Rational> = { ...Q, weight: (a) => 1 + Math.floor(Q.size(a) / 64) ** 2 };

export const FRACTIONS: Field<F.Fraction> = {
  ...F,
  weight: ({ numerator, denominator }) =>
    2 * (numerator.size + P.degree(numerator)) * (denominator.size + P.degree(denominator)) ** 2,
};

/** The coefficients of some unknowns, numbered from 0, whose sum is the entry at `RIGHT_SIDE`. */
export type Equation<T> = Map<number, T>;
export const RIGHT_SIDE = -1;

export class Elimination<T> {
  /** The coefficients that were divided by. Their product is the determinant, up to its sign. */
  readonly pivots: T[] = [];
  /** The weights of the results of all operations so far. */
  work = 0;
  /** Each unknown that is not free plus its `rest` is the right side. A rest has only later unknowns. */
  private readonly solved = new Map<number, { rank: number; rest: Equation<T> }>();

  constructor(
    private readonly field: Field<T>,
    private readonly mostWork: number,
  ) {}

  /** Takes the equation over and solves it for the preferred unknown, or else the lightest. False on a contradiction. */
  add(equation: Equation<T>, preferred?: number | "first"): boolean {
    const { field, solved } = this;
    for (const [unknown, coefficient] of equation) if (field.isZero(coefficient)) equation.delete(unknown);
    this.reduce(equation);
    const unknowns = [...equation].filter(([unknown]) => unknown !== RIGHT_SIDE);
    if (unknowns.length === 0) return equation.size === 0;
    const costOf = ([unknown, coefficient]: [number, T]): number =>
      preferred === "first" ? unknown : field.weight(coefficient);
    const [chosen, pivot] =
      unknowns.find(([unknown]) => unknown === preferred) ??
      unknowns.reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
    equation.delete(chosen);
    for (const [unknown, coefficient] of equation) equation.set(unknown, field.divide(coefficient, pivot));
    solved.set(chosen, { rank: solved.size, rest: equation });
    this.pivots.push(pivot);
    return true;
  }

  /** Where the right sides are 0: an unknown in terms of the free ones. */
  formOf(unknown: number): Map<number, T> {
    const { field } = this;
    const rest = this.solved.get(unknown)?.rest;
    if (!rest) return new Map([[unknown, field.ONE]]);
    this.reduce(rest);
    return new Map([...rest].map(([free, coefficient]) => [free, field.subtract(field.ZERO, coefficient)]));
  }

  /** The values of the unknowns. Those that no equation fixes have the given values, or are 0 and left out. */
  solution(free: ReadonlyMap<number, T> = new Map()): Map<number, T> {
    const values = new Map(free);
    for (const [unknown, { rest }] of [...this.solved].reverse()) {
      let value = rest.get(RIGHT_SIDE) ?? this.field.ZERO;
      for (const [other, coefficient] of rest) {
        const known = values.get(other);
        if (known) value = this.minusProduct(value, coefficient, known);
      }
      values.set(unknown, value);
    }
    return values;
  }

  /** Replaces the solved unknowns. */
  private reduce(equation: Equation<T>): void {
    const { field, solved } = this;
    for (let next; (next = this.earliestSolved(equation)) !== undefined;) {
      const factor = equation.get(next)!;
      equation.delete(next);
      for (const [unknown, coefficient] of solved.get(next)!.rest) {
        const value = this.minusProduct(equation.get(unknown) ?? field.ZERO, factor, coefficient);
        if (field.isZero(value)) equation.delete(unknown);
        else equation.set(unknown, value);
      }
    }
  }

  private earliestSolved(equation: Equation<T>): number | undefined {
    let [earliest, lowestRank] = [undefined as number | undefined, Infinity];
    for (const unknown of equation.keys()) {
      const rank = this.solved.get(unknown)?.rank ?? Infinity;
      if (rank < lowestRank) [earliest, lowestRank] = [unknown, rank];
    }
    return earliest;
  }

  private minusProduct(value: T, first: T, second: T): T {
    const result = this.field.subtract(value, this.field.multiply(first, second));
    this.work += this.field.weight(result);
    if (this.work > this.mostWork) throw new OutOfWork();
    return result;
  }
}
