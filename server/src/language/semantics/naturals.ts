/** The arithmetic of .pgcl statements, where subtraction of naturals stops at 0. */
import { call, negate, ZERO, type Expression } from "../../algebra/expression";
import { isPiecewiseLinear } from "../../algebra/piecewise";
import * as Q from "../../algebra/rational";
import { childrenOf } from "../../algebra/traverse";
import type { Variables } from "../../core/variables";
import { boundedDepth, boundedSum } from "./bounded-arithmetic";
import type { Environment } from "./environment";

const truncated = new WeakSet<Expression>();

/** Adds and subtracts from the left. */
export function truncatedSum(
  operands: readonly Expression[],
  operators: readonly string[],
  environment: Environment,
): Expression {
  let terms: Expression[] = [];
  let isNaturalSoFar = true;
  for (const [index, operand] of operands.entries()) {
    const isSubtracted = operators[index - 1] === "-";
    isNaturalSoFar &&= isNatural(operand, environment.variables);
    terms.push(isSubtracted ? negate(operand) : operand);
    if (!isSubtracted || !isNaturalSoFar) continue;
    const difference = boundedDepth(call("max", [boundedSum(terms, environment), ZERO]));
    truncated.add(difference);
    terms = [difference];
  }
  return boundedSum(terms, environment);
}

function isNatural(expression: Expression, variables: Variables): boolean {
  const hasNaturalOperands = (): boolean =>
    childrenOf(expression).every((operand) => isNatural(operand as Expression, variables));
  switch (expression.kind) {
    case "number":
      return Q.isInteger(expression.value) && Q.sign(expression.value) >= 0;
    case "variable":
      return ["nat", "bool"].includes(variables.get(expression.name)!);
    case "bracket":
      return true;
    case "call":
      return truncated.has(expression) || (isPiecewiseLinear(expression.name) && hasNaturalOperands());
    case "pi":
    case "series":
    case "quotient":
      return false;
    case "sum":
    case "product":
    case "remainder":
    case "power":
      return hasNaturalOperands();
  }
}
