import { all, and, any, compare, not, or, TRUE, type Condition } from "./condition";
import { bracket, call, guardsOf, isTotal, ZERO, type Expression } from "./expression";
import { FUNCTIONS } from "./functions/table";
import { forSomeIndex } from "./series";
import { childrenOf } from "./traverse";

/** The condition that holds exactly where the expression has a value. */
export function definedWhere(expression: Expression): Condition {
  if (isTotal(expression)) return TRUE;
  const operands = childrenOf(expression) as readonly Expression[];
  const computed = all([...operands.map(definedWhere), operationDomain(expression)]);
  return any([...guardsOf(expression).map(complement), computed]);
}

/** The condition that holds exactly where this one does not, points where it is undefined included. */
export function complement(condition: Condition): Condition {
  switch (condition.kind) {
    case "truth":
      return not(condition);
    case "comparison":
      return or(not(condition), undefinedWhere(condition.left), undefinedWhere(condition.right));
    case "and":
      return any(condition.operands.map(complement));
    case "or":
      return all(condition.operands.map(complement));
  }
}

/** The condition that holds exactly where the expression has no value. */
export function undefinedWhere(expression: Expression): Condition {
  if (isTotal(expression)) return not(TRUE);
  const operands = childrenOf(expression) as readonly Expression[];
  const fails = any([...operands.map(undefinedWhere), not(operationDomain(expression))]);
  return all([...guardsOf(expression), fails]);
}

/** Where the outermost operation has a value, given that its operands have. */
function operationDomain(expression: Expression): Condition {
  switch (expression.kind) {
    case "quotient":
    case "remainder":
      return compare(expression.divisor, "!=", ZERO);
    case "power": {
      const { base, exponent } = expression;
      const isInteger = compare(call("floor", [exponent]), "==", exponent);
      return and(
        or(isInteger, compare(base, ">=", ZERO)),
        or(compare(exponent, ">=", ZERO), compare(base, "!=", ZERO)),
      );
    }
    case "series":
      return compare(bracket(forSomeIndex(expression, undefinedWhere(expression.term))), "==", ZERO);
    case "call":
      return FUNCTIONS[expression.name].domain?.(...expression.operands) ?? TRUE;
    default:
      return TRUE;
  }
}
