import { commands, window, type Uri } from "vscode";
import { SERVER_COMMANDS, type Target } from "../../server/src/lsp/protocol";
import { requireEditor } from "./languages";
import type { QueryStore } from "./query-store";

export async function runQuery(store: QueryStore): Promise<void> {
  await commands.executeCommand(SERVER_COMMANDS.run, targetAtCursor(store));
}

export async function runFile(file?: Uri): Promise<void> {
  await commands.executeCommand(SERVER_COMMANDS.run, { uri: requireEditor(file).document.uri.toString() });
}

export async function cancelAll(store: QueryStore): Promise<void> {
  await Promise.all(store.uris.map((uri) => commands.executeCommand(SERVER_COMMANDS.cancel, { uri })));
}

/** Asks which query the loops and hints are to follow, and runs it if need be. */
export async function chooseQuery(store: QueryStore, file?: Uri): Promise<void> {
  const { document } = requireEditor(file);
  const items = (store.get(document)?.queries ?? [])
    .filter(({ isAssertion }) => !isAssertion)
    .map(({ id, text, state }) => ({
      label: text,
      description: state === "idle" ? "not run" : state,
      id,
      command: state === "idle" || state === "stale" ? SERVER_COMMANDS.run : SERVER_COMMANDS.follow,
    }));
  const chosen = await window.showQuickPick(items, { placeHolder: "Show the invariants of which query?" });
  if (chosen)
    await commands.executeCommand(chosen.command, { uri: document.uri.toString(), query: chosen.id });
}

/** The query under the cursor, or else the next one, or else the last. */
export function targetAtCursor(store: QueryStore, file?: Uri): Target {
  const { document, selection } = requireEditor(file);
  const queries = store.get(document)?.queries ?? [];
  const { line, character } = selection.active;
  const query =
    queries.find(({ range: { end } }) => end.line === line && end.character >= character) ??
    queries.findLast(({ range: { end } }) => end.line === line) ??
    queries.find(({ range: { end } }) => end.line > line) ??
    queries.at(-1);
  if (!query)
    throw new Error("This file has no query. Add one, such as “find E(x);” or “interpolate phi, psi;”.");
  return { uri: document.uri.toString(), query: query.id };
}
