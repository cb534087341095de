/** The lexical level of SMT-LIB 2.6. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The text of a symbol or a string is without its quotes, so `|x|` and `x` are one symbol. */
export type SExpression =
  | { readonly kind: "symbol" | "keyword" | "number" | "string"; readonly text: string; readonly span: Span }
  | List;

export interface List {
  readonly kind: "list";
  readonly items: readonly SExpression[];
  readonly span: Span;
}

export type ScriptErrorCode = "syntax" | "undeclared" | "type" | "unsupported" | "limit" | "no-answer";

export class ScriptError extends Error {
  readonly span: Span;

  constructor(
    { span }: { readonly span: Span },
    readonly code: ScriptErrorCode,
    message: string,
  ) {
    super(message);
    this.span = span;
  }
}

/** A fault that more text may mend. */
export class Unfinished extends ScriptError {
  constructor(span: Span, what: string) {
    super({ span }, "syntax", `This ${what} is never closed.`);
  }
}

/** Reads one top-level expression at a time, so that nothing after `(exit)` is looked at. The text starts at `offset`. */
export function* readExpressions(text: string, offset: number): Generator<SExpression> {
  const token = /\s+|;[^\r\n]*|[()]|\|[^|]*\||(?:"[^"]*")+|[^\s;()|"]+|[|"]/y;
  const open: { start: number; items: SExpression[] }[] = [];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [lexeme] = match;
    const span = { start: offset + match.index, end: offset + token.lastIndex };
    if (/^[\s;]/.test(lexeme)) continue;
    if (lexeme === "(") {
      open.push({ start: span.start, items: [] });
      continue;
    }
    const expression = lexeme === ")" ? closeList(open.pop(), span) : atom(lexeme, span);
    if (open.length > 0) open.at(-1)!.items.push(expression);
    else yield expression;
  }
  if (open[0]) throw new Unfinished({ start: open[0].start, end: open[0].start + 1 }, "parenthesis");
}

export function symbolOf(expression: SExpression): string {
  if (expression.kind === "symbol") return expression.text;
  throw new ScriptError(expression, "syntax", "Expected a symbol.");
}

export function itemsOf(expression: SExpression): readonly SExpression[] {
  if (expression.kind === "list") return expression.items;
  throw new ScriptError(expression, "syntax", "Expected a list in parentheses.");
}

/** The two parts of a binding or a parameter, such as `(x Real)`. */
export function pairOf(expression: SExpression): [string, SExpression] {
  const [name, value, surplus] = itemsOf(expression);
  if (name && value && !surplus) return [symbolOf(name), value];
  throw new ScriptError(expression, "syntax", "Expected a symbol and one more item in these parentheses.");
}

/** The symbol that a list starts with. */
export function headOf(expression: SExpression): string | undefined {
  const first = expression.kind === "list" ? expression.items[0] : undefined;
  return first?.kind === "symbol" ? first.text : undefined;
}

/** What follows the head of a list. There must be from `least` to `most` items. */
export function argumentsOf(list: List, least: number, most = least): SExpression[] {
  const given = list.items.slice(1);
  if (least <= given.length && given.length <= most) return given;
  const wanted = least === most ? least : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  const noun = (most === Infinity ? least : most) === 1 ? "argument" : "arguments";
  throw new ScriptError(list, "syntax", `${headOf(list)} takes ${wanted} ${noun}, not ${given.length}.`);
}

/** A short form for a message, such as `(Array Int Real)`. */
export function sketch(expression: SExpression, levels = 2): string {
  if (expression.kind !== "list") return expression.text;
  return levels > 0 ? `(${expression.items.map((item) => sketch(item, levels - 1)).join(" ")})` : "(…)";
}

function closeList(opened: { start: number; items: SExpression[] } | undefined, span: Span): List {
  if (!opened) throw new ScriptError({ span }, "syntax", "This parenthesis closes nothing.");
  return { kind: "list", items: opened.items, span: { start: opened.start, end: span.end } };
}

function atom(lexeme: string, span: Span): SExpression {
  if (lexeme === "|") throw new Unfinished(span, "quoted symbol");
  if (lexeme === '"') throw new Unfinished(span, "string");
  if (lexeme.startsWith("|")) return { kind: "symbol", text: lexeme.slice(1, -1), span };
  if (lexeme.startsWith('"'))
    return { kind: "string", text: lexeme.slice(1, -1).replaceAll('""', '"'), span };
  if (lexeme.startsWith(":")) return { kind: "keyword", text: lexeme, span };
  // The standard has no negative numerals, but Z3 and MathSAT read them.
  return { kind: /^-?\d+(\.\d*)?$/.test(lexeme) ? "number" : "symbol", text: lexeme, span };
}
