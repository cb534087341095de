/** Steps through a failing run with the arrow keys, and shows the values of each step at its statement. */
import {
  commands,
  Disposable,
  TextEditorRevealType,
  ThemeColor,
  Uri,
  window,
  workspace,
  type TextEditor,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { STEPS, type Step, type Target } from "../../server/src/lsp/protocol";
import { requireEditor } from "./languages";

export class Stepper {
  private readonly statement = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("editor.stackFrameHighlightBackground"),
  });
  private readonly values = window.createTextEditorDecorationType({
    after: {
      margin: "0 0 0 2em",
      color: new ThemeColor("editor.inlineValuesForeground"),
      backgroundColor: new ThemeColor("editor.inlineValuesBackground"),
    },
  });
  private readonly listeners = Disposable.from(
    this.statement,
    this.values,
    window.onDidChangeActiveTextEditor((editor) => editor !== this.run?.editor && this.end()),
    workspace.onDidChangeTextDocument(({ document }) => document === this.run?.editor.document && this.end()),
  );
  private run?: { readonly editor: TextEditor; readonly steps: readonly Step[]; index: number };

  constructor(private readonly client: LanguageClient) {}

  /** At the statement that fails. */
  async start(target: Target): Promise<void> {
    const { document, viewColumn } = requireEditor(Uri.parse(target.uri));
    const steps = await this.client.sendRequest<Step[]>(STEPS, target);
    if (steps.length === 0) throw new Error("This result has no failing run.");
    const editor = await window.showTextDocument(document, viewColumn);
    this.end();
    this.run = { editor, steps, index: steps.length - 1 };
    await commands.executeCommand("setContext", "pinvar.isStepping", true);
    this.move(0);
  }

  move(by: number): void {
    if (!this.run) return;
    const { editor, steps } = this.run;
    const index = (this.run.index = Math.max(0, Math.min(steps.length - 1, this.run.index + by)));
    const { values, isAfterGap } = steps[index]!;
    const range = this.client.protocol2CodeConverter.asRange(steps[index]!.range);
    const remark =
      index === steps.length - 1 ? "fails here" : isAfterGap ? "many steps later" : "before this";
    const contentText = `${values} · ${remark} · step ${index + 1} of ${steps.length} (↑ ↓ Esc)`;
    const { end } = editor.document.lineAt(range.start.line).range;
    editor.setDecorations(this.statement, [range]);
    editor.setDecorations(this.values, [
      { range: range.with(end, end), renderOptions: { after: { contentText } } },
    ]);
    editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
  }

  end(): void {
    if (!this.run) return;
    for (const type of [this.statement, this.values]) this.run.editor.setDecorations(type, []);
    this.run = undefined;
    void commands.executeCommand("setContext", "pinvar.isStepping", false);
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
