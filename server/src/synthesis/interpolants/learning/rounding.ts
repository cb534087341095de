/** From coefficients in floating point to small integers that keep a margin on the examples. */
import { constantOf, type Expression } from "../../../algebra/expression";
import { printNumber } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { compensatedRounding } from "./compensation";
import { marginAt, requiredAt, type Examples, type Required } from "./examples";
import type { FeatureSpace } from "./feature-space";
import { combination } from "./template";
import { tidyCombination } from "./tidy";

export interface Rounded {
  /** The combination as it is, and as a person would write it, which is dearer. */
  readonly plain: Expression;
  readonly h: Expression;
  /** Of the scaled functions, and in about the proportion of the coefficients that were rounded. */
  readonly coefficients: Float64Array;
}

/**
 * Roundings that give every example at least the margin `floor`, simplest first. Coefficients are rounded
 * to about one part in `finest` of the largest. The constant term is chosen afresh for each rounding.
 */
export function* roundings(
  { template, sizes }: Pick<FeatureSpace, "template" | "sizes">,
  examples: Examples,
  coefficients: Float64Array,
  floor: Required,
  finest = Infinity,
): Generator<Rounded> {
  const constantColumn = template.findIndex((feature) => constantOf(feature));
  const varying = coefficients.map((value, column) => (column === constantColumn ? 0 : value));
  const pivot = varying.reduce(
    (best, value, column) => (Math.abs(value) > Math.abs(varying[best]!) ? column : best),
    0,
  );
  if (varying[pivot] === 0) return;
  const pivotValue = Math.abs(varying[pivot]!) / sizes[pivot]!;
  const ratios = Array.from(varying, (value, column) => value / sizes[column]! / pivotValue);
  const tolerances = Array.from(sizes, (size) => sizes[pivot]! / size);
  let compensated: ReturnType<typeof compensatedRounding> | undefined;
  const mayCompensate = floor.base > 0 && template.length <= WIDEST_FOR_COMPENSATION;
  const seen = new Set<string>();
  for (const parts of LADDER.filter((rung) => rung <= finest)) {
    const steps = tolerances.map((tolerance) =>
      Q.multiply(Q.of(1, parts), Q.power(Q.of(10), Math.trunc(Math.log10(tolerance)))),
    );
    const onGrid = (multiples: readonly number[]): Q.Rational[] =>
      multiples.map((multiple, column) =>
        column === constantColumn ? Q.ZERO : Q.multiply(Q.of(multiple), steps[column]!),
      );
    const directions = [
      onGrid(ratios.map((ratio, column) => Math.round(ratio / Q.toNumber(steps[column]!)))),
    ];
    if (parts >= FIRST_FINE_RUNG && mayCompensate) {
      compensated ??= compensatedRounding(examples, coefficients);
      directions.push(
        onGrid(compensated(steps.map((step, column) => Q.toNumber(step) * pivotValue * sizes[column]!))),
      );
    }
    if (parts >= FIRST_FINE_RUNG && template.length <= WIDEST_FOR_FRACTIONS) {
      const fractions = ratios.map((ratio, column) =>
        ratio === 0 ? Q.ZERO : Q.simplestNear(ratio, tolerances[column]! / (2 * parts)),
      );
      if (Q.commonDenominator(fractions) < Q.commonDenominator(directions[0]!)) directions.unshift(fractions);
    }
    for (const direction of directions.filter((values) => !Q.isZero(values[pivot]!))) {
      const integers = coprime(direction);
      const key = integers.map(Q.toString).join();
      if (seen.has(key)) continue;
      seen.add(key);
      const unit = pivotValue * Q.toNumber(Q.divide(direction[pivot]!, integers[pivot]!));
      const scaled = Float64Array.from(
        integers,
        (value, column) => Q.toNumber(value) * unit * sizes[column]!,
      );
      const room = roomForConstant(examples, scaled, constantColumn, floor);
      if (!room) continue;
      if (constantColumn >= 0) {
        const perUnit = unit * sizes[constantColumn]!;
        const constant = shortestNumberBetween(room.low / perUnit, room.high / perUnit);
        integers[constantColumn] = constant;
        scaled[constantColumn] = Q.toNumber(constant) * perUnit;
      }
      const isSmall = integers.every(({ denominator }) => denominator <= LARGEST_CLEARED_DENOMINATOR);
      const values = isSmall ? coprime(integers) : integers;
      yield {
        plain: combination(template, values),
        get h(): Expression {
          return tidyCombination(template, values);
        },
        coefficients: scaled,
      };
    }
  }
}

/** The number in the range that is shortest to write: a decimal, or a fraction. */
export function shortestNumberBetween(low: number, high: number): Q.Rational {
  const simplest = Q.simplestBetween(Q.fromNumber(low), Q.fromNumber(high));
  if (Q.isZero(simplest)) return simplest;
  for (let digits = 1; digits <= 17; digits++) {
    const decimal = (low / 2 + high / 2).toPrecision(digits);
    if (Number(decimal) < low || Number(decimal) > high) continue;
    const value = Q.fromDecimal(decimal);
    return Q.isInteger(value) ||
      (simplest.denominator > 5n && printNumber(value).length <= printNumber(simplest).length + 1)
      ? value
      : simplest;
  }
  return simplest;
}

const LADDER = [
  1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1e3, 3e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e10,
];
const LARGEST_CLEARED_DENOMINATOR = 20n;
const FIRST_FINE_RUNG = 8;
const WIDEST_FOR_FRACTIONS = 40;
const WIDEST_FOR_COMPENSATION = 100;

function coprime(values: readonly Q.Rational[]): Q.Rational[] {
  const content = Q.content(values);
  return values.map((value) => Q.divide(value, content));
}

/** The values for the constant's coefficient, now 0, that give every example the margin. */
function roomForConstant(
  examples: Examples,
  coefficients: Float64Array,
  column: number,
  floor: Required,
): { low: number; high: number } | undefined {
  let [low, high] = [-1e100, 1e100];
  for (let index = 0; index < examples.count; index++) {
    const missing = requiredAt(examples, index, floor) - marginAt(examples, index, coefficients);
    const effect = column < 0 ? 0 : examples.rows[index * examples.width + column]!;
    if (effect > 0) low = Math.max(low, missing / effect);
    if (effect < 0) high = Math.min(high, missing / effect);
    if (low > high || (effect === 0 && missing > 0)) return undefined;
  }
  return { low, high };
}
