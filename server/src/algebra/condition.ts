/**
 * Conditions, always in negation normal form. Where a side of a comparison is undefined, neither it
 * nor its `not` holds; `complement` in definedness.ts is the condition that holds everywhere else.
 */
import { concatenated } from "./collections";
import { constantOf, type Expression } from "./expression";
import * as Q from "./rational";

export type Relation = "<" | "<=" | ">" | ">=" | "==" | "!=";

export interface Comparison {
  readonly kind: "comparison";
  readonly relation: Relation;
  readonly left: Expression;
  readonly right: Expression;
}

export type Condition =
  | { readonly kind: "truth"; readonly value: boolean }
  | Comparison
  | { readonly kind: "and"; readonly operands: readonly Condition[] }
  | { readonly kind: "or"; readonly operands: readonly Condition[] };

export const TRUE: Condition = { kind: "truth", value: true };
export const FALSE: Condition = { kind: "truth", value: false };

export const NEGATED: Readonly<Record<Relation, Relation>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

/** The relation with its sides exchanged. */
export const MIRRORED: Readonly<Record<Relation, Relation>> = {
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
  "==": "==",
  "!=": "!=",
};

export function truth(value: boolean): Condition {
  return value ? TRUE : FALSE;
}

export function compare(left: Expression, relation: Relation, right: Expression): Condition {
  const leftValue = constantOf(left);
  const rightValue = leftValue && constantOf(right);
  if (rightValue) return truth(signSatisfies(Q.compare(leftValue, rightValue), relation));
  return { kind: "comparison", relation, left, right };
}

export function all(conditions: readonly Condition[]): Condition {
  return connect("and", concatenated(conditions, conjunctsOf));
}

export function any(conditions: readonly Condition[]): Condition {
  return connect("or", concatenated(conditions, disjunctsOf));
}

export function and(...conditions: Condition[]): Condition {
  return all(conditions);
}

export function or(...conditions: Condition[]): Condition {
  return any(conditions);
}

export function not(condition: Condition): Condition {
  switch (condition.kind) {
    case "truth":
      return truth(!condition.value);
    case "comparison":
      return { ...condition, relation: NEGATED[condition.relation] };
    case "and":
      return any(condition.operands.map(not));
    case "or":
      return all(condition.operands.map(not));
  }
}

export function conjunctsOf(condition: Condition): readonly Condition[] {
  if (condition.kind === "and") return condition.operands;
  return isTruth(condition, true) ? [] : [condition];
}

export function disjunctsOf(condition: Condition): readonly Condition[] {
  if (condition.kind === "or") return condition.operands;
  return isTruth(condition, false) ? [] : [condition];
}

/** Whether a condition has folded to the given constant. */
export function isTruth(condition: Condition, value: boolean): boolean {
  return condition.kind === "truth" && condition.value === value;
}

/** Whether a number with this sign stands in the relation to 0. */
export function signSatisfies(sign: number, relation: Relation): boolean {
  if (sign === 0) return relation === "<=" || relation === ">=" || relation === "==";
  return relation === "!=" || relation[0] === (sign < 0 ? "<" : ">");
}

function connect(kind: "and" | "or", operands: readonly Condition[]): Condition {
  const decisive = kind === "or";
  if (operands.some((operand) => isTruth(operand, decisive))) return truth(decisive);
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? truth(!decisive));
}
