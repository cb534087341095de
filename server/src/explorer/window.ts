/** Which part of the plane a plot shows. */
import { extent, type Pair } from "../report/plot";

type Place = readonly number[];

/** A bounded set lies within a few times the distance of its nearest samples. An unbounded one is sampled at every scale. */
const SPREAD_OF_A_BOUNDED_SET = 10;

/** A range for each axis, around the place where the sets come closest. Far samples would shrink the rest to a dot. */
export function windowOf(sets: readonly (readonly Place[])[], marked: Place, dimensions: number): Pair[] {
  const centre = meetingPlace(sets) ?? sets.flat()[0] ?? marked;
  const reaches = sets.map((points) => {
    const distances = points.map((point) => distance(point, centre)).sort((a, b) => a - b);
    const [near = 0, farthest = 0] = [distances[Math.floor(distances.length / 5)], distances.at(-1)];
    const isBounded = near === 0 || farthest <= SPREAD_OF_A_BOUNDED_SET * near;
    return isBounded ? farthest : 1.5 * near;
  });
  const reach = Math.max(...reaches);
  const shown = [...sets.flat().filter((point) => distance(point, centre) <= reach), marked];
  return Array.from({ length: dimensions }, (_, axis) => {
    const values = shown.map((point) => point[axis]!).filter(Number.isFinite);
    const [low, high] = values.length > 0 ? extent(values) : [0, 0];
    const margin = (high - low) / 8 || Math.abs(low) || 1;
    return [low - margin, high + margin];
  });
}

/** A region is traced past the axes, so that the edge of the plot does not look like its boundary. */
export function widened([low, high]: Pair): Pair {
  return [low - (high - low) / 50, high + (high - low) / 50];
}

export function isWithin(window: readonly Pair[], point: Place): boolean {
  return window.every(([low, high], axis) => low <= point[axis]! && point[axis]! <= high);
}

function meetingPlace([first = [], second = []]: readonly (readonly Place[])[]): Place | undefined {
  let best: { gap: number; place: Place } | undefined;
  for (const a of first) {
    for (const b of second) {
      const gap = distance(a, b);
      if (!best || gap < best.gap) best = { gap, place: a.map((at, axis) => (at + b[axis]!) / 2) };
    }
  }
  return best?.place;
}

function distance(a: Place, b: Place): number {
  return a.reduce((most, at, axis) => Math.max(most, Math.abs(at - b[axis]!)), 0);
}
