/** The mean of a guarded polynomial over a density, where the guards are piecewise linear in the draw. */
import {
  all,
  and,
  any,
  compare,
  isTruth,
  MIRRORED,
  not,
  type Comparison,
  type Condition,
  type Relation,
} from "../../algebra/condition";
import { complement, definedWhere } from "../../algebra/definedness";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { choiceOf } from "../../algebra/piecewise";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { mentions } from "../../algebra/queries";
import { isCondition, nodesOf, rewrite } from "../../algebra/traverse";
import type { Variables } from "../../core/variables";
import { isIntegerValued } from "../../program/form/evident";
import * as G from "../../algebra/guarded-sum";
import type { DensityLaw, Stretch } from "../../program/distributions/family";

/** The name of the drawn value. No program can have it. */
export const DRAWN = "'drawn";

export function isPolynomialInDraw({ guards, polynomial }: G.Piece, atoms: Atoms): boolean {
  return !guards.some(hasDraw) && coefficientsInDraw(polynomial, atoms) !== undefined;
}

export function integrate(
  piece: G.Piece,
  law: DensityLaw,
  variables: Variables,
  atoms: Atoms,
): G.GuardedSum | undefined {
  const cases = casesOf(piece, atoms);
  if (cases) {
    const means = [...G.fromExpression(cases, atoms).values()].map((part) =>
      integrate(part, law, variables, atoms),
    );
    return means.every((mean) => mean !== undefined) ? G.sum(means) : undefined;
  }
  const coefficients = coefficientsInDraw(piece.polynomial, atoms);
  if (!coefficients) return undefined;
  const mean = (momentOf: (order: number) => Expression): Expression =>
    E.sum(coefficients.map((coefficient, order) => E.multiply(coefficient, momentOf(order))));
  const outer = all(piece.guards.filter((guard) => !hasDraw(guard)));
  const inner = piece.guards.filter(hasDraw) as Comparison[];
  const guarded = (value: Expression): G.GuardedSum => G.where(outer, G.fromExpression(value, atoms), atoms);
  if (inner.length === 0) return guarded(mean(law.moment));
  const ranges = law.stretches && rangesOf(inner, law, variables, atoms);
  if (!ranges) return undefined;
  const overStretch = (stretch: Stretch): Expression[] =>
    ranges
      .flatMap((range) => tightestEnds(range, stretch))
      .map(({ condition, low, high }) =>
        E.multiply(
          E.bracket(condition),
          mean((order) => stretch.partialMoment(order, low, high)),
        ),
      );
  const overRanges = guarded(E.sum(law.stretches.flatMap(overStretch)));
  if (!law.degenerate) return overRanges;
  const atOnePoint = G.assign(G.fromPieces([piece]), DRAWN, law.degenerate.value, atoms);
  return G.select(not(law.degenerate.when), overRanges, atOnePoint, atoms);
}

/** Where the condition holds, the guards hold just for the draws that are within all of these ends. */
interface Range {
  readonly condition: Condition;
  readonly lows: readonly Expression[];
  readonly highs: readonly Expression[];
}

function hasDraw(node: Expression | Condition): boolean {
  return mentions(node, DRAWN);
}

function coefficientsInDraw(polynomial: P.Polynomial, atoms: Atoms): Expression[] | undefined {
  if ([...P.indeterminatesOf(polynomial)].some((name) => hasDraw(atoms.get(name) ?? E.ONE))) return undefined;
  return P.coefficientsIn(polynomial, DRAWN).map((coefficient) => expressionOf(coefficient, atoms));
}

/** The piece as a sum of disjoint cases, with one `||`, `!=`, `abs`, `min`, `max` or inner bracket fewer. */
function casesOf({ guards, polynomial }: G.Piece, atoms: Atoms): Expression | undefined {
  const value = expressionOf(polynomial, atoms);
  const compound = guards.find(
    (guard) => hasDraw(guard) && (guard.kind !== "comparison" || guard.relation === "!="),
  );
  if (compound) {
    const others = all(guards.filter((guard) => guard !== compound));
    return E.sum(disjointParts(compound).map((part) => E.multiply(E.bracket(and(others, part)), value)));
  }
  for (const node of nodesOf(value, ...guards)) {
    const fork = isCondition(node) || !hasDraw(node) ? undefined : forkOf(node);
    if (!fork) continue;
    const given = (condition: Condition, replacement: Expression): Expression => {
      const rewriter = {
        expression: (other: Expression) => (print(other) === print(node) ? replacement : other),
      };
      return E.multiply(E.bracket(and(condition, rewrite(all(guards), rewriter))), rewrite(value, rewriter));
    };
    return E.add(given(fork.condition, fork.inside), given(fork.otherwise, fork.outside));
  }
  return undefined;
}

function disjointParts(condition: Condition): Condition[] {
  if (condition.kind === "comparison") {
    return [compare(condition.left, "<", condition.right), compare(condition.left, ">", condition.right)];
  }
  const operands = condition.kind === "or" ? condition.operands : [];
  return operands.map((operand, index) => and(complement(any(operands.slice(0, index))), operand));
}

interface Fork {
  readonly condition: Condition;
  readonly otherwise: Condition;
  readonly inside: Expression;
  readonly outside: Expression;
}

function forkOf(node: Expression): Fork | undefined {
  if (node.kind === "bracket") {
    const { condition } = node;
    return { condition, otherwise: complement(condition), inside: E.ONE, outside: E.bracket(any([])) };
  }
  const choice = choiceOf(node);
  if (!choice) return undefined;
  const [first, ...rest] = choice.options as [Expression, ...Expression[]];
  const second =
    rest.length > 1 ? E.call(choice.relation === "<=" ? "min" : "max", rest) : (rest[0] ?? first);
  const condition = compare(first, choice.relation, second);
  return { condition, otherwise: not(condition), inside: first, outside: second };
}

function rangesOf(
  guards: readonly Comparison[],
  law: DensityLaw,
  variables: Variables,
  atoms: Atoms,
): Range[] | undefined {
  let ranges: Range[] = [{ condition: all([]), lows: [], highs: [] }];
  for (const { left, relation, right } of guards) {
    const defined = and(definedWhere(left), definedWhere(right));
    const [offset = E.ZERO, slope, ...higher] =
      coefficientsInDraw(expand(E.subtract(left, right), atoms), atoms) ?? [];
    if (!slope || higher.length > 0 || hasDraw(defined)) return undefined;
    const end = G.simplify(E.divide(E.negate(offset), slope));
    const limited = (sign: "<" | ">", solved: Relation): Range => ({
      condition: compare(slope, sign, E.ZERO),
      ...(law.kind === "integer" ? integerEnds(end, solved, variables) : endsOf(end, end, solved)),
    });
    const level = {
      condition: and(compare(slope, "==", E.ZERO), compare(offset, relation, E.ZERO)),
      lows: [],
      highs: [],
    };
    const cases = [limited(">", relation), limited("<", MIRRORED[relation]), level];
    ranges = ranges.flatMap((range) =>
      cases
        .filter(({ condition }) => !isTruth(condition, false))
        .map(({ condition, lows, highs }) => ({
          condition: and(range.condition, defined, condition),
          lows: [...range.lows, ...lows],
          highs: [...range.highs, ...highs],
        })),
    );
  }
  return ranges;
}

function endsOf(low: Expression, high: Expression, relation: Relation): Omit<Range, "condition"> {
  return { lows: relation[0] === "<" ? [] : [low], highs: relation[0] === ">" ? [] : [high] };
}

function integerEnds(end: Expression, relation: Relation, variables: Variables): Omit<Range, "condition"> {
  const rounded = (name: "floor" | "ceil"): Expression =>
    isIntegerValued(end, variables) ? end : E.call(name, [end]);
  const low = relation === ">" ? E.add(rounded("floor"), E.ONE) : rounded("ceil");
  const high = relation === "<" ? E.subtract(rounded("ceil"), E.ONE) : rounded("floor");
  return endsOf(low, high, relation);
}

/** The cases of which low end is the greatest and which high end the least. A tie goes to the earlier one. */
function tightestEnds(
  { condition, lows, highs }: Range,
  stretch: Stretch,
): { condition: Condition; low?: Expression; high?: Expression }[] {
  const winners = (ends: readonly Expression[], beats: "<" | ">"): [Condition, Expression?][] =>
    ends.length === 0
      ? [[all([])]]
      : ends.map((end, own) => [
          all(
            ends.flatMap((other, index) =>
              index === own ? [] : compare(end, index < own ? beats : `${beats}=`, other),
            ),
          ),
          end,
        ]);
  return winners(stretch.low ? [stretch.low, ...lows] : lows, ">").flatMap(([isLow, low]) =>
    winners(stretch.high ? [stretch.high, ...highs] : highs, "<").map(([isHigh, high]) => ({
      condition: and(condition, isLow, isHigh, low && high ? compare(low, "<=", high) : all([])),
      low,
      high,
    })),
  );
}
