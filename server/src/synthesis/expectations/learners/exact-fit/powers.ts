/**
 * Powers such as p^n that an invariant may hold. Far from every boundary the loop is a linear recurrence in
 * each distance d, so r^d can be part of a solution only where r is a root of its characteristic equation.
 */
import type { Condition } from "../../../../algebra/condition";
import type { Valuation } from "../../../../algebra/evaluate";
import { expressionOf, monomialExpression, type Atoms } from "../../../../algebra/expand";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import { factor } from "../../../../algebra/factor";
import * as F from "../../../../algebra/fraction";
import * as P from "../../../../algebra/polynomial";
import { exactQuotient } from "../../../../algebra/polynomial-division";
import { print } from "../../../../algebra/print";
import { comparisonsIn, distinct, mentions, mentionsAny } from "../../../../algebra/queries";
import { rewrite, variablesOf } from "../../../../algebra/traverse";
import { OutOfWork } from "../../../../core/budget";
import { Elimination, FRACTIONS, type Equation } from "../../../../provers/linear-systems/elimination";
import { tidy } from "../../tidy/tidy";
import { gapsAfterUpdates, isScaled, plain, ratioOf, type Distance } from "./distances";
import { branchAt, byMonomials, instantiate } from "./instantiate";
import { modesOf, type Mode } from "./modes";
import type { Pieces } from "./pieces";
import type { Subject } from "./subject";

export interface Powers {
  /** Such as `p^n`, or `t^z * (1 - p + p * t)^n` where the post has `t^z`. */
  readonly terms: readonly Expression[];
  readonly spans: readonly Span[];
  /** The modes, in each of which a power may have a coefficient of its own. */
  readonly regions: readonly Condition[];
}

/** A power of the distance to a boundary, and of the distance from there to another boundary or a restart. */
interface Span {
  readonly inside: Expression;
  readonly across: Expression;
}

export async function powersOf(
  subject: Subject,
  pieces: Pieces,
  states: readonly Valuation[],
): Promise<Powers> {
  const distances = pieces.distances
    .filter((distance) => !isScaled(distance, subject))
    .slice(0, MOST_DISTANCES);
  const carriers = [E.ONE, ...pieces.visibleTerms.filter((term) => isCarrier(term, subject))];
  const read = variablesOf(...pieces.visibleTerms);
  const terms: Expression[] = [];
  const spans = new Map<string, Span>();
  const regions: Condition[] = [];
  for (const [index, distance] of distances.entries()) {
    const lengths = lengthsFrom(distance, distances.slice(index + 1), subject);
    for (const side of distance.isInGuard ? [1] : [1, -1]) {
      const modes = modesOf(subject, pieces, distance, side, states);
      const named = [...read, ...variablesOf(distance.gap)];
      const concrete = new Set([
        ...named.filter((name) => subject.changed.has(name)),
        ...subject.fixed.keys(),
      ]);
      for (const carrier of carriers) {
        for (const raised of await basesOf({ subject, distance, carrier, modes, concrete })) {
          const inside = raised(distance.units);
          terms.push(E.multiply(carrier, inside));
          regions.push(...modes.map(({ condition }) => condition));
          for (const across of lengths.map(raised))
            spans.set(print(E.multiply(inside, across)), { inside, across });
        }
      }
    }
  }
  return { terms: distinct(terms), spans: [...spans.values()], regions: distinct(regions) };
}

const MOST_DISTANCES = 3;
const MOST_UNKNOWNS = 40;
const MOST_WORK = 40_000;
/** No user's variable can have these names. The offset keeps an exponent from folding to a number. */
const BASE = "#base";
const OFFSET = E.variable("#offset");

function isCarrier(term: Expression, { task, changed }: Subject): boolean {
  return (
    term.kind === "power" && mentionsAny(term.exponent, changed) && print(task.post).includes(print(term))
  );
}

/** The distances from a boundary to the others, and to the places of restarts, that the loop never changes. */
function lengthsFrom({ gap, units }: Distance, others: readonly Distance[], subject: Subject): Expression[] {
  const { varying, changed } = subject;
  const isFixed = (length: Expression): boolean =>
    !E.constantOf(length) &&
    [...variablesOf(length)].every((name) => varying.has(name) && !changed.has(name));
  const toOthers = others.flatMap((other) => [E.add(gap, other.gap), E.subtract(gap, other.gap)]);
  if (print(units) !== print(gap)) return [];
  return [...toOthers, ...gapsAfterUpdates(gap, subject)].map(plain).filter(isFixed);
}

/** Terms `mode * monomial * carrier * r^distance`, with monomials in the changed variables that are not concrete. */
interface Recurrence {
  readonly subject: Subject;
  readonly distance: Distance;
  readonly carrier: Expression;
  readonly modes: readonly Mode[];
  readonly concrete: ReadonlySet<string>;
}

/** For each base, the function that raises it to a power. */
async function basesOf(recurrence: Recurrence): Promise<((exponent: Expression) => Expression)[]> {
  const { subject } = recurrence;
  const atoms: Atoms = new Map();
  try {
    const elimination = new Elimination(FRACTIONS, MOST_WORK);
    for (const equation of await equationsOf(recurrence, atoms)) elimination.add(equation);
    return rootsOf(elimination.pivots).map(({ numerator, denominator }) => {
      const [top, bottom] = [expressionOf(numerator, atoms), expressionOf(denominator, atoms)];
      const isReciprocal = E.constantOf(top) && !E.constantOf(bottom);
      const base = tidy(isReciprocal ? E.divide(bottom, top) : E.divide(top, bottom), subject.task.variables);
      return (exponent) => E.power(base, isReciprocal ? plain(E.negate(exponent)) : exponent);
    });
  } catch (error) {
    if (error instanceof OutOfWork) return [];
    throw error;
  }
}

/** For each term that the post leads to, its mean after a step less itself. */
async function equationsOf(
  { subject, distance, carrier, modes, concrete }: Recurrence,
  atoms: Atoms,
): Promise<Equation<F.Fraction>[]> {
  const { changed, task } = subject;
  const collected = (value: Expression, { state, pinned }: Mode): ReturnType<typeof byMonomials> =>
    byMonomials(instantiate(value, state, new Set([...concrete, ...pinned]), atoms), (name) =>
      changed.has(name),
    );
  const scale = E.multiply(carrier, E.power(E.variable(BASE), E.add(distance.gap, OFFSET)));
  const unknowns = new Map<string, { index: number; term: Expression }>();
  const indexOf = ({ condition }: Mode, monomial: P.Monomial): number => {
    const term = E.multiply(E.bracket(condition), monomialExpression(monomial));
    if (!unknowns.has(print(term))) unknowns.set(print(term), { index: unknowns.size, term });
    if (unknowns.size > MOST_UNKNOWNS) throw new OutOfWork();
    return unknowns.get(print(term))!.index;
  };
  for (const mode of modes) {
    indexOf(mode, []);
    for (const value of [task.post, subject.exitValue]) {
      for (const { monomial } of collected(withoutBrackets(value), mode).values()) indexOf(mode, monomial);
    }
  }
  const equations: Equation<F.Fraction>[] = [];
  for (const { index, term } of unknowns.values()) {
    const mean = await subject.meanInside(E.multiply(term, scale));
    // A sum over a range of draws has cases in the base, and is no recurrence of fixed order.
    if (!mean || comparisonsIn(mean).some((test) => mentions(test, BASE))) return [];
    const equation = new Map([[index, F.ZERO]]);
    for (const mode of modes) {
      const relative = E.divide(bySteps(mean, distance, mode), carrier);
      for (const { monomial, coefficient } of collected(relative, mode).values()) {
        equation.set(indexOf(mode, monomial), coefficient);
      }
    }
    equations.push(equation.set(index, F.subtract(equation.get(index)!, F.ONE)));
  }
  return equations;
}

/** Divided by r^d. A jump to a distance that is no step from d is no part of the recurrence, and is dropped. */
function bySteps(mean: Expression, distance: Distance, { condition, state }: Mode): Expression {
  return rewrite(mean, {
    expression: (node, original) => {
      if (original.kind !== "power" || print(original.base) !== BASE) return node;
      const step = plain(E.subtract(branchAt(original.exponent, state), E.add(distance.gap, OFFSET)));
      const units = ratioOf(step, distance.unit);
      if (units) return E.power(original.base, E.number(units));
      return [...variablesOf(step)].every((name) => mentions(condition, name))
        ? E.power(original.base, step)
        : E.ZERO;
    },
  });
}

function withoutBrackets(expression: Expression): Expression {
  return rewrite(expression, { expression: (node) => (node.kind === "bracket" ? E.ONE : node) });
}

/** The roots other than 0 and 1 of the product of the pivots, as far as they are rational functions. */
function rootsOf(pivots: readonly F.Fraction[]): F.Fraction[] {
  const roots: { root: F.Fraction; multiplicity: number }[] = [];
  const count = (polynomial: P.Polynomial, sign: number): void => {
    if (!P.indeterminatesOf(polynomial).has(BASE)) return;
    const withoutOne = exactQuotient(polynomial, P.subtract(P.indeterminate(BASE), P.ONE));
    if (withoutOne) return count(withoutOne, sign);
    for (const { base, exponent } of factor(polynomial).factors) {
      const [constant, slope, ...higher] = P.coefficientsIn(base, BASE);
      if (!slope || higher.length > 0 || constant!.size === 0) continue;
      const root = F.of(P.negate(constant!), slope);
      const known = roots.find((other) => F.isZero(F.subtract(other.root, root)));
      if (known) known.multiplicity += sign * exponent;
      else roots.push({ root, multiplicity: sign * exponent });
    }
  };
  for (const { numerator, denominator } of pivots) {
    count(numerator, 1);
    count(denominator, -1);
  }
  return roots.filter(({ multiplicity }) => multiplicity > 0).map(({ root }) => root);
}
