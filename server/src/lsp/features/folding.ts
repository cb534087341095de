import { FoldingRangeKind, type FoldingRange } from "vscode-languageserver";
import { allItems } from "../../language/syntax/tree";
import type { Document } from "../documents";

/** Blocks, statements of several lines, and runs of comment lines. A closing brace stays in view. */
export function foldingRanges({ text, analysis: { source } }: Document): FoldingRange[] {
  const lineOf = (offset: number): number => text.positionAt(offset).line;
  const ranges: FoldingRange[] = allItems(source.items)
    .filter((item) => item.kind === "block" || item.parts.length === 0)
    .map(({ kind, start, end }) => ({
      startLine: lineOf(start),
      endLine: lineOf(end) - Number(kind === "block"),
    }));
  let run: FoldingRange | undefined;
  for (const { startOffset } of source.comments) {
    const { line, character } = text.positionAt(startOffset);
    if (source.text.slice(startOffset - character, startOffset).trim() !== "") continue;
    if (run?.endLine === line - 1) run.endLine = line;
    else ranges.push((run = { startLine: line, endLine: line, kind: FoldingRangeKind.Comment }));
  }
  return ranges
    .filter(({ startLine, endLine }) => startLine < endLine)
    .sort((a, b) => a.startLine - b.startLine);
}
