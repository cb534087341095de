/** Before each statement of each loop's body, the pre-expectation of one query's invariant, or where that fails. */
import { Range, type InlayHint } from "vscode-languageserver";
import { entryOf } from "../algebra/collections";
import { print } from "../algebra/print";
import type { InductionFailure } from "../core/expectation-details";
import type { Problem } from "../core/problem";
import type { Site } from "../core/program";
import { pointText } from "../core/variables";
import type { Annotation } from "../explorer/annotations";
import { inductionFailureFact } from "../report/explain-expectation";
import { plainText } from "../report/phrase";
import { shortened } from "../report/summary";
import type { Snapshot } from "./boards";
import type { ExplorerJobs } from "./explorer-jobs";
import { excerpt } from "./features/definitions";
import { loopsIn } from "./loops";
import { finishedOf, followedOf } from "./query-board";

/** A hint ends by this column, unless that would leave too little of it. */
const LAST_COLUMN = 80;
const SHORTEST_HINT = 24;

/** Hints stand only at the ends of lines, where they push no code aside. */
export async function inlayHints(snapshot: Snapshot, range: Range, jobs: ExplorerJobs): Promise<InlayHint[]> {
  const { entries } = snapshot;
  const followed = followedOf(entries);
  const [subject] = finishedOf(entries.filter((entry) => entry === followed));
  if (!subject) return [];
  const annotations = await jobs.annotations(subject);
  const { inductionFailures: [failure] = [] } = subject.result;
  const hints = failure
    ? failureHints(snapshot, subject.problem, failure, annotations)
    : calculusHints(snapshot, subject.query.text, annotations);
  return hints.filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line);
}

/** The state at the loop's header, and at each statement the values that it gives from there. */
function failureHints(
  snapshot: Snapshot,
  problem: Problem,
  failure: InductionFailure,
  annotations: readonly Annotation[],
): InlayHint[] {
  const lineOf = (site: Site): number =>
    snapshot.text.positionAt(snapshot.analysis.sites.get(site)?.start ?? 0).line;
  const lines = new Map([
    [lineOf(failure.site), new Map([["", new Set([`✗ from ${pointText(failure.state)}`])]])],
  ]);
  for (const { site, target, value } of annotations) {
    const onLine = entryOf(lines, lineOf(site), () => new Map());
    entryOf(onLine, `${target} = `, () => new Set<string>()).add(print(value));
  }
  const tooltip = plainText(inductionFailureFact(failure, problem).phrase);
  return [...lines].map(([line, targets]) => {
    const label = [...targets].map(([target, values]) => target + [...values].join(" or ")).join("; ");
    return hintAt(snapshot, line, shortened(label, roomAt(snapshot, line)), tooltip);
  });
}

function calculusHints(snapshot: Snapshot, query: string, annotations: readonly Annotation[]): InlayHint[] {
  const { text, analysis } = snapshot;
  const loopStarts = new Set(loopsIn(snapshot).map(({ start }) => start));
  const steps = annotations.flatMap(({ site, value }) => {
    const span = analysis.sites.get(site);
    // The lens of an inner loop says the same.
    if (!span || loopStarts.has(span.start)) return [];
    const { line, character } = text.positionAt(span.start);
    const isFirst = line > 0 && lineText(snapshot, line).slice(0, character).trim() === "";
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
    const label = `⟨${shortened(isFirst ? value : `before ${statement}: ${value}`, roomAt(snapshot, place))}⟩`;
    hints.set(
      place,
      hintAt(
        snapshot,
        place,
        label,
        [`The pre-expectation of the invariant for “${query}”`, ...details].join("\n"),
      ),
    );
  }
  return [...hints.values()];
}

function hintAt(snapshot: Snapshot, line: number, label: string, tooltip: string): InlayHint {
  return {
    position: { line, character: lineText(snapshot, line).length },
    label,
    tooltip,
    paddingLeft: true,
  };
}

function roomAt(snapshot: Snapshot, line: number): number {
  return Math.max(SHORTEST_HINT, LAST_COLUMN - lineText(snapshot, line).length);
}

function lineText({ text }: Snapshot, line: number): string {
  return text.getText(Range.create(line, 0, line + 1, 0)).trimEnd();
}
