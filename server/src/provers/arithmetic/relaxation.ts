/** Facts as a linear program over the reals, in which each monomial is an unknown of its own. */
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { isLinear, type Fact, type Facts } from "./facts";
import type { Range } from "../../algebra/range";
import { rangeOfMonomial } from "./signs-on-box";
import { Simplex } from "./simplex";

/** A value for each indeterminate, within its range. */
export type Model = (name: string) => Q.Rational;

export interface Constraint extends Range {
  readonly form: P.Polynomial;
}

/** A solution of the linear facts and of some further constraints, if there is one. */
export function relaxedModel(facts: Facts, further: readonly Constraint[] = []): Model | undefined {
  const simplex = new Simplex(facts.terms.budget);
  const numbers = new Map<string, number>();
  const numberOf = (key: string, monomial: P.Monomial): number => {
    if (!numbers.has(key)) numbers.set(key, simplex.addUnknown(rangeOfMonomial(monomial, facts.box)));
    return numbers.get(key)!;
  };
  const isSum = (fact: Fact): boolean => fact.form.size > 1 && isLinear(fact);
  for (const constraint of [...[...facts.byForm.values()].filter(isSum), ...further]) {
    const sum = new Map<number, Q.Rational>();
    constraint.form.forEach(({ monomial, coefficient }, key) =>
      sum.set(numberOf(key, monomial), coefficient),
    );
    simplex.addSum(sum, constraint);
  }
  if (!simplex.solve()) return undefined;
  let values: Q.Rational[] = [];
  return (name) => {
    const index = numberOf(P.monomialKey([[name, 1]]), [[name, 1]]);
    if (index >= values.length) values = simplex.values();
    return values[index]!;
  };
}
