/**
 * The exact simplex method of Dutertre and de Moura. Unknowns and sums of them have ranges, and an open
 * end is a closed one moved by an infinitesimal. Sums may be added between calls of `solve`.
 */
import * as Q from "../../algebra/rational";
import type { Budget } from "./budget";
import type { End, Range } from "./range";

/** Coefficients by the number of an unknown. */
export type LinearSum = ReadonlyMap<number, Q.Rational>;

/** `real + infinitesimal * δ` */
interface Value {
  readonly real: Q.Rational;
  readonly infinitesimal: Q.Rational;
}

interface Unknown {
  value: Value;
  readonly lower: Value | undefined;
  readonly upper: Value | undefined;
}

const NOTHING: Value = { real: Q.ZERO, infinitesimal: Q.ZERO };

export class Simplex {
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

  /** Requires a sum to lie in a range that is not empty. */
  addSum(sum: LinearSum, range: Range): void {
    const row = new Map<number, Q.Rational>();
    let value = NOTHING;
    for (const [index, coefficient] of sum) {
      this.addMultiple(row, coefficient, this.rows.get(index) ?? new Map([[index, Q.ONE]]));
      value = plusMultiple(value, coefficient, this.unknowns[index]!.value);
    }
    this.rows.set(this.unknowns.push(unknownIn(range, value)) - 1, row);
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
      for (const [index, coefficient] of this.rows.get(leaving)!) {
        const { value, lower, upper } = this.unknowns[index]!;
        const end = Q.sign(coefficient) === direction ? upper : lower;
        if (index < entering && (!end || compare(value, end) !== 0)) entering = index;
      }
      if (entering === Infinity) return false;
      this.pivot(leaving, entering, target);
    }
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
    this.move(entering, Q.ONE, step);
    for (const [index, row] of this.rows) {
      const coefficient = row.get(entering);
      if (!coefficient) continue;
      row.delete(entering);
      this.addMultiple(row, coefficient, solved);
      this.move(index, coefficient, step);
    }
    this.rows.set(entering, solved);
  }

  private move(index: number, factor: Q.Rational, step: Value): void {
    const unknown = this.unknowns[index]!;
    unknown.value = plusMultiple(unknown.value, factor, step);
  }

  private addMultiple(row: Map<number, Q.Rational>, factor: Q.Rational, other: LinearSum): void {
    this.budget.spend(other.size * Math.ceil(Q.size(factor) / 64));
    for (const [index, coefficient] of other) {
      const [earlier, added] = [row.get(index), Q.multiply(factor, coefficient)];
      const total = earlier ? Q.add(earlier, added) : added;
      if (Q.isZero(total)) row.delete(index);
      else row.set(index, total);
    }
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
