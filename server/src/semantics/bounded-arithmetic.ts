/** The algebra's constructors, refusing numbers and terms that are too large before they cost much. */
import { constantOf, factorsOf, power, product, sum, termsOf, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import { childrenOf, type Node } from "../algebra/traverse";
import { enforceLimit, LimitExceeded, LIMITS } from "../core/limits";

const TOO_MANY_DIGITS = 10n ** BigInt(LIMITS.digits.most);

const depths = new WeakMap<Node, number>();

export function boundedNumeral(text: string): Q.Rational {
  if (/^\d{1,15}$/.test(text)) return Q.of(BigInt(text));
  const [mantissa = "", exponent = "0"] = text.split(/e/i);
  enforceLimit("digits", mantissa.length + Math.abs(Number(exponent)));
  return Q.fromDecimal(text);
}

export function boundedSum(terms: readonly Expression[]): Expression {
  checkConstants(terms, termsOf, Q.add);
  return sum(terms);
}

export function boundedProduct(factors: readonly Expression[]): Expression {
  checkConstants(factors, factorsOf, Q.multiply);
  return product(factors);
}

export function boundedPower(base: Expression, exponent: Expression): Expression {
  const [baseValue, exponentValue] = [constantOf(base), constantOf(exponent)];
  if (exponentValue) {
    const magnitude = Math.abs(Q.toNumber(exponentValue));
    enforceLimit("exponent", magnitude);
    if (baseValue) enforceLimit("digits", (digitsOf(baseValue) - 1) * magnitude);
  }
  const result = power(base, exponent);
  if (result.kind === "number") checkDigits(result.value);
  return result;
}

/** The engines recurse over terms, and a chain of `let`s can nest deeper than any text. */
export function boundedDepth<T extends Node>(node: T): T {
  enforceLimit("depth", depthOf(node));
  return node;
}

function depthOf(node: Node): number {
  const children = childrenOf(node);
  if (children.length === 0) return 0;
  let depth = depths.get(node);
  if (depth === undefined) {
    depth = 1 + children.reduce((deepest, child) => Math.max(deepest, depthOf(child)), 0);
    depths.set(node, depth);
  }
  return depth;
}

function checkConstants(
  operands: readonly Expression[],
  partsOf: (operand: Expression) => readonly Expression[],
  combine: (a: Q.Rational, b: Q.Rational) => Q.Rational,
): void {
  let constant: Q.Rational | undefined;
  for (const operand of operands) {
    for (const part of partsOf(operand)) {
      if (part.kind === "number")
        constant = constant ? checkDigits(combine(constant, part.value)) : part.value;
    }
  }
}

function checkDigits(value: Q.Rational): Q.Rational {
  if (Q.abs(value).numerator < TOO_MANY_DIGITS && value.denominator < TOO_MANY_DIGITS) return value;
  throw new LimitExceeded("digits");
}

function digitsOf(value: Q.Rational): number {
  return Math.max(`${Q.abs(value).numerator}`.length, `${value.denominator}`.length);
}
