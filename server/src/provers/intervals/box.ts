/** Boxes: products of intervals. */
import * as I from "../../algebra/interval";

/** One interval for each variable, in the order of a list of names. */
export type Box = readonly I.Interval[];

/** The place of each variable in a box. */
export type Places = ReadonlyMap<string, number>;

export function placesOf(names: readonly string[]): Places {
  return new Map(names.map((name, place) => [name, place]));
}

/** Whether some side has gained a bound or lost a tenth of its width. */
export function hasShrunk(before: Box, after: Box): boolean {
  const bounds = (side: I.Interval): number => Number(side.low > -Infinity) + Number(side.high < Infinity);
  return after.some(
    (side, place) => I.width(side) < 0.9 * I.width(before[place]!) || bounds(side) > bounds(before[place]!),
  );
}

/** A box of a modest size inside one that may be unbounded. */
export function boundedPart(box: Box): Box {
  return box.map(({ low, high }) => {
    if (low === -Infinity && high === Infinity) return I.of(-2, 2);
    if (low === -Infinity) return I.of(high - 2 - Math.abs(high), high);
    return high === Infinity ? I.of(low, low + 2 + Math.abs(low)) : I.of(low, high);
  });
}
