/** The vertices and rays of a polyhedron, by the double description method. */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import type { Budget } from "../../core/budget";

/** The first entry is positive for a vertex, and divides the others; for a ray it is 0. */
export type Generator = readonly bigint[];

interface Ray {
  readonly vector: Generator;
  /** A bit for each inequality so far that it meets with equality. */
  readonly tight: bigint;
}

/** Of the points where each of some linear polynomials in the names is at least 0. A line comes as two rays. */
export function generatorsOf(
  inequalities: readonly P.Polynomial[],
  names: readonly string[],
  budget: Budget,
): Generator[] {
  const monomials: P.Monomial[] = [[], ...names.map((name): P.Monomial => [[name, 1]])];
  let lines: Generator[] = monomials.map((_, axis) =>
    monomials.map((_, index) => (index === axis ? 1n : 0n)),
  );
  let rays: Ray[] = [];
  for (const [index, inequality] of [P.ONE, ...inequalities].entries()) {
    const content = P.content(inequality);
    const normal = monomials.map(
      (monomial) => Q.divide(P.coefficientOf(inequality, monomial), content).numerator,
    );
    const height = (vector: Generator): bigint =>
      vector.reduce((total, entry, axis) => total + entry * normal[axis]!, 0n);
    const onto = (vector: Generator, above: Generator): Generator => {
      const [own, other] = [height(vector), height(above)];
      return reduced(vector.map((entry, axis) => other * entry - own * above[axis]!));
    };
    const bit = 1n << BigInt(index);
    const line = lines.find((candidate) => height(candidate) !== 0n);
    if (line) {
      const above = height(line) > 0n ? line : line.map((entry) => -entry);
      lines = lines.filter((other) => other !== line).map((other) => onto(other, above));
      rays = rays.map(({ vector, tight }) => ({ vector: onto(vector, above), tight: tight | bit }));
      rays.push({ vector: above, tight: bit - 1n });
      continue;
    }
    const all = rays;
    const inside = all.filter(({ vector }) => height(vector) > 0n);
    rays = [
      ...inside,
      ...all.filter(({ vector }) => height(vector) === 0n).map((ray) => ({ ...ray, tight: ray.tight | bit })),
    ];
    for (const outside of all.filter(({ vector }) => height(vector) < 0n)) {
      budget.spend(inside.length * all.length);
      for (const kept of inside) {
        const shared = kept.tight & outside.tight;
        const isEdge = all.every(
          (other) => other === kept || other === outside || (other.tight & shared) !== shared,
        );
        if (isEdge) rays.push({ vector: onto(outside.vector, kept.vector), tight: shared | bit });
      }
    }
  }
  if (rays.every(({ vector }) => vector[0] === 0n)) return [];
  return [
    ...rays.map(({ vector }) => vector),
    ...lines.flatMap((line) => [line, line.map((entry) => -entry)]),
  ];
}

export function reduced(vector: Generator): Generator {
  const divisor = vector.reduce(Q.gcd, 0n);
  return divisor > 1n ? vector.map((entry) => entry / divisor) : vector;
}
