/** Weighted least squares that picks few columns and rounds their coefficients to simple fractions. */
import * as Q from "../../../../algebra/rational";
import { dot } from "../../../../algebra/vectors";

export interface Regression {
  /** One array a column, with one entry an observation. */
  readonly columns: readonly Float64Array[];
  readonly targets: Float64Array;
  /** The reciprocal of each target's variance. */
  readonly weights: Float64Array;
}

export interface RoundedTerm {
  readonly column: number;
  readonly coefficient: Q.Rational;
}

/** How much a further column must lower the weighted squared error, in units of the noise. */
export const PRICE_OF_A_TERM = 16;

/** Rounds a coefficient that is known to within a standard error. */
export type Rounding = (value: number, standardError: number, column: number) => Q.Rational;

/**
 * The best determined coefficient is rounded first and the others are fitted again around it, so that
 * one sure value sharpens those of the columns that are correlated with it.
 */
export function fitSparsely(regression: Regression, round: Rounding): RoundedTerm[] {
  const table = new SweepTable(regression);
  selectColumns(table, regression.targets.length);
  const noise = Math.max(table.residual / regression.targets.length, SMALLEST_NOISE);
  const terms: RoundedTerm[] = [];
  while (table.chosen.size > 0) {
    const column = [...table.chosen].reduce((a, b) => (table.variance(b) < table.variance(a) ? b : a));
    const coefficient = round(table.coefficient(column), Math.sqrt(noise * table.variance(column)), column);
    table.fix(column, Q.toNumber(coefficient));
    if (!Q.isZero(coefficient)) terms.push({ column, coefficient });
  }
  return terms.sort((a, b) => a.column - b.column);
}

/** The simplest fraction within some standard errors, plus a share of the value. */
export function roundWithin(standardErrors: number, share = 1e-7): Rounding {
  return (value, standardError) =>
    Number.isFinite(value + standardError)
      ? Q.simplestNear(value, standardErrors * standardError + share * Math.abs(value))
      : Q.ZERO;
}

const MOST_TERMS = 10;
const SMALLEST_NOISE = 1e-9;
/** A column that the chosen ones explain to within this share of its length adds nothing. */
const COLLINEAR = 1e-9;

/** Stepwise selection: drop a column that no longer pays, else exchange one, else add the best. */
function selectColumns(table: SweepTable, observations: number): void {
  for (let step = 0; step < 10 * MOST_TERMS; step++) {
    const price = PRICE_OF_A_TERM * Math.max(table.residual / observations, SMALLEST_NOISE);
    const weakest = [...table.chosen].sort((a, b) => table.worth(a) - table.worth(b))[0];
    if (weakest !== undefined && table.worth(weakest) < price) {
      table.toggle(weakest);
      continue;
    }
    const best = table.bestAddition();
    const hasRoom = table.chosen.size < Math.min(MOST_TERMS, observations - 1);
    if (best !== undefined && hasRoom && table.worth(best) > 1.1 * price) table.toggle(best);
    else if (!exchangeOne(table)) return;
  }
}

function exchangeOne(table: SweepTable): boolean {
  return [...table.chosen].some((column) => {
    table.toggle(column);
    const best = table.bestAddition() ?? column;
    const isBetter = table.worth(best) > table.worth(column) * (1 + 1e-9);
    table.toggle(isBetter ? best : column);
    return isBetter;
  });
}

/** The cross products of the columns and the target, swept on the chosen columns (Goodnight, 1979). */
class SweepTable {
  readonly chosen = new Set<number>();
  private readonly rows: Float64Array[];
  private readonly lengths: number[];
  private readonly target: number;

  constructor({ columns, targets, weights }: Regression) {
    const vectors = [...columns, targets];
    this.target = columns.length;
    this.rows = vectors.map(() => new Float64Array(vectors.length));
    for (const [i, first] of vectors.entries()) {
      const weighted = first.map((value, at) => value * weights[at]!);
      for (let j = 0; j <= i; j++) this.rows[i]![j] = this.rows[j]![i] = dot(weighted, vectors[j]!);
    }
    this.lengths = this.rows.map((row, index) => row[index]!);
  }

  get residual(): number {
    return Math.max(this.rows[this.target]![this.target]!, 1e-13 * this.lengths[this.target]!);
  }

  coefficient(column: number): number {
    return this.rows[column]![this.target]!;
  }

  /** Of a chosen column's coefficient, where the weights are right. */
  variance(column: number): number {
    return Math.abs(this.rows[column]![column]!);
  }

  /** How much smaller the residual is with the column than without it. */
  worth(column: number): number {
    return this.coefficient(column) ** 2 / this.variance(column);
  }

  bestAddition(): number | undefined {
    let best: number | undefined;
    for (let column = 0; column < this.target; column++) {
      if (this.chosen.has(column) || !(this.rows[column]![column]! > COLLINEAR * this.lengths[column]!))
        continue;
      if (best === undefined || this.worth(column) > this.worth(best) * (1 + 1e-9)) best = column;
    }
    return best;
  }

  toggle(column: number): void {
    const sign = this.chosen.delete(column) ? -1 : (this.chosen.add(column), 1);
    const pivotRow = this.rows[column]!.slice();
    const pivot = pivotRow[column]!;
    for (const [i, row] of this.rows.entries()) {
      const factor = pivotRow[i]! / pivot;
      for (let j = 0; j < row.length; j++) row[j]! -= factor * pivotRow[j]!;
    }
    for (const [i, row] of this.rows.entries())
      row[column] = this.rows[column]![i] = (sign * pivotRow[i]!) / pivot;
    this.rows[column]![column] = -1 / pivot;
  }

  /** Takes a chosen column out of the fit, and that multiple of it off the target. */
  fix(column: number, coefficient: number): void {
    this.toggle(column);
    for (const row of this.rows) row[this.target]! -= coefficient * row[column]!;
  }
}
