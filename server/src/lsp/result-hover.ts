/** Hovering a query shows its result. Hovering the program's first loop shows those of all the queries. */
import { MarkupKind, type Hover } from "vscode-languageserver";
import { loopsOf } from "../core/program";
import type { Picture } from "../explorer/exploration";
import { codeBlock, markdownReport, RULE } from "../report/markdown";
import { touches, type Span } from "../language/syntax/source";
import type { Snapshot } from "./boards";
import { rangeOf } from "./documents";
import type { Entry } from "./query-board";
import type { Finished } from "./runs";

type PlotOf = (finished: Finished) => Picture | undefined;

const MOST_RESULTS_ON_A_LOOP = 5;

export function resultHover(snapshot: Snapshot, offset: number, plotOf: PlotOf): Hover | undefined {
  const hover = (span: Span, parts: string[]): Hover | undefined =>
    parts.length === 0
      ? undefined
      : {
          range: rangeOf(snapshot, span),
          contents: { kind: MarkupKind.Markdown, value: parts.join(RULE) },
        };
  const entry = snapshot.entries.find(({ query }) => touches(query.span, offset));
  if (entry) return hover(entry.query.span, reportOf(snapshot, entry, plotOf));
  const keyword = firstLoopKeyword(snapshot);
  if (!keyword || !touches(keyword, offset)) return undefined;
  const finished = snapshot.entries.filter(({ progress }) => progress.kind === "finished");
  return hover(
    keyword,
    finished
      .slice(0, MOST_RESULTS_ON_A_LOOP)
      .map((it) =>
        [codeBlock(it.query.text, snapshot.text.languageId), ...reportOf(snapshot, it, plotOf)].join("\n\n"),
      ),
  );
}

function reportOf({ text }: Snapshot, { progress }: Entry, plotOf: PlotOf): string[] {
  if (progress.kind === "stale") return ["**stale**: the text has changed since this query ran."];
  if (progress.kind !== "finished") return [];
  return [markdownReport(progress.problem, progress.result, text.languageId, plotOf(progress))];
}

/** A result's invariant is that of the first outermost loop. */
function firstLoopKeyword({ analysis }: Snapshot): Span | undefined {
  const problem = analysis.queries[0]?.problem;
  const loop = problem?.kind === "expectation" ? loopsOf(problem.program)[0] : undefined;
  const start = loop && analysis.sites.get(loop.site)?.start;
  return start === undefined ? undefined : { start, end: start + "while".length };
}
