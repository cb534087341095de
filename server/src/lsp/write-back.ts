/** Writes a proved result into the file as a `prove` query. */
import { CodeActionKind, type CodeAction } from "vscode-languageserver";
import { print } from "../algebra/print";
import { emptySpan, lineBreakOf, type Span } from "../language/syntax/source";
import { oneLine } from "../language/syntax/tokens";
import type { Snapshot } from "./boards";
import { workspaceEdit } from "./features/edits";
import type { Entry } from "./query-board";

export function writeBackActions(snapshot: Snapshot, entry: Entry): CodeAction[] {
  const claim = claimOf(snapshot, entry);
  if (!claim || snapshot.entries.some(({ query }) => question(query.text) === question(claim))) return [];
  const action = (title: string, span: Span, newText: string): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    edit: workspaceEdit(snapshot, [{ span, text: newText }]),
  });
  const text = snapshot.text.getText();
  const { span, extraQuery } = entry.query;
  // A comment stays on the line of its query.
  const rest = /^[^\S\r\n]*(?:(?:\/\/|#)[^\r\n]*)?/.exec(text.slice(span.end))![0];
  const place = extraQuery === undefined ? span.end + rest.length : text.trimEnd().length;
  const addition = action("Add the result as a prove query", emptySpan(place), lineBreakOf(text) + claim);
  return extraQuery === undefined
    ? [addition, action("Replace with a prove query", span, claim)]
    : [addition];
}

/** The same for two queries that differ only in spacing and options. */
function question(query: string): string {
  return query.replace(/\swith\s.*|[\s;]/g, "");
}

/** The options of the query steer a search, which the claim no longer needs. Only its timeout stays. */
function claimOf({ analysis }: Snapshot, { query, progress }: Entry): string | undefined {
  if (progress.kind !== "finished") return undefined;
  const { problem, result } = progress;
  const isClaim = "phi" in problem ? problem.separator : problem.goal.kind === "prove";
  if (isClaim || result.status !== "proved" || !result.result) return undefined;
  const answer = print(result.result);
  if (query.extraQuery !== undefined) return `prove ert <= ${answer};`;
  const { node } = query;

  const written = (span: Span): string => oneLine(analysis.source.tokens, span);
  const operands = node.operands.map(written).join(", ");
  const timeout = node.options.find(({ name }) => written(name) === "timeout");
  const clauses = [
    "phi" in problem
      ? `prove ${answer} separates ${operands}`
      : `prove ${operands} ${problem.goal.kind === "find" ? "==" : node.isFromBelow ? ">=" : "<="} ${answer}`,
    ...(node.along ? [`along ${written(node.along)}`] : []),
    ...node.conditions.map((condition) => `when ${written(condition)}`),
    ...(timeout ? [`with timeout = ${written(timeout.value)}`] : []),
  ];
  return `${clauses.join(" ")};`;
}
