/** Formulas as LaTeX that needs no package, for the result panel and for pasting into a paper. */
import type { Relation } from "../algebra/condition";
import { constantOf, divide, factorsOf, product, type Expression } from "../algebra/expression";
import { FUNCTIONS, type FunctionName } from "../algebra/functions/table";
import { BINDING, bindingOf, print, printNumber, withoutMinus } from "../algebra/print";
import * as Q from "../algebra/rational";
import type { Node } from "../algebra/traverse";

export function latex(node: Node): string {
  switch (node.kind) {
    case "number":
      return numberLatex(node.value);
    case "pi":
      return "\\pi";
    case "variable":
      return nameLatex(node.name);
    case "sum":
      return node.terms.map((term, index) => (index === 0 ? latex(term) : laterTerm(term))).join("");
    case "product":
      return productLatex(node.factors);
    case "quotient":
      return quotientLatex(node.dividend, node.divisor);
    case "remainder":
      return `${operand(node.dividend, BINDING.power)} \\bmod ${operand(node.divisor, BINDING.power)}`;
    case "power":
      return `${isPlainBase(node.base) ? latex(node.base) : parenthesised(node.base)}^{${latex(node.exponent)}}`;
    case "series":
      return `\\${node.operator}_{${nameLatex(node.index)} = ${latex(node.low)}}^{${latex(node.high)}} ${operand(node.term, BINDING.product)}`;
    case "call":
      return callLatex(node.name, node.operands.map(latex));
    case "bracket":
      return constantOf(node) ? "0" : enclosed("[", latex(node.condition), "]");
    case "truth":
      return `\\mathrm{${node.value}}`;
    case "comparison":
      return `${latex(node.left)} ${RELATIONS[node.relation]} ${latex(node.right)}`;
    case "and":
      return node.operands.map((part) => operand(part, BINDING.comparison)).join(" \\land ");
    case "or":
      return node.operands.map((part) => operand(part, BINDING.comparison)).join(" \\lor ");
  }
}

/** The names and relations that stand between the formulas of a claim, such as `wpe(` and ` <= `. */
export function wordsLatex(words: string): string {
  return words.replace(/[A-Za-z]+|[<>=!]=/g, (word) => RELATIONS[word as Relation] ?? `\\mathrm{${word}}`);
}

const RELATIONS: Readonly<Record<Relation, string>> = {
  "<": "<",
  "<=": "\\le",
  ">": ">",
  ">=": "\\ge",
  "==": "=",
  "!=": "\\ne",
};

/** From U+03B1 on. LaTeX has no command for omicron. */
const GREEK = (
  "\\alpha \\beta \\gamma \\delta \\varepsilon \\zeta \\eta \\theta \\iota \\kappa \\lambda \\mu \\nu \\xi o " +
  "\\pi \\rho \\varsigma \\sigma \\tau \\upsilon \\varphi \\chi \\psi \\omega"
).split(" ");

/** `p1` and `x[3]` get subscripts. */
function nameLatex(name: string): string {
  const element = /^(.+)\[(-?\d+)\]$/.exec(name);
  if (element) return `{${nameLatex(element[1]!)}}_{${element[2]}}`;
  const [, stem = name, digits] = /^(\p{L})(\d+)$/u.exec(name) ?? [];
  const letters = stem
    .replaceAll("_", "\\_")
    .replace(/[α-ω]/g, (letter) => `{${GREEK[letter.charCodeAt(0) - 0x3b1]}}`);
  const word = [...stem].length === 1 ? letters : `\\mathit{${letters}}`;
  return digits ? `${word}_{${digits}}` : word;
}

function numberLatex(value: Q.Rational): string {
  if (Q.sign(value) < 0) return `-${numberLatex(Q.negate(value))}`;
  return printNumber(value)
    .replace(/^(\d+)\/(\d+)$/, "\\frac{$1}{$2}")
    .replace(/^([\d.]+)e\+?(-?\d+)$/, "$1 \\cdot 10^{$2}");
}

function laterTerm(term: Expression): string {
  const subtracted = withoutMinus(term);
  return subtracted ? ` - ${operand(subtracted, BINDING.product)}` : ` + ${latex(term)}`;
}

function productLatex(factors: readonly Expression[]): string {
  const coefficient = constantOf(factors[0]!);
  const rest = factors
    .slice(coefficient ? 1 : 0)
    .map(factorLatex)
    .join(" \\cdot ");
  if (!coefficient) return rest;
  if (Q.equals(coefficient, Q.MINUS_ONE)) return `-${rest}`;
  // Side by side, two numerals would read as one.
  return `${numberLatex(coefficient)}${/^(\d|\\frac)/.test(rest) ? " \\cdot " : "\\,"}${rest}`;
}

function factorLatex(factor: Expression): string {
  return factor.kind === "quotient" && !withoutMinus(factor) ? latex(factor) : operand(factor, BINDING.power);
}

/** The sign and the brackets stand in front of the fraction. */
function quotientLatex(dividend: Expression, divisor: Expression): string {
  const positive = withoutMinus(dividend);
  if (positive) return `-${latex(divide(positive, divisor))}`;
  const factors = factorsOf(dividend);
  const brackets = factors.filter(({ kind }) => kind === "bracket");
  const top = product(factors.filter(({ kind }) => kind !== "bracket"));
  return [...brackets.map(latex), `\\frac{${latex(top)}}{${latex(divisor)}}`].join(" \\cdot ");
}

function callLatex(name: FunctionName, operands: readonly string[]): string {
  return FUNCTIONS[name].latex?.(operands, enclosed) ?? `\\${name}${enclosed("(", operands.join(", "), ")")}`;
}

function isPlainBase(base: Expression): boolean {
  return base.kind === "number" ? /^[\d.]+$/.test(print(base)) : bindingOf(base) === BINDING.atom;
}

function operand(node: Node, loosestAllowed: number): string {
  return bindingOf(node) < loosestAllowed ? parenthesised(node) : latex(node);
}

function parenthesised(node: Node): string {
  return enclosed("(", latex(node), ")");
}

/** Delimiters that stretch forbid line breaks, so only tall contents get them. */
function enclosed(open: string, contents: string, close: string): string {
  return contents.includes("\\frac") ? `\\left${open}${contents}\\right${close}` : open + contents + close;
}
