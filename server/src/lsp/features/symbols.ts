import { SymbolKind, type DocumentSymbol } from "vscode-languageserver";
import { LOOP_KINDS } from "../../language/forms/loops";
import type { Span } from "../../language/syntax/source";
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

/** The outline: variables, `let`s, procedures, loops within loops, and queries. */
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
    const children = item.parts.flatMap(symbolsOf);
    if (item.declares.length > 0) {
      return item.declares.map((name) => {
        const definition = environment.names.meanings.get(name)!;
        const kind = SYMBOL_KINDS[roleOf(definition, environment)];
        const own = { ...symbol(name.text, kind, item, name), detail: summaryOf(document, definition) };
        return children.length > 0 ? { ...own, children } : own;
      });
    }
    if (!LOOP_KINDS.includes(item.kind)) return children;
    const header = {
      start: item.start,
      end: item.kind === "while" ? item.condition.end : item.parts[0]!.start,
    };
    return [{ ...symbol(excerpt(document, header), SymbolKind.Namespace, item, header), children }];
  };
  return source.items.flatMap(symbolsOf);
}
