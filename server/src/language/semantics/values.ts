/** A term is a number or a condition. A `bool` is both. */
import { compare, not, type Condition } from "../../algebra/condition";
import { bracket, ONE, ZERO, type Expression } from "../../algebra/expression";
import { isCondition, type Node } from "../../algebra/traverse";
import type { VariableType } from "../../core/variables";
import { isIntegerValued, isNonNegative } from "../../program/form/evident";
import { fail, insertion, wrapping } from "../syntax/diagnostic";
import type { Span } from "../syntax/source";
import type { Environment } from "./environment";

const truths = new WeakMap<Node, Condition>();

/** A number that is 0 or 1, and stands for the condition as a `bool` variable does. */
export function booleanValued(value: Expression, condition: Condition): Expression {
  const own = { ...value };
  truths.set(own, condition);
  return own;
}

/** Nothing, for a number that is no `bool`. */
export function conditionOf(node: Node, { variables }: Environment): Condition | undefined {
  if (isCondition(node)) return node;
  const isBoolean = node.kind === "variable" && variables.get(node.name) === "bool";
  return isBoolean ? compare(node, "==", ONE) : truths.get(node);
}

export function asExpression(node: Node, term: Span): Expression {
  if (!isCondition(node) || node.kind === "truth") return asNumber(node);
  const message =
    "Expected a number, but this is a condition. In square brackets, it is 1 where it holds and 0 elsewhere.";
  return fail(term, "type", message, [wrapping(term, "[", "]", "Put it in square brackets")]);
}

export function asCondition(node: Node, term: Span, environment: Environment): Condition {
  const message = "Expected a condition, but this is a number. Compare it with something.";
  return (
    conditionOf(node, environment) ??
    fail(term, "type", message, [insertion(term.end, " > 0"), insertion(term.end, " != 0")])
  );
}

export function negation(node: Node, term: Span, environment: Environment): Condition {
  const condition = asCondition(node, term, environment);
  return node.kind === "variable" ? compare(node, "==", ZERO) : not(condition);
}

/** A condition counts as 1 or 0. */
export function asNumber(node: Node): Expression {
  if (node.kind === "truth") return node.value ? ONE : ZERO;
  return isCondition(node) ? bracket(node) : node;
}

/** A type that surely holds the value. */
export function typeOfValue(node: Node, environment: Environment): VariableType {
  const { variables } = environment;
  if (isCondition(node) || node.kind === "bracket" || truths.has(node)) return "bool";
  if (node.kind === "variable") return variables.get(node.name)!;
  if (!isIntegerValued(node, variables)) return "real";
  return isNonNegative(node, variables) ? "nat" : "int";
}

/** The narrowest type that holds the values of all of these. */
export function widestType(types: readonly VariableType[]): VariableType {
  if (types.includes("prob")) return types.every((type) => type === "prob") ? "prob" : "real";
  return (["real", "int", "nat"] as const).find((type) => types.includes(type)) ?? "bool";
}
