import { and, compare, isTruth } from "../../algebra/condition";
import { variable, type Expression } from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { typeBounds, type VariableType } from "../../core/variables";
import { alternatives, fail, replacement, SourceError, withinLimits } from "../syntax/diagnostic";
import { unsupported } from "../syntax/syntax-errors";
import type { Declaration, Declarator, Let, List, Name } from "../syntax/tree";
import { boundedDepth } from "./bounded-arithmetic";
import { canonicalWord, TYPES } from "./builtins";
import { measured, type Environment } from "./environment";
import { unknownWord } from "../syntax/spelling";
import { lowerExpression, lowerInteger, lowerTerm } from "./terms";

export function lowerDeclaration(
  { declarators, type: typeName, range }: Declaration,
  environment: Environment,
): void {
  if (!typeName) return;
  const type = typeOf(typeName, environment);
  const names = declarators.flatMap((declarator) => declare(declarator, type, environment));
  for (const name of names) environment.places.set(name, environment.places.size);
  if (!range) return;
  const [low, high] = boundsOf(range, type, environment);
  for (const name of names) {
    environment.ranges.set(
      name,
      and(compare(low, "<=", variable(name)), compare(variable(name), "<=", high)),
    );
  }
}

export function lowerLet({ name, value: term }: Let, environment: Environment): void {
  const { value, extent } = measured(environment, () => boundedDepth(lowerTerm(term, environment)));
  environment.bindings.set(environment.names.meanings.get(name)!, { kind: "value", value, extent });
}

function typeOf(name: Name, { language }: Environment): VariableType {
  const type = canonicalWord(name.text);
  if (language === "pint" && type !== "real") {
    fail(name, "type", "The variables of a .pint file are `real`.", [replacement(name, "real")]);
  }
  if (TYPES.has(type)) return type as VariableType;
  throw new SourceError(
    unknownWord(name, TYPES.keys(), "type", `Expected a type: ${alternatives(TYPES.keys())}.`),
  );
}

/** Gives the names of the variables that it adds. */
function declare({ name, indices }: Declarator, type: VariableType, environment: Environment): string[] {
  const { variables, bindings, names } = environment;
  const definition = names.meanings.get(name)!;
  if (!indices) {
    withinLimits(name, () => enforceLimit("variables", variables.size + 1));
    variables.set(name.text, type);
    bindings.set(definition, { kind: "variable", value: variable(name.text) });
    return [name.text];
  }
  if (environment.language !== "pint") throw new SourceError(unsupported(name, "Arrays are"));
  const low = lowerInteger(indices.low, environment, "The first index");
  const length = Number(lowerInteger(indices.high, environment, "The last index") - low + 1n);
  if (length < 1) fail(indices, "range", "This array is empty: its first index is past its last.");
  withinLimits(indices, () => enforceLimit("variables", variables.size + length));
  const elements = Array.from({ length }, (_, offset) => `${name.text}[${low + BigInt(offset)}]`);
  for (const element of elements) variables.set(element, type);
  bindings.set(definition, { kind: "array", low, elements: elements.map(variable) });
  return elements;
}

function boundsOf(range: List, type: VariableType, environment: Environment): [Expression, Expression] {
  if (range.elements.length !== 2) fail(range, "range", "Write a range as `[low, high]`.");
  const [low, high] = range.elements.map((term) => {
    const bound = lowerExpression(term, environment);
    if (environment.language === "pint" && variablesOf(bound).size > 0) {
      fail(term, "not-constant", "The ends of a range must be constant. Put other bounds in the formulas.");
    }
    return bound;
  }) as [Expression, Expression];
  if (isTruth(compare(low, "<=", high), false))
    fail(range, "range", "This range is empty: its low end is above its high end.");
  if (type === "nat" && isTruth(typeBounds(high, type), false))
    fail(range, "range", "No `nat` lies in this range.");
  return [low, high];
}
