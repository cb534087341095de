import { approximate } from "../algebra/compile";
import { constantOf, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { isCondition, variablesOf, type Node } from "../algebra/traverse";
import { decimal } from "../core/words";

/** Words with formulas among them, which each front end typesets in its own way. The words are plain text. */
export type Phrase = readonly (string | Node)[];

/** One thing that is known of a result. */
export interface Fact {
  readonly label: string;
  readonly phrase: Phrase;
}

export function fact(label: string, ...phrase: Phrase): Fact {
  return { label, phrase };
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === "string" ? part : print(part))).join("");
}

/** The approximate value of a formula without variables. */
export function constantValue(node: Node): number | undefined {
  if (isCondition(node) || variablesOf(node).size > 0) return undefined;
  const value = approximate(node);
  return Number.isFinite(value) ? value : undefined;
}

/** The formula, followed by its decimal value if it is a constant. */
export function withDecimal(node: Node): Phrase {
  const value = constantValue(node);
  if (!value || /^-?[\d.]+(e[-+]?\d+)?$/.test(print(node))) return [node];
  const digits = decimal(value);
  const exact = constantOf(node as Expression);
  return [node, ` ${exact && Q.equals(exact, Q.fromDecimal(digits)) ? "=" : "≈"} ${digits}`];
}

/** `9 ms` or `1.4 s`. */
export function duration(ms: number): string {
  return ms < 999.5 ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`;
}
