/** Writes an expectation as a person would. */
import type { Expression } from "../algebra/expression";
import { readable } from "../algebra/readable";
import type { Variables } from "../core/variables";

/** The same value wherever the expression has one. */
export function tidy(expression: Expression, variables: Variables): Expression {
  const chances = [...variables].filter(([, type]) => type === "prob").map(([name]) => name);
  return readable(expression, new Set(chances));
}
