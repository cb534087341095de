/** Dense vectors of doubles. */

/** The product with as many entries of `other`, from `offset` on. */
export function dot(vector: Float64Array, other: Float64Array, offset = 0): number {
  // Four sums, so that no addition waits for the one before.
  let first = 0,
    second = 0,
    third = 0,
    fourth = 0,
    index = 0;
  for (let at = offset; index + 3 < vector.length; index += 4, at += 4) {
    first += vector[index]! * other[at]!;
    second += vector[index + 1]! * other[at + 1]!;
    third += vector[index + 2]! * other[at + 2]!;
    fourth += vector[index + 3]! * other[at + 3]!;
  }
  for (; index < vector.length; index++) first += vector[index]! * other[offset + index]!;
  return first + second + third + fourth;
}

/** Adds a multiple of the vector to the target, from `offset` on. */
export function addMultiple(target: Float64Array, factor: number, vector: Float64Array, offset = 0): void {
  const { length } = vector;
  let index = 0;
  for (let at = offset; index + 3 < length; index += 4, at += 4) {
    target[at]! += factor * vector[index]!;
    target[at + 1]! += factor * vector[index + 1]!;
    target[at + 2]! += factor * vector[index + 2]!;
    target[at + 3]! += factor * vector[index + 3]!;
  }
  for (; index < length; index++) target[offset + index]! += factor * vector[index]!;
}
