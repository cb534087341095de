/** Powers taken apart, so that equal ones cancel, and put together again for a reader. Both assume positive bases, so they only guess. */
import { entryOf } from "./collections";
import { expand, expressionOf, monomialExpression, polynomialOf, type Atoms } from "./expand";
import * as E from "./expression";
import type { Expression } from "./expression";
import { factor } from "./factor";
import { simplify } from "./guarded-sum";
import * as P from "./polynomial";
import { print } from "./print";
import * as Q from "./rational";
import { rewrite } from "./traverse";

/** With `2 * (2^n)^2 * 3^n` for `2^(2 * n + 1) * 3^n`, and `log(2) + log(x)` for `log(2 * x)`. */
export function splitPowers(expression: Expression): Expression {
  return rewrite(expression, {
    expression: (node) => {
      const atoms: Atoms = new Map();
      if (node.kind === "call" && node.name === "log") {
        const operand = expand(node.operands[0]!, atoms);
        const content = P.content(operand);
        const logarithms = Q.primeFactors(content).map(([prime, times]) =>
          E.multiply(E.number(times), E.call("log", [E.number(prime)])),
        );
        return E.add(
          ...logarithms,
          E.call("log", [expressionOf(P.scale(operand, Q.reciprocal(content)), atoms)]),
        );
      }
      const [base, exponent] =
        node.kind === "power" ? [node.base, node.exponent] : isExp(node) ? [EULER, node.operands[0]!] : [];
      if (!base || !exponent || E.constantOf(exponent)) return node;
      const value = E.constantOf(base);
      const bases: [Expression, number][] =
        value && !Q.isZero(value)
          ? [
              ...Q.primeFactors(Q.abs(value)).map(([prime, times]): [Expression, number] => [
                E.number(prime),
                times,
              ]),
              ...(Q.sign(value) < 0 ? [[E.number(-1), 1] as [Expression, number]] : []),
            ]
          : [asPower(simplify(base))];
      const factors = [...expand(exponent, atoms).values()].flatMap(({ monomial, coefficient }) =>
        bases.map(([own, times]) => {
          const whole = Q.multiply(coefficient, Q.of(times));
          if (monomial.length === 0 && own === EULER) return raise(own, E.number(whole));
          const atom = raise(own, E.divide(monomialExpression(monomial, atoms), E.number(whole.denominator)));
          return Q.sign(whole) < 0
            ? E.divide(E.ONE, E.power(atom, E.number(-whole.numerator)))
            : E.power(atom, E.number(whole.numerator));
        }),
      );
      return E.product(factors);
    },
  });
}

/** `(1 - p)^2` for `1 - 2 * p + p^2`. An even power leaves the sign of its base open, and a positive start is likelier. */
function asPower(value: Expression): [base: Expression, times: number] {
  const polynomial = polynomialOf(value);
  const { coefficient, factors } = factor(
    polynomial && polynomial.size <= MOST_FACTORED_TERMS ? polynomial : P.ONE,
  );
  const [only, ...others] = factors;
  if (!only || only.exponent === 1 || others.length > 0 || !Q.equals(coefficient, Q.ONE)) return [value, 1];
  const isFlipped = only.exponent % 2 === 0 && Q.sign(P.coefficientOf(only.base, [])) < 0;
  return [expressionOf(isFlipped ? P.negate(only.base) : only.base), only.exponent];
}

const MOST_FACTORED_TERMS = 15;

/** Each product with one power for each base, one for the numbers that have one exponent, and one square root. */
export function mergedPowers(expression: Expression): Expression {
  return rewrite(expression, {
    expression: (node) =>
      ["product", "quotient", "power"].includes(node.kind) || isRoot(node) ? merged(node) : node,
  });
}

const EULER: Expression = E.variable("'e");

function isExp(node: Expression): node is Extract<Expression, { kind: "call" }> {
  return node.kind === "call" && node.name === "exp";
}

function isRoot(node: Expression): boolean {
  return node.kind === "call" && node.name === "sqrt";
}

function raise(base: Expression, exponent: Expression): Expression {
  return base === EULER || print(base) === print(EULER) ? E.call("exp", [exponent]) : E.power(base, exponent);
}

interface Factor {
  readonly base: Expression;
  readonly exponent: Expression;
}

function factorsIn(node: Expression, times: Expression): Factor[] {
  const isWhole = E.constantOf(times)?.denominator === 1n;
  if (node.kind === "product" && isWhole) return node.factors.flatMap((factor) => factorsIn(factor, times));
  if (node.kind === "quotient" && isWhole)
    return [...factorsIn(node.dividend, times), ...factorsIn(node.divisor, E.negate(times))];
  if (isExp(node)) return [{ base: EULER, exponent: E.multiply(times, node.operands[0]!) }];
  if (node.kind !== "power" || !isWhole) return [{ base: node, exponent: times }];
  if (isExp(node.base)) return factorsIn(node.base, E.multiply(times, node.exponent));
  const isAtomic = !E.constantOf(node.exponent) || E.guardsOf(node.base).length > 0;
  return isAtomic
    ? [{ base: node.base, exponent: E.multiply(times, node.exponent) }]
    : factorsIn(node.base, E.multiply(times, node.exponent));
}

function merged(node: Expression): Expression {
  const factors = factorsIn(node, E.ONE);
  const roots = factors.filter(
    ({ base, exponent }) => isRoot(base) && E.constantOf(exponent)?.denominator === 1n,
  );
  const isSymbolic = ({ base, exponent }: Factor): boolean => base === EULER || !E.constantOf(exponent);
  const symbolic = new Set(factors.filter(isSymbolic).map(({ base }) => print(base)));
  const isMerged = (factor: Factor): boolean =>
    isSymbolic(factor) || (!E.constantOf(factor.base) && symbolic.has(print(factor.base)));
  if (
    symbolic.size + roots.length === 0 ||
    factors.some(({ base, exponent }) => base.kind === "bracket" && print(exponent) !== "1")
  )
    return node;
  const byBase = new Map<string, Factor>();
  for (const { base, exponent } of factors.filter(isMerged)) {
    const earlier = byBase.get(print(base));
    byBase.set(print(base), {
      base,
      exponent: earlier ? simplify(E.add(earlier.exponent, exponent)) : exponent,
    });
  }
  const byExponent = new Map<string, Factor[]>();
  for (const { base, exponent } of byBase.values()) {
    const [first, ...rest] = E.factorsOf(exponent);
    const scale = E.constantOf(base) && rest.length > 0 ? E.constantOf(first!) : undefined;
    const own =
      scale && Q.isInteger(scale) && Q.size(scale) <= 4
        ? { base: E.power(base, first!), exponent: E.product(rest) }
        : { base, exponent };
    entryOf(byExponent, E.constantOf(base) ? print(own.exponent) : `of ${print(base)}`, () => []).push(own);
  }
  const powers = [...byExponent.values()].map((group) => ({
    base: E.product(group.map(({ base }) => base)),
    exponent: group[0]!.exponent,
  }));
  const all = [
    ...factors.filter((factor) => !isMerged(factor) && !roots.includes(factor)),
    ...asOneRoot(roots),
    ...powers,
  ];
  const isBelow = ({ base, exponent }: Factor): boolean =>
    base !== EULER && E.termsOf(exponent).every((term) => print(term).startsWith("-"));
  const above = all.filter((factor) => !isBelow(factor)).map(({ base, exponent }) => raise(base, exponent));
  const below = all.filter(isBelow).map(({ base, exponent }) => raise(base, simplify(E.negate(exponent))));
  const result = E.divide(E.product(above), E.product(below));
  return print(result) === print(node) ? node : result;
}

/** Squares leave the roots, and what is left of them is one root, above or below the line. */
function asOneRoot(roots: readonly Factor[]): Factor[] {
  const byRadicand = new Map<string, { base: Expression; times: number }>();
  const take = (base: Expression, times: number): void => {
    entryOf(byRadicand, print(base), () => ({ base, times: 0 })).times += times;
  };
  for (const root of roots) {
    const times = Q.toNumber(E.constantOf(root.exponent)!);
    for (const { base, exponent } of factorsIn(
      (root.base as Extract<Expression, { kind: "call" }>).operands[0]!,
      E.ONE,
    )) {
      const [value, own] = [E.constantOf(base), E.constantOf(exponent)];
      if (own?.denominator !== 1n || base.kind === "bracket" || (value && Q.sign(value) <= 0))
        return [...roots];
      if (value)
        for (const [prime, count] of Q.primeFactors(value))
          take(E.number(prime), times * count * Q.toNumber(own));
      // The root of a square is a magnitude.
      else if (own.numerator % 2n === 0n) take(raise(base, exponent), times);
      else take(base, times * Q.toNumber(own));
    }
  }
  const parts = [...byRadicand.values()];
  const side = (sign: number): Expression =>
    E.product(parts.filter(({ times }) => times % 2 === sign).map(({ base }) => base));
  const [above, below] = [side(1), side(-1)];
  const isBelow = print(above) === "1";
  const root = {
    base: E.call("sqrt", [isBelow ? below : E.divide(above, below)]),
    exponent: E.number(isBelow ? -1 : 1),
  };
  return [...parts.map(({ base, times }) => ({ base, exponent: E.number(Math.trunc(times / 2)) })), root];
}
