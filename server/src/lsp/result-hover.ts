/** Hovering a query shows its result, and hovering a loop's keyword its invariant. */
import { MarkupKind, type Hover } from "vscode-languageserver";
import type { Picture } from "../explorer/exploration";
import { touches, type Span } from "../language/syntax/source";
import { markdownReport } from "../report/markdown";
import type { Snapshot } from "./boards";
import { rangeOf } from "./documents";
import { describeLoop, keywordOf, loopsIn } from "./loops";
import type { Entry } from "./query-board";
import type { Finished } from "./runs";

type PlotOf = (finished: Finished) => Picture | undefined;

export function resultHover(snapshot: Snapshot, offset: number, plotOf: PlotOf): Hover | undefined {
  const hover = (span: Span, value: string | undefined): Hover | undefined =>
    value ? { range: rangeOf(snapshot, span), contents: { kind: MarkupKind.Markdown, value } } : undefined;
  const loop = loopsIn(snapshot).find((loop) => touches(keywordOf(snapshot, loop), offset));
  if (loop) return hover(keywordOf(snapshot, loop), describeLoop(snapshot, loop));
  const entry = snapshot.entries.find(({ query }) => touches(query.span, offset));
  return entry && hover(entry.query.span, reportOf(snapshot, entry, plotOf));
}

function reportOf({ text }: Snapshot, { progress }: Entry, plotOf: PlotOf): string | undefined {
  if (progress.kind === "stale") return "**stale**: the text has changed since this query ran.";
  if (progress.kind !== "finished") return undefined;
  return markdownReport(progress.problem, progress.result, text.languageId, plotOf(progress));
}
