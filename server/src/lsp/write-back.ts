/** Writes a proved result into the file as a `prove` query, and offers to record its proof. */
import { CodeActionKind, type CodeAction } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { print } from "../algebra/print";
import { isCondition } from "../algebra/traverse";
import { analyse } from "../language/semantics/analyse";
import { emptySpan, lineBreakOf, type Edit, type Span } from "../language/syntax/source";
import { oneLine } from "../language/syntax/tokens";
import type { Snapshot } from "./boards";
import { textEdit, workspaceEdit } from "./features/edits";
import type { Entry } from "./query-board";
import { annotationEdits } from "./record-proof";
import type { Finished } from "./runs";

export function writeBackActions(snapshot: Snapshot, entry: Entry): CodeAction[] {
  const { query, progress } = entry;
  if (progress.kind !== "finished" || progress.result.status !== "proved") return [];
  const action = (title: string, edits: readonly Edit[]): CodeAction[] =>
    edits.length > 0 && readsBack(snapshot, edits)
      ? [{ title, kind: CodeActionKind.QuickFix, edit: workspaceEdit(snapshot, edits) }]
      : [];
  const record = action("Record the proof on the loops", annotationEdits(snapshot, entry, progress));
  const claim = claimOf(snapshot, entry, progress);
  if (!claim || snapshot.entries.some(({ query }) => question(query.text) === question(claim))) return record;
  const text = snapshot.text.getText();
  const { span, extraQuery } = query;
  // A comment stays on the line of its query.
  const rest = /^[^\S\r\n]*(?:(?:\/\/|#)[^\r\n]*)?/.exec(text.slice(span.end))![0];
  const place = extraQuery === undefined ? span.end + rest.length : text.trimEnd().length;
  return [
    ...action("Add the result as a prove query", [
      { span: emptySpan(place), text: lineBreakOf(text) + claim },
    ]),
    ...(extraQuery === undefined ? action("Replace with a prove query", [{ span, text: claim }]) : []),
    ...record,
  ];
}

/** No action may leave an error behind, as an invariant would that names a local of another block. */
function readsBack(snapshot: Snapshot, edits: readonly Edit[]): boolean {
  const edited = TextDocument.applyEdits(
    snapshot.text,
    edits.map((edit) => textEdit(snapshot, edit)),
  );
  return analyse(edited, snapshot.language).diagnostics.every(({ severity }) => severity !== "error");
}

/** The same for two queries that differ only in spacing and options. */
function question(query: string): string {
  return query.replace(/\swith\s.*|[\s;]/g, "");
}

/** The options of the query steer a search, which the claim no longer needs. Only its timeout stays. */
function claimOf(snapshot: Snapshot, { query }: Entry, { problem, result }: Finished): string | undefined {
  const { node, text, extraQuery } = query;
  if (
    node.verb.text === "prove" ||
    !result.result ||
    result.sequence ||
    result.distribution ||
    result.undefinedWhere
  )
    return undefined;
  const answer = print(result.result);
  // An extreme over adversaries is a bound for each of them.
  const optimum = problem.kind === "expectation" && problem.goal.kind === "find" && problem.goal.optimum;
  const relation =
    node.isFromBelow || optimum === "min" ? ">=" : node.verb.text === "bound" || optimum ? "<=" : "==";
  if (extraQuery !== undefined)
    return `${text.replace(/^\w+ (.*?)( after .*)?$/, (_, asked, after = "") => `prove ${asked} ${relation} ${answer}${after}`)};`;

  const written = (span: Span): string => oneLine(snapshot.analysis.source.tokens, span);
  const operands = node.operands.map(written).join(", ");
  const conditions = node.conditions.map(written);
  const timeout = node.options.find(({ name }) => written(name) === "timeout");
  const premises = problem.kind === "expectation" ? [] : conditions.map((condition) => `(${condition}) ==> `);
  const clauses = [
    isCondition(result.result)
      ? `prove ${answer} separates ${operands}`
      : `prove ${premises.join("")}${operands} ${relation} ${answer}`,
    ...(node.along ? [`along ${written(node.along)}`] : []),
    ...(node.after ? [`after ${written(node.after)}`] : []),
    ...(premises.length > 0 ? [] : conditions.map((condition) => `when ${condition}`)),
    ...(timeout ? [`with timeout = ${written(timeout.value)}`] : []),
  ];
  return `${clauses.join(" ")};`;
}
