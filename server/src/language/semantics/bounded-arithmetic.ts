/** The algebra's constructors, refusing numbers and terms that are too large before they cost much. */
import {
  bracket,
  guardsOf,
  factorsOf,
  power,
  product,
  sealed,
  sum,
  termsOf,
  type Expression,
} from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { childrenOf, type Node } from "../../algebra/traverse";
import { enforceLimit, LimitExceeded, LIMITS } from "../../core/limits";
import { spend, type Environment } from "./environment";

const TOO_MANY_DIGITS = 10n ** BigInt(LIMITS.digits.most);
const WORD = 1n << 64n;

const depths = new WeakMap<Node, number>();

export function boundedNumeral(text: string, environment: Environment): Q.Rational {
  if (/^\d{1,15}$/.test(text)) return Q.of(BigInt(text));
  const [mantissa = "", exponent = "0"] = text.split(/e/i);
  enforceLimit("digits", mantissa.length + Math.abs(Number(exponent)));
  return paidFor(Q.fromDecimal(text), environment);
}

export function boundedSum(terms: readonly Expression[], environment: Environment): Expression {
  checkConstants(terms, termsOf, Q.add, environment);
  return sum(terms);
}

/** A product that is 0 keeps its brackets, which may yet guard a division, as in `([x != 0] * 0) / x`. */
export function boundedProduct(factors: readonly Expression[], environment: Environment): Expression {
  checkConstants(factors, factorsOf, Q.multiply, environment);
  const folded = product(factors);
  const guards = folded.kind === "number" ? factors.flatMap(guardsOf) : [];
  return guards.length > 0 ? { kind: "product", factors: [folded, ...guards.map(bracket)] } : folded;
}

export function boundedPower(base: Expression, exponent: Expression, environment: Environment): Expression {
  const result = power(base, exponent);
  if (result.kind === "number") paidFor(result.value, environment);
  return sealed(result);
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

/** Folds the constants one at a time, as the constructor will. Each step may take a quadratic gcd. */
function checkConstants(
  operands: readonly Expression[],
  partsOf: (operand: Expression) => readonly Expression[],
  combine: (a: Q.Rational, b: Q.Rational) => Q.Rational,
  environment: Environment,
): void {
  let constant: Q.Rational | undefined;
  for (const operand of operands) {
    for (const part of partsOf(operand)) {
      if (part.kind !== "number") continue;
      if (constant) spend(environment, wordsOf(constant) * wordsOf(part.value));
      constant = constant ? paidFor(combine(constant, part.value), environment) : part.value;
    }
  }
}

/** A long number counts as many operations. */
function paidFor(value: Q.Rational, environment: Environment): Q.Rational {
  if (!isBelow(value, TOO_MANY_DIGITS)) throw new LimitExceeded("digits");
  spend(environment, wordsOf(value));
  return value;
}

/** The machine words that a number takes beyond the first. */
function wordsOf(value: Q.Rational): number {
  return isBelow(value, WORD) ? 0 : Math.floor(Q.size(value) / 64);
}

function isBelow({ numerator, denominator }: Q.Rational, bound: bigint): boolean {
  return numerator < bound && -numerator < bound && denominator < bound;
}
