/** Fits modes to the first values of a recurrence, with a case for each place where two of its roots meet. */
import { distinctBy } from "../../../algebra/collections";
import { and, compare, type Condition } from "../../../algebra/condition";
import { expressionOf, type Atoms } from "../../../algebra/expand";
import { negate, ZERO, type Expression } from "../../../algebra/expression";
import { factor } from "../../../algebra/factor";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import { exactQuotient, primitive } from "../../../algebra/polynomial-division";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { modesOf } from "../../../kernel/recurrence/modes";
import type { ClosedForm } from "../../../kernel/recurrence/recurrence";
import { Elimination, FRACTIONS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";
import { MOST_WORK, type Monic } from "./characteristic";

export interface Fitting {
  readonly atoms: Atoms;
  readonly write: (fraction: F.Fraction) => Expression;
  /** Whether the goal is proved at the allowed initial states of a case. */
  readonly holds: (goal: Condition, where: Condition) => Promise<boolean>;
}

export interface Sequence {
  readonly factors: readonly Monic[];
  readonly first: readonly F.Fraction[];
}

const MOST_COINCIDENCES = 5;

export async function fitClosedForm(
  sequence: Sequence,
  where: Condition,
  fitting: Fitting,
  depth = 0,
): Promise<ClosedForm | undefined> {
  const { atoms, write, holds } = fitting;
  const factors = sequence.factors.map((monic) => writtenFactor(monic, write));
  const modes = modesOf(factors, ZERO, atoms);
  const elimination = new Elimination(FRACTIONS, MOST_WORK);
  for (const [step, value] of sequence.first.entries()) {
    const row = modes.map(({ values }, index) => [index, values[step]!] as const);
    if (!elimination.add(new Map([...row, [RIGHT_SIDE, value]]))) return undefined;
  }
  const solution = elimination.solution();
  const weights = modes.map((_, index) => solution.get(index) ?? F.ZERO);
  const splits: { sides: [Expression, Expression]; equal: ClosedForm }[] = [];
  for (const pole of polesOf(weights, atoms)) {
    const sides = sidesOf(pole, write);
    const apart = compare(sides[0], "!=", sides[1]);
    if (await holds(apart, where)) continue;
    const within = and(where, compare(sides[0], "==", sides[1]));
    const merged = depth < MOST_COINCIDENCES && whereZero(sequence, pole, atoms);
    const equal = merged && (await fitClosedForm(merged, within, fitting, depth + 1));
    if (!equal) return undefined;
    splits.push({ sides, equal });
    where = and(where, apart);
  }
  const generic: ClosedForm = { kind: "modes", factors, weights: weights.map(write) };
  return splits.reduceRight<ClosedForm>((apart, split) => ({ kind: "split", ...split, apart }), generic);
}

/** So that the root of a linear factor reads well. */
export function writtenFactor(monic: Monic, write: Fitting["write"]): Expression[] {
  return monic.map((coefficient) => negate(write(F.subtract(F.ZERO, coefficient))));
}

/** The distinct factors of the denominators, the simplest first. */
function polesOf(weights: readonly F.Fraction[], atoms: Atoms): P.Polynomial[] {
  const poles = weights.flatMap(({ denominator }) =>
    factor(denominator).factors.map(({ base }) => primitive(base)),
  );
  return distinctBy(poles, (pole) => print(expressionOf(pole, atoms))).sort(
    (a, b) => P.degree(a) - P.degree(b) || a.size - b.size,
  );
}

/** `p` and `1` for p - 1. */
function sidesOf(pole: P.Polynomial, write: Fitting["write"]): [Expression, Expression] {
  const constant = P.constant(P.coefficientOf(pole, []));
  const [varying, level] = [P.subtract(pole, constant), P.negate(constant)];
  return [write(F.of(varying)), write(F.of(level))];
}

/** The sequence where a polynomial is 0: solved for a variable if it can be, and with equal roots written alike. */
function whereZero({ factors, first }: Sequence, pole: P.Polynomial, atoms: Atoms): Sequence | undefined {
  const name = [...P.indeterminatesOf(pole)].find((own) => !atoms.has(own) && P.linearIn(pole, own));
  if (name !== undefined) {
    const { slope, rest } = P.linearIn(pole, name)!;
    const values = new Map([[name, P.scale(rest, Q.negate(Q.reciprocal(slope)))]]);
    const fractions = [...factors.flat(), ...first];
    if (fractions.some(({ denominator }) => P.substitute(denominator, values).size === 0)) return undefined;
    const there = ({ numerator, denominator }: F.Fraction): F.Fraction =>
      F.of(P.substitute(numerator, values), P.substitute(denominator, values));
    return { factors: factors.map((monic) => monic.map(there)), first: first.map(there) };
  }
  const size = ([{ numerator, denominator }]: readonly [F.Fraction]): number =>
    P.degree(numerator) + P.degree(denominator);
  const linear = [[F.ZERO], ...factors].filter((monic): monic is readonly [F.Fraction] => monic.length === 1);
  const simplestFirst = linear.toSorted((a, b) => size(a) - size(b));
  const merged = factors.map((monic) =>
    monic.length === 1
      ? simplestFirst.find(([other]) => exactQuotient(F.subtract(monic[0]!, other).numerator, pole))!
      : monic,
  );
  const isNew = merged.some(([own], index) => !F.isZero(F.subtract(own!, factors[index]![0]!)));
  return isNew ? { factors: merged, first } : undefined;
}
