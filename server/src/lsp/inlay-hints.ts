/** Before each statement of a loop's body, the pre-expectation of one query's invariant. */
import type { InlayHint, Position, Range } from "vscode-languageserver";
import { print } from "../algebra/print";
import { shortened } from "../report/summary";
import { touches } from "../language/syntax/source";
import type { Snapshot } from "./boards";
import type { ExplorerJobs } from "./explorer-jobs";
import { finishedOf } from "./query-board";

const LONGEST_AT_LINE_END = 80;
const LONGEST_IN_LINE = 32;

export async function inlayHints(snapshot: Snapshot, range: Range, jobs: ExplorerJobs): Promise<InlayHint[]> {
  const { text, analysis, entries } = snapshot;
  const chosenFirst = entries.toSorted((a, b) => Number(b.isChosen) - Number(a.isChosen));
  const subject = finishedOf(chosenFirst).find(
    ({ result }) => result.invariant && (result.status === "proved" || result.status === "inductive"),
  );
  if (!subject) return [];
  const annotations = await jobs.annotations(subject);
  const shown = { start: text.offsetAt(range.start), end: text.offsetAt(range.end) };
  const taken = new Set<number>();
  // An outer statement comes first, and keeps a place that it shares with its first part.
  return annotations.flatMap(({ site, value }) => {
    const start = analysis.sites.get(site)?.start;
    if (start === undefined || taken.has(start)) return [];
    taken.add(start);
    const lineEnd = endOfLineAbove(snapshot, text.positionAt(start));
    const position = lineEnd ?? text.positionAt(start);
    if (!touches(shown, text.offsetAt(position))) return [];
    return {
      position,
      label: `⟨${shortened(print(value), lineEnd ? LONGEST_AT_LINE_END : LONGEST_IN_LINE)}⟩`,
      tooltip: `The pre-expectation here of the invariant for “${subject.query.text}”: ${print(value)}`,
      paddingLeft: lineEnd !== undefined,
      paddingRight: lineEnd === undefined,
    };
  });
}

/** For a statement that starts its line, where a hint pushes no code aside. */
function endOfLineAbove({ text }: Snapshot, { line, character }: Position): Position | undefined {
  const before = text.getText({ start: { line, character: 0 }, end: { line, character } });
  if (line === 0 || before.trim() !== "") return undefined;
  const above = text.getText({ start: { line: line - 1, character: 0 }, end: { line, character: 0 } });
  return { line: line - 1, character: above.trimEnd().length };
}
