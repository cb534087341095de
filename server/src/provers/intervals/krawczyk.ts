/** Proves that a condition with equations has a solution near a point, by Krawczyk's operator and Brouwer's theorem. */
import type { Comparison, Condition } from "../../algebra/condition";
import { constantOf, subtract } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import { distinct, mentionsAny } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { isIntegerType, type Point, type Variables } from "../../core/variables";
import { holdsAt } from "../points/point-check";
import { placesOf, type Box } from "./box";
import { constraintOf, Enclosure } from "./enclosure";

/** Whether a point with the types of the variables satisfies the condition, within the radius of this rational one. */
export function hasSolutionNear(
  condition: Condition,
  variables: Variables,
  point: Point,
  radius: number,
): boolean {
  const names = [...variables.keys()];
  const values = names.map((name) => point.has(name) && constantOf(point.get(name)!));
  const isTyped = names.every(
    (name, place) => values[place] && (!isIntegerType(variables.get(name)!) || Q.isInteger(values[place])),
  );
  if (!isTyped) return false;
  const exact = values.map((value) => I.fromRational(value as Q.Rational));
  const around = exact.map((side) => I.add(side, I.of(-radius / 4, radius / 4)));
  const comparisons = possibleOn(condition, names, around);
  const system = comparisons && new System(comparisons, variables);
  const step = system?.linearisedAt(exact.map(I.midpoint));
  if (!system || !step) return false;
  const { unknowns, inverse } = step;
  const box = exact.map((side, place) => (unknowns.includes(place) ? around[place]! : side));
  const centre = exact.map((side, place) => (unknowns.includes(place) ? I.of(I.midpoint(side)) : side));
  const residuals = system.functions.map((own) => own.range(centre));
  const slopes = system.functions.map((own) => (own.range(box), own.isDefined ? own.gradient() : undefined));
  if (slopes.includes(undefined) || residuals.some(I.isEmpty)) return false;
  const times = (row: readonly number[], column: readonly I.Interval[]): I.Interval =>
    row.reduce((total, factor, at) => I.add(total, I.multiply(I.of(factor), column[at]!)), I.ZERO);
  const staysInside = unknowns.every((place, row) => {
    const image = unknowns.reduce(
      (total, other) => {
        const gain = I.subtract(
          other === place ? I.ONE : I.ZERO,
          times(
            inverse[row]!,
            slopes.map((own) => own![other]!),
          ),
        );
        return I.add(total, I.multiply(gain, I.subtract(box[other]!, centre[other]!)));
      },
      I.subtract(centre[place]!, times(inverse[row]!, residuals)),
    );
    const { low, high } = box[place]!;
    return !I.isEmpty(image) && low < image.low && image.high < high && I.width(box[place]!) <= 0.9 * radius;
  });
  const moving = new Set(unknowns.map((place) => names[place]!));
  const holds = (other: Comparison): boolean | undefined =>
    mentionsAny(other, moving) ? constraintOf(other, placesOf(names)).holdsOn(box) : holdsAt(other, point);
  return staysInside && system.others.every((other) => holds(other) === true);
}

/** Comparisons that imply the condition, none of which is known to fail throughout the box. */
export function possibleOn(
  condition: Condition,
  names: readonly string[],
  box: Box,
): Comparison[] | undefined {
  const outcome = constraintOf(condition, placesOf(names)).holdsOn(box);
  if (outcome === false) return undefined;
  if (condition.kind === "truth") return [];
  if (condition.kind === "comparison") return [condition];
  const parts = condition.operands.map((operand) => possibleOn(operand, names, box));
  if (condition.kind === "and")
    return parts.includes(undefined) ? undefined : distinct(parts.flat() as Comparison[]);
  const sure = condition.operands.findIndex((operand) => constraintOf(operand, placesOf(names)).holdsOn(box));
  return parts[sure] ?? parts.find((part) => part);
}

/** The equations among some comparisons, in the real variables that none of them sets to a number. */
export class System {
  readonly functions: readonly Enclosure[];
  readonly others: readonly Comparison[];
  readonly pinned = new Map<string, Q.Rational>();
  private readonly free: readonly number[];

  constructor(comparisons: readonly Comparison[], variables: Variables) {
    for (const { left, relation, right } of comparisons) {
      const [named, value] = left.kind === "variable" ? [left, constantOf(right)] : [right, constantOf(left)];
      if (relation === "==" && named.kind === "variable" && value) this.pinned.set(named.name, value);
    }
    const names = [...variables.keys()];
    const free = new Set(
      names.filter((name) => !this.pinned.has(name) && !isIntegerType(variables.get(name)!)),
    );
    const equations = comparisons.filter((own) => own.relation === "==" && mentionsAny(own, free));
    this.functions = equations.map(
      ({ left, right }) => new Enclosure(subtract(left, right), placesOf(names)),
    );
    this.others = comparisons.filter((own) => !equations.includes(own));
    this.free = [...free].map((name) => names.indexOf(name));
  }

  /** One unknown for each equation, by Gauss-Jordan elimination, and roughly the inverse of the Jacobian in those. */
  linearisedAt(
    point: readonly number[],
  ): { unknowns: number[]; inverse: number[][]; residuals: number[] } | undefined {
    const box = point.map((value) => I.of(value));
    const residuals = this.functions.map((own) => I.midpoint(own.range(box)));
    const rows = this.functions.map((own, row) => [
      ...own.gradient().map(I.midpoint),
      ...residuals.map((_, column) => Number(column === row)),
    ]);
    const unknowns: number[] = [];
    for (const row of rows) {
      const place = this.free.reduce((best, next) =>
        Math.abs(row[next]!) > Math.abs(row[best]!) ? next : best,
      );
      const pivot = row[place]!;
      if (!(Math.abs(pivot) > 1e-12) || unknowns.includes(place)) return undefined;
      row.forEach((value, column) => (row[column] = value / pivot));
      for (const other of rows) {
        const factor = other === row ? 0 : other[place]!;
        row.forEach((value, column) => (other[column]! -= factor * value));
      }
      unknowns.push(place);
    }
    const inverse = rows.map((row) => row.slice(point.length));
    return [...inverse.flat(), ...residuals].every(Number.isFinite)
      ? { unknowns, inverse, residuals }
      : undefined;
  }
}
