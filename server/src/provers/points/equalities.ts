/** Solves equalities for a variable each, so that a set without volume can be sampled in fewer variables. */
import type { Comparison } from "../../algebra/condition";
import {
  constantOf,
  divide,
  factorsOf,
  negate,
  product,
  subtract,
  sum,
  termsOf,
  type Expression,
} from "../../algebra/expression";
import { variablesOf } from "../../algebra/traverse";

export interface Solved {
  /** The value of each variable that was solved for. It mentions only free variables and earlier ones. */
  readonly definitions: ReadonlyMap<string, Expression>;
  readonly remaining: readonly Comparison[];
}

export function solveEqualities(
  comparisons: readonly Comparison[],
  maySolveFor: (name: string) => boolean = () => true,
): Solved {
  const found = new Map<string, Expression>();
  const remaining = comparisons.filter((comparison) => {
    if (comparison.relation !== "==") return true;
    const terms = additiveTerms(subtract(comparison.left, comparison.right));
    const alone = [comparison.left, comparison.right].flatMap((side) =>
      side.kind === "variable" ? [side.name] : [],
    );
    for (const name of [...alone, ...[...variablesOf(comparison)].reverse()]) {
      const value = maySolveFor(name) && !found.has(name) && solvedFor(terms, name);
      if (!value || dependenciesOf(variablesOf(value), found).has(name)) continue;
      found.set(name, value);
      return false;
    }
    return true;
  });
  const ordered = [...dependenciesOf(found.keys(), found)].filter((name) => found.has(name));
  return { definitions: new Map(ordered.map((name) => [name, found.get(name)!])), remaining };
}

/** The terms of a sum, with constant factors moved into inner sums. */
export function additiveTerms(expression: Expression): Expression[] {
  return termsOf(expression).flatMap((term) => {
    const [factor, inner, ...others] = factorsOf(term);
    if (!constantOf(factor!) || inner?.kind !== "sum" || others.length > 0) return [term];
    return additiveTerms(inner).map((part) => product([factor!, part]));
  });
}

/** The value that makes the terms add up to 0, if the variable is in just one of them, times a number. */
function solvedFor(terms: readonly Expression[], name: string): Expression | undefined {
  const [term, ...others] = terms.filter((candidate) => variablesOf(candidate).has(name));
  if (!term || others.length > 0) return undefined;
  const factors = factorsOf(term);
  const coefficient = product(factors.slice(0, -1));
  if (factors.at(-1)!.kind !== "variable" || !constantOf(coefficient)) return undefined;
  return sum(terms.filter((other) => other !== term).map((other) => divide(other, negate(coefficient))));
}

/** The names and all that their values depend on, each after what it depends on. */
function dependenciesOf(names: Iterable<string>, definitions: ReadonlyMap<string, Expression>): Set<string> {
  const seen = new Set<string>();
  const visit = (name: string): void => {
    if (seen.has(name)) return;
    const value = definitions.get(name);
    if (value) variablesOf(value).forEach(visit);
    seen.add(name);
  };
  for (const name of names) visit(name);
  return seen;
}
