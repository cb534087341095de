/** Steps through a failing run. The arrow keys move in a list, and the editor shows each step's values at its statement. */
import { TextEditorRevealType, ThemeColor, Uri, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { STEPS, type Step, type Target } from "../../server/src/lsp/protocol";
import { requireEditor } from "./languages";

export async function stepThrough(client: LanguageClient, target: Target): Promise<void> {
  const editor = requireEditor(Uri.parse(target.uri));
  const steps = await client.sendRequest<Step[]>(STEPS, target);
  if (steps.length === 0) throw new Error("This result has no failing run.");
  const items = steps.map(({ range, statement, values, isAfterGap }, index) => ({
    label: `${isAfterGap ? "… " : ""}${statement}`,
    description: values,
    note: `${values}${index === steps.length - 1 ? "  ✗ fails here" : ""}`,
    range: client.protocol2CodeConverter.asRange(range),
  }));
  const line = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("editor.stackFrameHighlightBackground"),
  });
  const values = window.createTextEditorDecorationType({
    after: {
      margin: "0 0 0 2em",
      color: new ThemeColor("editor.inlineValuesForeground"),
      backgroundColor: new ThemeColor("editor.inlineValuesBackground"),
    },
  });
  const show = ({ range, note }: (typeof items)[number]): void => {
    const { end } = editor.document.lineAt(range.start.line).range;
    editor.setDecorations(line, [range]);
    editor.setDecorations(values, [
      { range: range.with(end, end), renderOptions: { after: { contentText: note } } },
    ]);
    editor.revealRange(range, TextEditorRevealType.InCenter);
  };
  const chosen = await window.showQuickPick(items, {
    title: "A failing run, with the values before each statement",
    placeHolder: "↑ and ↓ step, Enter goes to the statement, and Escape ends",
    matchOnDescription: true,
    onDidSelectItem: (item) => show(item as (typeof items)[number]),
  });
  line.dispose();
  values.dispose();
  if (chosen)
    await window.showTextDocument(editor.document, {
      viewColumn: editor.viewColumn,
      selection: chosen.range,
    });
}
