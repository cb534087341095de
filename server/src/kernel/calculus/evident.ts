/** What the form of an expression alone shows, given the types of its variables. */
import type { Condition } from "../../algebra/condition";
import {
  constantOf,
  isTotal,
  naturalExponent,
  ONE,
  subtract,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { childrenOf, type Node } from "../../algebra/traverse";
import { isIntegerType, type Variables } from "../../core/variables";

/** Whether the types of the variables plainly show a condition. */
export function isEvident(condition: Condition, variables: Variables): boolean {
  if (condition.kind === "truth") return condition.value;
  if (condition.kind !== "comparison") {
    const test = (operand: Condition): boolean => isEvident(operand, variables);
    return condition.kind === "and" ? condition.operands.every(test) : condition.operands.some(test);
  }
  const { left, relation, right } = condition;
  if (!isTotal(left) || !isTotal(right) || relation === "==") return false;
  const isEnd = (end: Expression): boolean => print(right) === print(end);
  if (isStrictProbability(left, variables)) {
    return (isEnd(ZERO) && relation[0] !== "<") || (isEnd(ONE) && relation[0] !== ">");
  }
  if (relation === ">=") return isNonNegative(subtract(left, right), variables);
  const isBool = left.kind === "bracket" || (left.kind === "variable" && variables.get(left.name) === "bool");
  return relation === "<=" && (isBool ? isEnd(ONE) : isNonNegative(subtract(right, left), variables));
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
    case "call":
      if (expression.name === "floor" || expression.name === "ceil") return true;
      return ["abs", "min", "max"].includes(expression.name) && expression.operands.every(test);
    default:
      return false;
  }
}

/** Whether the expression is at least 0 wherever it is defined. */
export function isNonNegative(expression: Expression, variables: Variables): boolean {
  const test = (operand: Node): boolean => isNonNegative(operand as Expression, variables);
  switch (expression.kind) {
    case "number":
      return Q.sign(expression.value) >= 0;
    case "variable":
      return ["bool", "nat", "prob"].includes(variables.get(expression.name) ?? "real");
    case "pi":
    case "bracket":
      return true;
    case "sum":
      return expression.terms.every(test) || isStrictProbability(expression, variables);
    case "product":
    case "quotient":
      return childrenOf(expression).every(test);
    case "remainder":
      return test(expression.divisor);
    case "power":
      return test(expression.base) || naturalExponent(expression.exponent)! % 2 === 0;
    case "call":
      if (["abs", "exp", "sqrt"].includes(expression.name)) return true;
      if (expression.name === "max") return expression.operands.some(test);
      return ["min", "floor", "ceil"].includes(expression.name) && expression.operands.every(test);
  }
}

/** Whether the expression lies strictly between 0 and 1: a number, a `prob`, or a product or complement of such. */
export function isStrictProbability(expression: Expression, variables: Variables): boolean {
  const test = (operand: Expression): boolean => isStrictProbability(operand, variables);
  switch (expression.kind) {
    case "number":
      return Q.sign(expression.value) > 0 && Q.compare(expression.value, Q.ONE) < 0;
    case "variable":
      return variables.get(expression.name) === "prob";
    case "product":
      return expression.factors.every(test);
    case "sum": {
      const [first, second, ...others] = expression.terms;
      if (others.length > 0 || !isNumber(first!, Q.ONE) || second!.kind !== "product") return false;
      return isNumber(second!.factors[0]!, Q.MINUS_ONE) && second!.factors.slice(1).every(test);
    }
    default:
      return false;
  }
}

function isNumber(expression: Expression, value: Q.Rational): boolean {
  const own = constantOf(expression);
  return own !== undefined && Q.equals(own, value);
}
