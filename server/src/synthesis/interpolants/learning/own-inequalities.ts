/** Candidates read off the formulas. Where two sets touch along a boundary, little else separates them. */
import { compileExpression } from "../../../algebra/compile";
import { NEGATED, type Comparison, type Relation } from "../../../algebra/condition";
import {
  call,
  negate,
  number,
  power,
  subtract,
  sum,
  termsOf,
  type Expression,
} from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { distinct } from "../../../algebra/queries";
import { substitute, variablesOf, type Node } from "../../../algebra/traverse";
import type { InterpolationProblem } from "../../../core/problem";
import { placesOf } from "../../../provers/intervals/box";
import { Enclosure } from "../../../provers/intervals/enclosure";
import { additiveTerms, solveEqualities } from "../../../provers/points/equalities";
import type { Region } from "../../../provers/points/region";
import type { Pool } from "../sample-pool";
import { sharedVariables, SIDES, type Side } from "../../../core/sides";
import { shortestNumberBetween } from "./rounding";
import { inequality, mayBeInH } from "./template";
import { positiveFirst } from "./tidy";

/** The comparisons of phi and the negated ones of psi that mention only shared variables, shortest first. */
export function ownInequalities(problem: InterpolationProblem, pool: Pool): Comparison[] {
  const shared = new Set(sharedVariables(problem));
  const found = SIDES.flatMap((side) =>
    pool[side]
      .flatMap(({ finder }) => sharedComparisons(finder.region, shared))
      .flatMap((comparison) => oriented(comparison, side)),
  );
  return distinct(found).sort((a, b) => print(a).length - print(b).length);
}

/**
 * Each formula written as one inequality with `min` and `max`, without the comparisons that mention its own
 * variables. It follows every corner of the set, where no polynomial can.
 */
export function outlines(problem: InterpolationProblem, pool: Pool): Comparison[] {
  const shared = new Set(sharedVariables(problem));
  return SIDES.flatMap((side) => {
    const [within, across] = side === "phi" ? (["min", "max"] as const) : (["max", "min"] as const);
    const parts = pool[side].map(({ finder }) =>
      sharedComparisons(finder.region, shared).map((comparison) => oriented(comparison, side).at(-1)!.left),
    );
    if (parts.length === 0 || parts.some((part) => part.length === 0)) return [];
    const h = extreme(
      across,
      parts.map((part) => extreme(within, part)),
    );
    return (side === "phi" ? ([">=", ">"] as const) : ([">", ">="] as const)).map((relation) =>
      inequality(h, relation),
    );
  }).sort((a, b) => print(a.left).length - print(b.left).length);
}

/** Whether h has the right sign at every point of the pool, give or take rounding. */
export function fitsPool(h: Expression, problem: InterpolationProblem, pool: Pool): boolean {
  const size = sum(termsOf(h).map((term) => call("abs", [term])));
  return SIDES.every((side) => {
    const [valueAt, sizeAt] = [h, size].map((expression) =>
      compileExpression(expression, problem[side].variables),
    );
    const sign = side === "phi" ? 1 : -1;
    return pool[side].every(({ points }) =>
      points.every((point) => sign * valueAt!(point) >= -1e-7 * (1 + sizeAt!(point))),
    );
  });
}

const MOST_SUBSTITUTIONS = 12;

/**
 * What a disjunct says of the shared variables alone. Its equalities replace what they can of the others, and
 * terms that still hold one give way to their bounds. Bounds are rounded, so the result is only a guess.
 */
function sharedComparisons(region: Region, shared: ReadonlySet<string>): Comparison[] {
  const { definitions, remaining } = solveEqualities(region.comparisons, (name) => !shared.has(name));
  const values = new Map<string, Expression>();
  for (const [name, value] of [...definitions].slice(0, MOST_SUBSTITUTIONS))
    values.set(name, substitute(value, values));
  const isUsable = (root: Node): boolean => mayBeInH(root, shared);
  const places = placesOf(region.variables);
  const weakened = (larger: Expression, smaller: Expression, isStrict: boolean): Comparison[] => {
    const terms = additiveTerms(subtract(larger, smaller));
    const { high } = new Enclosure(sum(terms.filter((term) => !isUsable(term))), places).range(region.box);
    const kept = terms.filter(isUsable);
    if (!Number.isFinite(high) || variablesOf(...kept).size === 0) return [];
    const bound = shortestNumberBetween(high - 1e-12 * Math.abs(high), high + 1e-12 * Math.abs(high));
    return [inequality(sum([...kept, number(bound)]), isStrict ? ">" : ">=")];
  };
  return remaining
    .map((comparison) => (values.size > 0 ? substitute(comparison, values) : comparison))
    .flatMap((comparison) => {
      if (comparison.kind !== "comparison") return [];
      if (isUsable(comparison)) return [comparison];
      const { left, relation, right } = comparison;
      return [
        ...(relation[0] === ">" || relation === "==" ? weakened(left, right, relation === ">") : []),
        ...(relation[0] === "<" || relation === "==" ? weakened(right, left, relation === "<") : []),
      ];
    });
}

/** Inequalities with the sign of an interpolant on the comparison's side. The last says just what it says. */
function oriented({ left, relation, right }: Comparison, side: Side): Comparison[] {
  const wanted: Relation = side === "phi" ? relation : NEGATED[relation];
  const [difference, opposite] = [subtract(left, right), subtract(right, left)].map((part) =>
    positiveFirst(additiveTerms(part)),
  );
  if (wanted === "==" || wanted === "!=") {
    const square = power(difference!, 2);
    const halves = relation === "==" ? [difference!, opposite!] : [];
    return [...halves, wanted === "==" ? negate(square) : square].map((h) =>
      inequality(h, wanted === "==" ? ">=" : ">"),
    );
  }
  return [inequality(wanted[0] === ">" ? difference! : opposite!, wanted[1] === "=" ? ">=" : ">")];
}

export function extreme(name: "min" | "max", operands: readonly Expression[]): Expression {
  const different = distinct(operands);
  return different.length > 1 ? call(name, different) : different[0]!;
}
