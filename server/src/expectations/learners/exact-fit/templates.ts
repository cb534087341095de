/** The spaces of functions in which an invariant is sought, from the smallest to the largest. */
import { all, and, compare, conjunctsOf, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { monomialExpression } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { Echelon } from "../../../solvers/linear-systems/modular";
import { distinct, pairsOf } from "../features";
import type { Pieces } from "./pieces";
import type { Powers } from "./powers";
import type { Subject } from "./subject";

/** A combination of the terms over a combination of the divisors. Earlier ones are simpler, and preferred. */
export interface Template {
  readonly terms: readonly Expression[];
  readonly divisors: readonly Expression[];
}

/** Each shape multiplies each polynomial of the control and each monomial of the data. */
export interface Family {
  readonly shapes: readonly Shape[];
  readonly divisors: readonly Expression[];
  readonly highestDegree: number;
}

export const POLYNOMIALS: Family = { shapes: [{ factor: E.ONE, weight: 0 }], divisors: [E.ONE], highestDegree: 9 };

/** The templates of the families with at most so many columns, the smallest first. */
export function* templatesOf(subject: Subject, families: readonly Family[], mostColumns: number): Generator<Template> {
  const controls = controlMonomials(subject, mostColumns);
  const plans = families.flatMap((family) =>
    controls.slice(0, family.highestDegree + 1).map((monomials) => ({
      family,
      monomials,
      size: family.shapes.length * monomials.length * subject.dataMonomials.length + family.divisors.length,
    })),
  );
  for (const { family, monomials, size } of plans.sort((a, b) => a.size - b.size)) {
    if (size > mostColumns) return;
    yield { terms: termsOf(subject, family.shapes, monomials), divisors: family.divisors };
  }
}

/** Families with pieces, powers and divisors, as far as the sampled states tell them apart. */
export function richFamilies(subject: Subject, pieces: Pieces, powers: Powers, states: readonly Valuation[]): Family[] {
  const { visible, hidden, visibleTerms, hiddenTerms } = pieces;
  const flags = controlNames(subject).filter((name) => subject.task.variables.get(name) === "bool");
  const known = flags.map((flag) => compare(E.variable(flag), "==", E.ONE));
  const regions = (conditions: readonly Condition[]): Shape[] =>
    independent(known, conditions, states).map((condition) => ({
      factor: E.bracket(condition),
      weight: PIECE_WEIGHT * conjunctsOf(condition).length,
    }));
  const multipliers = (terms: readonly Expression[]): Shape[] =>
    terms.map((factor) => ({ factor, weight: MULTIPLIER_WEIGHT }));
  const everyBoundary = independent(known, [...visible, ...hidden], states);
  const shown = independent(known, visible, states);
  const smooth = multipliers(distinct([...powers.terms, ...visibleTerms]));
  const kinked = multipliers(hiddenTerms);
  const regionSets = [
    [],
    regions(shown),
    regions(withConjunctions(shown)),
    kinked,
    [...kinked, ...regions(everyBoundary)],
    [...kinked, ...regions(withConjunctions(everyBoundary))],
  ];
  const unit = POLYNOMIALS.shapes;
  const shapeSets = regionSets.flatMap((own) => [[...unit, ...own], timesEach([...unit, ...own], [...unit, ...smooth])]);
  const byKey = new Map(shapeSets.map((shapes) => [shapes.map(({ factor }) => print(factor)).join(), shapes]));
  return [
    ...tableOf(subject, states),
    ...[...byKey.values()].map((shapes) => ({ ...POLYNOMIALS, shapes, highestDegree: shapes.length > 1 ? 4 : 9 })),
    ...quotientFamilies(subject, powers, multipliers(visibleTerms)),
  ];
}

interface Shape {
  readonly factor: Expression;
  /** Counts like the degree of a monomial when terms are ordered. */
  readonly weight: number;
}

const PIECE_WEIGHT = 0.95;
const MULTIPLIER_WEIGHT = 0.9;
const MOST_FREE_FLAGS = 3;
const MOST_TABLE_ROWS = 40;
const MOST_CONJOINED = 12;

function controlNames({ varying, control }: Subject): string[] {
  return [...varying].filter((name) => control.has(name));
}

/** For each degree, the monomials of the control up to it. A few flags do not count towards the degree. */
function controlMonomials(subject: Subject, most: number): P.Monomial[][] {
  const names = controlNames(subject);
  const flags = names.filter((name) => subject.task.variables.get(name) === "bool");
  const times = (monomials: readonly P.Monomial[], name: string): P.Monomial[] =>
    monomials
      .filter((monomial) => !flags.includes(name) || monomial.every(([other]) => other !== name))
      .map((monomial) => P.multiplyMonomials(monomial, [[name, 1]]));
  const free = flags.length <= MOST_FREE_FLAGS ? flags : [];
  const counted = names.filter((name) => !free.includes(name));
  const levels = [free.reduce<P.Monomial[]>((monomials, flag) => [...monomials, ...times(monomials, flag)], [[]])];
  while (levels.length <= POLYNOMIALS.highestDegree) {
    const last = levels.at(-1)!;
    const grown = [...last, ...counted.flatMap((name) => times(last, name))];
    const level = [...new Map(grown.map((monomial) => [P.monomialKey(monomial), monomial])).values()];
    if (level.length === last.length || level.length > most) break;
    levels.push(level);
  }
  return levels;
}

function termsOf(subject: Subject, shapes: readonly Shape[], controls: readonly P.Monomial[]): Expression[] {
  const monomials = subject.dataMonomials.flatMap((data) => controls.map((own) => P.multiplyMonomials(data, own)));
  const written = monomials.map((monomial) => ({ factor: monomialExpression(monomial), weight: P.monomialDegree(monomial) }));
  const terms = timesEach(shapes, written).sort((a, b) => a.weight - b.weight);
  return distinct([...subject.hints, ...terms.map(({ factor }) => factor)]);
}

function timesEach(firsts: readonly Shape[], seconds: readonly Shape[]): Shape[] {
  return firsts.flatMap((first) =>
    seconds.map((second) => ({ factor: E.multiply(first.factor, second.factor), weight: first.weight + second.weight })),
  );
}

/** The conditions whose brackets, on the states, are no combination of 1, the known ones and earlier ones. */
function independent(known: readonly Condition[], conditions: readonly Condition[], states: readonly Valuation[]): Condition[] {
  const echelon = new Echelon(states.length);
  const isNew = (condition: Condition): boolean =>
    echelon.insert(Float64Array.from(states, (state) => Number(holds(condition, state) === true)));
  [all([]), ...known].forEach(isNew);
  return conditions.filter(isNew);
}

function withConjunctions(conditions: readonly Condition[]): Condition[] {
  const few = conditions.slice(0, MOST_CONJOINED);
  const triples = few.length > 5 ? [] : few.flatMap((first, index) => pairsOf(few.slice(index + 1)).map((pair) => and(first, ...pair)));
  return [...conditions, ...pairsOf(few).map(all), ...triples];
}

/** One piece for each valuation of the control, where the states show only a few. */
function tableOf(subject: Subject, states: readonly Valuation[]): Family[] {
  const names = controlNames(subject).filter((name) => subject.task.variables.get(name) !== "bool");
  const rows = distinct(
    states.map((state) => all(names.map((name) => compare(E.variable(name), "==", E.number(state.get(name)!))))),
  );
  if (names.length === 0 || rows.length > Math.min(MOST_TABLE_ROWS, states.length / 3)) return [];
  const shapes = rows.map((row) => ({ factor: E.bracket(row), weight: PIECE_WEIGHT }));
  return [{ shapes: shapes.sort((a, b) => print(a.factor).localeCompare(print(b.factor), "en", { numeric: true })), divisors: [E.ONE], highestDegree: 0 }];
}

/** Divisors over the control that the loop never changes, such as the goal of a gambler. */
function quotientFamilies(subject: Subject, { spans, terms }: Powers, visible: readonly Shape[]): Family[] {
  const constants = controlNames(subject).filter((name) => !subject.changed.has(name));
  if (constants.length === 0 || constants.length > 4) return [];
  const over = (degree: number): Expression[] => P.monomialsUpTo(constants, degree).map((monomial) => monomialExpression(monomial));
  const withFactors = (factors: readonly Expression[]): Shape[] => [
    ...POLYNOMIALS.shapes,
    ...factors.map((factor) => ({ factor, weight: MULTIPLIER_WEIGHT })),
  ];
  const shapes = [...withFactors(spans.length > 0 ? [] : terms), ...visible];
  return [
    ...[1, 2].map((degree) => ({ shapes, divisors: over(degree), highestDegree: 4 })),
    ...spans.map(({ inside, across }) => ({ shapes: withFactors([inside, across]), divisors: [E.ONE, across], highestDegree: 3 })),
  ];
}
