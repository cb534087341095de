/** A conjunction confined to the part of space that intervals could not rule out, for the algebraic provers. */
import { compare, type Condition } from "../../algebra/condition";
import { number, variable, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { placesOf, type Box } from "../intervals/box";
import { Enclosure } from "../intervals/enclosure";
import { localFactsOf } from "../opaque-terms/local-facts";
import { signConditionOf } from "./sign-condition";
import { atomNamesOf, type Conjunction } from "./conjunction";

export interface Confined {
  readonly conjunction: Conjunction;
  /** Holds every point of the conjunction. */
  readonly box: Box;
}

const MOST_CLUSTERS = 4;

/** A few conjunctions that together have the points of this one, given that those all lie in the boxes. */
export function remaindersOf(whole: Confined, left: readonly Box[]): Confined[] {
  const join = (a: Box, b: Box): Box => a.map((side, place) => I.hull(side, b[place]!));
  let clusters: Box[] = [];
  for (const piece of left) {
    const box = piece.map((side, place) => I.intersect(loosened(side, whole.box[place]!), whole.box[place]!));
    const meets = (other: Box): boolean =>
      other.every((side, place) => !I.isEmpty(I.intersect(side, box[place]!)));
    clusters = [...clusters.filter((other) => !meets(other)), clusters.filter(meets).reduce(join, box)];
    if (clusters.length > MOST_CLUSTERS) clusters = [clusters.reduce(join)];
  }
  return clusters.map((box) => confine(whole, box));
}

/** Spells out the new bounds, and what follows from them. */
function confine({ conjunction, box: whole }: Confined, box: Box): Confined {
  const names = [...conjunction.variables.keys()];
  const rangeOf = (part: Expression): I.Interval => new Enclosure(part, placesOf(names)).range(box);
  const bounds = names.flatMap((name, place): Condition[] => {
    const [{ low, high }, outer] = [box[place]!, whole[place]!];
    return [
      ...(low > outer.low ? [compare(variable(name), ">=", number(Q.fromNumber(low)))] : []),
      ...(high < outer.high ? [compare(variable(name), "<=", number(Q.fromNumber(high)))] : []),
    ];
  });
  const atoms = new Map(conjunction.atoms);
  const degree = conjunction.signConditions.reduce(
    (most, { polynomial }) => Math.max(most, P.degree(polynomial ?? P.ONE)),
    2,
  );
  const facts = atomNamesOf(conjunction).flatMap((name) => localFactsOf(atoms.get(name)!, rangeOf, degree));
  const added = [...bounds, ...facts].flatMap((condition) => signConditionOf(condition, atoms) ?? []);
  return {
    conjunction: { ...conjunction, signConditions: [...conjunction.signConditions, ...added], atoms },
    box,
  };
}

/** A wider side with short ends, which make for certificates that are easy to round. */
function loosened({ low, high }: I.Interval, whole: I.Interval): I.Interval {
  const unit = 2 ** Math.floor(Math.log2(Math.min(2, I.width(whole)) / 16));
  const below = (end: number): number => {
    // Far ends only have to stay far.
    if (Math.abs(end) > 2 ** 20) return end > 0 ? 2 ** 10 : -Infinity;
    return Math.min(end, (Math.floor(end / unit) - 1) * unit);
  };
  return unit > 1e-100 ? I.of(below(low), -below(-high)) : whole;
}
