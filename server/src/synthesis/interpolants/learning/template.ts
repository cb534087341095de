/** A template is the list of functions that h combines linearly. */
import { arraySlots, expressionCode, generate } from "../../../algebra/compile";
import type { Comparison } from "../../../algebra/condition";
import { monomialExpression } from "../../../algebra/expand";
import { multiply, naturalExponent, number, sum, ZERO, type Expression } from "../../../algebra/expression";
import { monomialCount, monomialsUpTo } from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { nodesOf, variablesOf, type Node } from "../../../algebra/traverse";
import { enforceLimit } from "../../../core/limits";

export type Template = readonly Expression[];

/** Writes the value of each function at the point into `values`, from `start` on. */
export type TemplateValues = (point: ArrayLike<number>, values: Float64Array, start: number) => void;

export function compileTemplate(template: Template, names: readonly string[]): TemplateValues {
  const slots = arraySlots(names);
  const steps = template.map(
    (feature, index) => `values[start + ${index}] = ${expressionCode(feature, slots)};`,
  );
  return generate(`const at = 0; return (x, values, start) => { ${steps.join("")} };`);
}

/** Every monomial up to the degree. */
export function polynomialTemplate(names: readonly string[], degree: number): Template {
  enforceTemplateSize(monomialCount(names.length, degree));
  return monomialsUpTo(names, names.length > 0 ? degree : 0).map((monomial) => monomialExpression(monomial));
}

export function enforceTemplateSize(size: number): void {
  enforceLimit("templateSize", size, "Lower the degree, or list the functions that matter as a template.");
}

export function combination(template: Template, coefficients: readonly Q.Rational[]): Expression {
  return sum(
    template.flatMap((feature, index) =>
      Q.isZero(coefficients[index]!) ? [] : [multiply(number(coefficients[index]!), feature)],
    ),
  );
}

/** It stays an inequality even where h is a constant. */
export function inequality(h: Expression, relation: ">" | ">="): Comparison {
  return { kind: "comparison", relation, left: h, right: ZERO };
}

/** A bound on the degree of a polynomial; Infinity for any other function of the variables. */
export function degreeOf(expression: Expression): number {
  if (expression.kind === "variable") return 1;
  if (expression.kind === "sum") return Math.max(...expression.terms.map(degreeOf));
  if (expression.kind === "product")
    return expression.factors.reduce((total, factor) => total + degreeOf(factor), 0);
  if (variablesOf(expression).size === 0) return 0;
  const exponent = expression.kind === "power" && naturalExponent(expression.exponent);
  return expression.kind === "power" && exponent ? exponent * degreeOf(expression.base) : Infinity;
}

/** Whether it has no bracket, and no variable but the shared ones. */
export function mayBeInH(root: Node, shared: ReadonlySet<string>): boolean {
  return nodesOf(root).every(
    (node) => node.kind !== "bracket" && (node.kind !== "variable" || shared.has(node.name)),
  );
}
