/** The lenses above a query: what can be done with it, and how far it is. */
import type { CodeLens, Command } from "vscode-languageserver";
import type { Status } from "../core/result";
import { interimText } from "../report/interim";
import { shortened, summary } from "../report/summary";
import type { Snapshot } from "./boards";
import { hasErrors, rangeOf } from "./documents";
import type { EditorQuery } from "./implied-queries";
import { SERVER_COMMANDS, SHOW_RESULT, STEP_THROUGH, type Target } from "./protocol";
import type { Entry } from "./query-board";
import type { Finished } from "./runs";
import { traceOf } from "./traces";

type Icon = Status | "run" | "running" | "stale";

/** A character for any editor, and an icon of VS Code's. */
const ICONS: Record<Icon, readonly [string, string]> = {
  run: ["▶", "$(play)"],
  running: ["…", "$(loading~spin)"],
  stale: ["↻", "$(history)"],
  proved: ["✓", "$(pass-filled)"],
  pac: ["≈", "$(pass)"],
  inductive: ["!", "$(warning)"],
  refuted: ["✗", "$(error)"],
  unknown: ["?", "$(question)"],
};

const LONGEST_TITLE = 120;
const LONGEST_REASON = 64;

export function lenses(snapshot: Snapshot, isPinvarClient: boolean): CodeLens[] {
  return snapshot.entries.flatMap((entry) => {
    const range = rangeOf(snapshot, entry.query.span);
    return commandsOf(snapshot, entry, isPinvarClient).map((command) => ({ range, command }));
  });
}

function commandsOf(snapshot: Snapshot, { id, query, progress }: Entry, isPinvarClient: boolean): Command[] {
  const target: Target = { uri: snapshot.text.uri, query: id };
  const lens = (icon: Icon | undefined, title: string, command: string): Command => ({
    title: icon ? withIcon(icon, title, isPinvarClient) : title,
    command,
    arguments: [target],
  });
  const { run, cancel } = SERVER_COMMANDS;
  if (progress.kind === "running") {
    const interim = interimText(progress.problem, progress.interim);
    return [lens("running", `Running${interim && `: ${interim}`} (click to cancel)`, cancel)];
  }
  if (hasErrors(snapshot)) {
    const title = `${progress.kind === "stale" ? "Stale. " : ""}Fix the errors to run this query`;
    return [lens("stale", title, run)];
  }
  if (progress.kind === "idle") return [lens("run", query.offer ?? "Run", run)];
  if (progress.kind === "stale") return [lens("stale", "Stale. Run again", run)];
  const { problem, result } = progress;
  const outcome = summaryOf(query, progress, LONGEST_TITLE);
  if (!isPinvarClient) return [lens(result.status, outcome, run)];
  const stepping =
    traceOf(progress).length > 0 ? [lens(undefined, "Step through the run", STEP_THROUGH)] : [];
  if (result.status !== "unknown") return [lens(result.status, outcome, SHOW_RESULT), ...stepping];
  // A lens does not wrap, so a long reason would push its advice and the links out of sight.
  const tooltip = summary(problem, result, Infinity);
  const title =
    tooltip.length <= LONGEST_REASON ? tooltip : shortened(tooltip.split(/(?<=\.) /)[0]!, LONGEST_REASON);
  return [
    { ...lens("unknown", title, SHOW_RESULT), tooltip },
    ...(title === tooltip ? [] : [{ ...lens(undefined, "What to try", SHOW_RESULT), tooltip }]),
    ...stepping,
    lens(undefined, "Run again", run),
  ];
}

/** The verdict of an `assert` needs no quantity. */
export function summaryOf(
  { isAssertion }: EditorQuery,
  { problem, result }: Finished,
  longest: number,
): string {
  return isAssertion && result.status === "proved"
    ? "proved: no run fails here"
    : summary(problem, result, longest);
}

/** VS Code drops a plain space after an icon. */
function withIcon(icon: Icon, title: string, isPinvarClient: boolean): string {
  const [character, codicon] = ICONS[icon];
  return isPinvarClient ? `${codicon}\u200b ${title}` : `${character} ${title}`;
}
