/** Dense vectors of doubles. */

/** The product with as many entries of `other`, from `offset` on. */
export function dot(vector: Float64Array, other: Float64Array, offset = 0): number {
  let total = 0;
  for (let index = 0; index < vector.length; index++) total += vector[index]! * other[offset + index]!;
  return total;
}

/** Adds a multiple of the vector to the target, from `offset` on. */
export function addMultiple(target: Float64Array, factor: number, vector: Float64Array, offset = 0): void {
  for (let index = 0; index < vector.length; index++) target[offset + index]! += factor * vector[index]!;
}
