/** Formulas in the script's own symbols. Unlike the provers' scripts, they keep functions such as `sin`. */
import { constantOf, type Expression } from "../algebra/expression";
import { withoutMinus } from "../algebra/print";
import * as Q from "../algebra/rational";
import type { Node } from "../algebra/traverse";
import type { DeclaredConstant } from "./assertions";

export interface Vocabulary {
  /** By the names of their variables. */
  readonly constants: ReadonlyMap<string, DeclaredConstant>;
  readonly pi: "pi" | "real.pi";
}

const RESERVED_WORDS =
  /^(!|_|as|let|exists|forall|match|par|BINARY|DECIMAL|HEXADECIMAL|NUMERAL|STRING|assert|echo|exit|pop|push|reset|(check|declare|define|get|reset|set)-.*)$/;

/** Higher powers are written with `^`, which is common but not standard. */
const MOST_REPEATED_FACTORS = 32;

export function printTerm(node: Node, vocabulary: Vocabulary): string {
  const term = (part: Node): string => printTerm(part, vocabulary);
  const apply = (operator: string, ...operands: readonly Node[]): string =>
    `(${operator} ${operands.map(term).join(" ")})`;
  switch (node.kind) {
    case "number":
      return printRational(node.value);
    case "pi":
      return vocabulary.pi;
    case "variable": {
      const { symbol, sort } = vocabulary.constants.get(node.name)!;
      return sort === "Bool" ? `(ite ${printSymbol(symbol)} 1.0 0.0)` : printSymbol(symbol);
    }
    case "sum":
      return apply("+", ...node.terms);
    case "product": {
      const isNegation = Q.equals(constantOf(node.factors[0]!) ?? Q.ONE, Q.MINUS_ONE);
      return isNegation ? apply("-", withoutMinus(node)!) : apply("*", ...node.factors.flatMap(repeated));
    }
    case "quotient":
      return apply("/", node.dividend, node.divisor);
    case "remainder": {
      const whole = floorOf(apply("/", node.dividend, node.divisor));
      return `(- ${term(node.dividend)} (* ${term(node.divisor)} ${whole}))`;
    }
    case "power": {
      const factors = repeated(node);
      return factors.length > 1 ? apply("*", ...factors) : apply("^", node.base, node.exponent);
    }
    case "call":
      return printCall(node.name, node.operands.map(term));
    case "bracket":
      return `(ite ${term(node.condition)} 1.0 0.0)`;
    case "truth":
      return String(node.value);
    case "comparison": {
      const relation = node.relation === "==" ? "=" : node.relation === "!=" ? "distinct" : node.relation;
      return apply(relation, node.left, node.right);
    }
    default:
      return apply(node.kind, ...node.operands);
  }
}

export function printSymbol(symbol: string): string {
  const isSimple = /^(?!-?\d)[\w~!@$%^&*+=<>.?/-]+$/.test(symbol) && !RESERVED_WORDS.test(symbol);
  return isSimple ? symbol : `|${symbol}|`;
}

export function printString(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

function printRational(value: Q.Rational): string {
  if (Q.sign(value) < 0) return `(- ${printRational(Q.negate(value))})`;
  return Q.isInteger(value) ? `${value.numerator}.0` : `(/ ${value.numerator}.0 ${value.denominator}.0)`;
}

function printCall(name: string, operands: readonly string[]): string {
  const [operand] = operands as [string];
  const extreme = (relation: string, values: readonly string[]): string =>
    values.reduce((best, next) => `(let ((a ${best}) (b ${next})) (ite (${relation} a b) a b))`);
  if (name === "floor") return floorOf(operand);
  if (name === "ceil") return `(- ${floorOf(`(- ${operand})`)})`;
  if (name === "abs") return extreme(">=", [operand, `(- ${operand})`]);
  if (name === "min" || name === "max") return extreme(name === "min" ? "<=" : ">=", operands);
  return `(${name} ${operand})`;
}

function floorOf(operand: string): string {
  return `(to_real (to_int ${operand}))`;
}

/** The factors of a small natural power, or else the expression alone. */
function repeated(factor: Expression): Expression[] {
  const exponent = factor.kind === "power" ? constantOf(factor.exponent) : undefined;
  const times = exponent && Q.isInteger(exponent) ? Number(exponent.numerator) : 0;
  if (factor.kind !== "power" || times < 2 || times > MOST_REPEATED_FACTORS) return [factor];
  return new Array<Expression>(times).fill(factor.base);
}
