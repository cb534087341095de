/**
 * The normal form of the calculus: a sum of polynomials, each under a conjunction of guards. Like terms
 * merge, so that the size follows the number of different terms and not the number of paths. The form
 * has the value of an expression wherever that is defined, and never cancels a divisor.
 */
import { entryOf, remembered } from "./collections";
import {
  all,
  any,
  compare,
  conjunctsOf,
  FALSE,
  MIRRORED,
  TRUE,
  truth,
  type Comparison,
  type Condition,
  type Relation,
} from "./condition";
import { complement } from "./definedness";
import { expand, expressionOf, type Atoms } from "./expand";
import * as E from "./expression";
import type { Expression } from "./expression";
import { truthOfConstants } from "./expression-range";
import { choiceOf } from "./piecewise";
import * as P from "./polynomial";
import { print } from "./print";
import { distinct, mentions, namesIn } from "./queries";
import * as Q from "./rational";
import { substitute } from "./traverse";
import { conjoin, implies, recordLimit } from "./guards";
import { atomsForWork, comparisonsOver, NoClosedForm, spendWork, tryClosedForm } from "./work";

export interface Piece {
  readonly guards: readonly Condition[];
  readonly polynomial: P.Polynomial;
}

/** The pieces other than 0, by the text of their guards. */
export type GuardedSum = ReadonlyMap<string, Piece>;

const ZERO: GuardedSum = new Map();

/** The normal form of an expression, or the expression itself where that would be too large. */
export function simplify(expression: Expression): Expression {
  return simplifyWhere(TRUE, expression);
}

/** A normal form that has the expression's value where the condition holds, without the guards that it settles. */
export function simplifyWhere(condition: Condition, expression: Expression): Expression {
  return restrictionsOf(expression)(condition);
}

/** The same for many conditions, with one conversion of the expression. */
export function restrictionsOf(expression: Expression): (condition: Condition) => Expression {
  const atoms = atomsForWork();
  const whole = tryClosedForm(() => [...fromExpression(expression, atoms).values()]);
  const restricted = (condition: Condition, pieces: readonly Piece[]): Expression => {
    const known = conjunctsOf(normalCondition(condition, atoms));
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
  return tryClosedForm(() => normalCondition(condition, atomsForWork())) ?? condition;
}

export function fromExpression(expression: Expression, atoms: Atoms): GuardedSum {
  spendWork(atoms);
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
      return where(expression.condition, fromPolynomial(P.ONE), atoms);
    default:
      return leaf(expression);
  }
}

export function toExpression(value: GuardedSum, atoms: Atoms): Expression {
  const pieces = [...value].sort(([a], [b]) => (a < b ? -1 : 1));
  return E.sum(
    pieces.map(([, { guards, polynomial }]) =>
      E.multiply(E.bracket(all(guards)), expressionOf(polynomial, atoms)),
    ),
  );
}

function fromPolynomial(polynomial: P.Polynomial): GuardedSum {
  return fromPieces([{ guards: [], polynomial }]);
}

/** The guards of each piece must be as `conjoin` returns them. */
export function fromPieces(pieces: Iterable<Piece>): GuardedSum {
  const result = new Map<string, Piece>();
  for (const piece of pieces) {
    const key = piece.guards.map(print).join(";");
    const earlier = result.get(key);
    const polynomial = earlier ? P.add(earlier.polynomial, piece.polynomial) : piece.polynomial;
    if (polynomial.size === 0) result.delete(key);
    else result.set(key, { guards: piece.guards, polynomial });
  }
  if (termCount(result) > MOST_TERMS) throw new NoClosedForm();
  return result;
}

export function sum(values: readonly GuardedSum[]): GuardedSum {
  return fromPieces(values.flatMap((value) => [...value.values()]));
}

export function subtract(a: GuardedSum, b: GuardedSum): GuardedSum {
  return sum([a, multiply(fromPolynomial(P.constant(Q.MINUS_ONE)), b)]);
}

export function multiply(a: GuardedSum, b: GuardedSum): GuardedSum {
  if (termCount(a) * termCount(b) > 20 * MOST_TERMS) throw new NoClosedForm();
  const pieces: Piece[] = [];
  for (const left of a.values()) {
    for (const right of b.values()) {
      const guards =
        left.guards.length < right.guards.length
          ? conjoin(right.guards, left.guards)
          : conjoin(left.guards, right.guards);
      if (guards) pieces.push({ guards, polynomial: P.multiply(left.polynomial, right.polynomial) });
    }
  }
  return fromPieces(pieces);
}

/** The value where the condition holds, and 0 elsewhere. */
export function where(condition: Condition, value: GuardedSum, atoms: Atoms): GuardedSum {
  const guards = conjoin([], conjunctsOf(normalCondition(condition, atoms)));
  return guards ? multiply(fromPieces([{ guards, polynomial: P.ONE }]), value) : ZERO;
}

/** One value where the condition holds and another elsewhere. Terms that both have get no new guard. */
export function select(
  condition: Condition,
  consequent: GuardedSum,
  alternative: GuardedSum,
  atoms: Atoms,
): GuardedSum {
  const shared = filter(alternative, (guards, monomial) => hasTerm(consequent, guards, monomial));
  return sum([
    shared,
    where(condition, subtract(consequent, shared), atoms),
    where(complement(condition), subtract(alternative, shared), atoms),
  ]);
}

/** The terms that pass a test of the keys of their guards and monomial. */
export function filter(
  value: GuardedSum,
  test: (guardsKey: string, monomialKey: string, term: P.Term) => boolean,
): GuardedSum {
  return fromPieces(
    [...value].map(([guardsKey, { guards, polynomial }]) => ({
      guards,
      polynomial: new Map([...polynomial].filter(([key, term]) => test(guardsKey, key, term))),
    })),
  );
}

export function hasTerm(value: GuardedSum, guardsKey: string, monomialKey: string): boolean {
  return value.get(guardsKey)?.polynomial.has(monomialKey) ?? false;
}

/** Puts an expression in the place of a variable. */
export function assign(value: GuardedSum, target: string, replacement: Expression, atoms: Atoms): GuardedSum {
  const values = new Map([[target, replacement]]);
  const moved = remembered((guard: Condition) =>
    conjunctsOf(normalCondition(substitute(guard, values), atoms)),
  );
  return fromPieces(
    [...value.values()].flatMap(({ guards, polynomial }) => {
      spendWork(atoms);
      const kept = guards.filter((guard) => !mentions(guard, target));
      const after = conjoin(kept, guards.filter((guard) => mentions(guard, target)).flatMap(moved));
      if (!after) return [];
      const [changed, unchanged] = splitTerms(polynomial, target, atoms);
      const same = { guards: after, polynomial: unchanged };
      if (changed.size === 0) return [same];
      const replaced = fromExpression(substitute(expressionOf(changed, atoms), values), atoms);
      return [same, ...multiply(fromPieces([{ guards: after, polynomial: P.ONE }]), replaced).values()];
    }),
  );
}

/** The same condition, with each comparison that is always defined in one standard form. */
export function normalCondition(condition: Condition, atoms: Atoms): Condition {
  if (condition.kind === "truth") return condition;
  if (condition.kind === "comparison") {
    return entryOf(comparisonsOver(atoms), print(condition), () => normalComparison(condition, atoms));
  }
  const operands = condition.operands.map((operand) => normalCondition(operand, atoms));
  if (condition.kind === "and") return all(conjoin([], conjunctsOf(all(operands))) ?? [FALSE]);
  return any(distinct(operands));
}

const MOST_TERMS = 20_000;

function normalComparison(comparison: Comparison, atoms: Atoms): Condition {
  const { left, right } = comparison;
  const known = namesIn(comparison).size === 0 ? truthOfConstants(comparison) : undefined;
  if (known !== undefined) return truth(known);
  if (!E.isTotal(left) || !E.isTotal(right)) return comparison;
  const difference = fromExpression(E.subtract(left, right), atoms);
  if ([...difference.keys()].some((guardsKey) => guardsKey !== "")) {
    return compare(toExpression(difference, atoms), comparison.relation, E.ZERO);
  }
  const polynomial = difference.get("")?.polynomial ?? P.ZERO;
  const offset = P.coefficientOf(polynomial, []);
  const varying = P.subtract(polynomial, P.constant(offset));
  if (varying.size === 0) return compare(E.number(offset), comparison.relation, E.ZERO);
  const cases = byOperand(polynomial, comparison.relation, atoms);
  if (cases) return normalCondition(cases, atoms);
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
}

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

/** The terms that mention a variable, and the others. */
function splitTerms(polynomial: P.Polynomial, name: string, atoms: Atoms): [P.Polynomial, P.Polynomial] {
  const [mentioning, others] = [new Map<string, P.Term>(), new Map<string, P.Term>()];
  for (const [key, term] of polynomial) {
    const does = term.monomial.some(
      ([own]) => own === name || (atoms.has(own) && mentions(atoms.get(own)!, name)),
    );
    (does ? mentioning : others).set(key, term);
  }
  return [mentioning, others];
}

function power(base: GuardedSum, exponent: number): GuardedSum {
  if (exponent < 2) return exponent === 0 ? fromPolynomial(P.ONE) : base;
  const half = power(base, Math.floor(exponent / 2));
  const square = multiply(half, half);
  return exponent % 2 === 0 ? square : multiply(square, base);
}

function termCount(value: GuardedSum): number {
  let count = 0;
  for (const { polynomial } of value.values()) count += polynomial.size;
  return count;
}
