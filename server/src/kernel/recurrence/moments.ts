/** The linear system that the moments of a loop obey, where finitely many terms are closed under one iteration. */
import { entryOf } from "../../algebra/collections";
import { all, compare, type Condition } from "../../algebra/condition";
import { definedWhere } from "../../algebra/definedness";
import { expressionOf, monomialExpression, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as F from "../../algebra/fraction";
import * as G from "../../algebra/guarded-sum";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import { mentions, mentionsAny } from "../../algebra/queries";
import { isCondition, nodesOf } from "../../algebra/traverse";
import { atomsForWork, NoClosedForm, tryClosedForm } from "../../algebra/work";
import type { Cut } from "../../core/problem";
import { changedBy, type Cost, type Statement } from "../../core/program";
import type { Variables } from "../../core/variables";
import { preExpectation, withIterationCost } from "../calculus/pre-expectation";

/** For some variables, all the values that they have at the loop's head. None mentions a variable that changes. */
export type FiniteValues = ReadonlyMap<string, readonly Expression[]>;

/** A combination of the terms, by their numbers. Term 0 stands for the cost so far. */
export type Row = ReadonlyMap<number, F.Fraction>;

export interface MomentSystem {
  readonly atoms: Atoms;
  /** Where the coefficients and the starts have values. */
  readonly needs: readonly Condition[];
  readonly post: Row;
  /** The mean of each term after one more iteration. */
  readonly rows: readonly Row[];
  /** The mean of each term before the first. */
  readonly starts: readonly F.Fraction[];
}

export interface ClosedSystem extends MomentSystem {
  readonly terms: readonly Expression[];
}

export interface Moments extends Pick<Cut, "prefix" | "loop"> {
  readonly variables: Variables;
  readonly post: Expression;
  readonly cost: Cost;
}

/** Nothing where the terms do not close, or a statement holds a loop. A check finds the system that a search has made. */
export function momentSystem(moments: Moments, values: FiniteValues): ClosedSystem | undefined {
  const known = systems.get(values);
  const keys = ["prefix", "loop", "variables", "post", "cost"] as const;
  if (known && keys.every((key) => known.moments[key] === moments[key])) return known.system;
  const system = tryClosedForm(() => closure(moments, values));
  systems.set(values, { moments, system });
  return system;
}

/** The row times the system's matrix, plus a multiple of another row. */
export function advance({ rows }: Pick<MomentSystem, "rows">, row: Row, factor = F.ZERO, other = row): Row {
  const result = new Map<number, F.Fraction>();
  const scaled = [...row].map(([index, weight]) => [weight, rows[index]!] as const);
  for (const [weight, part] of F.isZero(factor) ? scaled : [...scaled, [factor, other] as const]) {
    for (const [index, value] of part)
      result.set(index, F.add(result.get(index) ?? F.ZERO, F.multiply(weight, value)));
  }
  return new Map([...result].filter(([, value]) => !F.isZero(value)));
}

/** The row times a monic polynomial of the matrix, given by its other coefficients from the lowest. */
export function applied(system: MomentSystem, row: Row, polynomial: readonly F.Fraction[]): Row {
  return polynomial.reduceRight((result, coefficient) => advance(system, result, coefficient, row), row);
}

/** The quantity after 0, 1, 2 and more iterations. */
export function firstValues(system: MomentSystem, count: number): F.Fraction[] {
  const known = entryOf(sequences, system, () => ({ row: system.post, values: [] }));
  while (known.values.length < count) {
    if (known.values.length > 0) known.row = advance(system, known.row);
    const terms = [...known.row].map(([index, weight]) => F.multiply(weight, system.starts[index]!));
    known.values.push(terms.reduce(F.add, F.ZERO));
  }
  return known.values.slice(0, count);
}

/** A fraction has the value of its expression only where every subterm has one. */
export function needsOf(expression: Expression): Condition[] {
  return nodesOf(expression).flatMap((node) => {
    if (isCondition(node) || node.kind === "sum" || node.kind === "product" || E.isTotal(node)) return [];
    return node.kind === "quotient" ? compare(node.divisor, "!=", E.ZERO) : definedWhere(node);
  });
}

export function expressionOfFraction({ numerator, denominator }: F.Fraction, atoms: Atoms): Expression {
  return E.divide(expressionOf(numerator, atoms), expressionOf(denominator, atoms));
}

const systems = new WeakMap<FiniteValues, { moments: Moments; system: ClosedSystem | undefined }>();
const sequences = new WeakMap<MomentSystem, { row: Row; values: F.Fraction[] }>();
const MOST_TERMS = 300;
const HIGHEST_DEGREE = 24;
/** Guards that shift, as `x < 3` does under `x := x + 1`, give a new term at each step for ever. */
const MOST_STEPS = 40;

function closure({ prefix, loop, variables, post, cost }: Moments, values: FiniteValues): ClosedSystem {
  const changed = new Set([...changedBy(prefix), ...changedBy(loop)]);
  const [work, atoms] = [atomsForWork(), new Map<string, Expression>()];
  const needs: Condition[] = [];
  const fraction = (expression: Expression): F.Fraction => {
    needs.push(...needsOf(expression));
    return F.fromExpression(expression, atoms);
  };
  const mean = (statement: Statement, after: Expression, counted: Cost): Expression => {
    const value = preExpectation(statement, after, { variables, cost: counted });
    if (!value) throw new NoClosedForm();
    return value;
  };
  const terms = [{ term: E.ZERO, steps: 0 }];
  const numbers = new Map<string, number>();
  const rowOf = (value: G.GuardedSum, steps: number): Map<number, F.Fraction> => {
    const parts = separated(reduced(value, values, work), changed, work);
    const numberOf = (term: Expression): number =>
      entryOf(numbers, print(term), () => terms.push({ term, steps }) - 1);
    const row = new Map(parts.map(({ term, coefficient }) => [numberOf(term), fraction(coefficient)]));
    if (terms.length > MOST_TERMS || steps > MOST_STEPS) throw new NoClosedForm();
    return row;
  };
  const postRow = rowOf(G.fromExpression(post, work), 0);
  const rows: Row[] = [];
  for (const { term, steps } of terms) {
    const counted = rows.length === 0 ? cost : "none";
    const stepped = withIterationCost(counted, mean(loop.body, term, counted));
    const next = G.select(loop.guard, G.fromExpression(stepped, work), G.fromExpression(term, work));
    const row = rowOf(next, steps + 1);
    rows.push(rows.length === 0 ? row.set(0, F.ONE) : row);
  }
  const starts = terms.map(({ term }, index) => fraction(mean(prefix, term, index === 0 ? cost : "none")));
  return {
    atoms,
    needs,
    rows,
    starts,
    terms: terms.map(({ term }) => term),
    post: cost === "none" ? postRow : postRow.set(0, F.ONE),
  };
}

/** The same value wherever the variables have their listed values, in which they occur only as `[x == v]`. */
function reduced(value: G.GuardedSum, values: FiniteValues, atoms: Atoms): G.GuardedSum {
  let [result, whole] = [value, G.toExpression(value, atoms)];
  for (const [name, [first, ...others]] of values) {
    if (!mentions(whole, name)) continue;
    const base = G.assign(result, name, first!, atoms);
    const differences = others.map((other) =>
      G.where(compare(E.variable(name), "==", other), G.subtract(G.assign(result, name, other, atoms), base)),
    );
    result = G.sum([base, ...differences]);
    whole = G.toExpression(result, atoms);
  }
  return result;
}

/** As a sum of distinct terms, each defined everywhere, times coefficients that the program never changes. */
function separated(
  value: G.GuardedSum,
  changed: ReadonlySet<string>,
  atoms: Atoms,
): { term: Expression; coefficient: Expression }[] {
  const parts = new Map<string, { term: Expression; coefficient: Expression }>();
  const changes = (name: string): boolean => mentionsAny(atoms.get(name) ?? E.variable(name), changed);
  for (const { guards, polynomial } of value.values()) {
    const bracket = (isChanging: boolean): Expression =>
      E.bracket(all(guards.filter((guard) => mentionsAny(guard, changed) === isChanging)));
    for (const { monomial, coefficient } of P.collect(polynomial.values(), changes).values()) {
      const term = E.multiply(bracket(true), monomialExpression(monomial, atoms));
      if (!E.isTotal(term) || P.monomialDegree(monomial) > HIGHEST_DEGREE) throw new NoClosedForm();
      const part = entryOf(parts, print(term), () => ({ term, coefficient: E.ZERO }));
      part.coefficient = E.add(
        part.coefficient,
        E.multiply(bracket(false), expressionOf(coefficient, atoms)),
      );
    }
  }
  return [...parts.values()];
}
