import type { TextEdit } from "vscode-languageserver";
import { format } from "../../language/syntax/format/format";
import type { Document } from "../documents";
import { textEdit } from "./edits";

/** The editor's tab size is not used, so that the editor and `pinvar fmt` agree. */
export function formattingEdits(document: Document): TextEdit[] {
  const before = document.text.getText();
  const { text } = format(before, document.language);
  return text === before ? [] : [textEdit(document, { span: { start: 0, end: before.length }, text })];
}
