/**
 * True statements about the terms that polynomial arithmetic treats as unknown numbers: roots, `pi`,
 * transcendental functions, and powers with variable exponents.
 */
import { and, compare, isTruth, not, or, type Condition } from "../../algebra/condition";
import { undefinedWhere } from "../../algebra/definedness";
import * as E from "../../algebra/expression";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as I from "../../algebra/interval";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { distinct } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { isCondition, nodesOf, variablesOf, type Node } from "../../algebra/traverse";
import { boundedExpansion } from "../../algebra/bounded-expansion";
import { Enclosure } from "../intervals/enclosure";

type Power = Extract<E.Expression, { kind: "power" }>;

/** Higher powers are too long to write as products. */
const HIGHEST_PRODUCT = 64;
/** Facts about pairs grow with the square of this. */
const MOST_PAIRED_TERMS = 12;

const { ZERO, ONE } = E;

/** The distinct terms under the roots that have no polynomial or piecewise meaning, inner ones first. */
export function opaqueTermsOf(...roots: Node[]): E.Expression[] {
  const terms = nodesOf(...roots).filter(
    (node): node is E.Expression => !isCondition(node) && isOpaque(node),
  );
  return distinct(terms);
}

export function isOpaque(term: E.Expression): boolean {
  if (term.kind === "call") return FUNCTIONS[term.name].kind !== "piecewise";
  if (term.kind !== "power") return term.kind === "pi" || term.kind === "series";
  const exponent = shortExponent(term);
  return !exponent || !Q.isInteger(exponent);
}

/** Whether the facts leave an opaque term just one value. */
export function isAlgebraic(term: E.Expression): boolean {
  return term.kind === "call"
    ? FUNCTIONS[term.name].kind === "algebraic"
    : term.kind === "power" && !!shortExponent(term);
}

/** Conditions that hold at every point. */
export function factsAbout(terms: readonly E.Expression[]): Condition[] {
  return factsWithSubjects(terms)
    .flatMap(([subjects, facts]) => facts.map((fact) => or(...subjects.map(undefinedWhere), fact)))
    .filter((fact) => !isTruth(fact, true));
}

/** Conditions that hold wherever all the terms are defined. */
export function factsWhereDefined(terms: readonly E.Expression[]): Condition[] {
  return factsWithSubjects(terms).flatMap(([, facts]) => facts);
}

function factsWithSubjects(terms: readonly E.Expression[]): [E.Expression[], Condition[]][] {
  const paired = terms.slice(0, MOST_PAIRED_TERMS);
  const pairs = paired.flatMap((first) =>
    paired.flatMap((second) => (first === second ? [] : [[first, second]])),
  );
  return [...terms.map((term) => [term]), ...pairs].map((subjects) => {
    const [first, second] = subjects as [E.Expression, E.Expression?];
    return [subjects, second ? factsOfPair(first, second) : [...boundsOf(first), ...factsOf(first)]];
  });
}

/** Rational bounds on a transcendental constant. */
function boundsOf(term: E.Expression): Condition[] {
  if (isAlgebraic(term) || variablesOf(term).size > 0) return [];
  const range = new Enclosure(term, new Map()).range([]);
  if (I.isEmpty(range) || !I.isBounded(range)) return [];
  const [low, high] = [Q.fromNumber(range.low), Q.fromNumber(range.high)];
  const slack = Q.subtract(high, low);
  return [
    compare(term, ">=", E.number(Q.simplestBetween(Q.subtract(low, slack), low))),
    compare(term, "<=", E.number(Q.simplestBetween(high, Q.add(high, slack)))),
  ];
}

function factsOf(term: E.Expression): Condition[] {
  if (term.kind === "power") return factsOfPower(term);
  return (term.kind === "call" && FUNCTIONS[term.name].facts?.(term, ...term.operands)) || [];
}

function factsOfPower(term: Power): Condition[] {
  const { base, exponent } = term;
  const root = shortExponent(term);
  if (root) {
    const raised = E.power(term, Number(root.denominator));
    return [compare(term, ">=", ZERO), compare(raised, "==", E.power(base, Number(root.numerator)))];
  }
  const [isPositive, isAtLeastOne] = [compare(base, ">", ZERO), compare(base, ">=", ONE)];
  const isFraction = and(compare(base, ">=", ZERO), compare(base, "<=", ONE));
  const [grows, isFirstOrMore] = [compare(exponent, ">=", ZERO), compare(exponent, ">=", ONE)];
  const tangent = E.add(ONE, E.multiply(exponent, E.subtract(base, ONE)));
  return [
    implies(isPositive, compare(term, ">", ZERO)),
    implies(compare(exponent, "==", ZERO), compare(term, "==", ONE)),
    implies(compare(exponent, "==", ONE), compare(term, "==", base)),
    implies(and(compare(base, "==", ZERO), compare(exponent, ">", ZERO)), compare(term, "==", ZERO)),
    implies(and(isAtLeastOne, grows), compare(term, ">=", ONE)),
    implies(and(isFraction, grows), compare(term, "<=", ONE)),
    implies(and(isFraction, isFirstOrMore), compare(term, "<=", base)),
    implies(and(isAtLeastOne, compare(exponent, "<=", ZERO)), compare(term, "<=", ONE)),
    // Bernoulli's inequality.
    implies(and(isPositive, or(isFirstOrMore, compare(exponent, "<=", ZERO))), compare(term, ">=", tangent)),
  ];
}

/** It is asked about each pair in both orders. */
function factsOfPair(first: E.Expression, second: E.Expression): Condition[] {
  if (first.kind === "power" && second.kind === "power") return factsOfPowers(first, second);
  if (first.kind !== "call" || second.kind !== "call") return [];
  const [left, right] = [first.operands[0]!, second.operands[0]!];
  if (first.name === "sin" && second.name === "cos" && print(left) === print(right)) {
    return [compare(E.add(E.power(first, 2), E.power(second, 2)), "==", ONE)];
  }
  if (first.name !== second.name || isAlgebraic(first)) return [];
  const relation = FUNCTIONS[first.name].isIncreasing ? "<=" : "==";
  const premises = first.operands.map((operand, index) =>
    compare(operand, relation, second.operands[index]!),
  );
  return [implies(and(...premises), compare(first, relation, second))];
}

function factsOfPowers(first: Power, second: Power): Condition[] {
  if (isAlgebraic(first) || isAlgebraic(second)) return [];
  const { base, exponent } = first;
  const isBelow = compare(first, "<=", second);
  if (print(base) !== print(second.base)) {
    if (print(exponent) !== print(second.exponent)) return [];
    const isOrdered = and(compare(base, ">=", ZERO), compare(base, "<=", second.base));
    return [implies(and(isOrdered, compare(exponent, ">=", ZERO)), isBelow)];
  }
  const difference = boundedExpansion(E.subtract(second.exponent, exponent), new Map());
  const step = difference && P.constantOf(difference);
  if (step && Q.isInteger(step) && Q.compare(Q.abs(step), Q.of(HIGHEST_PRODUCT)) <= 0) {
    return Q.sign(step) < 0 ? [] : [compare(second, "==", E.multiply(first, E.power(base, E.number(step))))];
  }
  const isFraction = and(compare(base, ">", ZERO), compare(base, "<=", ONE));
  return [
    implies(and(compare(base, ">=", ONE), compare(exponent, "<=", second.exponent)), isBelow),
    implies(and(isFraction, compare(exponent, ">=", second.exponent)), isBelow),
  ];
}

/** For a premise that is defined. */
function implies(premise: Condition, conclusion: Condition): Condition {
  return or(not(premise), conclusion);
}

/** The exponent, if it is a constant small enough to write out. */
function shortExponent({ exponent }: Power): Q.Rational | undefined {
  const value = E.constantOf(exponent);
  const isShort = value && Q.abs(value).numerator <= HIGHEST_PRODUCT && value.denominator <= HIGHEST_PRODUCT;
  return isShort ? value : undefined;
}
