/** The syntax of Polar, another analyser that names its programs .prob. It is read into the same tree. */
import { and, any, compare, type Condition } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import { isInteger } from "../../program/distributions/needs";
import { lowerExpression, lowerExpressions } from "../semantics/terms";
import { fail } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import { emptySpan, spanning, type Span } from "../syntax/source";
import * as T from "../syntax/tokens";
import {
  allItems,
  allTerms,
  assignedNames,
  LEVEL,
  type Anatomy,
  type Call,
  type Item,
  type Name,
  type Row,
  type Term,
} from "../syntax/tree";
import type { Form } from "./form";
import type { Syntax } from "./table";

/** `x : Finite(0, 1)` */
interface TypePromise {
  readonly variable: Term;
  readonly isRange: boolean;
  readonly values: readonly Term[];
}

export const POLAR_TYPES: Form<{ readonly kind: "types"; readonly promises: readonly TypePromise[] }> = {
  keywords: {},
  topLevelName: "A `types` block",
  read(reader) {
    reader.take();
    const promises: TypePromise[] = [];
    while (reader.is(T.Colon, 2)) {
      const variable = reader.operand();
      reader.take();
      const type = reader.name("a type");
      if (type.text !== "Finite" && type.text !== "FiniteRange")
        fail(type, "polar", "Expected `Finite` or `FiniteRange`.");
      reader.expect(T.OpenParenthesis);
      promises.push({ variable, isRange: type.text === "FiniteRange", values: reader.terms() });
      reader.expect(T.CloseParenthesis);
    }
    readEnd(reader);
    return { kind: "types", promises };
  },
  lower({ promises }, { environment, promises: promised }) {
    for (const { variable: term, isRange, values } of promises) {
      const [variable, members] = [lowerExpression(term, environment), lowerExpressions(values, environment)];
      if (variable.kind !== "variable" || (isRange && members.length !== 2))
        fail(term, "polar", "Write `x : Finite(0, 1, 2)` or `x : FiniteRange(0, 2)`.");
      if (environment.variables.get(variable.name) !== "bool")
        promised.set(variable.name, membership(variable, members, isRange));
    }
  },
};

const BLOCK: Syntax = {
  read(reader) {
    const isOver = (): boolean =>
      reader.is(T.Else) || (/^(end|elif)$/.test(reader.peek().image) && !reader.startsItem(1));
    reader.nested("nesting", () => reader.partsUntil(isOver));
    return { kind: "block" };
  },
};

const WHILE: Syntax = {
  read(reader) {
    const condition = readHeaded(reader);
    readEnd(reader);
    return { kind: "while", condition, annotations: [] };
  },
};

const IF: Syntax = {
  read(reader) {
    const condition = readHeaded(reader);
    if (reader.peek().image === "elif") {
      reader.nested("branches", () => reader.link(undefined, IF));
      return { kind: "if", condition };
    }
    if (reader.accept(T.Else)) {
      reader.expect(T.Colon);
      reader.link(undefined, BLOCK);
    }
    readEnd(reader);
    return { kind: "if", condition };
  },
};

const ASSIGNMENT: Syntax = {
  read(reader) {
    const places = reader.separated(() => reader.target());
    reader.expect(T.Equals, "`=`");
    return { kind: "assign", places, operator: ":=", values: reader.separated(() => readValue(reader)) };
  },
};

/** Polar's blocks open with a colon and close with `end`. */
export function isPolarText(text: string): boolean {
  return /^[ \t]{0,80}while\b[^\n\r{};:]{1,500}:(?!=)/m.test(text) && /^[ \t]{0,80}end\b/m.test(text);
}

/** `/=` is Polar's `!=`. */
export function polarTokens(tokens: readonly T.Token[]): T.Token[] {
  const { tokenType, tokenTypeIdx } = T.tokenise("!=").tokens[0]!;
  return tokens.map((token) => (token.image === "/=" ? { ...token, tokenType, tokenTypeIdx } : token));
}

/** Nothing, for a token that starts none of Polar's own statements. */
export function polarSyntaxAt(token: T.Token, next: T.Token): Syntax | undefined {
  if (token.tokenType === T.While || token.tokenType === T.If) return token.tokenType === T.If ? IF : WHILE;
  if (token.tokenType !== T.Identifier) return undefined;
  if (next.image === "=" || next.tokenType === T.Comma) return ASSIGNMENT;
  return token.image === "types" ? POLAR_TYPES : undefined;
}

/** Declares each name where it first stands. A variable x that gets no first value starts at x0, if the file mentions that. */
export function withPolarDeclarations(items: readonly Item[]): Item[] {
  const program = items.filter(({ kind }) => kind !== "query");
  const names = new Map<string, Name>();
  for (const term of allTerms(allItems(program).flatMap(({ terms }) => terms)))
    if (term.kind === "name" && term.text !== "pi" && !names.has(term.text)) names.set(term.text, term);
  const promises = program.flatMap((item) => (item.kind === "types" ? item.promises : []));
  const bits = new Set(
    promises.filter(isBit).map(({ variable }) => variable.kind === "name" && variable.text),
  );
  const declarations = [...names.values()].map((name): Item => {
    const type = madeUp(bits.has(name.text) ? "bool" : "real", name);
    return { ...anatomyAt(name), kind: "var", declarators: [{ name }], declares: [name], type };
  });

  const assignedIn = (where: readonly Item[]): Set<string> =>
    new Set(assignedNames(where).map(({ text }) => text));
  const [assigned, initialised] = [
    assignedIn(program),
    assignedIn(program.filter(({ kind }) => kind !== "while")),
  ];
  const starts = [...assigned].flatMap((text): Item[] => {
    const symbol = names.get(`${text}0`);
    if (!symbol || initialised.has(text) || assigned.has(symbol.text)) return [];
    const [target, value] = [madeUp(text, symbol), madeUp(symbol.text, symbol)];
    return [
      {
        ...anatomyAt(symbol),
        kind: "assign",
        places: [target],
        operator: ":=",
        values: [value],
        terms: [target, value],
        targets: [target],
      },
    ];
  });
  return [...declarations, ...starts, ...items];
}

/** A keyword, a condition, a colon and the statements after it. */
function readHeaded(reader: Reader): Term {
  reader.take();
  const condition = reader.termOrMissing(() => {
    const term = reader.term();
    reader.expect(T.Colon);
    return term;
  });
  reader.link(undefined, BLOCK);
  return condition;
}

function readEnd(reader: Reader): void {
  if (!reader.acceptWord("end")) reader.refuse("`end`");
}

/** A term, a draw, or `a {p} b {q} c`. */
function readValue(reader: Reader): Term {
  let value = reader.term(LEVEL.sum, (term) => (term.kind === "call" ? drawOf(term) : term));
  if (!reader.is(T.OpenBrace)) return value;
  const rows: Row[] = [];
  const table = (): Term => ({
    kind: "table",
    rows,
    start: rows[0]!.value.start,
    end: T.endOf(reader.peek(0)),
  });
  while (reader.accept(T.OpenBrace)) {
    rows.push({ value, probability: reader.term() });
    reader.expect(T.CloseBrace);
    if (reader.startsLine() || reader.is(T.Comma)) return table();
    value = reader.term(LEVEL.sum);
  }
  rows.push({ value });
  return table();
}

/** Polar's distributions in Pinvar's terms. */
function drawOf(term: Call): Term {
  const { callee, operands, start, end } = term;
  const rooted = (): Term[] =>
    operands.map((operand, index) =>
      index === 1
        ? {
            ...spanning(operand, operand),
            kind: "call",
            callee: madeUp("sqrt", operand),
            operands: [operand],
          }
        : operand,
    );
  switch (callee.text) {
    case "Normal":
      return { ...term, operands: rooted() };
    case "TruncNormal":
      return { ...term, callee: { ...callee, text: "truncated_normal" }, operands: rooted() };
    case "DistExp":
      return { ...term, callee: { ...callee, text: "exponential" } };
    case "Beta": {
      const [unscaled, scale] = [{ ...term, operands: operands.slice(0, 2) }, operands[2]];
      return scale && operands.length === 3
        ? { kind: "chain", level: LEVEL.product, operands: [unscaled, scale], operators: ["*"], start, end }
        : term;
    }
    case "Categorical": {
      const rows = operands.map((probability, index) => ({
        value: { kind: "number", text: `${index}`, ...emptySpan(probability.start) } as const,
        probability,
      }));
      return rows.length > 0 ? { kind: "table", rows, start, end } : term;
    }
    default:
      return term;
  }
}

function membership(variable: Expression, members: readonly Expression[], isRange: boolean): Condition {
  if (!isRange) return any(members.map((member) => compare(variable, "==", member)));
  return and(compare(members[0]!, "<=", variable), compare(variable, "<=", members[1]!), isInteger(variable));
}

function isBit({ values }: TypePromise): boolean {
  return values.map((value) => value.kind === "number" && value.text).join() === "0,1";
}

/** A name that the text does not hold. */
function madeUp(text: string, { start }: Span): Name {
  return { kind: "name", text, ...emptySpan(start) };
}

function anatomyAt({ start, end }: Span): Anatomy {
  return { start, end, terms: [], parts: [], targets: [], declares: [], binds: [], boundFrom: Infinity };
}
