/** Before each statement of each loop's body, the pre-expectation of one query's invariant. */
import { Range, type InlayHint } from "vscode-languageserver";
import { print } from "../algebra/print";
import { shortened } from "../report/summary";
import type { Snapshot } from "./boards";
import type { ExplorerJobs } from "./explorer-jobs";
import { excerpt } from "./features/definitions";
import { finishedOf, followedOf } from "./query-board";

const LONGEST_HINT = 60;

/** Hints stand only at the ends of lines, where they push no code aside. */
export async function inlayHints(snapshot: Snapshot, range: Range, jobs: ExplorerJobs): Promise<InlayHint[]> {
  const { text, analysis, entries } = snapshot;
  const followed = followedOf(entries);
  const [subject] = finishedOf(entries.filter((entry) => entry === followed));
  if (subject?.result.status !== "proved" && subject?.result.status !== "inductive") return [];
  const lineText = (line: number): string => text.getText(Range.create(line, 0, line + 1, 0)).trimEnd();
  const steps = (await jobs.annotations(subject)).flatMap(({ site, value }) => {
    const span = analysis.sites.get(site);
    if (!span) return [];
    const { line, character } = text.positionAt(span.start);
    const isFirst = line > 0 && lineText(line).slice(0, character).trim() === "";
    return { line, isFirst, statement: shortened(excerpt(snapshot, span), 24), value: print(value) };
  });
  const hints = new Map<number, InlayHint>();
  // The end of a line is for the statement that starts the next, or else for one within the line.
  for (const { line, isFirst, statement, value } of steps.toSorted((a, b) => +b.isFirst - +a.isFirst)) {
    const place = isFirst ? line - 1 : line;
    if (hints.has(place) || (!isFirst && steps.some((step) => step.line === line && step.isFirst))) continue;
    const details = steps
      .filter((step) => step.line === line)
      .map((it) => `before ${it.statement}: ${it.value}`);
    hints.set(place, {
      position: { line: place, character: lineText(place).length },
      label: `⟨${shortened(isFirst ? value : `before ${statement}: ${value}`, LONGEST_HINT)}⟩`,
      tooltip: [`The pre-expectation of the invariant for “${subject.query.text}”`, ...details].join("\n"),
      paddingLeft: true,
    });
  }
  return [...hints.values()].filter(
    ({ position: { line } }) => range.start.line <= line && line <= range.end.line,
  );
}
