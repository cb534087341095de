/** `var x: nat in [0, 10]`, and `nat x [0, 10]` as other tools write it. */
import { and, compare, isTruth } from "../../algebra/condition";
import { variable, type Expression } from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { typeBounds, VARIABLE_TYPES, type VariableType } from "../../core/variables";
import { canonicalWord, TYPES } from "../semantics/builtins";
import type { Environment } from "../semantics/environment";
import { lowerExpression, lowerInteger } from "../semantics/terms";
import { alternatives, fail, replacement, SourceError, withinLimits } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import { knownWord } from "../syntax/spelling";
import { unsupported } from "../syntax/syntax-errors";
import * as T from "../syntax/tokens";
import type { IndexRange, List, Name } from "../syntax/tree";
import type { Form } from "./form";

interface Declaration {
  readonly kind: "var";
  readonly declarators: readonly Declarator[];
  /** Missing after a syntax error. */
  readonly type?: Name;
  readonly range?: List;
  readonly isInput?: boolean;
}

interface Declarator {
  readonly name: Name;
  readonly indices?: IndexRange;
}

export const DECLARATION: Form<Declaration> = {
  keywords: { var: "Declares variables." },
  synonyms: [...VARIABLE_TYPES, "nparam", "rparam"],
  connectives: { in: "Gives a closed range." },
  opens: (word, next) => word === "var" || next.tokenType === T.Identifier,
  topLevelName: "A declaration",
  read: (reader) => (reader.accept(T.Var) ? readNamesFirst(reader) : readTypeFirst(reader)),
  lower({ declarators, type: typeName, isInput, range }, { environment }) {
    if (!typeName) return;
    const type = typeOf(typeName, environment);
    const names = declarators.flatMap((declarator) => declare(declarator, type, environment));
    for (const name of names) environment.places.set(name, environment.places.size);
    if (isInput) for (const name of names) environment.inputs.add(name);
    if (!range) return;
    const [low, high] = boundsOf(range, type, environment);
    for (const name of names)
      environment.ranges.set(
        name,
        and(compare(low, "<=", variable(name)), compare(variable(name), "<=", high)),
      );
  },
};

export const INPUT: Form<Declaration> = {
  keywords: { input: "Declares inputs of a system, which may take any value in their range at any time." },
  opens: (_, next) => next.tokenType === T.Identifier,
  belongsIn: "formulas",
  read(reader) {
    reader.take();
    if (reader.language !== "pint")
      fail(T.spanOf(reader.peek(0)), "misplaced", "An input belongs in a .pint file.");
    return { ...readNamesFirst(reader), isInput: true };
  },
  lower: DECLARATION.lower,
};

function readNamesFirst(reader: Reader): Declaration {
  const declarators: Declarator[] = [];
  const rest = reader.recovering(() => {
    reader.separated(() => {
      const [token, name] = [reader.peek(), reader.declared()];
      declarators.push({ name });
      if (!reader.accept(T.OpenBracket)) return;
      reader.style(token, { touchesNext: true });
      declarators.splice(-1, 1, { name, indices: reader.indexRange() });
      reader.expect(T.CloseBracket);
    });
    refuseValue(reader);
    reader.expect(T.Colon, "`:` and a type");
    const type = reader.name("a type");
    const hasRange = reader.accept(T.In);
    if (hasRange && !reader.is(T.OpenBracket)) reader.refuse("a closed range such as `[0, 1]`");
    const range = hasRange && reader.list();
    reader.recovering(() => refuseValue(reader));
    return { type, range };
  });
  return { kind: "var", declarators, ...rest };
}

function readTypeFirst(reader: Reader): Declaration {
  const type = reader.name();
  const declarators = reader.separated(() => ({ name: reader.declared() }));
  const range = reader.is(T.OpenBracket) ? reader.recovering(() => reader.list()) : undefined;
  reader.recovering(() => refuseValue(reader));
  return { kind: "var", declarators, type, range };
}

function refuseValue(reader: Reader): void {
  if (!reader.is(T.Equals) && !reader.is(T.Assign)) return;
  const message =
    "A declaration gives no value, only a type. Assign one in a statement, or name a constant with `let`.";
  fail(T.spanOf(reader.peek()), "syntax", message);
}

function typeOf(name: Name, { language }: Environment): VariableType {
  const type = canonicalWord(name.text);
  if (language === "pint" && type === "prob") {
    fail(name, "type", "The variables of a .pint file are `real`, `int`, `nat` or `bool`.", [
      replacement(name, "real"),
    ]);
  }
  return knownWord(
    name,
    type,
    TYPES,
    "type",
    `Expected a type: ${alternatives(TYPES.keys())}.`,
  ) as VariableType;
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
