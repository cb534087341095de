/**
 * Brings far points near. Outside a cube, some variable x of a chosen set has the largest magnitude.
 * There x = ±1/t, each other one is u/t with u in [-1, 1], and a polynomial times a power of t is
 * again a polynomial. So the cube and these bounded charts cover all of space.
 */
import { distinctBy } from "../../algebra/collections";
import { expressionOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { substitute, variablesOf } from "../../algebra/traverse";
import type { SignCondition } from "../conjunctions/sign-condition";
import type { Conjunction } from "../conjunctions/conjunction";
import type { Box } from "./box";

export interface Chart {
  readonly conjunction: Conjunction;
  readonly box: Box;
  /** The point of the first conjunction that a point of the chart stands for. */
  readonly restore: (point: readonly number[]) => readonly number[];
}

/** A power of two, so that its reciprocal is exact. */
const HALF_SIDE = 8;
const MOST_FAR_VARIABLES = 6;
const MOST_ATLASES = 3;

/** Ways to cover an unbounded box, each with the unbounded variables of one sign condition, or with all. */
export function atlasesOf(conjunction: Conjunction, box: Box): Chart[][] {
  const unbounded = [...conjunction.variables.keys()].filter((_, place) => !I.isBounded(box[place]!));
  const choices = conjunction.signConditions.toReversed().map(({ expression }) => {
    const names = variablesOf(expression);
    return unbounded.filter((name) => names.has(name));
  });
  return distinctBy([...choices, unbounded], (names) => names.join())
    .filter(({ length }) => length > 0 && length <= MOST_FAR_VARIABLES)
    .filter((names, index) => index === 0 || names.length > 1)
    .slice(0, MOST_ATLASES)
    .map((names) => atlasOf(conjunction, box, new Set(names)));
}

function atlasOf(conjunction: Conjunction, box: Box, far: ReadonlySet<string>): Chart[] {
  const names = [...conjunction.variables.keys()];
  const cube = box.map((side, place) =>
    far.has(names[place]!) ? I.intersect(side, I.of(-HALF_SIDE, HALF_SIDE)) : side,
  );
  const charts: Chart[] = cube.some(I.isEmpty) ? [] : [{ conjunction, box: cube, restore: (point) => point }];
  for (const largest of far) {
    const at = names.indexOf(largest);
    const sides = names.map((name, place) => (far.has(name) ? I.of(-1, 1) : box[place]!));
    for (const sign of [1, -1] as const) {
      if ((sign > 0 ? box[at]!.high : -box[at]!.low) <= HALF_SIDE) continue;
      charts.push({
        conjunction: chartSystem(conjunction, far, largest, sign),
        box: sides.with(at, I.of(0, 1 / HALF_SIDE)),
        restore: (point) =>
          point.map((value, place) =>
            far.has(names[place]!) ? (place === at ? sign : value) / point[at]! : value,
          ),
      });
    }
  }
  return charts;
}

/** The name of the largest variable now stands for t, and each other far name for its u. */
function chartSystem(
  conjunction: Conjunction,
  far: ReadonlySet<string>,
  largest: string,
  sign: 1 | -1,
): Conjunction {
  const t = E.variable(largest);
  const values = new Map(
    [...far].map((name) => [name, E.divide(name === largest ? E.number(sign) : E.variable(name), t)]),
  );
  const atoms: Atoms = new Map(
    [...conjunction.atoms].map(([name, atom]) => [name, substitute(atom, values)]),
  );
  const moved = conjunction.signConditions.map(({ expression, relation, polynomial }): SignCondition => {
    if (!polynomial) return { expression: substitute(expression, values), relation };
    const cleared = homogenise(polynomial, far, largest, sign);
    return { expression: expressionOf(cleared, atoms), relation, polynomial: cleared };
  });
  return {
    variables: new Map(
      [...conjunction.variables].map(([name, type]) => [name, far.has(name) ? "real" : type]),
    ),
    signConditions: [...moved, { expression: t, relation: ">", polynomial: P.indeterminate(largest) }],
    others: conjunction.others.map((condition) => substitute(condition, values)),
    atoms,
    solved: [],
  };
}

function homogenise(
  polynomial: P.Polynomial,
  far: ReadonlySet<string>,
  largest: string,
  sign: 1 | -1,
): P.Polynomial {
  const terms = [...polynomial.values()];
  const degrees = terms.map(({ monomial }) => P.monomialDegree(monomial.filter(([name]) => far.has(name))));
  const highest = Math.max(...degrees);
  return P.fromTerms(
    terms.map(({ monomial, coefficient }, index) => {
      const own = monomial.find(([name]) => name === largest)?.[1] ?? 0;
      const missing = highest - degrees[index]!;
      const rest = monomial.filter(([name]) => name !== largest);
      return {
        monomial: missing > 0 ? P.multiplyMonomials(rest, [[largest, missing]]) : rest,
        coefficient: sign < 0 && own % 2 === 1 ? Q.negate(coefficient) : coefficient,
      };
    }),
  );
}
