/** Bounds that some states keep: on variables, on sums and differences of two, and on sums of squares. */
import { pairsOf } from "../../../algebra/collections";
import { compare, type Condition } from "../../../algebra/condition";
import { compileExpression } from "../../../algebra/compile";
import type { Valuation } from "../../../algebra/evaluate";
import { add, number, negate, power, sum, variable, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { isIntegerType, type Variables } from "../../../core/variables";
import { isEvident } from "../../../program/form/evident";

/** Only of terms that the loop changes. A bound is kept if the later, larger half of the states does not move it. */
export function inequalitiesAmong(
  states: readonly Valuation[],
  changed: ReadonlySet<string>,
  variables: Variables,
  only?: ReadonlySet<string>,
): Condition[] {
  const names = [...states[0]!.keys()];
  const numeric = names.filter((name) => variables.get(name) !== "bool" && (only?.has(name) ?? true));
  const moving = numeric.filter((name) => changed.has(name));
  const reals = moving.filter((name) => !isIntegerType(variables.get(name)!));
  const pairs =
    only || numeric.length > MOST_PAIRED
      ? []
      : pairsOf(numeric).filter((pair) => pair.some((name) => changed.has(name)));
  const terms = [
    ...moving.map(variable),
    ...[...(reals.length > 2 ? [reals] : []), ...pairsOf(reals.slice(0, MOST_PAIRED))].map((group) =>
      sum(group.map((name) => power(variable(name), 2))),
    ),
  ];
  const points = states.map((state) => [...state.values()].map(Q.toNumber));
  const extremeOf = (term: Expression, side: number, some: readonly number[][] = points): number => {
    const valueAt = compileExpression(term, names);
    return some.reduce((most, point) => Math.max(most, side * valueAt(point)), -Infinity);
  };
  // A bound on a sum says nothing new if those on its terms give it.
  const boundsOf = (term: Expression, parts: readonly Expression[] = []): Condition[] => {
    return ([1, -1] as const).flatMap((side) => {
      const [early, all] = [
        extremeOf(term, side, points.slice(0, Math.ceil(points.length / 2))),
        extremeOf(term, side),
      ];
      const isImplied =
        parts.length > 0 && all >= parts.reduce((total, part) => total + extremeOf(part, side), 0);
      if (
        !Number.isFinite(all) ||
        all - early > (reals.length > 0 ? 0.3 : SLACK) * Math.abs(all) ||
        isImplied
      )
        return [];
      const tight = Q.simplestNear(side * all, 1e-9 * (1 + Math.abs(all)));
      const bounds = Q.size(tight) <= 8 || Q.isInteger(tight) ? [tight] : [];
      // A limit that runs only approach is a little further out, and one that a step keeps may be much further.
      for (const share of bounds.length > 0 ? [] : SHARES)
        bounds.push(Q.simplestNear(side * (all + share * Math.abs(all)), SLACK * Math.abs(all) + 1e-9));
      return bounds.map((bound) => compare(term, side > 0 ? "<=" : ">=", number(bound)));
    });
  };
  return [
    ...terms.flatMap((term) => boundsOf(term)),
    ...pairs.flatMap(([a, b]) =>
      [variable(b), negate(variable(b))].flatMap((other) =>
        boundsOf(add(variable(a), other), [variable(a), other]),
      ),
    ),
  ].filter((fact) => !isEvident(fact, variables));
}

const MOST_PAIRED = 7;
const SLACK = 0.05;
const SHARES = [SLACK, 0.6, 2];
