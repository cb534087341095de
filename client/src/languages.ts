import { window, type TextEditor, type Uri } from "vscode";
import { LANGUAGES } from "../../server/src/language/syntax/source";

export const LANGUAGE_IDS = LANGUAGES.map((language) => `pinvar-${language}`);

/**
 * The editor that a command acts on. A button in a title bar names its file. While the result panel has the
 * focus, it is the editor beside it.
 */
export function currentEditor(file?: Uri): TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = window;
  const editors = [
    ...(activeTextEditor ? [activeTextEditor] : []),
    ...(file || !activeTextEditor ? visibleTextEditors : []),
  ];
  return editors.find(
    ({ document }) =>
      LANGUAGE_IDS.includes(document.languageId) && (!file || `${document.uri}` === `${file}`),
  );
}

export function requireEditor(file?: Uri): TextEditor {
  const editor = currentEditor(file);
  if (!editor) throw new Error("Open a .pint, .prob or .pgcl file first.");
  return editor;
}
