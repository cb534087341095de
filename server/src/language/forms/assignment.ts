/** Assignments and draws. */
import type { Expression } from "../../algebra/expression";
import { enforceLimit } from "../../core/limits";
import { elementAt } from "../semantics/arrays";
import { DISTRIBUTIONS } from "../semantics/builtins";
import { isDraw } from "../semantics/calls";
import { combine, lowerExpression } from "../semantics/terms";
import { assignAll, type Update } from "../semantics/updates";
import { alternatives, errorAt, fail, replacement } from "../syntax/diagnostic";
import type { Reader } from "../syntax/parser";
import { spanning } from "../syntax/source";
import * as T from "../syntax/tokens";
import { LEVEL, type Row, type Term } from "../syntax/tree";
import type { Form } from "./form";

export interface Assignment {
  readonly kind: "assign";
  readonly places: readonly Term[];
  /** `:=`, `~`, or the arithmetic operator of one such as `+=`. */
  readonly operator: string;
  readonly values: readonly Term[];
}

export const ASSIGNMENT: Form<Assignment> = {
  keywords: {},
  belongsIn: "programs",
  read(reader) {
    const places = reader.separated(() => reader.target());
    const token = reader.take();
    const operator = operatorOf(token, reader);
    const isStep = token.tokenType === T.Plus || token.tokenType === T.Minus;
    const readValues = (): Term[] =>
      places.length > 1 ? reader.separated(() => readValue(reader)) : [readValue(reader)];
    const values = isStep ? [readStep(token, reader)] : readValues();
    return { kind: "assign", places, operator, values };
  },
  lower(item, lowering) {
    const { environment } = lowering;
    const { places, operator, values } = item;
    enforceLimit("indexedElements", places.length);
    if (places.length !== values.length)
      fail(item, "arguments", `This assigns ${places.length} variables at once, so it needs as many values.`);
    const plain = operator === "~" && values.find((value) => !isDraw(value, environment));
    if (plain) {
      const message = `Expected a distribution: ${alternatives([...DISTRIBUTIONS.keys(), "{value: probability, …}"])}.`;
      fail(plain, "type", message, [
        replacement({ start: places.at(-1)!.end, end: values[0]!.start }, " := ", "Assign with :="),
      ]);
    }
    const update: Update = (index, cases, term) => {
      const old = (): Expression => (index ? elementAt(index, cases, environment) : cases[0]!.element);
      const operands = lowering.inOrder([old, () => lowerExpression(term, environment)]) as Expression[];
      return combine(operands, [operator], environment);
    };
    assignAll(places, values, lowering, operator === ":=" || operator === "~" ? undefined : update);
  },
};

/** A term, `{1: 1/3, 2: 2/3}` or `1 : 1/3 + 2 : 2/3`. */
export function readValue(reader: Reader): Term {
  const { startOffset: start } = reader.peek();
  const table = (rows: Row[]): Term => ({ kind: "table", rows, start, end: T.endOf(reader.peek(0)) });
  if (reader.accept(T.OpenBrace)) return table(readRows(reader));
  const first = reader.term();
  if (!reader.is(T.Colon)) return first;
  const rows = [{ value: first, probability: readWeight(reader) }];
  while (reader.accept(T.Plus)) rows.push({ value: reader.term(), probability: readWeight(reader) });
  return table(rows);
}

function operatorOf(token: T.Token, reader: Reader): string {
  if (token.tokenType === T.Equals) {
    const span = T.spanOf(token);
    if (token.image === "==")
      reader.report(
        errorAt(span, "syntax", "`==` compares. To assign, write `:=`.", [replacement(span, ":=")]),
      );
    reader.style(token, { text: ":=" });
    return ":=";
  }
  return token.tokenType === T.Assign ? ":=" : T.spellingOf(token)[0]!;
}

/** The second sign of `x++`. */
function readStep(first: T.Token, reader: Reader): Term {
  const second = reader.take();
  reader.style(first, { text: `${T.spellingOf(first)}=` });
  reader.style(second, { text: "1" });
  return { kind: "number", text: "1", ...T.spanOf(second) };
}

function readRows(reader: Reader): Row[] {
  const rows = reader.recovering(() => {
    const read = reader.separated(() => {
      if (reader.is(T.CloseBrace)) reader.refuse("a value and its probability");
      const value = reader.term();
      reader.expect(T.Colon, "`:` and a probability");
      return { value, probability: reader.term() };
    });
    reader.expect(T.CloseBrace);
    return read;
  });
  if (rows) return rows;
  reader.accept(T.CloseBrace);
  return [{ value: reader.missing(), probability: reader.missing() }];
}

/** A colon and a probability, which ends at a `+`. */
function readWeight(reader: Reader): Term {
  reader.expect(T.Colon, "`:` and a probability");
  const operands = reader.separated(() => reader.term(LEVEL.product), T.Minus);
  if (operands.length === 1) return operands[0]!;
  const operators = operands.slice(1).map(() => "-");
  return {
    kind: "chain",
    level: LEVEL.sum,
    operands,
    operators,
    ...spanning(operands[0]!, operands.at(-1)!),
  };
}
