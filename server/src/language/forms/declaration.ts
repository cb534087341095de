/** `var x: nat in [0, 10]`, and `nat x [0, 10]` as other tools write it. */
import { and, compare, isTruth } from "../../algebra/condition";
import { variable, type Expression } from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";
import { enforceLimit } from "../../core/limits";
import { typeBounds, VARIABLE_TYPES, type VariableType } from "../../core/variables";
import { count } from "../../core/words";
import { canonicalWord, TYPES } from "../semantics/builtins";
import { purely, variableNamed, type Environment } from "../semantics/environment";
import type { Lowering } from "../semantics/lowering";
import { lowerExpression, lowerInteger } from "../semantics/terms";
import { assignTerm } from "../semantics/updates";
import { alternatives, fail, insertion, replacement, withinLimits } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import { knownWord } from "../syntax/spelling";
import * as T from "../syntax/tokens";
import type { IndexRange, List, Name, Term } from "../syntax/tree";
import { readValue } from "./assignment";
import type { Form } from "./form";

interface Declaration {
  readonly kind: "var";
  readonly declarators: readonly Declarator[];
  /** Missing after a syntax error. */
  readonly type?: Name;
  readonly range?: List;
  /** Its initialiser. */
  readonly value?: Term;
  readonly isInput?: boolean;
}

interface Declarator {
  readonly name: Name;
  readonly indices?: IndexRange;
}

export const DECLARATION: Form<Declaration> = {
  keywords: { var: "Declares variables, and may give them a first value." },
  synonyms: [...VARIABLE_TYPES, "nparam", "rparam"],
  connectives: { in: "Gives a closed range." },
  opens: (word, next) => word === "var" || next.tokenType === T.Identifier,
  read: (reader) => (reader.accept(T.Var) ? readNamesFirst(reader) : readTypeFirst(reader)),
  lower(item, lowering) {
    const { environment, isAtTop } = lowering;
    const { declarators, type: typeName, isInput, range, value } = item;
    if (!typeName) return;
    const type = typeOf(typeName, environment);
    const names = purely(environment, () =>
      declarators.flatMap((declarator) => declare(declarator, type, lowering)),
    );
    if (isAtTop) for (const name of names) environment.places.set(name, environment.places.size);
    if (isInput) for (const name of names) environment.inputs.add(name);
    if (environment.language === "pint" && (value || !isAtTop))
      fail(
        value ?? item,
        "misplaced",
        value
          ? "A variable of a formula has no value. Name one with `let`."
          : "A declaration belongs at the top level.",
      );
    if (!value && !isAtTop) {
      const first = type === "bool" ? "false" : type === "prob" ? "1/2" : "0";
      fail(
        item,
        "misplaced",
        "Inside a block, a variable is local and needs a first value. An unknown belongs at the top level.",
        [insertion(item.end, ` := ${first}`)],
      );
    }
    const bounds = range && purely(environment, () => boundsOf(range, type, environment));
    const listed = value?.kind === "list" && value.elements.length > 1 ? value.elements : undefined;
    if (listed && listed.length !== names.length)
      fail(value!, "range", `This lists ${listed.length} values for ${count(names.length, "element")}.`);
    for (const [index, name] of names.entries()) {
      if (value && isAtTop) lowering.initialised.add(name);
      if (value) lowering.scoped(item, false, () => assignTerm(name, listed?.[index] ?? value, lowering));
      else if (bounds)
        environment.ranges.set(
          name,
          and(compare(bounds[0], "<=", variable(name)), compare(variable(name), "<=", bounds[1])),
        );
    }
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
      reader.arrays.add(name.text);
      declarators.splice(-1, 1, { name, indices: reader.indexRange() });
      reader.expect(T.CloseBracket);
    });
    refuseMissingType(reader);
    reader.expect(T.Colon, "`:` and a type");
    const type = reader.name("a type");
    if (reader.is(T.OpenBracket) && !reader.startsLine())
      fail(
        T.spanOf(reader.peek()),
        "syntax",
        "Write an array as `var a[1..3]: nat`, and a range as `var x: nat in [0, 9]`.",
      );
    const hasRange = reader.accept(T.In);
    if (hasRange && !reader.is(T.OpenBracket)) reader.refuse("a closed range such as `[0, 1]`");
    const range = hasRange && reader.list();
    return { type, range, value: readInitialiser(reader) };
  });
  return { kind: "var", declarators, ...rest };
}

function readTypeFirst(reader: Reader): Declaration {
  const type = reader.name();
  const declarators = reader.separated(() => ({ name: reader.declared() }));
  const range = reader.is(T.OpenBracket) ? reader.recovering(() => reader.list()) : undefined;
  return { kind: "var", declarators, type, range, value: readInitialiser(reader) };
}

function readInitialiser(reader: Reader): Term | undefined {
  const operator = reader.accept(T.Assign) ?? reader.accept(T.Tilde) ?? reader.accept(T.Equals);
  if (!operator) return undefined;
  reader.style(operator, { text: ":=" });
  reader.initialise();
  return reader.termOrMissing(() => readValue(reader));
}

function refuseMissingType(reader: Reader): void {
  if (!reader.is(T.Equals) && !reader.is(T.Assign)) return;
  const fixes = ["int", "real", "bool"].map((type) => insertion(T.endOf(reader.peek(0)), `: ${type}`));
  fail(
    T.spanOf(reader.peek()),
    "syntax",
    "A variable needs a type before its value. Name a constant with `let`.",
    fixes,
  );
}

const FOREIGN_TYPES = [
  [/^(float|double|number|ℝ)$/i, "real"],
  [/^(integer|long|ℤ)$/i, "int"],
  [/^(natural|uint|unsigned|ℕ)$/i, "nat"],
  [/^boolean$/i, "bool"],
] as const;

export function typeOf(name: Name, { language }: Environment): VariableType {
  const type = canonicalWord(name.text);
  if (language === "pint" && type === "prob") {
    fail(name, "type", "The variables of a .pint file are `real`, `int`, `nat` or `bool`.", [
      replacement(name, "real"),
    ]);
  }
  const meant = FOREIGN_TYPES.find(([pattern]) => pattern.test(type))?.[1];
  if (meant) fail(name, "type", `Write this type as \`${meant}\`.`, [replacement(name, meant)]);
  return knownWord(
    name,
    type,
    TYPES,
    "type",
    `Expected a type: ${alternatives(TYPES.keys())}.`,
  ) as VariableType;
}

/** Gives the names of the variables that it adds. */
function declare({ name, indices }: Declarator, type: VariableType, lowering: Lowering): string[] {
  const { environment, isAtTop } = lowering;
  const { variables, bindings, names } = environment;
  const definition = names.meanings.get(name)!;
  const add = (text: string): string => {
    if (!isAtTop) return lowering.local(text.replace(/\[-?(.*)]/, "_$1"), type);
    variables.set(text, type);
    return text;
  };
  if (!indices) {
    withinLimits(name, () => enforceLimit("variables", variables.size + 1));
    const own = add(name.text);
    bindings.set(definition, { kind: "variable", value: variableNamed(own) });
    return [own];
  }
  const low = lowerInteger(indices.low, environment, "The first index");
  const length = Number(lowerInteger(indices.high, environment, "The last index") - low + 1n);
  if (length < 1) fail(indices, "range", "This array is empty: its first index is past its last.");
  withinLimits(indices, () => enforceLimit("variables", variables.size + length));
  const elements = Array.from({ length }, (_, offset) => add(`${name.text}[${low + BigInt(offset)}]`));
  bindings.set(definition, { kind: "array", name: name.text, low, elements: elements.map(variableNamed) });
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
