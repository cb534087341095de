import { SymbolKind, type DocumentSymbol } from "vscode-languageserver";
import { spanning, type Span } from "../../language/syntax/source";
import type { Item } from "../../language/syntax/tree";
import { rangeOf, type Document } from "../documents";
import { excerpt, roleOf, summaryOf, type Role } from "./definitions";

const SYMBOL_KINDS: Record<Role, SymbolKind> = {
  variable: SymbolKind.Variable,
  array: SymbolKind.Array,
  index: SymbolKind.Variable,
  constant: SymbolKind.Constant,
  expression: SymbolKind.Function,
  formula: SymbolKind.Boolean,
};

/** The outline: variables, `let`s, loops within loops, and queries. */
export function documentSymbols(document: Document): DocumentSymbol[] {
  const { source, environment } = document.analysis;
  const symbol = (name: string, kind: SymbolKind, whole: Span, selection: Span): DocumentSymbol => ({
    name,
    kind,
    range: rangeOf(document, whole),
    selectionRange: rangeOf(document, selection),
  });
  const symbolsOf = (item: Item): DocumentSymbol[] => {
    if (item.kind === "query") return [symbol(excerpt(document, item), SymbolKind.Event, item, item.verb)];
    if (item.kind === "var" || item.kind === "let") {
      const names = item.kind === "let" ? [item.name] : item.declarators.map(({ name }) => name);
      return names.map((name) => {
        const definition = environment.names.meanings.get(name)!;
        const kind = SYMBOL_KINDS[roleOf(definition, environment)];
        return { ...symbol(name.text, kind, item, name), detail: summaryOf(document, definition) };
      });
    }
    const children = item.parts.flatMap(symbolsOf);
    if (item.kind !== "while") return children;
    const header = spanning(item, item.condition);
    return [{ ...symbol(excerpt(document, header), SymbolKind.Namespace, item, header), children }];
  };
  return source.items.flatMap(symbolsOf);
}
