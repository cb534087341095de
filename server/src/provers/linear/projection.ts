/**
 * Model-based projection: conditions on the kept columns that hold in a model of some atoms, and under which the
 * other columns have values that satisfy those atoms. One set of atoms has finitely many such projections.
 * Reals go as in Loos and Weispfenning's method, and integers as in Cooper's.
 */
import { compare, type Condition } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import * as A from "./affine";
import { UNIT, type Affine, type Atom, type Model } from "./affine";
import { conditionOf } from "./conditions";
import type { Linearisation } from "./linearisation";

/** The function stands so to 0, or is a multiple of the number. */
interface Constraint {
  readonly gap: Affine;
  readonly relation: ">=" | ">" | "==" | bigint;
}

export function projection(
  atoms: readonly Atom[],
  model: Model,
  isKept: (column: number) => boolean,
  linearisation: Linearisation,
): Condition[] {
  const projector = new Projector(atoms, model, isKept, linearisation);
  while (projector.eliminateOne());
  return projector.conditions();
}

class Projector {
  private constraints: Constraint[];
  private readonly changed = new Map<number, Q.Rational>();
  private readonly value: (affine: Affine) => Q.Rational;

  constructor(
    atoms: readonly Atom[],
    model: Model,
    private readonly isKept: (column: number) => boolean,
    private readonly linearisation: Linearisation,
  ) {
    this.value = (affine) => A.valueOf(affine, (column) => this.changed.get(column) ?? model(column));
    const given = new Set(atoms);
    this.constraints = atoms.flatMap((atom): Constraint[] => {
      const gap = A.gapOf(atom);
      const isEquation =
        !atom.isStrict && given.has(linearisation.atom(A.scaled(gap, Q.MINUS_ONE), false) as Atom);
      if (isEquation) return atom.side > 0 ? [{ gap, relation: "==" }] : [];
      return [{ gap, relation: atom.isStrict ? ">" : ">=" }];
    });
  }

  /** Reals go first, and among either kind those that an equation gives. */
  eliminateOne(): boolean {
    const { columns } = this.linearisation;
    let [best, lowest]: [number | undefined, number] = [undefined, Infinity];
    for (const { gap, relation } of this.constraints) {
      for (const column of A.columnsOf(gap).filter((own) => !this.isKept(own))) {
        const cost = relation !== "==" ? 2 : Number(!Q.equals(Q.abs(gap.get(column)!), Q.ONE));
        const rank = cost + (columns[column]!.isInteger ? 3 : 0);
        if (rank < lowest) [best, lowest] = [column, rank];
      }
    }
    if (best === undefined) return false;
    const own = this.constraints.filter(({ gap }) => gap.has(best));
    this.constraints = this.constraints.filter(({ gap }) => !gap.has(best));
    const rest = columns[best]!.isInteger ? this.withoutInteger(best, own) : this.withoutReal(best, own);
    this.constraints.push(...rest);
    return true;
  }

  /** An equation comes as two inequalities, of which one may do. */
  conditions(): Condition[] {
    const { linearisation } = this;
    return this.constraints.flatMap(({ gap, relation }) => {
      if (typeof relation === "bigint") return this.divisibility(gap, relation);
      const gaps = relation === "==" ? [gap, A.scaled(gap, Q.MINUS_ONE)] : [gap];
      const atoms = gaps.map((own) => linearisation.atom(own, relation === ">"));
      return atoms.flatMap((atom) => (atom.kind === "atom" ? conditionOf(atom, linearisation) : []));
    });
  }

  private divisibility(gap: Affine, modulus: bigint): Condition[] {
    const divisor = A.columnsOf(gap).reduce(
      (common, column) => Q.gcd(common, gap.get(column)!.numerator),
      modulus,
    );
    const least = Q.of(modulus / divisor);
    const terms = A.columnsOf(gap).map((column) => {
      const factor = Q.remainder(Q.divide(gap.get(column)!, Q.of(divisor)), least);
      return [
        2n * factor.numerator > least.numerator ? Q.subtract(factor, least) : factor,
        A.single(column),
      ] as const;
    });
    const sum = A.combination(...terms);
    const form = [...sum.values()].every((factor) => Q.sign(factor) < 0) ? A.scaled(sum, Q.MINUS_ONE) : sum;
    if (form.size === 0) return [];
    const remainder = E.remainder(this.linearisation.expressionOf(form), E.number(least));
    return [compare(remainder, "==", E.number(Q.remainder(this.value(form), least)))];
  }

  private withoutReal(column: number, own: readonly Constraint[]): Constraint[] {
    const equation = own.find(({ relation }) => relation === "==");
    if (equation) return own.map((other) => cancelled(other, equation.gap, column));
    const [lowers, uppers] = sidesOf(column, own);
    const resolved = (lower: Constraint, upper: Constraint): Constraint => ({
      gap: cancelled(upper, lower.gap, column).gap,
      relation: lower.relation === ">" ? ">" : upper.relation,
    });
    if (lowers.length * uppers.length <= own.length + 2)
      return lowers.flatMap((lower) => uppers.map((upper) => resolved(lower, upper)));
    const greatest = this.tightest(column, lowers);
    const below = (lower: Constraint): Constraint => ({
      gap: cancelled(lower, greatest.gap, column).gap,
      relation: greatest.relation === ">" ? ">=" : lower.relation,
    });
    return [...lowers.map(below), ...uppers.map((upper) => resolved(greatest, upper))];
  }

  private withoutInteger(column: number, mixed: readonly Constraint[]): Constraint[] {
    const own = mixed.flatMap((constraint) => this.overIntegers(constraint));
    const size = ({ gap }: Constraint): Q.Rational => Q.abs(gap.get(column)!);
    const [given] = own
      .filter(({ relation }) => relation === "==")
      .sort((a, b) => Q.compare(size(a), size(b)));
    const [lowers, uppers] = sidesOf(column, own);
    const period = Q.of(
      own.reduce(
        (common, { relation }) => (typeof relation === "bigint" ? Q.lcm(common, relation) : common),
        1n,
      ),
    );
    const x = A.single(column);
    if (!given && (lowers.length === 0 || uppers.length === 0)) {
      const residue = A.minus(x, A.constant(Q.remainder(this.value(x), period)));
      return own.flatMap((other) => (other.relation === ">=" ? [] : cancelled(other, residue, column)));
    }
    const equation = given?.gap ?? this.leastSolution(column, this.tightest(column, lowers).gap, period);
    const isWhole = {
      gap: A.restricted(equation, (other) => other !== column),
      relation: Q.abs(equation.get(column)!).numerator,
    };
    return [
      ...own.map((other) => cancelled(other, equation, column)),
      ...(isWhole.relation > 1n ? [isWhole] : []),
    ];
  }

  /** Moves the column down to the least value with its residue that a lower bound allows, and gives its equation. */
  private leastSolution(column: number, lower: Affine, period: Q.Rational): Affine {
    const [x, factor] = [A.single(column), lower.get(column)!];
    const rest = A.scaled(
      A.restricted(lower, (other) => other !== column),
      Q.reciprocal(factor),
    );
    const least = Q.of(-Q.floor(this.value(rest)));
    this.changed.set(column, Q.add(least, Q.remainder(Q.subtract(this.value(x), least), period)));
    const takesFloor = !Q.equals(factor, Q.ONE) && A.columnsOf(rest).every(this.isKept);
    const fixed = takesFloor ? A.combination([Q.ONE, x], [Q.ONE, this.floor(rest)]) : lower;
    return A.minus(fixed, A.constant(this.value(fixed)));
  }

  /** With whole coefficients and no strict relation. A real part, which has only kept columns by now, goes into a floor. */
  private overIntegers({ gap, relation }: Constraint): Constraint[] {
    const { columns } = this.linearisation;
    if (typeof relation === "bigint") return [{ gap, relation }];
    const whole = A.restricted(gap, (column) => column !== UNIT && columns[column]!.isInteger);
    const scale = Q.reciprocal(Q.content([...whole.values()]));
    const [integer, real] = [A.scaled(whole, scale), A.scaled(A.minus(gap, whole), scale)];
    if (relation === "==") {
      if (A.columnsOf(real).length === 0) return [{ gap: A.scaled(gap, scale), relation }];
      const positive = A.scaled(real, Q.of(Q.sign(real.get(A.columnsOf(real)[0]!)!)));
      this.constraints.push({ gap: this.columnOf(positive, Q.ZERO, E.remainder), relation });
      return [{ gap: A.combination([Q.ONE, integer], [Q.ONE, this.floor(real)]), relation }];
    }
    const rounded =
      relation === ">="
        ? this.floor(real)
        : A.minus(A.constant(Q.MINUS_ONE), this.floor(A.scaled(real, Q.MINUS_ONE)));
    return [{ gap: A.combination([Q.ONE, integer], [Q.ONE, rounded]), relation: ">=" }];
  }

  private floor(affine: Affine): Affine {
    const value = Q.of(Q.floor(this.value(affine)));
    if (A.columnsOf(affine).length === 0) return A.constant(value);
    return this.columnOf(affine, value, (dividend, divisor) =>
      E.call("floor", [E.divide(dividend, divisor)]),
    );
  }

  /** A new term in a function that is written as a fraction, with its value in the model. */
  private columnOf(
    affine: Affine,
    value: Q.Rational,
    termOf: (dividend: E.Expression, divisor: E.Expression) => E.Expression,
  ): Affine {
    const scale = Q.of(Q.commonDenominator([...affine.values()]));
    const own = this.linearisation.affineOf(
      termOf(this.linearisation.expressionOf(A.scaled(affine, scale)), E.number(scale)),
    );
    this.changed.set(A.columnsOf(own)[0]!, value);
    return own;
  }

  /** The greatest lower bound in the model, and of equal ones a strict one. */
  private tightest(column: number, lowers: readonly Constraint[]): Constraint {
    const slack = ({ gap }: Constraint): Q.Rational => Q.divide(this.value(gap), gap.get(column)!);
    return lowers.reduce((best, next) => {
      const order = Q.compare(slack(next), slack(best));
      return order < 0 || (order === 0 && next.relation === ">") ? next : best;
    });
  }
}

function sidesOf(column: number, own: readonly Constraint[]): [lowers: Constraint[], uppers: Constraint[]] {
  const withSign = (sign: number): Constraint[] =>
    own.filter(({ gap, relation }) => typeof relation === "string" && Q.sign(gap.get(column)!) === sign);
  return [withSign(1), withSign(-1)];
}

/** A positive multiple of the constraint, plus the multiple of a function that takes the column out of it. */
function cancelled({ gap, relation }: Constraint, by: Affine, column: number): Constraint {
  const factor = by.get(column)!;
  const other = Q.sign(factor) > 0 ? Q.negate(gap.get(column)!) : gap.get(column)!;
  return {
    gap: A.combination([Q.abs(factor), gap], [other, by]),
    relation: typeof relation === "bigint" ? relation * Q.abs(factor).numerator : relation,
  };
}
