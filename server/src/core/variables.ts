import { and, compare, TRUE, type Condition } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import { call, number, ONE, variable, ZERO, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { rewrite } from "../algebra/traverse";
import * as R from "../algebra/range";
import * as Q from "../algebra/rational";

export const VARIABLE_TYPES = ["bool", "nat", "int", "real", "prob"] as const;
export type VariableType = (typeof VARIABLE_TYPES)[number];

/** Variables in order of declaration. An array element is named `x[3]`. */
export type Variables = ReadonlyMap<string, VariableType>;

/** Exact values of variables: expressions without variables, such as `-9/20` or `cos(1/2)`. */
export type Point = ReadonlyMap<string, Expression>;

export function toPoint(state: Valuation): Point {
  return new Map([...state].map(([name, value]) => [name, number(value)]));
}

export function isIntegerType(type: VariableType): boolean {
  return type === "bool" || type === "nat" || type === "int";
}

export const TYPE_RANGES: Readonly<Record<VariableType, R.Range>> = {
  bool: { lower: R.closed(Q.ZERO), upper: R.closed(Q.ONE) },
  nat: { lower: R.closed(Q.ZERO) },
  int: {},
  real: {},
  prob: { ...R.POSITIVE, upper: { value: Q.ONE, isOpen: true } },
};

/** The bounds that a type puts on a value. Being an integer is not among them. */
export function typeBounds(value: Expression, type: VariableType): Condition {
  switch (type) {
    case "bool":
      return and(compare(value, ">=", ZERO), compare(value, "<=", ONE));
    case "nat":
      return compare(value, ">=", ZERO);
    case "prob":
      return and(compare(value, ">", ZERO), compare(value, "<", ONE));
    default:
      return TRUE;
  }
}

/** The bounds of every variable's type. */
export function boundsOfTypes(variables: Variables): Condition {
  return and(...[...variables].map(([name, type]) => typeBounds(variable(name), type)));
}

/** `x = -9/20, y = 1`. */
export function pointText(point: Point, hidden?: ReadonlySet<string>): string {
  const values = [...withoutNames(point, hidden)].map(([name, value]) => `${name} = ${print(value)}`);
  return values.join(", ") || "the only state";
}

/** The names of the variables of the type `prob`. */
export function probabilitiesIn(variables: Variables): Set<string> {
  return new Set([...variables].flatMap(([name, type]) => (type === "prob" ? [name] : [])));
}

export function withoutNames(point: Point, hidden: ReadonlySet<string> = new Set()): Point {
  return new Map([...point].filter(([name]) => !hidden.has(name)));
}

/** The same value, in which the constant pi cannot be read as a variable of that name. */
export function apartFromPi(value: Expression, variables: Variables): Expression {
  if (!variables.has("pi")) return value;
  return rewrite(value, { expression: (node) => (node.kind === "pi" ? call("acos", [number(-1)]) : node) });
}
