/**
 * Which expressions are bounded, from their form. Throughout, a bound may depend on the state in which
 * the loop starts, and so on every variable that the loop never changes, but not on the run.
 */
import type { Comparison, Condition } from "../../algebra/condition";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import { constantOf, naturalExponent, subtract, type Expression } from "../../algebra/expression";
import { FUNCTIONS, valuesOf } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import { mentionsAny } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { childrenOf } from "../../algebra/traverse";
import { isIntegerType, type Variables } from "../../core/variables";
import type { Side } from "./changes";
import { isIntegerValued, isNonNegative, isStrictProbability } from "./evident";
import { simplifyCondition } from "../../algebra/guarded-sum";

export interface Bounds {
  readonly variables: Variables;
  readonly changed: ReadonlySet<string>;
  /** The `sideKey` of each side on which a changed variable is bounded, beyond what its type says. */
  readonly sides: ReadonlySet<string>;
}

export const SIDES: readonly Side[] = [1, -1];

export function sideKey(name: string, side: Side): string {
  return `${side > 0 ? "+" : "-"}${name}`;
}

export function isBounded(expression: Expression, bounds: Bounds): boolean {
  return SIDES.every((side) => isBoundedOn(side, expression, bounds));
}

export function isBoundedOn(side: Side, expression: Expression, bounds: Bounds): boolean {
  const { variables } = bounds;
  if (side < 0 && isNonNegative(expression, variables)) return true;
  if (expression.kind === "variable") {
    const { name } = expression;
    const hasBoundedType = variables.get(name) === "bool" || variables.get(name) === "prob";
    return !bounds.changed.has(name) || hasBoundedType || bounds.sides.has(sideKey(name, side));
  }
  if (hasFinitelyManyValues(expression, bounds)) return true;
  const onSide = (operand: Expression): boolean => isBoundedOn(side, operand, bounds);
  const onBoth = (operand: Expression): boolean => isBounded(operand, bounds);
  switch (expression.kind) {
    case "sum":
      return expression.terms.every(onSide);
    case "product": {
      const [unbounded, ...more] = expression.factors.filter((factor) => !onBoth(factor));
      if (!unbounded) return true;
      const signs = expression.factors.map((factor) =>
        factor === unbounded ? 1 : signOf(factor, variables),
      );
      const sign = signs.reduce<number>((a, b) => a * b, side);
      return more.length === 0 && sign !== 0 && isBoundedOn(sign as Side, unbounded, bounds);
    }
    case "quotient":
      return onBoth(expression.dividend) && staysAwayFromZero(expression.divisor, bounds);
    case "remainder":
      return onBoth(expression.divisor);
    case "power": {
      const { base, exponent } = expression;
      if (naturalExponent(exponent) !== undefined) return onBoth(base);
      if (isStrictProbability(base, variables) && !mentionsAny(base, bounds.changed))
        return isBoundedOn(-1, exponent, bounds);
      const value = constantOf(base);
      if (value && Q.equals(value, Q.MINUS_ONE)) return true;
      return value !== undefined && Q.compare(value, Q.ONE) >= 0 && isBoundedOn(1, exponent, bounds);
    }
    case "call":
      return isCallBounded(side, expression, bounds);
    case "series":
      return false;
    case "number":
    case "pi":
    case "bracket":
      return true;
  }
}

/** Then it is bounded, and if it is always positive it is at least some positive number. */
export function hasFinitelyManyValues(expression: Expression, bounds: Bounds): boolean {
  if (expression.kind === "bracket" || !mentionsAny(expression, bounds.changed)) return true;
  if (expression.kind === "variable") {
    return isIntegerType(bounds.variables.get(expression.name)!) && isBounded(expression, bounds);
  }
  return childrenOf(expression).every((child) => hasFinitelyManyValues(child as Expression, bounds));
}

/** Whether the reciprocal is bounded wherever it is defined. */
export function staysAwayFromZero(divisor: Expression, bounds: Bounds): boolean {
  if (divisor.kind === "product") return divisor.factors.every((factor) => staysAwayFromZero(factor, bounds));
  return isIntegerValued(divisor, bounds.variables) || hasFinitelyManyValues(divisor, bounds);
}

/** The bounds in the states where a condition holds too. */
export function boundsWhere(condition: Condition, bounds: Bounds): Bounds {
  const normal = simplifyCondition(condition);
  for (let known = bounds; ;) {
    const sides = sidesWhere(normal, known);
    if (sides.size === known.sides.size) return known;
    known = { ...known, sides };
  }
}

function sidesWhere(condition: Condition, bounds: Bounds): ReadonlySet<string> {
  switch (condition.kind) {
    case "truth":
      return bounds.sides;
    case "comparison":
      return new Set([...bounds.sides, ...limitedBy(condition, bounds)]);
    case "and":
      return new Set(condition.operands.flatMap((operand) => [...sidesWhere(operand, bounds)]));
    case "or": {
      const [first, ...others] = condition.operands.map((operand) => boundsWhere(operand, bounds).sides);
      return new Set([...first!].filter((key) => others.every((sides) => sides.has(key))));
    }
  }
}

/** From `a * x + rest <= 0`, with `rest` bounded below, `a * x` is bounded above. So it is for `a * x^2`. */
function limitedBy({ left, relation, right }: Comparison, bounds: Bounds): string[] {
  if (relation === "!=" || ![left, right].some((operand) => mentionsAny(operand, bounds.changed))) return [];
  const atoms: Atoms = new Map();
  const difference = expand(subtract(left, right), atoms);
  const limited: Side[] = relation === "==" ? [1, -1] : [relation[0] === "<" ? 1 : -1];
  return [...difference.values()].flatMap((term) => {
    const [name, exponent] = term.monomial[0] ?? [];
    if (name === undefined || exponent! > 2 || term.monomial.length > 1 || !bounds.changed.has(name))
      return [];
    const rest = expressionOf(P.subtract(difference, P.fromTerms([term])), atoms);
    return limited
      .filter((side) => isBoundedOn(-side as Side, rest, bounds))
      .map((side) => (side * Q.sign(term.coefficient)) as Side)
      .flatMap((side) => (exponent === 1 ? [side] : side > 0 ? SIDES : []))
      .map((side) => sideKey(name, side));
  });
}

function isCallBounded(
  side: Side,
  { name, operands }: Extract<Expression, { kind: "call" }>,
  bounds: Bounds,
): boolean {
  const onSide = (operand: Expression): boolean => isBoundedOn(side, operand, bounds);
  const { growth, isIncreasing } = FUNCTIONS[name];
  if (Number.isFinite(side > 0 ? valuesOf(name).high : valuesOf(name).low)) return true;
  if (!growth) return false;
  if (growth === "logarithmic" && side < 0) return staysAwayFromZero(operands[0]!, bounds);
  if (name === (side > 0 ? "min" : "max")) return operands.some(onSide);
  return operands.every(isIncreasing ? onSide : (operand) => isBounded(operand, bounds));
}

/** 1 if the factor is never negative, -1 if it is a negative number, and otherwise 0. */
function signOf(factor: Expression, variables: Variables): number {
  return isNonNegative(factor, variables) ? 1 : Q.sign(constantOf(factor) ?? Q.ZERO);
}
