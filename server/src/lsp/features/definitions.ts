/** What the features say of a declared name. */
import { isCondition } from "../../algebra/traverse";
import type { Environment } from "../../language/semantics/environment";
import type { Definition } from "../../language/semantics/names";
import type { Span } from "../../language/syntax/source";
import { oneLine } from "../../language/syntax/tokens";
import type { Document } from "../documents";

export type Role = "variable" | "array" | "index" | "constant" | "expression" | "formula";

const LONGEST_SUMMARY = 100;

/** Parameters count as indices, and functions and procedures as expressions. */
export function roleOf(definition: Definition, { bindings }: Environment): Role {
  const { name, node } = definition;
  const binding = bindings.get(definition);
  if (node.kind === "fold" || !node.declares.includes(name)) return "index";
  if (node.kind === "var") return binding?.kind === "array" ? "array" : "variable";
  if (binding?.kind !== "value") return "expression";
  return isCondition(binding.value) ? "formula" : binding.value.kind === "number" ? "constant" : "expression";
}

/** A variable's type and range, a `let`'s value, an index's range or a procedure's header. */
export function summaryOf(document: Document, definition: Definition, longest = LONGEST_SUMMARY): string {
  const { name, node } = definition;
  if (node.kind === "fold" || node.kind === "for") return excerpt(document, node.range, longest);
  if (node.kind === "query") return "nat";
  if (node.kind === "let") return name === node.name ? excerpt(document, node.value, longest) : "";
  if (node.kind === "proc") {
    const type = node.parameters.find((parameter) => parameter.name === name)?.type;
    return type?.text ?? excerpt(document, { start: name.end, end: node.parts[0]!.start }, longest);
  }
  if (node.kind !== "var") return "";
  return [node.type?.text, node.range && excerpt(document, node.range, longest)].filter(Boolean).join(" in ");
}

/** The definition as if it stood alone. */
export function declarationOf(document: Document, definition: Definition, longest: number): string {
  const { name, node } = definition;
  const summary = summaryOf(document, definition, longest);
  if (node.kind === "fold" || node.kind === "for") return `${name.text} in ${summary}`;
  if (!node.declares.includes(name)) return [name.text, summary].filter(Boolean).join(": ");
  if (node.kind === "proc") return `proc ${name.text}${summary}`;
  if (node.kind === "let") {
    const parameters = node.parameters ? `(${node.parameters.map(({ text }) => text).join(", ")})` : "";
    return `let ${name.text}${parameters} = ${summary}`;
  }
  if (node.kind === "system") return `system ${name.text}`;
  if (node.kind !== "var") return name.text;
  const indices = node.declarators.find((declarator) => declarator.name === name)?.indices;
  const value = node.value ? ` := ${excerpt(document, node.value, longest)}` : "";
  return `${node.isInput ? "input" : "var"} ${name.text}${indices ? `[${excerpt(document, indices)}]` : ""}: ${summary}${value}`;
}

/** A piece of the file on one line, without its comments. */
export function excerpt({ analysis }: Document, { start, end }: Span, longest = LONGEST_SUMMARY): string {
  const cut = Math.min(end, start + 4 * longest);
  const text = oneLine(analysis.source.tokens, { start, end: cut });
  return cut < end || text.length > longest ? `${[...text].slice(0, longest).join("")}…` : text;
}
