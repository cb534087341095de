import { CodeActionKind, type CodeAction, type CodeActionParams } from "vscode-languageserver";
import type { Query } from "../../language/semantics/analyse";
import { canonicalWord } from "../../language/semantics/builtins";
import { insertion, type Fix } from "../../language/syntax/diagnostic";
import type { Span } from "../../language/syntax/source";
import type { Declaration } from "../../language/syntax/tree";
import { rangeOf, type Document } from "../documents";
import { workspaceEdit } from "./edits";

const SUGGESTED_RANGES = new Map([
  ["real", "[-10, 10]"],
  ["int", "[-10, 10]"],
  ["nat", "[0, 10]"],
]);

/** The fixes of the diagnostics in a range, and ranges for the variables there that have none. */
export function quickFixes(
  document: Document,
  { range, context }: Pick<CodeActionParams, "range" | "context">,
): CodeAction[] {
  const { text, analysis } = document;
  const [start, end] = [text.offsetAt(range.start), text.offsetAt(range.end)];
  const isSelected = (span: Span): boolean => span.start <= end && start <= span.end;
  const action = ({ title, edits }: Fix): CodeAction => ({
    title,
    kind: CodeActionKind.QuickFix,
    edit: workspaceEdit(document, edits),
  });

  const corrections = analysis.diagnostics
    .filter(({ span }) => isSelected(span))
    .flatMap(({ span, code, fixes = [] }) => {
      const { line, character } = rangeOf(document, span).start;
      const diagnostics = context.diagnostics.filter(
        (shown) =>
          shown.code === code && shown.range.start.line === line && shown.range.start.character === character,
      );
      return fixes.map((fix) => ({ ...action(fix), diagnostics, isPreferred: fixes.length === 1 }));
    });
  const queried = new Set(analysis.queries.filter(({ span }) => isSelected(span)).flatMap(formulaVariables));
  const ranges = analysis.source.items
    .filter((item) => item.kind === "var")
    .filter((item) => isSelected(item) || item.declarators.some(({ name }) => queried.has(name.text)))
    .flatMap((declaration) => rangeFix(declaration) ?? []);
  return [...corrections, ...ranges.map(action)];
}

/** An array's elements go by the array's name. */
function formulaVariables({ problem }: Query): string[] {
  if (problem?.kind !== "interpolation") return [];
  return [...problem.phi.variables, ...problem.psi.variables].map((name) => name.replace(/\[.*/, ""));
}

function rangeFix({ type, range, declarators, start, end }: Declaration): Fix | undefined {
  const suggestion = type && !range && SUGGESTED_RANGES.get(canonicalWord(type.text));
  if (!suggestion) return undefined;
  const isTypeFirst = type.start === start;
  const names = declarators.map(({ name }) => name.text).join(", ");
  return insertion(end, `${isTypeFirst ? "" : " in"} ${suggestion}`, `Add a range to ${names}`);
}
