import { LSPErrorCodes, ResponseError, type Range, type WorkspaceEdit } from "vscode-languageserver";
import { resolveNames, type Names } from "../../language/semantics/names";
import { parse } from "../../language/syntax/parse";
import { applyEdits, type Edit } from "../../language/syntax/source";
import { isName } from "../../language/syntax/tokens";
import { rangeOf, type Document } from "../documents";
import { workspaceEdit } from "./edits";
import { namesOf, occurrenceAt } from "./navigation";

export function prepareRename(document: Document, offset: number): Range | undefined {
  const occurrence = occurrenceAt(document, offset);
  return occurrence && rangeOf(document, occurrence.name);
}

/** Refuses a new name that would change what any name in the file means. */
export function rename(
  document: Document,
  offset: number,
  newName: string,
): WorkspaceEdit | ResponseError | undefined {
  const definition = occurrenceAt(document, offset)?.definition;
  if (!definition) return undefined;
  if (document.analysis.source.diagnostics.length > 0)
    return refusal("Fix the syntax errors first: they may hide uses of this name.");
  if (!isName(newName))
    return refusal(
      `“${newName}” is not a name. A name has letters, digits and _, starts with no digit, and is no keyword.`,
    );
  const edits = namesOf(definition).map((span) => ({ span, text: newName }));
  if (!keepsMeanings(document, edits)) return refusal(`“${newName}” already means something else here.`);
  return workspaceEdit(document, edits);
}

function keepsMeanings({ analysis: { source, environment } }: Document, edits: readonly Edit[]): boolean {
  const renamed = parse(applyEdits(source.text, edits), source.language);
  return (
    renamed.diagnostics.length === 0 && shapeOf(resolveNames(renamed, [])) === shapeOf(environment.names)
  );
}

/** A clash or a capture moves a use from one definition to another, or takes a definition out of scope. */
function shapeOf({ definitions, scope }: Names): string {
  return `${scope.size}: ${definitions.map(({ uses }) => uses.length).join()}`;
}

function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}
