/** One item that sums up the current file, and runs it or stops what is running. */
import { Disposable, StatusBarAlignment, window } from "vscode";
import type { QueryState, QueryStates } from "../../server/src/lsp/protocol";
import { currentEditor } from "./languages";
import type { QueryStore } from "./query-store";

export function showStatusBar(store: QueryStore): Disposable {
  const item = window.createStatusBarItem("pinvar.status", StatusBarAlignment.Left);
  item.name = "Pinvar";
  const update = (): void => {
    const editor = currentEditor();
    const look = lookOf(editor && store.get(editor.document), store.runningCount);
    if (!look) return item.hide();
    Object.assign(item, look);
    item.show();
  };
  return Disposable.from(item, store.onChange(update), window.onDidChangeActiveTextEditor(update));
}

interface Look {
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
}

function lookOf(states: QueryStates | undefined, runningCount: number): Look | undefined {
  if (runningCount > 0) {
    return {
      text: `$(loading~spin) Pinvar: ${runningCount} running`,
      tooltip: "Cancel",
      command: "pinvar.cancel",
    };
  }
  if (!states) return undefined;
  if (states.hasErrors) {
    return {
      text: "$(error) Pinvar: errors",
      tooltip: "Show the errors",
      command: "workbench.actions.view.problems",
    };
  }
  const counts = new Map<QueryState["state"], number>();
  for (const { state } of states.queries) counts.set(state, (counts.get(state) ?? 0) + 1);
  const tally = [...counts].map(([state, count]) => `${count} ${state === "idle" ? "not run" : state}`);
  return {
    text: `$(${iconOf(new Set(counts.keys()))}) Pinvar: ${tally.join(", ") || "no queries"}`,
    tooltip: "Run every query in this file",
    command: "pinvar.runFile",
  };
}

/** Success shows only when every query has it. */
function iconOf(states: ReadonlySet<QueryState["state"]>): string {
  if (states.has("refuted")) return "error";
  if (states.has("unknown") || states.has("inductive")) return "warning";
  return states.size === 0 || states.has("idle") || states.has("stale") ? "play" : "pass";
}
