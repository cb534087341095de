/** The scales on which points of regions are sought. */
import { entryOf } from "../../algebra/collections";
import * as I from "../../algebra/interval";
import type { Region } from "./region";

/** Where a variable's values of interest lie, and how far apart. */
export interface Frame {
  readonly centre: number;
  readonly unit: number;
}

/** A frame for each variable, from the bounds that any of the regions puts on it. */
export function framesOf(regions: readonly Region[]): Map<string, Frame> {
  const sides = new Map<string, I.Interval[]>();
  for (const { variables, box } of regions) {
    variables.forEach((name, place) => entryOf(sides, name, () => []).push(box[place]!));
  }
  return new Map(
    [...sides].map(([name, intervals]) => {
      const ends = intervals.flatMap(({ low, high }) => [low, high]).filter((end) => Math.abs(end) < HUGE);
      const span = ends.length > 0 ? I.of(Math.min(...ends), Math.max(...ends)) : I.ZERO;
      const hasScale = intervals.some((side) => I.width(side) > 0 && I.width(side) < HUGE);
      return [name, { centre: I.midpoint(span), unit: Math.max(I.width(span) / 2, hasScale ? 0 : 1) }];
    }),
  );
}

/** A bound beyond this says nothing of the scale. */
export const HUGE = 1e30;
