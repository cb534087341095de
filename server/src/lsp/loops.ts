/** The lens and the hover of every loop, which show its part in the proof of one query. */
import type { CodeLens, Command } from "vscode-languageserver";
import { isTruth } from "../algebra/condition";
import type { LoopOutline } from "../core/expectation-details";
import type { Site } from "../core/program";
import { LOOP_KINDS } from "../language/forms/loops";
import type { Span } from "../language/syntax/source";
import { allItems, type Item } from "../language/syntax/tree";
import { loopFacts, outlinesOf } from "../report/explain-loop";
import { codeBlock, markdownFact } from "../report/markdown";
import { plainText } from "../report/phrase";
import { shortened, summary } from "../report/summary";
import type { Snapshot } from "./boards";
import { rangeOf, type Document } from "./documents";
import { excerpt } from "./features/definitions";
import { CHOOSE_QUERY, SERVER_COMMANDS, SHOW_RESULT, type LoopPlace, type Target } from "./protocol";
import { followedOf, type Entry } from "./query-board";
import type { Finished } from "./runs";

const LONGEST_TITLE = 100;
const MOST_LOOP_LENSES = 200;

export function loopsIn({ analysis }: Document): Item[] {
  return allItems(analysis.source.items).filter(({ kind }) => LOOP_KINDS.includes(kind));
}

/** The loops that hold a statement, outermost first. A loop holds itself. */
export function loopsAround(document: Document, site: Site): Item[] {
  const start = document.analysis.sites.get(site)?.start ?? -1;
  return loopsIn(document).filter((loop) => loop.start <= start && start < loop.end);
}

export function placeOf(document: Document, site: Site): LoopPlace {
  const span = document.analysis.sites.get(site) ?? { start: 0, end: 0 };
  const depth = Math.max(0, loopsAround(document, site).length - 1);
  return { header: excerpt(document, span), range: rangeOf(document, span), depth };
}

export function keywordOf({ analysis }: Document, { start }: Item): Span {
  return { start, end: start + /^\w*/.exec(analysis.source.text.slice(start, start + 8))![0].length };
}

/** A loop has its lens from the start, so that no line jumps when a result comes or goes. */
export function loopLenses(snapshot: Snapshot, isPinvarClient: boolean): CodeLens[] {
  const { text } = snapshot;
  const entries = snapshot.entries.filter(({ query }) => !query.isAssertion);
  const entry = followedOf(entries);
  // The lens of an implied query stands on the loop already.
  if (!entry || entry.query.offer) return [];
  const target: Target = { uri: text.uri, query: entry.id };
  const next: Target = { uri: text.uri, query: entries[(entries.indexOf(entry) + 1) % entries.length]!.id };
  const chooser: Command = {
    title: `for “${shortened(entry.query.text, 30)}” ▾`,
    command: isPinvarClient ? CHOOSE_QUERY : SERVER_COMMANDS.follow,
    arguments: [isPinvarClient ? target : next],
  };
  const outlines = entry.progress.kind === "finished" ? outlinesByLoop(snapshot, entry.progress) : undefined;
  return loopsIn(snapshot)
    .slice(0, MOST_LOOP_LENSES)
    .flatMap((loop, index) => {
      const own: Command = {
        title: shortened(titleOf(entry, outlines?.get(loop)), LONGEST_TITLE),
        command: outlines && isPinvarClient ? SHOW_RESULT : SERVER_COMMANDS.run,
        arguments: [target],
      };
      const range = rangeOf(snapshot, keywordOf(snapshot, loop));
      return [own, ...(index === 0 && entries.length > 1 ? [chooser] : [])].map((command) => ({
        range,
        command,
      }));
    });
}

/** As Markdown. */
export function describeLoop(snapshot: Snapshot, loop: Item): string | undefined {
  const entry = followedOf(snapshot.entries);
  if (entry?.progress.kind !== "finished") return undefined;
  const { problem, result } = entry.progress;
  const outline = outlinesByLoop(snapshot, entry.progress).get(loop);
  const facts = outline ? loopFacts(outline, result).map(markdownFact) : [];
  return [
    facts.join("  \n") || "The result has no invariant for this loop.",
    codeBlock(
      `${entry.query.text};\n// ${summary(problem, result, 300).replaceAll("`", "")}`,
      snapshot.text.languageId,
    ),
  ].join("\n\n");
}

/** A loop in a procedure that is called twice shows its first call. */
function outlinesByLoop(
  document: Document,
  { problem, result }: Finished,
): Map<Item | undefined, LoopOutline> {
  const outlines = outlinesOf(problem, result).toReversed();
  return new Map(outlines.map((outline) => [loopsAround(document, outline.site).at(-1), outline]));
}

function titleOf({ progress }: Entry, outline: LoopOutline | undefined): string {
  if (progress.kind !== "finished") {
    return {
      idle: "Find the invariant",
      running: "Looking for the invariant…",
      stale: "Find the invariant again",
    }[progress.kind];
  }
  if (!outline || (!outline.invariant && isTruth(outline.support, true) && !outline.termination?.length)) {
    const { status, invariant, rule: ofProgram } = progress.result;
    const rule = invariant ? undefined : ofProgram;
    return status === "unknown" ? "No invariant found" : `No invariant needed${rule ? ` (${rule})` : ""}`;
  }
  const { label, phrase } = loopFacts(outline, progress.result)[0]!;
  return `${label}: ${plainText(phrase)}`;
}
