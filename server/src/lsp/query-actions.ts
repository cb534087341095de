/** The code actions on a query. Some editors have no lenses, so there a query can be run from here. */
import { CodeActionKind, type CodeAction, type Range } from "vscode-languageserver";
import type { Snapshot } from "./boards";
import { NOTE_WRITE_BACK, SERVER_COMMANDS, type Target } from "./protocol";
import { writeBackActions } from "./write-back";

export function queryActions(snapshot: Snapshot, range: Range, isPinvarClient: boolean): CodeAction[] {
  const { text, entries } = snapshot;
  const [start, end] = [text.offsetAt(range.start), text.offsetAt(range.end)];
  const entry = entries.find(({ query: { span } }) => span.start <= end && start <= span.end);
  if (!entry) return [];
  const action = (title: string, command: string, target: Target): CodeAction => ({
    title,
    kind: CodeActionKind.Empty,
    command: { title, command, arguments: [target] },
  });
  const target = { uri: text.uri, query: entry.id };
  const controls =
    entry.progress.kind === "running"
      ? [action("Cancel this query", SERVER_COMMANDS.cancel, target)]
      : [
          action("Run this query", SERVER_COMMANDS.run, target),
          action("Run every query in this file", SERVER_COMMANDS.run, { uri: text.uri }),
        ];
  const writeBacks = writeBackActions(snapshot, entry);
  if (!isPinvarClient) return [...writeBacks, ...(entry.query.problem ? controls : [])];
  return writeBacks.map((action) => ({
    ...action,
    command: { title: action.title, command: NOTE_WRITE_BACK },
  }));
}
