/** Tries certificates from the smallest shape up: constant multipliers, then sums of squares of rising degree. */
import * as P from "../../algebra/polynomial";
import { monomialCount } from "../../algebra/polynomial";
import type { Deadline } from "../../core/deadline";
import type { Premise } from "./check";
import { findIdentity, type Slot } from "./multipliers";

const ONE: Premise = { polynomial: P.ONE, relation: ">" };
const MOST_PRODUCTS = 40;
const LARGEST_BASIS = 140;

/** With constant multipliers, which is the S-procedure. It works in many dimensions. */
export function refuteLinearly(premises: readonly Premise[], mostCost: number, deadline: Deadline): boolean {
  const names = namesIn(premises);
  const half = Math.floor(highestDegree(premises) / 2);
  const isSmall = monomialCount(names.length, half) <= 30;
  const bases = isSmall
    ? [P.monomialsUpTo(names, half)]
    : independentParts(squareRootsIn(premises), premises);
  if (bases.some(({ length }) => length > LARGEST_BASIS)) return false;
  const slots = [
    ...bases.map((basis) => ({ premise: ONE, basis })),
    ...premises.map((premise) => ({ premise, basis: [[]] })),
  ];
  return findIdentity(slots, mostCost, deadline);
}

/** With products of two premises, and multipliers that bring each term up to one degree. */
export function refuteBySquares(premises: readonly Premise[], mostCost: number, deadline: Deadline): boolean {
  const highest = highestDegree(premises);
  for (let degree = 2; degree <= highest + 3; degree += 2) {
    const usable = premises.filter(({ polynomial }) => P.degree(polynomial) <= degree);
    const names = namesIn(usable);
    // The free entries of the largest matrix alone would cost too much.
    const size = monomialCount(names.length, degree / 2);
    const freeEntries = (size * (size + 1)) / 2 - monomialCount(names.length, degree);
    if (size > LARGEST_BASIS || freeEntries ** 3 / 6 > 4 * mostCost) return false;
    const slotOf = (premise: Premise): Slot => {
      const room = degree - P.degree(premise.polynomial);
      return {
        premise,
        basis: P.monomialsUpTo(names, premise.relation === "==" ? room : Math.floor(room / 2)),
      };
    };
    const slots = [ONE, ...usable].map(slotOf);
    if (slots.reduce((total, { basis }) => total + basis.length ** 2, 0) > mostCost / 50) return false;
    const products = productsOf(usable, degree).map(slotOf);
    // Products are many, so beyond the lowest degrees they get only constant multipliers.
    const trimmed = products.map(({ premise, basis }) => ({
      premise,
      basis: products.length * basis.length > 20 ? [[]] : basis,
    }));
    if (usable.length > 0 && findIdentity([...slots, ...trimmed], mostCost, deadline)) return true;
  }
  return false;
}

function productsOf(premises: readonly Premise[], degree: number): Premise[] {
  const inequalities = premises.filter(({ relation }) => relation !== "==");
  const degrees = inequalities.map(({ polynomial }) => P.degree(polynomial));
  const products: Premise[] = [];
  for (const [i, first] of inequalities.entries()) {
    for (const [j, second] of inequalities.slice(0, i + 1).entries()) {
      const isStrict = first.relation === ">" && second.relation === ">";
      if (degrees[i]! + degrees[j]! > degree || (i === j && !isStrict)) continue;
      if (products.length === MOST_PRODUCTS) return products;
      products.push({
        polynomial: P.multiply(first.polynomial, second.polynomial),
        relation: isStrict ? ">" : ">=",
      });
    }
  }
  return products;
}

/** 1, the monomials whose squares occur in the premises, and the powers that divide those. */
function squareRootsIn(premises: readonly Premise[]): P.Monomial[] {
  const roots = new Map<string, P.Monomial>([["", []]]);
  for (const { polynomial } of premises) {
    for (const { monomial } of polynomial.values()) {
      if (monomial.some(([, exponent]) => exponent % 2 === 1)) continue;
      const root = monomial.map(([name, exponent]) => [name, exponent / 2] as const);
      roots.set(P.monomialKey(root), root);
      for (const [name, exponent] of root) {
        for (let lower = 1; lower <= exponent; lower++)
          roots.set(P.monomialKey([[name, lower]]), [[name, lower]]);
      }
    }
  }
  return [...roots.values()];
}

/** One basis for each group of unknowns that never meet the others in a monomial. */
function independentParts(basis: readonly P.Monomial[], premises: readonly Premise[]): P.Monomial[][] {
  const leaders = new Map<string, string>();
  const leaderOf = (name: string): string => (leaders.has(name) ? leaderOf(leaders.get(name)!) : name);
  for (const { monomial } of premises.flatMap(({ polynomial }) => [...polynomial.values()])) {
    const [first, ...others] = new Set(monomial.map(([name]) => leaderOf(name)));
    for (const other of others) leaders.set(other, first!);
  }
  const parts = new Map<string, P.Monomial[]>();
  for (const monomial of basis.slice(1)) {
    const leader = leaderOf(monomial[0]![0]);
    parts.set(leader, [...(parts.get(leader) ?? [[]]), monomial]);
  }
  return [...parts.values()];
}

function namesIn(premises: readonly Premise[]): string[] {
  return [...new Set(premises.flatMap(({ polynomial }) => [...P.indeterminatesOf(polynomial)]))];
}

function highestDegree(premises: readonly Premise[]): number {
  return premises.reduce((highest, { polynomial }) => Math.max(highest, P.degree(polynomial)), 0);
}
