/** How statements change variables, as far as their form shows. */
import {
  constantOf,
  negate,
  subtract,
  termsOf,
  variable,
  ONE,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { statementsOf, type Statement } from "../../core/program";
import type { Variables } from "../../core/variables";
import { simplify } from "../../algebra/guarded-sum";
import { isNonNegative, isStrictProbability } from "./evident";

export type Update = Extract<Statement, { kind: "assign" | "draw" }>;

/** Up is 1 and down is -1. */
export type Side = 1 | -1;

export function updatesOf(statement: Statement): Update[] {
  return statementsOf(statement).filter((part) => part.kind === "assign" || part.kind === "draw");
}

/** Expressions of which the new value never passes the furthest on that side; nothing if it has no limit there. */
export function extremesOf(update: Update, side: Side): Expression[] | undefined {
  if (update.kind === "assign") return [update.value];
  const { distribution } = update;
  switch (distribution.kind) {
    case "bernoulli":
      return [side > 0 ? ONE : ZERO];
    case "weighted":
      return distribution.outcomes.map(({ value }) => value);
    case "uniform":
    case "uniform_int":
      return [side > 0 ? distribution.high : distribution.low];
    case "exponential":
      return side > 0 ? undefined : [ZERO];
    case "normal":
      return undefined;
  }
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
