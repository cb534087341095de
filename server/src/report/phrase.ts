import { approximate } from "../algebra/compile";
import { decimalOf, withShortNumbers } from "../algebra/decimal";
import { constantOf, number, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { isCondition, nodesOf, rewrite, variablesOf, type Node } from "../algebra/traverse";
import { pointText, type Point } from "../core/variables";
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

/** The parts of a sentence, in which backticks mark source text. */
export function withCode<T>(sentence: string, words: (text: string) => T, code: (source: string) => T): T[] {
  return sentence.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 0 ? words(part) : code(part)));
}

/** The approximate value of a formula without variables. */
export function constantValue(node: Node): number | undefined {
  if (isCondition(node) || variablesOf(node).size > 0) return undefined;
  const value = approximate(node);
  return Number.isFinite(value) ? value : undefined;
}

/**
 * A relation and a formula, followed by its decimal value if it is a constant. Where a numeral is too long
 * to take in, the decimal leads, since a lens or a narrow window shows only the start.
 */
export function withDecimal(relation: string, written: Node): Phrase {
  const node = isCondition(written) ? written : withShortNumbers(written);
  const rounded = roundedForm(node);
  if (rounded)
    return [
      relation.startsWith("=") ? " ≈ " : ` ${relation} about `,
      digitsOf(rounded) ?? rounded,
      ", exactly ",
      node,
    ];
  const digits = /^-?[\d.]+(e[-+]?\d+)?$/.test(print(node)) ? undefined : digitsOf(node);
  if (!digits) return [` ${relation} `, node];
  const exact = constantOf(node as Expression);
  return [` ${relation} `, node, ` ${exact && Q.equals(exact, Q.fromDecimal(digits)) ? "=" : "≈"} ${digits}`];
}

/** The same for the side of a claim, which needs a decimal only if it is long. */
export function claimed(relation: string, bound: Expression): Phrase {
  const short = withShortNumbers(bound);
  return roundedForm(short) ? withDecimal(relation, short) : [` ${relation} `, short];
}

function digitsOf(node: Node): string | undefined {
  if (isCondition(node)) return undefined;
  const value = constantValue(node);
  return decimalOf(node) ?? (value ? decimal(value) : undefined);
}

/** `x = 1/3, y ≈ 0.904792, exactly …`. Short values stand without their decimals. */
export function pointPhrase(point: Point): Phrase {
  if ([...point.values()].every((value) => !roundedForm(value))) return [pointText(point)];
  const rounded = [...point].map(([name, value]) => {
    const short = roundedForm(value);
    return short ? `${name} ≈ ${digitsOf(short) ?? print(short)}` : `${name} = ${print(value)}`;
  });
  return [`${rounded.join(", ")} (exactly ${pointText(point)})`];
}

/** A long constant as a decimal, or a formula with its long numerals rounded. Nothing, if all is short. */
function roundedForm(node: Node): Node | undefined {
  const isLong = (part: Node): boolean => part.kind === "number" && print(part).length > LONGEST_NUMERAL;
  const rounded = (part: Node): Expression | undefined => {
    const digits = digitsOf(part);
    return digits ? number(Q.fromDecimal(digits)) : undefined;
  };
  const hasLongNumeral = nodesOf(node).some(isLong);
  const whole = hasLongNumeral || print(node).length > LONGEST_CONSTANT ? rounded(node) : undefined;
  if (!whole && !hasLongNumeral) return undefined;
  // A power would magnify the rounding of its base.
  const short =
    whole ??
    rewrite(node, {
      expression: (part, original) =>
        original.kind === "power" ? original : (isLong(part) && rounded(part)) || part,
    });
  return print(short) === print(node) ? undefined : short;
}

const LONGEST_NUMERAL = 20;
const LONGEST_CONSTANT = 40;

/** `9 ms` or `1.4 s`. */
export function duration(ms: number): string {
  return ms < 999.5 ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`;
}
