import type { TextEdit, WorkspaceEdit } from "vscode-languageserver";
import type { Edit } from "../../language/syntax/source";
import { rangeOf, type Document } from "../documents";

export function textEdit(document: Document, { span, text }: Edit): TextEdit {
  return { range: rangeOf(document, span), newText: text };
}

export function workspaceEdit(document: Document, edits: readonly Edit[]): WorkspaceEdit {
  return { changes: { [document.text.uri]: edits.map((edit) => textEdit(document, edit)) } };
}
