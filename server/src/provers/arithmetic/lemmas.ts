/** True statements about floors and powers, which the other steps treat as unknown numbers. */
import { pairsOf } from "../../algebra/collections";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { isLinear, literalsOfFact, nameOf, type Facts } from "./facts";
import * as F from "./formula";
import { euler, exponential } from "./powers";
import type { Atom, Terms } from "./terms";

type Exponential = Extract<Atom, { kind: "exponential" }>;

const LARGEST_SPLIT_MODULUS = 12n;

/** What defines an atom, as far as polynomials can say it. */
export function lemmasOfAtom(name: string, terms: Terms): F.Formula[] {
  const atom = terms.atoms.get(name)!;
  const value = P.indeterminate(name);
  if (atom.kind === "exponential") return lemmasOfExponential(value, atom, terms);
  if (atom.kind !== "floor") return [];
  const fraction = P.subtract(atom.operand, value);
  const lemmas = [F.literal(fraction, F.AT_LEAST_ZERO), F.literal(P.subtract(fraction, P.ONE), F.NEGATIVE)];
  // With a divisor that varies those are not linear, but these are.
  for (const whole of P.degree(atom.operand) > 1 ? [Q.MINUS_ONE, Q.ZERO, Q.ONE] : []) {
    const both = (signs: F.Signs): F.Formula =>
      F.connect(
        "and",
        [value, atom.operand].map((side) => F.literal(P.subtract(side, P.constant(whole)), signs)),
      );
    lemmas.push(F.connect("or", [both(F.NEGATIVE), both(F.AT_LEAST_ZERO)]));
  }
  return lemmas;
}

/** For floor(x / m) with a small m, the cases x = m * q + r. In each, x leaves the floor. */
export function residueCases(name: string, terms: Terms): F.Formula | undefined {
  const atom = terms.atoms.get(name);
  if (atom?.kind !== "floor") return undefined;
  for (const { monomial, coefficient } of atom.operand.values()) {
    const [variable] = monomial[0] ?? [];
    const isVariable = P.monomialDegree(monomial) === 1 && !terms.atoms.has(variable!);
    if (!isVariable || !terms.isInteger(variable!) || coefficient.denominator > LARGEST_SPLIT_MODULUS)
      continue;
    const rest = P.subtract(
      P.indeterminate(variable!),
      P.scale(terms.freshInteger(), Q.of(coefficient.denominator)),
    );
    const cases = Array.from({ length: Number(coefficient.denominator) }, (_, residue) =>
      F.literal(P.subtract(rest, P.constant(Q.of(residue))), F.ZERO),
    );
    return F.connect("or", cases);
  }
  return undefined;
}

/** Two powers of one base in one fact stand to each other as their exponents do. */
export function orderLemmas(facts: Facts): F.Formula[] {
  const { terms } = facts;
  return [...facts.byForm.values()].flatMap(({ form }) => {
    const powers = [...P.indeterminatesOf(form)].sort().flatMap((name) => {
      const atom = terms.atoms.get(name);
      return atom?.kind === "exponential" ? [{ ...atom, value: P.indeterminate(name) }] : [];
    });
    return powers.flatMap((first, index) =>
      powers
        .slice(index + 1)
        .filter((second) => P.equals(first.base, second.base))
        .map((second) => {
          const when = (signs: F.Signs): F.Formula =>
            F.connect("and", [
              F.literal(P.subtract(first.exponent, second.exponent), signs),
              ordered(P.subtract(first.value, second.value), first.base, signs),
            ]);
          return F.connect("or", [F.POSITIVE, F.NEGATIVE, F.ZERO].map(when));
        }),
    );
  });
}

const MOST_PAIRED_POWERS = 5;

/** Two powers with one positive exponent stand to each other as their bases do. */
export function baseLemmas(names: readonly string[], terms: Terms): F.Formula[] {
  const powers = names.toSorted().flatMap((name) => {
    const atom = terms.atoms.get(name);
    return atom?.kind === "exponential" && !P.constantOf(atom.exponent)
      ? [{ ...atom, value: P.indeterminate(name) }]
      : [];
  });
  return pairsOf(powers.slice(0, MOST_PAIRED_POWERS))
    .filter(([first, second]) => P.equals(first.exponent, second.exponent))
    .map(([first, second]) => {
      const when = (signs: F.Signs): F.Formula =>
        F.connect("and", [
          F.literal(P.subtract(first.base, second.base), signs),
          F.literal(P.subtract(first.value, second.value), signs),
        ]);
      return F.connect("or", [
        F.literal(first.exponent, F.AT_MOST_ZERO),
        ...[F.POSITIVE, F.NEGATIVE, F.ZERO].map(when),
      ]);
    });
}

/** A linear fact about exponents orders their powers: x >= y + 1 gives 2^x >= 2 * 2^y. */
export function monotonicityLemmas(names: Iterable<string>, facts: Facts): F.Formula[] {
  const { terms } = facts;
  const byBase = new Map<string, { base: P.Polynomial; exponents: Set<string> }>();
  for (const name of names) {
    const atom = terms.atoms.get(name);
    if (atom?.kind !== "exponential") continue;
    const [key, exponent] = [F.keyOfPolynomial(atom.base), nameOf(atom.exponent)];
    if (!byBase.has(key)) byBase.set(key, { base: atom.base, exponents: new Set() });
    if (exponent !== undefined) byBase.get(key)!.exponents.add(exponent);
  }
  return [...byBase.values()].flatMap(({ base, exponents }) =>
    [...facts.byForm.values()]
      .filter(
        (fact) => isLinear(fact) && [...P.indeterminatesOf(fact.form)].every((name) => exponents.has(name)),
      )
      .flatMap(literalsOfFact)
      .map(({ polynomial, signs }) =>
        ordered(P.subtract(exponential(base, polynomial, terms), P.ONE), base, signs),
      ),
  );
}

function lemmasOfExponential(
  value: P.Polynomial,
  { base, exponent }: Exponential,
  terms: Terms,
): F.Formula[] {
  const times = P.constantOf(exponent);
  if (times && times.numerator <= 4n && times.denominator <= 4n) {
    const raised = P.power(value, Number(times.denominator));
    return [F.literal(P.subtract(raised, terms.integerPower(base, times.numerator)), F.ZERO)];
  }
  const lemmas = [F.AT_LEAST_ZERO, F.AT_MOST_ZERO].map((signs) =>
    F.connect("or", [
      F.literal(exponent, F.NOT_ZERO & ~signs),
      ordered(P.subtract(value, P.ONE), base, signs),
    ]),
  );
  // Bernoulli's inequality holds for every integer exponent.
  const tangent = P.add(P.ONE, terms.multiply(exponent, P.subtract(base, P.ONE)));
  if (terms.hasIntegerTerms(exponent)) lemmas.push(F.literal(P.subtract(value, tangent), F.AT_LEAST_ZERO));
  const [only, ...others] = exponent.values();
  if (
    !times &&
    others.length === 0 &&
    only!.coefficient.numerator === 1n &&
    only!.coefficient.denominator === 2n
  )
    lemmas.push(
      F.literal(P.subtract(P.power(value, 2), exponential(base, P.scale(exponent, Q.of(2)), terms)), F.ZERO),
    );
  if (P.equals(base, euler(terms)))
    lemmas.push(F.literal(P.subtract(value, P.add(P.ONE, exponent)), F.AT_LEAST_ZERO));
  return lemmas;
}

/** The signs of a difference of two powers, given those of the difference of their exponents. */
function ordered(excess: P.Polynomial, base: P.Polynomial, signs: F.Signs): F.Formula {
  const growth = P.subtract(base, P.ONE);
  const when = (side: F.Signs, result: F.Signs): F.Formula =>
    F.connect("and", [F.literal(growth, side), F.literal(excess, result)]);
  return F.connect("or", [
    when(F.POSITIVE, signs),
    when(F.NEGATIVE, F.mirrored(signs)),
    when(F.ZERO, F.ZERO),
  ]);
}
