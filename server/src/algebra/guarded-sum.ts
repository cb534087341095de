/**
 * The normal form of the calculus: a sum of polynomials, each under a conjunction of guards. Like terms
 * merge, so that the size follows the number of different terms and not the number of paths. The form
 * has the value of an expression wherever that is defined, and never cancels a divisor.
 */
import { concatenated, entryOf, remembered } from "./collections";
import {
  all,
  any,
  compare,
  conjunctsOf,
  FALSE,
  MIRRORED,
  truth,
  type Comparison,
  type Condition,
  type Relation,
} from "./condition";
import { complement } from "./definedness";
import { expand, expressionOf, monomialExpression, type Atoms } from "./expand";
import * as E from "./expression";
import type { Expression } from "./expression";
import { truthOfConstants } from "./expression-range";
import { choiceOf } from "./piecewise";
import * as P from "./polynomial";
import { print } from "./print";
import { distinct, mentions, namesIn, rememberedByValue } from "./queries";
import * as Q from "./rational";
import { substitute } from "./traverse";
import { conjoin, implies, isLimit, recordLimit } from "./guards";
import { atomsForWork, NoClosedForm, spendWork, tryClosedForm } from "./work";

export interface Piece {
  readonly guards: readonly Condition[];
  readonly polynomial: P.Polynomial;
}

/** The pieces other than 0, by the text of their guards. */
export type GuardedSum = ReadonlyMap<string, Piece>;

const ZERO: GuardedSum = new Map();

/** The normal form of an expression, or the expression itself where that would be too large. */
export const simplify = rememberedByValue((expression: Expression): Expression => {
  const atoms = atomsForWork();
  return tryClosedForm(() => toExpression(fromExpression(expression, atoms), atoms)) ?? expression;
});

/** A normal form that has the expression's value where the condition holds, without the guards that it settles. */
export function simplifyWhere(condition: Condition, expression: Expression): Expression {
  return restrictionsOf(expression)(condition);
}

/** The same for many conditions, with one conversion of the expression. */
export function restrictionsOf(expression: Expression): (condition: Condition) => Expression {
  const atoms = atomsForWork();
  const whole = tryClosedForm(() => [...fromExpression(expression, atoms).values()]);
  const restricted = (condition: Condition, pieces: readonly Piece[]): Expression => {
    const known = conjunctsOf(normalCondition(condition));
    const kept = pieces
      .filter(({ guards }) => conjoin(guards, known))
      .map(({ guards, polynomial }) => ({
        guards: guards.filter((guard) => !known.some((fact) => implies(fact, guard))),
        polynomial,
      }));
    return toExpression(fromPieces(kept), atoms);
  };
  return (condition) => (whole && tryClosedForm(() => restricted(condition, whole))) ?? expression;
}

/** The normal form of a condition, or the condition itself where that would be too large. */
export function simplifyCondition(condition: Condition): Condition {
  return tryClosedForm(() => normalCondition(condition)) ?? condition;
}

export function fromExpression(expression: Expression, atoms: Atoms): GuardedSum {
  spendWork(atoms);
  if (expression.kind === "variable") return fromPolynomial(P.indeterminate(expression.name));
  if (expression.kind === "number") return fromPolynomial(P.constant(expression.value));
  const convert = (operand: Expression): GuardedSum => fromExpression(operand, atoms);
  const tidy = (operand: Expression): Expression => toExpression(convert(operand), atoms);
  const leaf = (value: Expression): GuardedSum => fromPolynomial(expand(value, atoms));
  switch (expression.kind) {
    case "sum":
      return sum(expression.terms.map(convert));
    case "product":
      return expression.factors.map(convert).reduce(multiply);
    case "quotient":
      return multiply(convert(expression.dividend), leaf(E.divide(E.ONE, tidy(expression.divisor))));
    case "remainder":
      return leaf(E.remainder(tidy(expression.dividend), tidy(expression.divisor)));
    case "power": {
      const exponent = tidy(expression.exponent);
      const times = E.naturalExponent(exponent);
      if (times !== undefined && E.isExpandable(expression.base, times))
        return power(convert(expression.base), times);
      return leaf(E.power(tidy(expression.base), exponent));
    }
    case "call":
      return leaf(E.call(expression.name, expression.operands.map(tidy)));
    case "series":
      return leaf({ ...expression, low: tidy(expression.low), high: tidy(expression.high) });
    case "bracket":
      return indicator(expression.condition);
    case "pi":
      return leaf(expression);
  }
}

export function toExpression(value: GuardedSum, atoms: Atoms): Expression {
  return E.sum(
    [...value.keys()].sort().map((key) => {
      const { guards, polynomial } = value.get(key)!;
      const term = expressionOf(polynomial, atoms);
      return guards.length === 0 ? term : E.multiply(E.bracket(all(guards)), term);
    }),
  );
}

function fromPolynomial(polynomial: P.Polynomial): GuardedSum {
  if (polynomial.size > MOST_TERMS) throw new NoClosedForm();
  return polynomial.size === 0 ? ZERO : new Map<string, Piece>().set("", { guards: [], polynomial });
}

/** The guards of each piece must be as `conjoin` returns them. */
export function fromPieces(pieces: Iterable<Piece>): GuardedSum {
  const result = new Map<string, Piece>();
  for (const piece of pieces) accumulate(result, piece.guards.map(print).join(";"), piece);
  return workable(result);
}

export function sum(values: readonly GuardedSum[]): GuardedSum {
  const result = new Map<string, Piece>();
  const include = (piece: Piece, key: string): void => accumulate(result, key, piece);
  values.forEach((value) => value.forEach(include));
  return workable(result);
}

function accumulate(pieces: Map<string, Piece>, key: string, piece: Piece): void {
  const earlier = pieces.get(key);
  const total = earlier
    ? { guards: piece.guards, polynomial: P.add(earlier.polynomial, piece.polynomial) }
    : piece;
  if (total.polynomial.size === 0) pieces.delete(key);
  else pieces.set(key, total);
}

function workable(value: GuardedSum): GuardedSum {
  if (termCount(value) > MOST_TERMS) throw new NoClosedForm();
  return value;
}

export function subtract(a: GuardedSum, b: GuardedSum): GuardedSum {
  return sum([a, multiply(fromPolynomial(P.constant(Q.MINUS_ONE)), b)]);
}

export function multiply(a: GuardedSum, b: GuardedSum): GuardedSum {
  if (termCount(a) * termCount(b) > 20 * MOST_TERMS) throw new NoClosedForm();
  const result = new Map<string, Piece>();
  a.forEach((left, leftKey) =>
    b.forEach((right, rightKey) => {
      const guards =
        left.guards.length < right.guards.length
          ? conjoin(right.guards, left.guards)
          : conjoin(left.guards, right.guards);
      if (!guards) return;
      const key =
        guards === left.guards ? leftKey : guards === right.guards ? rightKey : guards.map(print).join(";");
      accumulate(result, key, { guards, polynomial: P.multiply(left.polynomial, right.polynomial) });
    }),
  );
  return workable(result);
}

/** The value where the condition holds, and 0 elsewhere. */
export function where(condition: Condition, value: GuardedSum): GuardedSum {
  return multiply(indicator(condition), value);
}

function indicator(condition: Condition): GuardedSum {
  const guards = conjoin([], conjunctsOf(normalCondition(condition)));
  return guards ? fromPieces([{ guards, polynomial: P.ONE }]) : ZERO;
}

/** One value where the condition holds and another elsewhere. Terms that both have get no new guard. */
export function select(condition: Condition, consequent: GuardedSum, alternative: GuardedSum): GuardedSum {
  const shared = filter(alternative, (guards, monomial) => hasTerm(consequent, guards, monomial));
  return sum([
    shared,
    where(condition, subtract(consequent, shared)),
    where(complement(condition), subtract(alternative, shared)),
  ]);
}

/** The terms that pass a test of the keys of their guards and monomial. */
export function filter(
  value: GuardedSum,
  test: (guardsKey: string, monomialKey: string, term: P.Term) => boolean,
): GuardedSum {
  const result = new Map<string, Piece>();
  value.forEach(({ guards, polynomial }, guardsKey) => {
    const kept = new Map<string, P.Term>();
    polynomial.forEach((term, key) => test(guardsKey, key, term) && kept.set(key, term));
    accumulate(result, guardsKey, { guards, polynomial: kept });
  });
  return result;
}

export function hasTerm(value: GuardedSum, guardsKey: string, monomialKey: string): boolean {
  return value.get(guardsKey)?.polynomial.has(monomialKey) ?? false;
}

/** Puts an expression in the place of a variable. */
export function assign(value: GuardedSum, target: string, replacement: Expression, atoms: Atoms): GuardedSum {
  const values = new Map([[target, replacement]]);
  const moved = remembered((guard: Condition) => conjunctsOf(normalCondition(substitute(guard, values))));
  const isMoved = (guard: Condition): boolean => mentions(guard, target);
  const powers = new Map<string, GuardedSum>();
  const raised = (factor: P.Monomial[number]): GuardedSum =>
    entryOf(powers, P.monomialKey([factor]), () =>
      fromExpression(substitute(monomialExpression([factor], atoms), values), atoms),
    );
  const isChanged = (name: string): boolean =>
    name === target || (atoms.has(name) && mentions(atoms.get(name)!, target));
  const result = new Map<string, Piece>();
  const include = (piece: Piece, key: string): void => accumulate(result, key, piece);
  value.forEach(({ guards, polynomial }, guardsKey) => {
    spendWork(atoms, 1 + guards.length);
    const after = guards.some(isMoved)
      ? conjoin(
          guards.filter((guard) => !isMoved(guard)),
          concatenated(guards.filter(isMoved), moved),
        )
      : guards;
    if (!after) return;
    const key = after === guards ? guardsKey : after.map(print).join(";");
    if (!P.mentions(polynomial, isChanged)) return include({ guards: after, polynomial }, key);
    for (const { monomial, coefficient } of P.collect(polynomial.values(), isChanged).values()) {
      spendWork(atoms, 3 * coefficient.size);
      const rest: GuardedSum = new Map().set(key, { guards: after, polynomial: coefficient });
      monomial.reduce((product, factor) => multiply(product, raised(factor)), rest).forEach(include);
    }
  });
  return workable(result);
}

/** The same condition, with each comparison that is always defined in one standard form. */
export function normalCondition(condition: Condition): Condition {
  if (condition.kind === "truth" || isLimit(condition)) return condition;
  if (condition.kind === "comparison") return normalComparison(condition);
  const operands = condition.operands.map(normalCondition);
  if (condition.kind === "and") return all(conjoin([], conjunctsOf(all(operands))) ?? [FALSE]);
  return any(distinct(operands));
}

const MOST_TERMS = 20_000;

const normalComparison = rememberedByValue((comparison: Comparison): Condition => {
  const { left, right } = comparison;
  const known = namesIn(comparison).size === 0 ? truthOfConstants(comparison) : undefined;
  if (known !== undefined) return truth(known);
  if (!E.isTotal(left) || !E.isTotal(right)) return comparison;
  const atoms = atomsForWork();
  const difference = fromExpression(E.subtract(left, right), atoms);
  if ([...difference.keys()].some((guardsKey) => guardsKey !== "")) {
    return compare(toExpression(difference, atoms), comparison.relation, E.ZERO);
  }
  const polynomial = difference.get("")?.polynomial ?? P.ZERO;
  const offset = P.coefficientOf(polynomial, []);
  const varying = P.subtract(polynomial, P.constant(offset));
  if (varying.size === 0) return compare(E.number(offset), comparison.relation, E.ZERO);
  const cases = byOperand(polynomial, comparison.relation, atoms);
  if (cases) return normalCondition(cases);
  const isReversed = Q.sign(P.sortedTerms(varying)[0]!.coefficient) < 0;
  const unit = isReversed ? Q.negate(P.content(varying)) : P.content(varying);
  const subject = P.scale(varying, Q.reciprocal(unit));
  const relation = isReversed ? MIRRORED[comparison.relation] : comparison.relation;
  const value = Q.negate(Q.divide(offset, unit));
  const positive = P.fromTerms([...subject.values()].filter(({ coefficient }) => Q.sign(coefficient) > 0));
  const otherSide = E.add(expressionOf(P.subtract(positive, subject), atoms), E.number(value));
  const normal = compare(expressionOf(positive, atoms), relation, otherSide);
  recordLimit(normal, { subject: print(expressionOf(subject, atoms)), relation, value });
  return normal;
});

/** An inequality that is linear in its one `abs`, `min` or `max`, by cases: `max(a, b) > 0` is `a > 0 || b > 0`. */
function byOperand(difference: P.Polynomial, relation: Relation, atoms: Atoms): Condition | undefined {
  const [name, ...others] = [...P.indeterminatesOf(difference)].filter((own) => atoms.has(own));
  const atom = name === undefined || others.length > 0 ? undefined : atoms.get(name);
  const choice = atom && choiceOf(atom);
  const linear = choice && P.linearIn(difference, name!);
  if (!linear || relation === "==" || relation === "!=") return undefined;
  const { slope, rest } = linear;
  const parts = choice.options.map((option) =>
    compare(E.add(expressionOf(rest), E.multiply(E.number(slope), option)), relation, E.ZERO),
  );
  const isGreatest = (choice.relation === ">=") === Q.sign(slope) > 0;
  return isGreatest === (relation[0] === ">") ? any(parts) : all(parts);
}

function power(base: GuardedSum, exponent: number): GuardedSum {
  if (exponent < 2) return exponent === 0 ? fromPolynomial(P.ONE) : base;
  const half = power(base, Math.floor(exponent / 2));
  const square = multiply(half, half);
  return exponent % 2 === 0 ? square : multiply(square, base);
}

function termCount(value: GuardedSum): number {
  let count = 0;
  value.forEach(({ polynomial }) => (count += polynomial.size));
  return count;
}
