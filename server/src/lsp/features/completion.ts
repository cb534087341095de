import { CompletionItemKind as Kind, InsertTextFormat, type CompletionItem } from "vscode-languageserver";
import formulaSnippets from "../../../../syntaxes/pint.code-snippets.json";
import programSnippets from "../../../../syntaxes/prob.code-snippets.json";
import {
  DISTRIBUTIONS,
  FOLDS,
  FUNCTIONS,
  QUANTITIES,
  QUERY_NAMES,
  signatureText,
  TYPES,
  type Signature,
} from "../../language/semantics/builtins";
import { optionRules } from "../../language/semantics/options";
import { clauseSuits, QUERY_VERBS, verbsOf } from "../../language/forms/query";
import { CONNECTIVES, KEYWORDS, openingWordsWithin } from "../../language/forms/table";
import { isCallable } from "../../language/semantics/names";
import { expectationsAt } from "../../language/syntax/expectations";
import type { Language } from "../../language/syntax/source";
import * as T from "../../language/syntax/tokens";
import { allItems } from "../../language/syntax/tree";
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

/** Words that the parser passes over, and the formatter drops. */
const NOISE: ReadonlySet<string> = new Set(["do", "then", "above"]);

/** Opens the list again, for the value of the option that was just inserted. */
const SUGGEST = { title: "Suggest", command: "editor.action.triggerSuggest" };

export interface CompletionRequest {
  readonly offersSnippets?: boolean;
  readonly canSuggest?: boolean;
  /** Whether a typed space or `=` asks, and not the user. The list then opens only on a choice among a few words. */
  readonly isUnasked?: boolean;
}

/** Offers only what the grammar allows at the cursor. The editor filters by what has been typed. */
export function completions(
  document: Document,
  offset: number,
  request: CompletionRequest = {},
): CompletionItem[] {
  const { language, analysis } = document;
  const { source } = analysis;
  const typed = source.tokens[T.tokenIndexAt(source.tokens, offset - 1)];
  const isTyping = typed !== undefined && typed.startOffset < offset;
  if (isInComment(source, offset) || (isTyping && typed.tokenType === T.Numeral)) return [];
  const start = isTyping && /^[\p{L}_]/u.test(typed.image) ? typed.startOffset : offset;
  const cursor = cursorAt(source, start);
  const last = cursor.before.at(-1);
  if (last?.tokenType === T.Tilde) return callables(DISTRIBUTIONS);
  const values = optionValues(document, cursor, start);
  if (values) return values;
  if (request.isUnasked && last?.image !== "with" && !(last?.tokenType === T.Comma && hasOptions(cursor)))
    return [];

  const { words, name, item } = expectationsAt(source, start);
  if (name === "an option") return options(document, cursor, request);
  if (name === "a type") return types(language);
  if (name !== undefined || request.isUnasked) return [];
  const connectives = keywords(
    ...[...words].filter((word) => !NOISE.has(word) && suits(word, document, start)),
  );
  // On the line of an unfinished item, the user is not starting the next one.
  if (item && (!last || (item === "nested" && last.tokenType === T.CloseParenthesis)))
    return [...connectives, ...itemStarts(document, start, item === "top", request)];
  return last && !endsTerm(last) && words.size === 0 ? operands(document, cursor, start) : connectives;
}

/** A clause must fit its query, and `along` needs a system. */
function suits(word: string, { language, analysis: { queries, source } }: Document, offset: number): boolean {
  const verb = queries.findLast(({ span }) => span.start < offset)?.node.verb.text;
  if (word === "along" && !source.items.some(({ kind }) => kind === "system")) return false;
  const isInQuery = source.items.findLast(({ start }) => start < offset)?.kind === "query";
  return !isInQuery || clauseSuits(word, verb!, language);
}

function itemStarts(
  document: Document,
  offset: number,
  isAtTop: boolean,
  { offersSnippets }: CompletionRequest,
): CompletionItem[] {
  const around = allItems(document.analysis.source.items).filter(
    ({ start, end }) => start < offset && offset <= end,
  );
  const words = openingWordsWithin(document.language, isAtTop ? undefined : around).filter(
    (word) => !QUERY_VERBS.has(word) || verbsOf(document.language).includes(word),
  );
  const targets = document.language === "pint" ? [] : names(document, offset, false);
  return [
    ...targets.filter(({ kind }) => kind === Kind.Variable || kind === Kind.Method),
    ...keywords(...words),
    ...(offersSnippets ? snippets(document, isAtTop ? undefined : words) : []),
  ];
}

function types(language: Language): CompletionItem[] {
  const allowed = [...TYPES].filter(([type]) => language !== "pint" || type !== "prob");
  return allowed.map(([label, detail]) => ({ label, detail, kind: Kind.TypeParameter }));
}

function hasOptions({ before, open }: Cursor): boolean {
  return (
    open.length === 0 &&
    QUERY_VERBS.has(before[0]?.image ?? "") &&
    before.some(({ image }) => image === "with")
  );
}

function options(
  { language }: Document,
  { before }: Cursor,
  { canSuggest }: CompletionRequest,
): CompletionItem[] {
  const given = new Set(
    before.filter((_, index) => before[index + 1]?.image === "=").map(({ image }) => image),
  );
  const unused = [...optionRules(language)].filter(([name]) => !given.has(name));
  return unused.map(([label, { description, words }]) => ({
    label,
    kind: Kind.Property,
    insertText: `${label} = `,
    documentation: description,
    command: words && canSuggest ? SUGGEST : undefined,
  }));
}

function optionValues({ language }: Document, cursor: Cursor, offset: number): CompletionItem[] | undefined {
  const [name, sign] = cursor.before.slice(-2);
  const words = hasOptions(cursor) && sign?.image === "=" && optionRules(language).get(name!.image)?.words;
  if (!words) return undefined;
  const space = T.endOf(sign) === offset ? " " : "";
  return [...words].map(([label, documentation]) => ({
    label,
    kind: Kind.EnumMember,
    documentation,
    insertText: space + label,
  }));
}

function operands(document: Document, { before, open }: Cursor, offset: number): CompletionItem[] {
  const indices = open.filter(({ index, commas }) => commas > 0 && before[index + 2]?.tokenType === T.In);
  const isInQuery = QUERY_VERBS.has(before[0]!.image);
  const isOnProgram = document.language !== "pint";
  const asksQuantity =
    isOnProgram && isInQuery && !before.some(({ image }) => CONNECTIVES.has(image) && image !== "in");
  const queryNames = (...labels: string[]): CompletionItem[] =>
    labels.map((label) => ({ label, kind: Kind.Keyword, documentation: QUERY_NAMES.get(label) }));
  if (asksQuantity && before.length === 1) {
    const quantities = callables(QUANTITIES).filter(
      ({ label }) => label !== "distribution" || before[0]!.image === "find",
    );
    return [...quantities, ...(before[0]!.image === "prove" ? queryNames("terminates", "safe") : [])];
  }
  return [
    ...indices.map(({ index }) => ({ label: before[index + 1]!.image, kind: Kind.Variable })),
    ...names(document, isInQuery ? offset : before[0]!.startOffset, isInQuery),
    ...(asksQuantity && open.length === 0 ? callables(QUANTITIES) : []),
    ...(isOnProgram && isInQuery && open.length === 0 ? queryNames("infinity") : []),
    ...(asksQuantity && before.at(-2)?.image === "Pr" ? queryNames("fails", "accepted", "ert") : []),
    ...callables(FUNCTIONS),
    ...callables(FOLDS),
    ...(isOnProgram && !isInQuery && before[0]!.tokenType !== T.Let ? callables(DISTRIBUTIONS) : []),
    ...keywords("pi", "true", "false"),
  ];
}

/** Those that are in scope at the offset, or all of the top level in a query. */
function names(document: Document, offset: number, isInQuery: boolean): CompletionItem[] {
  const { environment, source } = document.analysis;
  const around = allItems(source.items).filter(({ start, end }) => start < offset && offset <= end);
  const locals = around
    .flatMap(({ binds, parts }) => [
      ...binds,
      ...parts.flatMap(({ end, declares }) => (end <= offset ? declares : [])),
    ])
    .flatMap((name) => environment.names.meanings.get(name) ?? []);
  const globals = [...environment.names.scope.values()].filter(({ node }) => isInQuery || node.end <= offset);
  return [...locals, ...globals].map((definition) => ({
    label: definition.name.text,
    kind:
      definition.node.kind === "proc" && isCallable(definition)
        ? Kind.Method
        : NAME_KINDS[roleOf(definition, environment)],
    detail: summaryOf(document, definition),
    // The file's own names come before the built-in ones.
    sortText: ` ${definition.name.text}`,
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

/** In a block, only those that start with one of the words, or with no keyword. */
function snippets({ language }: Document, words?: readonly string[]): CompletionItem[] {
  const fits = ({ prefix, body }: { prefix: string; body: string[] }): boolean =>
    !words ||
    (KEYWORDS.has(prefix)
      ? words.includes(prefix)
      : language !== "pint" && !KEYWORDS.has(/^\w*/.exec(body[0]!)![0]));
  const all = Object.entries(language === "pint" ? formulaSnippets : programSnippets);
  return all
    .filter(([, snippet]) => fits(snippet))
    .map(([title, snippet]) => ({
      label: snippet.prefix,
      kind: Kind.Snippet,
      detail: title,
      documentation: snippet.description,
      insertText: snippet.body.join("\n"),
      insertTextFormat: InsertTextFormat.Snippet,
    }));
}
