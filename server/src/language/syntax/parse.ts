import { enforceLimit } from "../../core/limits";
import { attempt, type Diagnostic } from "./diagnostic";
import { misleadingIndentation } from "./indentation";
import { Parser } from "./parser";
import type { Language } from "./source";
import { polarSyntax, smtLibSyntax } from "./syntax-errors";
import { tokenise, type Token } from "./tokens";
import type { Item } from "./tree";

export interface Parsed {
  readonly text: string;
  readonly language: Language;
  /** Without the comments. */
  readonly tokens: readonly Token[];
  readonly comments: readonly Token[];
  readonly items: readonly Item[];
  readonly diagnostics: readonly Diagnostic[];
}

let parser: Parser | undefined;

/** Reads what it can of a text. It never throws. */
export function parse(text: string, language: Language): Parsed {
  const refusals: Diagnostic[] = [];
  attempt(refusals, { start: 0, end: 1 }, () => enforceLimit("fileCharacters", text.length));
  const { tokens, comments } = tokenise(refusals.length > 0 ? "" : text);
  const source = { text, language, tokens, comments };
  parser ??= new Parser(false);
  const { items, diagnostics } = parser.read(text, tokens, language);
  if (diagnostics.length === 0)
    return { ...source, items, diagnostics: [...refusals, ...misleadingIndentation(text, tokens, items)] };
  const foreign = smtLibSyntax(text) ?? (language === "prob" && polarSyntax(text));
  return foreign ? { ...source, items: [], diagnostics: [foreign] } : { ...source, items, diagnostics };
}
