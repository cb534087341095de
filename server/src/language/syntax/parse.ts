import { enforceLimit } from "../../core/limits";
import { isPolarText, polarTokens, withPolarDeclarations } from "../forms/polar";
import { commentedDivisors } from "./commented-divisor";
import { attempt, errorAt, type Diagnostic } from "./diagnostic";
import { misleadingIndentation } from "./indentation";
import { Parser } from "./parser";
import type { Language } from "./source";
import { smtLibSyntax } from "./syntax-errors";
import type { Style } from "./term-parser";
import { tokenise, type Token, type Tokenised } from "./tokens";
import type { Item } from "./tree";

export interface Parsed extends Tokenised {
  readonly language: Language;
  /** Whether a .prob file is in the syntax of Polar. */
  readonly isPolar?: boolean;
  readonly comments: readonly Token[];
  readonly items: readonly Item[];
  readonly diagnostics: readonly Diagnostic[];
  readonly styles: ReadonlyMap<Token, Style>;
}

let parser: Parser | undefined;

/** Reads what it can of a text. It never throws. */
export function parse(text: string, language: Language): Parsed {
  const refusals: Diagnostic[] = [];
  attempt(refusals, { start: 0, end: 1 }, () => enforceLimit("fileCharacters", text.length));
  const { tokens, comments } = tokenise(refusals.length > 0 ? "" : text);
  parser ??= new Parser(false);
  const source = { text, language, tokens, comments, ...parser.read(text, tokens, language) };
  const last = comments.at(-1);
  if (last?.image.startsWith("/*") && !last.image.slice(2).endsWith("*/")) {
    const start = last.startOffset;
    return {
      ...source,
      diagnostics: [errorAt({ start, end: start + 2 }, "syntax", "This comment has no closing `*/`.")],
    };
  }
  if (source.diagnostics.length === 0) {
    const misleading = [...misleadingIndentation(text, tokens, source.items), ...commentedDivisors(source)];
    return { ...source, diagnostics: [...refusals, ...misleading] };
  }
  if (language === "prob" && isPolarText(text)) {
    const own = polarTokens(tokens);
    const polar = parser.read(text, own, language, true);
    return { ...source, ...polar, tokens: own, items: withPolarDeclarations(polar.items), isPolar: true };
  }
  const foreign = smtLibSyntax(text);
  return foreign ? { ...source, items: [], diagnostics: [foreign] } : source;
}
