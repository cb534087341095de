/** Sets of states as zonotopes. Unlike a box, one does not grow when a map merely turns it. */
import * as I from "../../algebra/interval";
import { dot } from "../../algebra/vectors";
import type { Box } from "../intervals/box";
import type { Enclosure } from "../intervals/enclosure";

/** The centre plus every combination of the generators with factors in [-1, 1]. */
export interface Zonotope {
  readonly centre: readonly number[];
  readonly generators: readonly Float64Array[];
}

/** Covers the rounding in a sum of a few thousand numbers that are not negative. */
const SLACK = 1 + 1e-10;
const GENERATORS_AN_AXIS = 12;

export function zonotopeOf(box: Box): Zonotope {
  const centre = box.map(I.midpoint);
  return { centre, generators: alongAxes(box.map((side, place) => distance(side, centre[place]!))) };
}

export function boxOf({ centre, generators }: Zonotope): Box {
  return radiiOf(generators, centre.length).map((radius, place) =>
    I.add(I.of(centre[place]!), I.of(-radius, radius)),
  );
}

/**
 * Holds the image of the set, with an offset added to each coordinate. The map has a function for each, which reads the state and then the
 * parameters. Nothing, if it may be undefined or unbounded.
 */
export function imageOf(
  set: Zonotope,
  map: readonly Enclosure[],
  parameters: Box = [],
  offsets: Box = [],
): Zonotope | undefined {
  const size = set.centre.length;
  const radii = radiiOf(set.generators, size);
  const [whole, middle] = [boxOf(set), set.centre.map((value) => I.of(value))].map((box) => [
    ...box,
    ...parameters,
  ]);
  const rows = map.map((enclosure, place) => {
    const moved = (box: Box): I.Interval => I.add(enclosure.range(box), offsets[place] ?? I.ZERO);
    const [atCentre, range] = [moved(middle!), moved(whole!)];
    const slopes = enclosure.gradient().slice(0, size);
    if (!enclosure.isDefined || I.isEmpty(range) || !I.isBounded(range)) return undefined;
    // The mean-value theorem, where the map has bounded slopes.
    const isSteady = slopes.every((slope) => I.isBounded(slope) && !I.isEmpty(slope));
    const value = isSteady ? atCentre : range;
    const factors = Float64Array.from(slopes, (slope) => (isSteady ? I.midpoint(slope) : 0));
    let error = distance(value, I.midpoint(value));
    for (const [other, factor] of isSteady ? factors.entries() : [])
      error += (distance(slopes[other]!, factor) + size * Number.EPSILON * Math.abs(factor)) * radii[other]!;
    return { centre: I.midpoint(value), factors, error: error * SLACK + 1e-100 };
  });
  if (!rows.every((row) => row !== undefined) || !rows.every(({ error }) => error < 1e100)) return undefined;
  const turned = set.generators.map((generator) =>
    generator.map((_, place) => dot(rows[place]!.factors, generator)),
  );
  const generators = reduced([...turned, ...alongAxes(rows.map(({ error }) => error))], size);
  return { centre: rows.map(({ centre }) => centre), generators };
}

/** Girard's reduction: a box replaces the generators that are shortest, or nearest to an axis. */
function reduced(generators: Float64Array[], size: number): Float64Array[] {
  if (generators.length <= GENERATORS_AN_AXIS * size) return generators;
  const ranked = generators
    .map((generator) => {
      const sizes = generator.map(Math.abs);
      return { generator, loss: sizes.reduce((a, b) => a + b) - Math.max(...sizes) };
    })
    .sort((a, b) => a.loss - b.loss)
    .map(({ generator }) => generator);
  const boxed = ranked.splice(0, ranked.length / 2);
  return [...ranked, ...alongAxes(radiiOf(boxed, size))];
}

function radiiOf(generators: readonly Float64Array[], size: number): number[] {
  const radii = new Array<number>(size).fill(0);
  for (const generator of generators)
    for (let place = 0; place < size; place++) radii[place]! += Math.abs(generator[place]!);
  return radii.map((radius) => SLACK * radius);
}

function alongAxes(radii: readonly number[]): Float64Array[] {
  return radii.map((radius, place) => new Float64Array(radii.length).fill(radius, place, place + 1));
}

/** At least the distance of any member from the value. */
function distance(side: I.Interval, value: number): number {
  return I.magnitude(I.subtract(side, I.of(value)));
}
