import { window, type TextEditor } from "vscode";
import { LANGUAGES } from "../../server/src/language/syntax/source";

export const LANGUAGE_IDS = LANGUAGES.map((language) => `pinvar-${language}`);

/** The editor that a command acts on. While the result panel has the focus, it is the one beside it. */
export function currentEditor(): TextEditor | undefined {
  const editors = window.activeTextEditor ? [window.activeTextEditor] : window.visibleTextEditors;
  return editors.find(({ document }) => LANGUAGE_IDS.includes(document.languageId));
}

export function requireEditor(): TextEditor {
  const editor = currentEditor();
  if (!editor) throw new Error("Open a .pint, .prob or .pgcl file first.");
  return editor;
}
