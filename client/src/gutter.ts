/** One mark for each query that has run, on its first line. */
import { DecorationRangeBehavior, Disposable, Range, Uri, window } from "vscode";
import type { QueryState } from "../../server/src/lsp/protocol";
import type { QueryStore } from "./query-store";

const MARKED: readonly QueryState["state"][] = [
  "running",
  "stale",
  "proved",
  "pac",
  "inductive",
  "refuted",
  "unknown",
];

export function showGutterMarks(extensionUri: Uri, store: QueryStore): Disposable {
  const marks = MARKED.map((state) => ({
    state,
    type: window.createTextEditorDecorationType({
      gutterIconPath: Uri.joinPath(extensionUri, "client/media/gutter", `${state}.svg`),
      gutterIconSize: "75%",
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
    }),
  }));
  const update = (): void => {
    for (const editor of window.visibleTextEditors) {
      const states = store.get(editor.document);
      // The places are those of an older text, and newer ones are on their way.
      if (states && states.version !== editor.document.version) continue;
      for (const { state, type } of marks) {
        const starts = (states?.queries ?? [])
          .filter((query) => query.state === state)
          .map(({ range }) => range.start);
        editor.setDecorations(
          type,
          starts.map(({ line, character }) => new Range(line, character, line, character)),
        );
      }
    }
  };
  return Disposable.from(
    ...marks.map(({ type }) => type),
    store.onChange(update),
    window.onDidChangeVisibleTextEditors(update),
  );
}
