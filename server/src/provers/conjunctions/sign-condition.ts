import { compare, MIRRORED, type Condition } from "../../algebra/condition";
import { expressionOf, type Atoms } from "../../algebra/expand";
import { isTotal, subtract, ZERO, type Expression } from "../../algebra/expression";
import { degree, type Polynomial } from "../../algebra/polynomial";
import { boundedExpansion } from "../../algebra/bounded-expansion";

/** Says that the expression is defined, and stands in the relation to 0. */
export interface SignCondition {
  readonly expression: Expression;
  readonly relation: ">" | ">=" | "==";
  /** The expression multiplied out, unless that is too long. */
  readonly polynomial?: Polynomial;
}

/** For a comparison other than `!=`. It adds the atoms that it meets to `atoms`. */
export function signConditionOf(condition: Condition, atoms: Atoms): SignCondition | undefined {
  if (condition.kind !== "comparison" || condition.relation === "!=") return undefined;
  const { left, right, relation } = condition;
  if (relation === "<" || relation === "<=") {
    return signConditionOf(
      { kind: "comparison", left: right, relation: MIRRORED[relation], right: left },
      atoms,
    );
  }
  const expression = subtract(left, right);
  const polynomial = boundedExpansion(expression, atoms);
  // Intervals are exact on a linear form once its like terms are collected.
  const isLinear = polynomial && degree(polynomial) <= 1 && isTotal(expression);
  return { expression: isLinear ? expressionOf(polynomial, atoms) : expression, relation, polynomial };
}

export function comparisonOf({ expression, relation }: SignCondition): Condition {
  return compare(expression, relation, ZERO);
}
