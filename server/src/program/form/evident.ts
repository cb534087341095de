/** What the form of an expression alone shows, given the types of its variables. */
import { entryOf } from "../../algebra/collections";
import type { Comparison, Condition } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { isTotal, subtract, type Expression } from "../../algebra/expression";
import { rangeOf } from "../../algebra/expression-range";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as R from "../../algebra/range";
import * as Q from "../../algebra/rational";
import { childrenOf, type Node } from "../../algebra/traverse";
import { isIntegerType, TYPE_RANGES, type Variables } from "../../core/variables";

/** Whether the types of the variables plainly show a condition. */
export function isEvident(condition: Condition, variables: Variables): boolean {
  if (condition.kind === "truth") return condition.value;
  if (condition.kind !== "comparison") {
    const test = (operand: Condition): boolean => isEvident(operand, variables);
    return condition.kind === "and" ? condition.operands.every(test) : condition.operands.some(test);
  }
  const known = entryOf(outcomes, variables, () => new WeakMap());
  return entryOf(known, condition, () => isEvidentComparison(condition, variables));
}

const outcomes = new WeakMap<Variables, WeakMap<Comparison, boolean>>();

function isEvidentComparison({ left, relation, right }: Comparison, variables: Variables): boolean {
  const isDefined = (side: Expression): boolean => isTotal(side) || isEvident(definedWhere(side), variables);
  const isIntegerTest =
    relation === "==" && left.kind === "call" && left.name === "floor" && left.operands[0] === right;
  const holds = isIntegerTest
    ? isIntegerValued(right, variables)
    : R.satisfies(rangeByTypes(subtract(left, right), variables), relation);
  return !!holds && isDefined(left) && isDefined(right);
}

/** Whether the expression is an integer wherever it is defined. */
export function isIntegerValued(expression: Expression, variables: Variables): boolean {
  const test = (operand: Node): boolean => isIntegerValued(operand as Expression, variables);
  switch (expression.kind) {
    case "number":
      return Q.isInteger(expression.value);
    case "variable":
      return isIntegerType(variables.get(expression.name) ?? "real");
    case "bracket":
      return true;
    case "sum":
    case "product":
    case "remainder":
      return childrenOf(expression).every(test);
    case "power":
      return childrenOf(expression).every(test) && isNonNegative(expression.exponent, variables);
    case "call": {
      const { isInteger } = FUNCTIONS[expression.name];
      return isInteger === "always" || (isInteger === "at integers" && expression.operands.every(test));
    }
    case "pi":
    case "series":
    case "quotient":
      return false;
  }
}

/** Whether the expression is at least 0 wherever it is defined. */
export function isNonNegative(expression: Expression, variables: Variables): boolean {
  return R.isNonNegative(rangeByTypes(expression, variables));
}

/** Whether the expression is defined everywhere, and lies strictly between 0 and 1. */
export function isStrictProbability(expression: Expression, variables: Variables): boolean {
  const range = rangeByTypes(expression, variables);
  return R.extremeSigns(range)[0] > 0 && R.extremeSigns(range, Q.ONE)[1] < 0 && isTotal(expression);
}

export function rangeByTypes(expression: Expression, variables: Variables): R.Range {
  return rangeOf(expression, (name) => TYPE_RANGES[variables.get(name) ?? "real"]);
}
