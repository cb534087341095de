/** How statements change variables, as far as their form shows. */
import { constantOf, negate, subtract, termsOf, variable, type Expression } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { statementsOf, type Statement, type Update } from "../../core/program";
import type { Variables } from "../../core/variables";
import { simplify } from "../../algebra/guarded-sum";
import { extremesOf } from "../updates";
import { isNonNegative, isStrictProbability } from "./evident";

export type { Update };
export { extremesOf };

/** Up is 1 and down is -1. */
export type Side = 1 | -1;

export function updatesOf(statement: Statement): Update[] {
  return statementsOf(statement).filter((part) => "target" in part);
}

/** Whether no part of the statement moves the variable towards that side. */
export function neverMoves(statement: Statement, name: string, side: Side, variables: Variables): boolean {
  return updatesOf(statement).every(
    (update) =>
      update.target !== name ||
      extremesOf(update, side)?.every((value) => isNotPast(value, name, side, variables)),
  );
}

/** Whether a value is at most the variable, or with side -1 at least the variable. */
export function isNotPast(value: Expression, name: string, side: Side, variables: Variables): boolean {
  const own = variable(name);
  const test = (operand: Expression): boolean => isNotPast(operand, name, side, variables);
  if (value.kind === "call") {
    if (value.name === (side > 0 ? "max" : "min")) return value.operands.every(test);
    if (value.name === (side > 0 ? "min" : "max")) return value.operands.some(test);
    if (value.name === (side > 0 ? "floor" : "ceil")) return test(value.operands[0]!);
  }
  if (variables.get(name) === "bool" && constantOf(value))
    return Q.equals(constantOf(value)!, side > 0 ? Q.ZERO : Q.ONE);
  if (side > 0 && isNonNegative(own, variables) && value.kind === "product") {
    const others = value.factors.filter((factor) => !isStrictProbability(factor, variables));
    if (others.length === 1 && test(others[0]!)) return true;
  }
  const room = simplify(side > 0 ? subtract(own, value) : negate(subtract(own, value)));
  return termsOf(room).every((term) => isNonNegative(term, variables));
}
