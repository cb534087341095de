/** One step of Newton's method towards a set: a short move that satisfies its constraints to first order. */
import { addMultiple, dot } from "../../algebra/vectors";

/** Asks that `value + normal . step` be 0, or else at least 0. The normal has length 1. */
export interface Plane {
  readonly normal: Float64Array;
  readonly value: number;
  readonly isEquality: boolean;
}

/** A step near `wish`, with each coordinate between its limits. */
export function linearisedStep(
  planes: readonly Plane[],
  wish: Float64Array,
  lowest: Float64Array,
  highest: Float64Array,
): Float64Array {
  const start = wish.slice();
  const isHeld = new Uint8Array(wish.length);
  for (let pass = 0; ; pass++) {
    const step = ontoPlanes(planes, start, isHeld);
    let isWithin = true;
    for (let axis = 0; axis < step.length; axis++) {
      const allowed = Math.min(highest[axis]!, Math.max(lowest[axis]!, step[axis]!));
      if (allowed === step[axis]) continue;
      start[axis] = step[axis] = allowed;
      isHeld[axis] = 1;
      isWithin = false;
    }
    if (isWithin || pass === MOST_PASSES) return step;
  }
}

const MOST_PASSES = 4;

/** Moves onto the most violated plane, in a direction that stays on the planes reached before, and repeats. */
function ontoPlanes(planes: readonly Plane[], start: Float64Array, isHeld: Uint8Array): Float64Array {
  const step = start.slice();
  const isReached = new Uint8Array(planes.length);
  const directions: Float64Array[] = [];
  for (;;) {
    let worst = -1;
    let farthest = 0;
    for (let index = 0; index < planes.length; index++) {
      if (isReached[index]) continue;
      const { normal, value, isEquality } = planes[index]!;
      const distance = isEquality ? Infinity : -(value + dot(normal, step));
      if (!(distance > farthest)) continue;
      worst = index;
      farthest = distance;
    }
    if (worst < 0) return step;
    isReached[worst] = 1;
    const { normal, value } = planes[worst]!;
    const direction = normal.slice();
    for (let axis = 0; axis < direction.length; axis++) if (isHeld[axis]) direction[axis] = 0;
    for (const earlier of directions)
      addMultiple(direction, -dot(direction, earlier) / dot(earlier, earlier), earlier);
    const squaredLength = dot(direction, direction);
    if (squaredLength < 1e-18) continue;
    addMultiple(step, -(value + dot(normal, step)) / squaredLength, direction);
    directions.push(direction);
  }
}
