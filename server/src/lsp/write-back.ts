/** Writes a proved result into the file as a `prove` query, and its proof onto the loops. */
import { CodeActionKind, type CodeAction } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { withShortNumbers } from "../algebra/decimal";
import { print } from "../algebra/print";
import { mentionsAny } from "../algebra/queries";
import { isCondition } from "../algebra/traverse";
import { asMeasured } from "../core/problem";
import { changedBy, loopsOf } from "../core/program";
import { annotationsOf } from "../language/forms/annotations";
import { analyse } from "../language/semantics/analyse";
import { emptySpan, lineBreakOf, type Edit, type Span } from "../language/syntax/source";
import { endOf, oneLine, tokenIndexAt } from "../language/syntax/tokens";
import { LEVEL } from "../language/syntax/tree";
import { outlinesOf } from "../report/explain-loop";
import type { Snapshot } from "./boards";
import { textEdit, workspaceEdit } from "./features/edits";
import { loopsAround } from "./loops";
import type { Entry } from "./query-board";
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

/** Each loop's invariant and ranking function, under a label that fits this query and spares the others. */
function annotationEdits(snapshot: Snapshot, { query }: Entry, { problem, result }: Finished): Edit[] {
  const measured = problem.kind === "expectation" && asMeasured(problem);
  if (!measured || query.extraQuery !== undefined || measured.options.invariant) return [];
  const { text, tokens } = snapshot.analysis.source;
  const written = (span: Span): string => oneLine(tokens, span);
  const label = written(query.node.operands[0]!);
  const isAffected = ({ query: { node } }: Entry): boolean => {
    const [claim] = node.operands;
    const sides = claim?.kind === "chain" && claim.level === LEVEL.comparison ? claim.operands : [];
    return node !== query.node && [claim!, ...sides].some((term) => written(term) === label);
  };
  // An exact invariant from every state serves each query on its quantity. Any other could cost one its answer.
  const servesAll =
    measured.goal.kind === "find" && !measured.goal.optimum && query.node.conditions.length === 0;
  if (
    !servesAll &&
    snapshot.entries.some((entry) => entry.query.extraQuery === undefined && isAffected(entry))
  )
    return [];
  const outlines = outlinesOf(problem, result).filter(({ rule }) => rule);
  const loops = outlines.map(({ site }) => loopsAround(snapshot, site).at(-1));
  // A loop in a procedure may have another invariant at each call.
  if (
    new Set(loops).size < loops.length ||
    outlines.some(({ invariant }, index) => !invariant || !loops[index])
  )
    return [];
  return outlines.flatMap(({ site, invariant, termination = [] }, index) => {
    const changed = changedBy(loopsOf(measured.program).find((loop) => loop.site === site)!);
    const ranking = termination.find(({ value }) => value && mentionsAny(value, changed))?.value;
    const [loop, given] = [loops[index]!, measured.options.hints?.get(site)];
    const lines = [
      ...(given?.invariant ? [] : [`invariant ${label}: ${print(withShortNumbers(invariant!))}`]),
      ...(given?.ranking || !ranking || annotationsOf(loop).some(({ word }) => word === "decreases")
        ? []
        : [`decreases ${print(ranking)}`]),
    ];
    const indent = /^[^\S\r\n]*/.exec(text.slice(text.lastIndexOf("\n", loop.start) + 1))![0];
    const headerEnd = endOf(tokens[tokenIndexAt(tokens, loop.parts[0]!.start) - 1]!);
    return lines.length > 0
      ? {
          span: emptySpan(headerEnd),
          text: lines.map((line) => `${lineBreakOf(text)}${indent}  ${line}`).join(""),
        }
      : [];
  });
}
