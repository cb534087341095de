/** Canonical source text, which reads back as an expression with the same value everywhere. */
import { constantOf, divide, negate, type Expression } from "./expression";
import * as Q from "./rational";
import type { Node } from "./traverse";

/** How tightly an operator binds, loosest first. */
export const BINDING = { or: 0, and: 1, comparison: 2, sum: 3, product: 4, power: 5, atom: 6 } as const;

const LONGEST_PLAIN_NUMERAL = 21;
const printed = new WeakMap<Node, string>();

/** The text is remembered, and equal texts mean equal values, so it also serves as a map key. */
export function print(node: Node): string {
  if (node.kind === "variable") return node.name;
  let text = printed.get(node);
  if (text === undefined) printed.set(node, (text = printNode(node)));
  return text;
}

/** A fraction, or a decimal where that is exact and shorter. */
export function printNumber(value: Q.Rational): string {
  const fraction = Q.toString(value);
  if (value.denominator < 10n && fraction.length <= LONGEST_PLAIN_NUMERAL) return fraction;
  const decimal = decimalOf(value);
  return decimal && decimal.length < fraction.length ? decimal : fraction;
}

/** The numeral, if the value has one of at most 40 significant digits. */
function decimalOf({ numerator, denominator }: Q.Rational): string | undefined {
  if (denominator > 1n && (numerator > 1e40 || numerator < -1e40)) return undefined;
  const places = 4 * denominator.toString(16).length;
  const scaled = numerator * 10n ** BigInt(places);
  if (scaled % denominator !== 0n) return undefined;
  const [, sign, first, rest = "", zeros = ""] =
    /^(-?)(\d)(\d{0,38}[1-9])?(0*)$/.exec(`${scaled / denominator}`) ?? [];
  if (!first) return undefined;
  const exponent = rest.length + zeros.length - places;
  if (exponent < -6 || exponent > 20) return `${sign}${first}${rest && "."}${rest}e${exponent}`;
  const digits = "0".repeat(Math.max(0, -exponent)) + first + rest.padEnd(exponent, "0");
  const point = Math.max(0, exponent) + 1;
  return `${sign}${digits.slice(0, point)}${digits.length > point ? "." : ""}${digits.slice(point)}`;
}

export function bindingOf(node: Node): number {
  switch (node.kind) {
    case "or":
    case "and":
    case "comparison":
    case "sum":
    case "product":
    case "power":
      return BINDING[node.kind];
    case "quotient":
    case "remainder":
      return BINDING.product;
    case "number":
      return /^-|\//.test(print(node)) ? BINDING.product : BINDING.atom;
    default:
      return BINDING.atom;
  }
}

/** The term without its leading minus sign, if it has one. */
export function withoutMinus(term: Expression): Expression | undefined {
  if (term.kind === "quotient") {
    const dividend = withoutMinus(term.dividend);
    return dividend && divide(dividend, term.divisor);
  }
  const coefficient = constantOf(term.kind === "product" ? term.factors[0]! : term);
  return coefficient && Q.sign(coefficient) < 0 ? negate(term) : undefined;
}

function printNode(node: Exclude<Node, { kind: "variable" }>): string {
  switch (node.kind) {
    case "number":
      return printNumber(node.value);
    case "pi":
      return "pi";
    case "sum":
      return node.terms.map((term, index) => (index === 0 ? print(term) : printLaterTerm(term))).join("");
    case "product":
      return printProduct(node.factors);
    case "quotient": {
      const dividend = operand(
        node.dividend,
        node.dividend.kind === "remainder" ? BINDING.power : BINDING.product,
      );
      return `${dividend} / ${operand(node.divisor, BINDING.power)}`;
    }
    case "remainder":
      return `${operand(node.dividend, BINDING.power)} % ${operand(node.divisor, BINDING.power)}`;
    case "power":
      return `${operand(node.base, BINDING.atom)}^${operand(node.exponent, BINDING.atom)}`;
    case "call":
      return `${node.name}(${node.operands.map(node.name === "floor" || node.name === "ceil" ? printRounded : print).join(", ")})`;
    case "series":
      return `${node.operator}(${node.index} in ${print(node.low)}..${print(node.high)}, ${print(node.term)})`;
    case "bracket":
      return constantOf(node) ? "0" : `[${print(node.condition)}]`;
    case "truth":
      return String(node.value);
    case "comparison":
      return `${print(node.left)} ${node.relation} ${print(node.right)}`;
    case "and":
      return node.operands.map((part) => operand(part, BINDING.comparison)).join(" && ");
    case "or":
      return node.operands.map(print).join(" || ");
  }
}

function printLaterTerm(term: Expression): string {
  const subtracted = withoutMinus(term);
  return subtracted ? ` - ${operand(subtracted, BINDING.product)}` : ` + ${print(term)}`;
}

/** A rounded quotient stays one: `floor(n / 1000)`, and not `floor(0.001 * n)`. */
function printRounded(operand: Expression): string {
  const isQuotient = operand.kind === "product" && constantOf(operand.factors[0]!)?.numerator === 1n;
  return isQuotient ? printProduct(operand.factors, Q.toString) : print(operand);
}

/** Leading brackets stay in front, and a fractional coefficient goes around the rest: `[n > 0] * 2 * x / 3`. */
function printProduct(factors: readonly Expression[], numeral = printNumber): string {
  const coefficient = constantOf(factors[0]!);
  const rest = factors.slice(coefficient ? 1 : 0);
  const parts = rest.map((factor) =>
    factor.kind === "quotient" ? print(factor) : operand(factor, BINDING.power),
  );
  if (!coefficient) return parts.join(" * ");
  const { 0: top, 1: bottom } = numeral(Q.abs(coefficient)).split("/");
  const place = rest.findIndex((factor) => factor.kind !== "bracket");
  if (top !== "1") parts.splice(Math.max(place, 0), 0, top!);
  return `${Q.sign(coefficient) < 0 ? "-" : ""}${parts.join(" * ")}${bottom ? ` / ${bottom}` : ""}`;
}

function operand(node: Node, loosestAllowed: number): string {
  return bindingOf(node) < loosestAllowed ? `(${print(node)})` : print(node);
}
