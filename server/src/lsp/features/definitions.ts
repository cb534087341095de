/** What the features say of a declared name. */
import { isCondition } from "../../algebra/traverse";
import type { Environment } from "../../language/semantics/environment";
import type { Definition } from "../../language/semantics/names";
import { spanning, type Span } from "../../language/syntax/source";
import { oneLine } from "../../language/syntax/tokens";
import type { Document } from "../documents";

export type Role = "variable" | "array" | "index" | "constant" | "expression" | "formula";

const LONGEST_SUMMARY = 100;

export function roleOf(definition: Definition, { bindings }: Environment): Role {
  const binding = bindings.get(definition);
  if (definition.node.kind === "fold") return "index";
  if (definition.node.kind === "var") return binding?.kind === "array" ? "array" : "variable";
  if (binding?.kind !== "value") return "expression";
  return isCondition(binding.value) ? "formula" : binding.value.kind === "number" ? "constant" : "expression";
}

/** A variable's type and range, a `let`'s value, or an index's range. */
export function summaryOf(document: Document, { node }: Definition, longest = LONGEST_SUMMARY): string {
  if (node.kind === "let") return excerpt(document, node.value, longest);
  if (node.kind === "fold") return excerpt(document, node.range, longest);
  if (node.kind !== "var") return "";
  return [node.type?.text, node.range && excerpt(document, node.range, longest)].filter(Boolean).join(" in ");
}

/** The definition as if it stood alone. */
export function declarationOf(document: Document, definition: Definition, longest: number): string {
  const { name, node } = definition;
  const summary = summaryOf(document, definition, longest);
  if (node.kind === "let") return `let ${name.text} = ${summary}`;
  if (node.kind === "fold") return excerpt(document, spanning(name, node.range), longest);
  if (node.kind !== "var") return name.text;
  const indices = node.declarators.find((declarator) => declarator.name === name)?.indices;
  return `var ${name.text}${indices ? `[${excerpt(document, indices)}]` : ""}: ${summary}`;
}

/** A piece of the file on one line, without its comments. */
export function excerpt({ analysis }: Document, { start, end }: Span, longest = LONGEST_SUMMARY): string {
  const cut = Math.min(end, start + 4 * longest);
  const text = oneLine(analysis.source.tokens, { start, end: cut });
  return cut < end || text.length > longest ? `${[...text].slice(0, longest).join("")}…` : text;
}
