/**
 * The exact simplex method of Dutertre and de Moura. Unknowns and sums of them have ranges, and an open
 * end is a closed one moved by an infinitesimal. Sums may be added between calls of `solve`.
 */
import * as Q from "../../algebra/rational";
import type { Budget } from "../../core/budget";
import { addMultipleOfSum, type LinearSum } from "../linear-systems/linear-sum";
import type { End, Range } from "../../algebra/range";

/** `real + infinitesimal * δ` */
interface Value {
  readonly real: Q.Rational;
  readonly infinitesimal: Q.Rational;
}

interface Unknown {
  value: Value;
  readonly lower: Value | undefined;
  upper: Value | undefined;
}

const SHORT = 1n << 32n;
const NOTHING: Value = { real: Q.ZERO, infinitesimal: Q.ZERO };

export class Simplex {
  /**
   * After `solve` has failed: multiples of unknowns that add up to 0, which the lower ends of those with a positive
   * multiple and the upper ends of the others do not allow (Farkas' lemma).
   */
  conflict: LinearSum = new Map();
  private readonly unknowns: Unknown[] = [];
  /** Each basic unknown as a sum of the others. */
  private readonly rows = new Map<number, Map<number, Q.Rational>>();

  constructor(private readonly budget: Budget) {}

  /** Adds an unknown, as near to `start` as its range allows, and returns its number. The range is not empty. */
  addUnknown(range: Range, start: Q.Rational = Q.ZERO): number {
    const unknown = unknownIn(range, { real: start, infinitesimal: Q.ZERO });
    unknown.value = violatedEnd(unknown) ?? unknown.value;
    return this.unknowns.push(unknown) - 1;
  }

  /** Adds an unknown that stands for a sum, and returns its number. The range is not empty. */
  addSum(sum: LinearSum, range: Range): number {
    const row = new Map<number, Q.Rational>();
    let value = NOTHING;
    for (const { 0: index, 1: coefficient } of sum) {
      this.addMultiple(row, coefficient, this.rows.get(index) ?? new Map([[index, Q.ONE]]));
      value = plusMultiple(value, coefficient, this.unknowns[index]!.value);
    }
    this.rows.set(this.unknowns.length, row);
    return this.unknowns.push(unknownIn(range, value)) - 1;
  }

  /** Replaces the range of an unknown by another that is not empty. */
  setRange(index: number, range: Range): void {
    const unknown = (this.unknowns[index] = unknownIn(range, this.unknowns[index]!.value));
    const end = !this.rows.has(index) && violatedEnd(unknown);
    if (end) this.slide(index, plusMultiple(end, Q.MINUS_ONE, unknown.value));
  }

  /** Whether all the ranges can be met. Taking the lowest numbers first, by Bland's rule, prevents cycles. */
  solve(): boolean {
    for (;;) {
      let leaving = Infinity;
      for (const index of this.rows.keys()) {
        if (index < leaving && violatedEnd(this.unknowns[index]!)) leaving = index;
      }
      if (leaving === Infinity) return true;
      const unknown = this.unknowns[leaving]!;
      const target = violatedEnd(unknown)!;
      const direction = compare(target, unknown.value);
      let entering = Infinity;
      for (const { 0: index, 1: coefficient } of this.rows.get(leaving)!) {
        if (index < entering && this.canMove(index, direction * Q.sign(coefficient))) entering = index;
      }
      if (entering === Infinity) {
        const conflict = new Map([[leaving, Q.of(direction)]]);
        addMultipleOfSum(conflict, Q.of(-direction), this.rows.get(leaving)!);
        this.conflict = conflict;
        return false;
      }
      this.pivot(leaving, entering, target);
    }
  }

  /** After `solve`, makes a sum without ends as small as it can be. It gives `false` if there is no least value. */
  minimise(objective: number): boolean {
    for (;;) {
      let [entering, direction] = [Infinity, 0];
      for (const { 0: index, 1: coefficient } of this.rows.get(objective)!) {
        if (index < entering && this.canMove(index, -Q.sign(coefficient)))
          [entering, direction] = [index, -Q.sign(coefficient)];
      }
      if (entering === Infinity) return true;
      let first: { index: number; end: Value; distance: Value } | undefined;
      const consider = (index: number, rate: Q.Rational): void => {
        const { value, lower, upper } = this.unknowns[index]!;
        const end = Q.sign(rate) === direction ? upper : lower;
        if (!end) return;
        const distance = plusMultiple(
          NOTHING,
          Q.divide(Q.of(direction), rate),
          plusMultiple(end, Q.MINUS_ONE, value),
        );
        if (!first || (compare(distance, first.distance) || index - first.index) < 0)
          first = { index, end, distance };
      };
      consider(entering, Q.ONE);
      this.rows.forEach((row, index) => row.has(entering) && consider(index, row.get(entering)!));
      if (!first) return false;
      if (first.index !== entering) this.pivot(first.index, entering, first.end);
      else this.slide(entering, plusMultiple(NOTHING, Q.of(direction), first.distance));
    }
  }

  /** From now on, the unknown may not rise above its present value. */
  cap(index: number): void {
    this.unknowns[index]!.upper = this.unknowns[index]!.value;
  }

  /** The solution that `solve` found, with a number small enough in place of the infinitesimal. */
  values(): Q.Rational[] {
    let inverse = 2n;
    const keepOrder = (low: Value | undefined, high: Value | undefined): void => {
      if (!low || !high || Q.compare(low.infinitesimal, high.infinitesimal) <= 0) return;
      const closing = Q.subtract(low.infinitesimal, high.infinitesimal);
      const needed = Q.ceil(Q.divide(closing, Q.subtract(high.real, low.real)));
      if (needed > inverse) inverse = needed;
    };
    for (const { value, lower, upper } of this.unknowns) {
      keepOrder(lower, value);
      keepOrder(value, upper);
    }
    const delta = Q.of(1n, inverse);
    return this.unknowns.map(({ value }) => Q.add(value.real, Q.multiply(value.infinitesimal, delta)));
  }

  private pivot(leaving: number, entering: number, target: Value): void {
    const old = this.rows.get(leaving)!;
    const inverse = Q.reciprocal(old.get(entering)!);
    const step = plusMultiple(
      NOTHING,
      inverse,
      plusMultiple(target, Q.MINUS_ONE, this.unknowns[leaving]!.value),
    );
    const solved = new Map([[leaving, inverse]]);
    old.delete(entering);
    this.addMultiple(solved, Q.negate(inverse), old);
    this.rows.delete(leaving);
    this.unknowns[leaving]!.value = target;
    this.slide(entering, step);
    for (const row of this.rows.values()) {
      const coefficient = row.get(entering);
      if (!coefficient) continue;
      row.delete(entering);
      this.addMultiple(row, coefficient, solved);
    }
    this.rows.set(entering, solved);
  }

  private canMove(index: number, direction: number): boolean {
    const { value, lower, upper } = this.unknowns[index]!;
    const end = direction > 0 ? upper : lower;
    return !end || compare(value, end) !== 0;
  }

  /** Changes an unknown that is not basic, and with it the sums. */
  private slide(moved: number, step: Value): void {
    const move = (index: number, rate: Q.Rational | undefined): void => {
      const unknown = this.unknowns[index]!;
      if (rate) unknown.value = plusMultiple(unknown.value, rate, step);
    };
    move(moved, Q.ONE);
    this.rows.forEach((row, index) => move(index, row.get(moved)));
  }

  private addMultiple(row: Map<number, Q.Rational>, factor: Q.Rational, other: LinearSum): void {
    this.budget.spend(other.size * (isShort(factor) ? 1 : Math.ceil(Q.size(factor) / 24)));
    addMultipleOfSum(row, factor, other);
  }
}

function unknownIn({ lower, upper }: Range, value: Value): Unknown {
  const moved = (end: End | undefined, inward: Q.Rational): Value | undefined =>
    end && { real: end.value, infinitesimal: end.isOpen ? inward : Q.ZERO };
  return { value, lower: moved(lower, Q.ONE), upper: moved(upper, Q.MINUS_ONE) };
}

function violatedEnd({ value, lower, upper }: Unknown): Value | undefined {
  if (lower && compare(value, lower) < 0) return lower;
  return upper && compare(value, upper) > 0 ? upper : undefined;
}

function compare(a: Value, b: Value): number {
  return Q.compare(a.real, b.real) || Q.compare(a.infinitesimal, b.infinitesimal);
}

function plusMultiple(a: Value, factor: Q.Rational, b: Value): Value {
  const combine = (x: Q.Rational, y: Q.Rational): Q.Rational =>
    Q.isZero(y) ? x : Q.add(x, Q.multiply(factor, y));
  return { real: combine(a.real, b.real), infinitesimal: combine(a.infinitesimal, b.infinitesimal) };
}

function isShort({ numerator, denominator }: Q.Rational): boolean {
  return denominator < SHORT && numerator < SHORT && numerator > -SHORT;
}
