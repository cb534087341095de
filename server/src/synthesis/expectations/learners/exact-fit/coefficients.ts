/** The exact coefficients of the selected terms, as rational functions of the parameters. */
import { entryOf } from "../../../../algebra/collections";
import { rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { expressionOf, type Atoms } from "../../../../algebra/expand";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import * as F from "../../../../algebra/fraction";
import * as Q from "../../../../algebra/rational";
import { nodesOf } from "../../../../algebra/traverse";
import { OutOfWork } from "../../../../core/budget";
import {
  Elimination,
  FRACTIONS,
  RIGHT_SIDE,
  type Equation,
} from "../../../../provers/linear-systems/elimination";
import { Echelon } from "../../../../provers/linear-systems/modular";
import { byMonomials, instantiate } from "./instantiate";
import { residueAt } from "./residues";
import type { Subject } from "./subject";
import type { Template } from "./templates";

/**
 * The solution where the guard holds. Without divisors, it solves the equation without its exit value
 * instead, with the coefficient 1 for the last term.
 */
export async function solveExactly(
  subject: Subject,
  { terms, divisors }: Template,
  states: readonly Valuation[],
): Promise<Expression | undefined> {
  const columns: Expression[] = [];
  for (const term of terms) {
    const mean = await subject.meanInside(term);
    if (!mean) return undefined;
    columns.push(E.subtract(term, mean));
  }
  columns.push(...divisors.map((divisor) => E.negate(E.multiply(divisor, subject.exitValue))));
  const atoms: Atoms = new Map();
  let values;
  try {
    values = nullVector(subject, columns, smallestFirst(states, terms, subject), atoms);
  } catch (error) {
    if (!(error instanceof OutOfWork)) throw error;
  }
  if (!values) return undefined;
  const combination = (functions: readonly Expression[], offset: number): Expression =>
    E.sum(
      functions.map((own, at) => {
        const { numerator, denominator } = values.get(offset + at) ?? F.ZERO;
        return E.multiply(own, E.divide(expressionOf(numerator, atoms), expressionOf(denominator, atoms)));
      }),
    );
  const dividend = combination(terms, 0);
  return divisors.length > 0 ? E.divide(dividend, combination(divisors, terms.length)) : dividend;
}

const MOST_WORK = 400_000;

/** Factors that add the columns up to 0, with 1 for the last. The control is concrete and all else is symbolic. */
function nullVector(
  subject: Subject,
  columns: readonly Expression[],
  states: readonly Valuation[],
  atoms: Atoms,
): Map<number, F.Fraction> | undefined {
  const last = columns.length - 1;
  const isData = (name: string): boolean => subject.changed.has(name);
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  const echelon = new Echelon(last);
  for (const state of states) {
    if (elimination.pivots.length === last) break;
    subject.context.deadline.check();
    if (!echelon.insert(Float64Array.from(columns.slice(0, last), (column) => residueAt(column, state) || 0)))
      continue;
    const equations = new Map<string, Equation<F.Fraction>>();
    for (const [index, column] of columns.entries()) {
      for (const [key, { coefficient }] of byMonomials(
        instantiate(column, state, subject.control, atoms),
        isData,
      )) {
        const equation = entryOf(equations, key, () => new Map());
        if (index < last) equation.set(index, coefficient);
        else equation.set(RIGHT_SIDE, F.subtract(F.ZERO, coefficient));
      }
    }
    for (const equation of [...equations.values()].sort((a, b) => a.size - b.size)) {
      if (elimination.pivots.length < last && !elimination.add(equation)) return undefined;
    }
  }
  return elimination.solution().set(last, F.ONE);
}

/** Small exponents, and then small values, keep the equations short. */
function smallestFirst(
  states: readonly Valuation[],
  terms: readonly Expression[],
  { control }: Subject,
): Valuation[] {
  const exponents = nodesOf(...terms).flatMap((node) => (node.kind === "power" ? [node.exponent] : []));
  const total = (values: readonly (Q.Rational | undefined)[]): number =>
    values.reduce((size, value) => size + Math.abs(Q.toNumber(value ?? Q.ZERO)), 0);
  return states
    .map((state) => ({
      state,
      degree: total(exponents.map((exponent) => rationalValue(exponent, state))),
      size: total([...control].map((name) => state.get(name))),
    }))
    .sort((a, b) => a.degree - b.degree || a.size - b.size)
    .map(({ state }) => state);
}
