/** Writes a proved result into the file as a `prove` query. */
import { CodeActionKind, type CodeAction } from "vscode-languageserver";
import { print } from "../algebra/print";
import { emptySpan, type Span } from "../syntax/source";
import type { Snapshot } from "./boards";
import { rangeOf } from "./documents";
import type { Entry } from "./query-board";

export function writeBackActions(snapshot: Snapshot, entry: Entry): CodeAction[] {
  const claim = claimOf(snapshot, entry);
  if (!claim) return [];
  const action = (title: string, span: Span, newText: string): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    edit: { changes: { [snapshot.text.uri]: [{ range: rangeOf(snapshot, span), newText }] } },
  });
  const text = snapshot.text.getText();
  const { span, extraQuery } = entry.query;
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  // A comment stays on the line of its query.
  const rest = /^[^\S\r\n]*(?:(?:\/\/|#)[^\r\n]*)?/.exec(text.slice(span.end))![0];
  const place = extraQuery === undefined ? span.end + rest.length : text.trimEnd().length;
  const addition = action("Add the result as a prove query", emptySpan(place), lineBreak + claim);
  return extraQuery === undefined
    ? [addition, action("Replace with a prove query", span, claim)]
    : [addition];
}

/** The options of the query steer a search, which the claim no longer needs. Only its timeout stays. */
function claimOf({ text, analysis }: Snapshot, { query, progress }: Entry): string | undefined {
  if (progress.kind !== "finished") return undefined;
  const { problem, result } = progress;
  const isClaim = problem.kind === "interpolation" ? problem.separator : problem.goal.kind === "prove";
  if (isClaim || result.status !== "proved" || !result.result) return undefined;
  const answer = print(result.result);
  const node = analysis.source.items.find(({ start }) => start === query.span.start);
  if (node?.kind !== "query") return `prove ert <= ${answer};`;

  const written = ({ start, end }: Span): string => text.getText().slice(start, end);
  const operands = node.operands.map(written).join(", ");
  const timeout = node.options.find(({ name }) => written(name) === "timeout");
  const clauses = [
    problem.kind === "interpolation"
      ? `prove ${answer} separates ${operands}`
      : `prove ${operands} ${problem.goal.kind === "find" ? "==" : "<="} ${answer}`,
    ...node.conditions.map((condition) => `when ${written(condition)}`),
    ...(timeout ? [`with timeout = ${written(timeout.value)}`] : []),
  ];
  return `${clauses.join(" ")};`;
}
