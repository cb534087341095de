import { compare, MIRRORED, type Condition } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { subtract, ZERO, type Expression } from "../../algebra/expression";
import type { Polynomial } from "../../algebra/polynomial";
import { boundedExpansion } from "../bounded-expansion";

/** Says that the expression is defined, and stands in the relation to 0. */
export interface Requirement {
  readonly expression: Expression;
  readonly relation: ">" | ">=" | "==";
  /** The expression multiplied out, unless that is too long. */
  readonly polynomial?: Polynomial;
}

/** For a comparison other than `!=`. It adds the atoms that it meets to `atoms`. */
export function requirementOf(condition: Condition, atoms: Atoms): Requirement | undefined {
  if (condition.kind !== "comparison" || condition.relation === "!=") return undefined;
  const { left, right, relation } = condition;
  if (relation === "<" || relation === "<=") {
    return requirementOf(
      { kind: "comparison", left: right, relation: MIRRORED[relation], right: left },
      atoms,
    );
  }
  const expression = subtract(left, right);
  return { expression, relation, polynomial: boundedExpansion(expression, atoms) };
}

export function comparisonOf({ expression, relation }: Requirement): Condition {
  return compare(expression, relation, ZERO);
}
