/**
 * Linear conditions on unknown coefficients under which a piecewise polynomial is nowhere negative. A point of
 * a polyhedron is a mix of its vertices and rays, so the polynomial is a form in the weights of the mix, and
 * it is enough that no coefficient of that form is negative. For linear pieces this is also necessary.
 */
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import type { Budget } from "../../../core/budget";
import type { Polyhedron, Polyhedra } from "../../polyhedra/polyhedra";

export interface Row {
  /** Linear in the unknowns, and to be at least 0. */
  readonly value: P.Polynomial;
  /** 0 for a value at vertices, 1 for a slope along a ray, 2 for a curvature, and so on. */
  readonly order: number;
  readonly isAtBoundary: boolean;
}

export function rowsOf(expression: Expression, zone: Polyhedra | undefined, budget: Budget): Row[] {
  return zone?.piecesOf(expression).flatMap((piece) => rowsOfPiece(piece, budget)) ?? [];
}

function rowsOfPiece({ polynomial, names, generators, isAtBoundary }: Polyhedron, budget: Budget): Row[] {
  const byMonomial = P.collect(polynomial.values(), (name) => names.includes(name));
  const degree = Math.max(1, ...[...byMonomial.values()].map(({ monomial }) => P.monomialDegree(monomial)));
  const [one, ...coordinates] = [undefined, ...names].map((_, axis) =>
    P.fromTerms(
      generators.map((generator, index) => ({
        monomial: [[String(index), 1]],
        coefficient: Q.of(generator[axis]!, generator[0] || 1n),
      })),
    ),
  );
  // Adding long fractions takes a gcd, which is quadratic in their length.
  const bits = Math.max(
    0,
    ...coordinates.flatMap((form) => [...form.values()].map(({ coefficient }) => Q.size(coefficient))),
  );
  const dearness = Math.max(1, (degree * bits) / 128) ** 2;
  const multiply = (a: P.Polynomial, b: P.Polynomial): P.Polynomial => {
    budget.spend(a.size * b.size * dearness);
    return P.multiply(a, b);
  };
  const rows = new Map<string, { order: number; terms: P.Term[] }>();
  for (const { monomial, coefficient: unknowns } of byMonomial.values()) {
    const terms = [...unknowns.values()];
    const factors = monomial.flatMap(([name, exponent]) =>
      Array<P.Polynomial>(exponent).fill(coordinates[names.indexOf(name)]!),
    );
    const form = [...factors, ...Array<P.Polynomial>(degree - factors.length).fill(one!)].reduce(multiply);
    budget.spend(form.size * terms.length);
    for (const [key, { monomial: weights, coefficient }] of form) {
      const order = P.monomialDegree(weights.filter(([index]) => generators[Number(index)]![0] === 0n));
      if (!rows.has(key)) rows.set(key, { order, terms: [] });
      rows
        .get(key)!
        .terms.push(
          ...terms.map((term) => ({ ...term, coefficient: Q.multiply(term.coefficient, coefficient) })),
        );
    }
  }
  return [...rows.values()].map(({ order, terms }) => ({ order, isAtBoundary, value: P.fromTerms(terms) }));
}
