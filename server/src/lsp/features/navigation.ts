/** Go to definition, references and highlights. */
import { DocumentHighlightKind, type DocumentHighlight, type Location } from "vscode-languageserver";
import type { Definition } from "../../language/semantics/names";
import { touches, type Span } from "../../language/syntax/source";
import { assignedNames, type Name } from "../../language/syntax/tree";
import { rangeOf, type Document } from "../documents";

export interface Occurrence {
  readonly name: Name;
  readonly definition: Definition;
}

export function occurrenceAt({ analysis }: Document, offset: number): Occurrence | undefined {
  for (const [name, definition] of analysis.environment.names.meanings) {
    if (touches(name, offset)) return { name, definition };
  }
  return undefined;
}

/** The definition's own name and its uses, in source order. */
export function namesOf({ name, uses }: Definition): Name[] {
  return [name, ...uses].sort((a, b) => a.start - b.start);
}

export function definition(document: Document, offset: number): Location | undefined {
  const occurrence = occurrenceAt(document, offset);
  return occurrence && locationOf(document, occurrence.definition.name);
}

export function references(document: Document, offset: number, includesDeclaration: boolean): Location[] {
  const found = occurrenceAt(document, offset)?.definition;
  const names = found ? namesOf(found).filter((name) => includesDeclaration || name !== found.name) : [];
  return names.map((name) => locationOf(document, name));
}

export function highlights(document: Document, offset: number): DocumentHighlight[] {
  const found = occurrenceAt(document, offset)?.definition;
  if (!found) return [];
  const written = new Set([found.name, ...assignedNames(document.analysis.source.items)]);
  return namesOf(found).map((name) => ({
    range: rangeOf(document, name),
    kind: written.has(name) ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
}

function locationOf(document: Document, span: Span): Location {
  return { uri: document.text.uri, range: rangeOf(document, span) };
}
