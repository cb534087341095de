/**
 * Polynomial growth. Variables that feed each other form a group. If no update makes a group's greatest
 * magnitude M larger than M plus a polynomial in earlier groups, then by induction over the groups every
 * variable is bounded by a polynomial in the number of updates and in the sizes of the unbounded draws.
 */
import { reachedFrom } from "../../algebra/collections";
import { constantOf, naturalExponent, type Expression } from "../../algebra/expression";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as Q from "../../algebra/rational";
import { childrenOf } from "../../algebra/traverse";
import { loopsOf, type Loop, type Statement } from "../../core/program";
import { extremesOf, noiseOf } from "../updates";
import { updatesOf, type Update } from "./changes";
import { isIntegerValued } from "./evident";
import { isBounded, staysAwayFromZero, type Bounds } from "./boundedness";

export interface Growth {
  /** The unbounded variables on which the size of the expressions depends. */
  readonly variables: readonly string[];
  /** Whether a draw without limits feeds one of them. */
  readonly hasUnboundedDraws: boolean;
  /** The loops in the body that update one of them. */
  readonly innerLoops: readonly Loop[];
}

/** The bounds must hold at every point of the body. The result is nothing where growth may be faster. */
export function polynomialGrowth(
  expressions: readonly Expression[],
  body: Statement,
  bounds: Bounds,
): Growth | undefined {
  if (!expressions.every((expression) => isPolynomiallyBounded(expression, bounds))) return undefined;
  const updates = updatesOf(body);
  const direct = new Map<string, string[]>();
  for (const update of updates) {
    const sources = operandsOfUpdate(update).flatMap((operand) => sourcesOf(operand, bounds));
    direct.set(update.target, [...(direct.get(update.target) ?? []), ...sources]);
  }
  const closure = (names: readonly string[]): Set<string> =>
    reachedFrom(names, (name) => direct.get(name) ?? []);
  const needed = closure(expressions.flatMap((expression) => sourcesOf(expression, bounds)));
  const feeding = new Map([...needed].map((name) => [name, closure([name])]));
  const relevant = updates.filter(({ target }) => needed.has(target));
  for (const update of relevant) {
    const group = new Set(
      [...feeding.get(update.target)!].filter((name) => feeding.get(name)!.has(update.target)),
    );
    if (!isGentle(update, group, bounds)) return undefined;
  }
  return {
    variables: [...needed],
    hasUnboundedDraws: relevant.some((update) => noiseOf(update) !== undefined),
    innerLoops: loopsOf(body).filter((loop) => updatesOf(loop).some(({ target }) => needed.has(target))),
  };
}

/** Whether the new value has every moment, if the variables have. */
export function keepsMoments(update: Update, bounds: Bounds): boolean {
  return isGentle(update, new Set(), bounds);
}

export function isPolynomiallyBounded(expression: Expression, bounds: Bounds): boolean {
  return weightOf(expression, new Set(), bounds) !== undefined;
}

function isGentle(update: Update, group: ReadonlySet<string>, bounds: Bounds): boolean {
  const hasWeight = (most: Q.Rational) => (value: Expression) => {
    const weight = weightOf(value, group, bounds);
    return weight !== undefined && Q.compare(weight, most) <= 0;
  };
  const noise = noiseOf(update);
  if (!noise) return operandsOfUpdate(update).every(hasWeight(Q.ONE));
  return hasWeight(Q.ZERO)(noise.scale) && hasWeight(Q.ONE)(noise.centre);
}

/** The expressions that limit the size of the new value. */
function operandsOfUpdate(update: Update): Expression[] {
  const noise = noiseOf(update);
  return noise ? [noise.centre, noise.scale] : [...extremesOf(update, 1)!, ...extremesOf(update, -1)!];
}

function sourcesOf(expression: Expression, bounds: Bounds): string[] {
  if (isBounded(expression, bounds)) return [];
  if (expression.kind === "variable") return [expression.name];
  return childrenOf(expression).flatMap((child) => sourcesOf(child as Expression, bounds));
}

/** A w such that the magnitude is at most w * M plus a polynomial in the variables outside the group. */
function weightOf(
  expression: Expression,
  group: ReadonlySet<string>,
  bounds: Bounds,
): Q.Rational | undefined {
  if (isBounded(expression, bounds)) return Q.ZERO;
  if (expression.kind === "variable") return group.has(expression.name) ? Q.ONE : Q.ZERO;
  const of = (operand: Expression): Q.Rational | undefined => weightOf(operand, group, bounds);
  const zeroIfZero = (weight: Q.Rational | undefined): Q.Rational | undefined =>
    weight && Q.isZero(weight) ? weight : undefined;
  const folded = (operands: readonly Expression[], combine: typeof Q.add): Q.Rational | undefined =>
    operands.map(of).reduce((a, b) => a && b && combine(a, b));
  switch (expression.kind) {
    case "sum":
      return folded(expression.terms, Q.add);
    case "product": {
      const total = folded(expression.factors, Q.add);
      if (!total || Q.isZero(total)) return total;
      const sizes = expression.factors.map((factor) => fixedSize(factor, bounds));
      if (sizes.filter((size) => !size).length > 1) return undefined;
      return sizes.reduce<Q.Rational>((weight, size) => Q.multiply(weight, size ?? Q.ONE), total);
    }
    case "quotient":
      if (isIntegerValued(expression.divisor, bounds.variables)) return of(expression.dividend);
      return staysAwayFromZero(expression.divisor, bounds) ? zeroIfZero(of(expression.dividend)) : undefined;
    case "remainder":
      return of(expression.divisor);
    case "power":
      return naturalExponent(expression.exponent) === undefined ? undefined : zeroIfZero(of(expression.base));
    case "series":
      return undefined;
    case "call": {
      const { growth } = FUNCTIONS[expression.name];
      const isTame =
        growth === "logarithmic" ? staysAwayFromZero(expression.operands[0]!, bounds) : growth === "linear";
      return isTame ? folded(expression.operands, Q.max) : undefined;
    }
    case "number":
    case "pi":
    case "bracket":
      return Q.ZERO;
  }
}

/** A number that the magnitude of a factor never passes. */
function fixedSize(factor: Expression, { variables }: Bounds): Q.Rational | undefined {
  const value = constantOf(factor);
  if (value) return Q.abs(value);
  const type = factor.kind === "variable" ? variables.get(factor.name) : undefined;
  return factor.kind === "bracket" || type === "bool" || type === "prob" ? Q.ONE : undefined;
}
