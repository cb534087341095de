/** The spaces of functions in which an invariant is sought, from the smallest to the largest. */
import { distinctBy } from "../../../../algebra/collections";
import { conjunctsOf } from "../../../../algebra/condition";
import { monomialExpression } from "../../../../algebra/expand";
import { factorsOf, multiply, ONE, type Expression } from "../../../../algebra/expression";
import * as P from "../../../../algebra/polynomial";
import { distinct } from "../../../../algebra/queries";
import type { Node } from "../../../../algebra/traverse";
import type { Subject } from "./subject";

/** A combination of the terms over a combination of the divisors. Where there is a choice, earlier ones are taken. */
export interface Template {
  readonly terms: readonly Expression[];
  readonly divisors: readonly Expression[];
}

/** Each multiplier multiplies each monomial of the control up to some degree, and each monomial of the data. */
export interface Family {
  readonly multipliers: readonly Multiplier[];
  readonly divisors: readonly Expression[];
  readonly highestDegree: number;
}

export interface Multiplier {
  readonly factor: Expression;
  /** -1 for a power that fades, 1 for one that explodes, and otherwise 0. */
  readonly growth: number;
}

export const POLYNOMIALS: Family = {
  multipliers: [{ factor: ONE, growth: 0 }],
  divisors: [ONE],
  highestDegree: 9,
};

/** The templates of the families with at most so many columns, the smallest first. */
export function* templatesOf(
  subject: Subject,
  families: readonly Family[],
  mostColumns: number,
): Generator<Template> {
  const controls = controlMonomials(subject, mostColumns);
  const plans = families.flatMap((family) =>
    controls.slice(0, family.highestDegree + 1).map((monomials) => ({
      family,
      monomials,
      size:
        family.multipliers.length * monomials.length * subject.dataMonomials.length + family.divisors.length,
    })),
  );
  for (const { family, monomials, size } of plans.sort((a, b) => a.size - b.size)) {
    if (size > mostColumns) return;
    yield { terms: termsOf(subject, family.multipliers, monomials), divisors: family.divisors };
  }
}

export function timesEach(firsts: readonly Multiplier[], seconds: readonly Multiplier[]): Multiplier[] {
  return firsts.flatMap((first) =>
    seconds.map((second) => ({
      factor: multiply(first.factor, second.factor),
      growth: first.growth + second.growth,
    })),
  );
}

/** The control variables that an invariant can depend on. */
export function controlNames({ varying, control }: Subject): string[] {
  return [...varying].filter((name) => control.has(name));
}

const MOST_FREE_FLAGS = 3;

/** For each degree, the monomials of the control up to it. A few flags do not count towards the degree. */
function controlMonomials(subject: Subject, most: number): P.Monomial[][] {
  const names = controlNames(subject).filter((name) => !subject.labels.has(name));
  const flags = names.filter((name) => subject.task.variables.get(name) === "bool");
  const times = (monomials: readonly P.Monomial[], name: string): P.Monomial[] =>
    monomials
      .filter((monomial) => !flags.includes(name) || monomial.every(([other]) => other !== name))
      .map((monomial) => P.multiplyMonomials(monomial, [[name, 1]]));
  const free = flags.length <= MOST_FREE_FLAGS ? flags : [];
  const counted = names.filter((name) => !free.includes(name));
  const levels = [
    free.reduce<P.Monomial[]>((monomials, flag) => [...monomials, ...times(monomials, flag)], [[]]),
  ];
  while (levels.length <= POLYNOMIALS.highestDegree) {
    const last = levels.at(-1)!;
    if (last.length * counted.length > most * (levels.length + 1)) break;
    const grown = [...last, ...counted.flatMap((name) => times(last, name))];
    const level = distinctBy(grown, P.monomialKey);
    if (level.length === last.length || level.length > most) break;
    levels.push(level);
  }
  return levels;
}

function termsOf(
  subject: Subject,
  multipliers: readonly Multiplier[],
  controls: readonly P.Monomial[],
): Expression[] {
  const monomials = subject.dataMonomials.flatMap((data) =>
    controls.map((own) => P.multiplyMonomials(data, own)),
  );
  // The true value tends to be the fixed point that grows most slowly, and among those the shortest.
  const terms = multipliers
    .flatMap(({ factor, growth }) => {
      const parts = factorsOf(factor).flatMap((part): readonly Node[] =>
        part.kind === "bracket" ? conjunctsOf(part.condition) : part.kind === "number" ? [] : [part],
      );
      return monomials.map((monomial) => {
        const degree = P.monomialDegree(monomial);
        return {
          factor: multiply(factor, monomialExpression(monomial)),
          growth,
          degree,
          size: degree + parts.length,
        };
      });
    })
    .sort((a, b) => a.growth - b.growth || a.size - b.size || a.degree - b.degree);
  return distinct([...subject.hints, ...terms.map(({ factor }) => factor)]);
}
