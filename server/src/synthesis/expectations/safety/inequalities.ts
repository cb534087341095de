/** Inequalities that some states keep: bounds, facets of their convex hull, and ellipsoids. */
import { distinctBy } from "../../../algebra/collections";
import { compileExpression } from "../../../algebra/compile";
import { compare, type Condition } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { Budget } from "../../../core/budget";
import type { Deadline } from "../../../core/deadline";
import { addScaled, identity, invert, multiply } from "../../../provers/positivstellensatz/matrices";
import { generatorsOf } from "../../polyhedra/generators";

/** On each side, the extreme value if it is a round one, or else a few limits beyond it. */
export function boundsAmong(
  states: readonly Valuation[],
  term: Expression,
  sides: readonly (1 | -1)[] = [1, -1],
  shares = SHARES,
): Condition[] {
  const valueAt = compileExpression(term, [...states[0]!.keys()]);
  const values = states.map((state) => valueAt([...state.values()].map(Q.toNumber)));
  return sides.flatMap((side) => {
    const [early, most] = [values.slice(0, Math.ceil(values.length / 2)), values].map((some) =>
      Math.max(...some.map((value) => side * value)),
    ) as [number, number];
    // The later states come from larger starts, and an unbounded term grows with them.
    if (!Number.isFinite(most) || (most > SMALL && most - early > GROWTH * most)) return [];
    const tight = Q.simplestNear(side * most, 1e-9 * (1 + Math.abs(most)));
    // A limit that runs only approach is a little further out, and one that a step keeps may be much further.
    const limits =
      Q.size(tight) <= 8 || Q.isInteger(tight)
        ? [tight]
        : shares.map((share) =>
            Q.simplestNear(side * (most + share * Math.abs(most)), SHARES[0]! * Math.abs(most)),
          );
    return limits.map((limit) => compare(term, side > 0 ? "<=" : ">=", E.number(limit)));
  });
}

const SMALL = 2;
const GROWTH = 0.5;
const SHARES = [0.05, 0.6, 2];

/** In each group of 2 to `size` variables of which one changes, the facets of the hull that many states lie on. */
export function facetsAmong(
  states: readonly Valuation[],
  names: readonly string[],
  changed: ReadonlySet<string>,
  size: number,
  deadline: Deadline,
): Condition[] {
  const groups = names
    .slice(0, MOST_NAMES)
    .reduce<string[][]>(
      (some, name) => [
        ...some,
        ...some.filter(({ length }) => length < size).map((group) => [...group, name]),
      ],
      [[]],
    )
    .filter((group) => group.length > 1 && group.some((name) => changed.has(name)));
  const budget = new Budget(Infinity, deadline);
  return groups.flatMap((group) => {
    const points = distinctBy(
      states.map((state) => [Q.ONE, ...group.map((name) => state.get(name)!)]),
      (point) => point.map(Q.toString).join(),
    )
      .filter((point) => point.every((value) => Q.size(value) <= MOST_BITS))
      .slice(0, MOST_POINTS);
    const axes = ["", ...group];
    const linear = (weights: readonly Q.Rational[], monomialOf: (name: string) => P.Monomial): P.Polynomial =>
      P.fromTerms(weights.map((coefficient, axis) => ({ coefficient, monomial: monomialOf(axes[axis]!) })));
    // Each point constrains the coefficients of a valid inequality, and the facets generate the cone of those.
    const constraints = points.map((point) => linear(point, (name) => [[name, 1]]));
    return budget
      .within(MOST_WORK, (own) => generatorsOf(constraints, axes, own), [])
      .flatMap(([, ...normal]) => {
        if (normal.slice(1).some((weight) => weight === 0n || Q.size(Q.of(weight)) > MOST_WEIGHT_BITS))
          return [];
        const weights = normal.map((weight) => Q.of(weight));
        const touching = points.filter((point) =>
          Q.isZero(
            point.reduce((total, value, axis) => Q.add(total, Q.multiply(value, weights[axis]!)), Q.ZERO),
          ),
        );
        if (touching.length < 2 * group.length || touching.length === points.length) return [];
        return compare(expressionOf(linear(weights, (name) => (name ? [[name, 1]] : []))), ">=", E.ZERO);
      });
  });
}

const MOST_NAMES = 8;
const MOST_POINTS = 200;
const MOST_BITS = 24;
const MOST_WEIGHT_BITS = 12;
const MOST_WORK = 300_000;

/**
 * A ball, which a rotation keeps, or else the level sets of a quadratic Lyapunov function of the linear map that
 * best fits the steps from some states.
 */
export function ellipsoidsAround(
  states: readonly Valuation[],
  names: readonly string[],
  step: (state: Valuation) => Valuation | undefined,
): Condition[] {
  const { length: size } = names;
  if (size < 2 || size > MOST_AXES || states.length === 0) return [];
  const form = (weight: (row: number, column: number) => Q.Rational): Expression =>
    expressionOf(
      P.fromTerms(
        names.flatMap((a, row) =>
          names.map((b, column) => ({
            coefficient: weight(row, column),
            monomial: P.multiplyMonomials([[a, 1]], [[b, 1]]),
          })),
        ),
      ),
    );
  const levels = (term: Expression): Condition[] => boundsAmong(states, term, [1], [...SHARES, 3.5, 5.5, 9]);
  const balls = levels(form((row, column) => Q.of(Number(row === column))));
  if (balls.length === 1) return balls;
  const moves = states.slice(0, MOST_POINTS).flatMap((state) => {
    const next = step(state);
    return next ? [[state, next].map((own) => names.map((name) => Q.toNumber(own.get(name)!)))] : [];
  });
  const shift = (move: number[][], end: number, axis: number): number =>
    move[end]![axis]! - moves[0]![end]![axis]!;
  const moments = (first: number, second: number): Float64Array =>
    Float64Array.from({ length: size * size }, (_, at) =>
      moves.reduce(
        (total, move) => total + shift(move, first, Math.floor(at / size)) * shift(move, second, at % size),
        0,
      ),
    );
  const inverse = invert(moments(0, 0), size);
  if (!inverse) return balls;
  const [map, transposed] = [multiply(moments(1, 0), inverse, size), multiply(inverse, moments(0, 1), size)];
  let matrix = identity(size);
  for (let round = 0; round < 200; round++)
    matrix = addScaled(identity(size), multiply(transposed, multiply(matrix, map, size), size), 1);
  if (!matrix.every((entry) => Math.abs(entry) < 1e6)) return balls;
  const least = Math.min(...names.map((_, axis) => matrix[axis * size + axis]!));
  return levels(form((row, column) => Q.of(Math.round((PRECISION * matrix[row * size + column]!) / least))));
}

const MOST_AXES = 5;
const PRECISION = 20;
