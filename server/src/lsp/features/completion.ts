import { CompletionItemKind as Kind, InsertTextFormat, type CompletionItem } from "vscode-languageserver";
import formulaSnippets from "../../../../syntaxes/pint.code-snippets.json";
import programSnippets from "../../../../syntaxes/prob.code-snippets.json";
import {
  DISTRIBUTIONS,
  FOLDS,
  FUNCTIONS,
  QUANTITIES,
  signatureText,
  TYPES,
  type Signature,
} from "../../language/semantics/builtins";
import { optionRules } from "../../language/semantics/options";
import { QUERY_VERBS } from "../../language/forms/query";
import { KEYWORDS } from "../../language/forms/table";

import * as T from "../../language/syntax/tokens";
import type { Document } from "../documents";
import { cursorAt, endsTerm, isInComment, type Cursor } from "./cursor";
import { roleOf, summaryOf, type Role } from "./definitions";

const NAME_KINDS: Record<Role, Kind> = {
  variable: Kind.Variable,
  array: Kind.Variable,
  index: Kind.Variable,
  constant: Kind.Constant,
  expression: Kind.Value,
  formula: Kind.Value,
};

/** Offers only what may stand at the cursor. The editor filters by what has been typed. */
export function completions(document: Document, offset: number, offersSnippets: boolean): CompletionItem[] {
  const { source } = document.analysis;
  const typed = source.tokens[T.tokenIndexAt(source.tokens, offset - 1)];
  const isTyping = typed !== undefined && typed.startOffset < offset;
  if (isInComment(source, offset) || (isTyping && typed.tokenType === T.Numeral)) return [];
  const start = isTyping && /^[\p{L}_]/u.test(typed.image) ? typed.startOffset : offset;
  const cursor = cursorAt(source, start);
  const { before, open } = cursor;
  const [first, last] = [before[0], before.at(-1)];
  if (!first || !last)
    return [...statementStarts(document, start), ...(offersSnippets ? snippets(document) : [])];
  if (last.tokenType === T.Tilde) return callables(DISTRIBUTIONS);
  if (first.tokenType === T.Var && open.length === 0) return inDeclaration(document, before);
  if (before.length === 1 && (first.tokenType === T.Let || first.image === "const" || TYPES.has(first.image)))
    return [];
  const inQuery =
    QUERY_VERBS.has(first.image) && open.length === 0 && before[1]?.tokenType !== T.Assign
      ? afterQueryStart(document, cursor)
      : undefined;
  if (inQuery) return inQuery;
  return endsTerm(last) ? [] : operands(document, cursor);
}

function statementStarts(document: Document, offset: number): CompletionItem[] {
  if (document.language === "pint") return keywords("var", "let", "interpolate", "prove");
  const { tokens } = document.analysis.source;
  const earlier = tokens.slice(0, T.tokenIndexAt(tokens, offset));
  const depth = earlier.reduce(
    (open, { tokenType }) => open + Number(tokenType === T.OpenBrace) - Number(tokenType === T.CloseBrace),
    0,
  );
  return [
    ...names(document, offset).filter(({ kind }) => kind === Kind.Variable),
    ...keywords("while", "if", "skip", "tick"),
    ...(earlier.at(-1)?.tokenType === T.CloseBrace ? keywords("else") : []),
    ...(depth > 0 ? [] : keywords("var", "let", "assume", "find", "prove", "bound")),
  ];
}

function inDeclaration({ language }: Document, before: readonly T.Token[]): CompletionItem[] {
  if (before.at(-2)?.tokenType === T.Colon) return keywords("in");
  if (before.at(-1)?.tokenType !== T.Colon) return [];
  const types = [...TYPES].filter(([type]) => language !== "pint" || type === "real");
  return types.map(([label, detail]) => ({ label, detail, kind: Kind.TypeParameter }));
}

/** Nothing, where an ordinary operand comes next. */
function afterQueryStart({ language }: Document, { before }: Cursor): CompletionItem[] | undefined {
  const last = before.at(-1)!;
  const clause = before.findLast(
    ({ image }) => image === "with" || image === "when" || image === "separates",
  )?.image;
  const rules = optionRules(language);
  if (before.length === 1 && language !== "pint") return callables(QUANTITIES);
  if (clause === "with" && (last.image === "with" || last.tokenType === T.Comma)) {
    const given = new Set(
      before.filter((_, index) => before[index + 1]?.image === "=").map(({ image }) => image),
    );
    const unused = [...rules].filter(([name]) => !given.has(name));
    return unused.map(([label, { description }]) => ({
      label,
      kind: Kind.Property,
      insertText: `${label} = `,
      documentation: description,
    }));
  }
  const words = clause === "with" && last.image === "=" && rules.get(before.at(-2)!.image)?.words;
  if (words)
    return [...words].map(([label, documentation]) => ({ label, kind: Kind.EnumMember, documentation }));
  if (!endsTerm(last)) return undefined;
  if (language !== "pint") return keywords(...["when", "with"].filter((word) => word !== clause));
  return clause === "with" ? [] : keywords(before[0]!.image === "prove" && !clause ? "separates" : "with");
}

function operands(document: Document, { before, open }: Cursor): CompletionItem[] {
  const indices = open.filter(({ index, commas }) => commas > 0 && before[index + 2]?.tokenType === T.In);
  return [
    ...indices.map(({ index }) => ({ label: before[index + 1]!.image, kind: Kind.Variable })),
    ...names(document, before[0]!.startOffset, QUERY_VERBS.has(before[0]!.image)),
    ...callables(FUNCTIONS),
    ...callables(FOLDS),
    ...keywords("pi", "true", "false"),
  ];
}

/** Those declared before the offset, or all of them in a query. */
function names(document: Document, offset: number, isInQuery = false): CompletionItem[] {
  const { environment } = document.analysis;
  return [...environment.names.scope]
    .filter(([, { node }]) => isInQuery || node.end <= offset)
    .map(([label, definition]) => ({
      label,
      kind: NAME_KINDS[roleOf(definition, environment)],
      detail: summaryOf(document, definition),
      // The file's own names come before the built-in ones.
      sortText: ` ${label}`,
    }));
}

function callables(signatures: ReadonlyMap<string, Signature>): CompletionItem[] {
  return [...signatures].map(([label, signature]) => ({
    label,
    kind: Kind.Function,
    detail: signatureText(label, signature),
    documentation: signature.description,
  }));
}

function keywords(...labels: string[]): CompletionItem[] {
  return labels.map((label) => ({ label, kind: Kind.Keyword, documentation: KEYWORDS.get(label) }));
}

function snippets({ language }: Document): CompletionItem[] {
  return Object.entries(language === "pint" ? formulaSnippets : programSnippets).map(([title, snippet]) => ({
    label: snippet.prefix,
    kind: Kind.Snippet,
    detail: title,
    documentation: snippet.description,
    insertText: snippet.body.join("\n"),
    insertTextFormat: InsertTextFormat.Snippet,
  }));
}
