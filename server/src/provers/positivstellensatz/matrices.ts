/** Square matrices of doubles, stored row after row. */

export function multiply(a: Float64Array, b: Float64Array, size: number): Float64Array {
  const product = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < size; k++) {
      const factor = a[i * size + k]!;
      if (factor !== 0) for (let j = 0; j < size; j++) product[i * size + j]! += factor * b[k * size + j]!;
    }
  }
  return product;
}

/** Overwrites the lower half of a symmetric matrix with its Cholesky factor. False unless it is positive definite. */
export function factorInPlace(matrix: Float64Array, size: number): boolean {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j]!;
      for (let k = 0; k < j; k++) rest -= matrix[i * size + k]! * matrix[j * size + k]!;
      if (i === j && !(rest > 0)) return false;
      matrix[i * size + j] = i === j ? Math.sqrt(rest) : rest / matrix[j * size + j]!;
    }
  }
  return true;
}

/** Overwrites a vector with the solution of the system whose Cholesky factor is given. */
export function solveInPlace(factor: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  for (let i = 0; i < size; i++) {
    let rest = vector[i]!;
    for (let k = 0; k < i; k++) rest -= factor[i * size + k]! * vector[k]!;
    vector[i] = rest / factor[i * size + i]!;
  }
  for (let i = size - 1; i >= 0; i--) {
    const value = (vector[i]! /= factor[i * size + i]!);
    for (let k = 0; k < i; k++) vector[k]! -= factor[i * size + k]! * value;
  }
  return vector;
}

export function identity(size: number, scale = 1): Float64Array {
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) matrix[i * size + i] = scale;
  return matrix;
}

/** Of a positive definite matrix. */
export function invert(matrix: Float64Array, size: number): Float64Array | undefined {
  const factor = matrix.slice();
  if (!factorInPlace(factor, size)) return undefined;
  const inverse = identity(size);
  for (let i = 0; i < size; i++) solveInPlace(factor, inverse.subarray(i * size, (i + 1) * size));
  return inverse;
}

/** a + scale * b. */
export function addScaled(a: Float64Array, b: Float64Array, scale: number): Float64Array {
  const sum = new Float64Array(a.length);
  for (let index = 0; index < a.length; index++) sum[index] = a[index]! + scale * b[index]!;
  return sum;
}

/**
 * A basis of the null space of a positive semidefinite matrix, in which entries below the threshold count
 * as 0. Each vector is 1 at its own index and 0 at those of the others. Index 0 is taken whenever it can be.
 */
export function nullSpace(matrix: Float64Array, size: number, threshold: number): Map<number, Float64Array> {
  const swept = matrix.slice();
  const rest = new Set(Array.from({ length: size }, (_, index) => index));
  const diagonal = (index: number): number => swept[index * size + index]!;
  for (;;) {
    const large = [...rest].filter((index) => diagonal(index) > threshold);
    if (large.length === 0) break;
    const pivot = large.reduce((best, index) =>
      best === 0 || diagonal(index) > diagonal(best) ? index : best,
    );
    rest.delete(pivot);
    const scale = 1 / diagonal(pivot);
    for (let j = 0; j < size; j++) swept[pivot * size + j]! *= scale;
    for (let i = 0; i < size; i++) {
      const factor = swept[i * size + pivot]!;
      if (i !== pivot)
        for (let j = 0; j < size; j++) swept[i * size + j]! -= factor * swept[pivot * size + j]!;
    }
  }
  const vectorOf = (own: number): Float64Array =>
    Float64Array.from({ length: size }, (_, i) =>
      rest.has(i) ? Number(i === own) : -swept[i * size + own]!,
    );
  return new Map([...rest].map((own) => [own, vectorOf(own)]));
}
