/** True statements about logarithms, other increasing functions, and sums and products. */
import { pairsOf } from "../../algebra/collections";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import * as F from "./formula";
import { logarithm } from "./powers";
import type { Atom, Terms } from "./terms";

type Applied = Extract<Atom, { kind: "function" | "prefix" }> & { readonly value: P.Polynomial };

const MOST_PAIRED_ATOMS = 8;

/** About each of the atoms. */
export function functionLemmas(names: readonly string[], terms: Terms): F.Formula[] {
  const atoms = appliedIn(names, terms);
  const hasLogarithm = atoms.some(isLogarithm);
  return atoms.flatMap((atom) => {
    const { value } = atom;
    const operand = atom.operands[0]!;
    if (atom.kind === "function") {
      if (atom.name === "pi" || P.constantOf(operand)) return [];
      if (isLogarithm(atom)) return logarithmLemmas(operand, P.ONE, terms);
      return isRising(atom) && FUNCTIONS[atom.name].parity === "odd" ? [sameSigns(operand, value)] : [];
    }
    const { name, operator, isNonNegative } = atom.sequence;
    const neutral = operator === "sum" ? P.ZERO : P.ONE;
    if (!name) {
      if (operator === "prod") return [F.literal(value, F.NOT_ZERO)];
      return isNonNegative ? [...inOrder(operand, P.ZERO, value, neutral)] : [];
    }
    const logarithmOf = (own: P.Polynomial): P.Polynomial => logarithm(own, terms);
    const bounds =
      name === "factorial"
        ? [atLeast(value, operand)]
        : [
            atLeast(value, P.ONE),
            atLeast(operand, value),
            ...(hasLogarithm
              ? [
                  atLeast(P.add(P.ONE, logarithmOf(operand)), value),
                  atLeast(value, logarithmOf(P.add(operand, P.ONE))),
                ]
              : []),
          ];
    if (!terms.hasIntegerTerms(operand)) return [];
    return [
      F.connect("or", [
        F.connect("and", [F.literal(operand, F.POSITIVE), ...bounds]),
        F.connect("and", [F.literal(operand, F.AT_MOST_ZERO), F.literal(P.subtract(value, neutral), F.ZERO)]),
      ]),
    ];
  });
}

/** Two values of one function stand to each other as their operands do. Logarithms are concave too. */
export function pairLemmas(names: readonly string[], terms: Terms): F.Formula[] {
  const varying = appliedIn(names, terms).filter(
    (atom) => isRising(atom) && !P.constantOf(atom.operands[0]!),
  );
  return pairsOf(varying.slice(0, MOST_PAIRED_ATOMS)).flatMap(([first, second]) => {
    const keyOf = (atom: Applied): string =>
      [
        atom.kind === "function" ? atom.name : atom.sequence.key,
        ...atom.operands.slice(1).map(F.keyOfPolynomial),
      ].join();
    if (keyOf(first) !== keyOf(second)) return [];
    const [a, b] = [first.operands[0]!, second.operands[0]!];
    if (!isLogarithm(first)) {
      const isExact = first.kind === "function" || (terms.hasIntegerTerms(a) && terms.hasIntegerTerms(b));
      return isExact ? inOrder(a, b, first.value, second.value) : [];
    }
    // With b scaled to the leading term of a, log(2 * q + 1) meets log(2) + log(q).
    const { monomial, coefficient } = P.sortedTerms(b).at(-1)!;
    const scale = Q.divide(P.coefficientOf(a, monomial), coefficient);
    return logarithmLemmas(a, Q.sign(scale) > 0 ? P.scale(b, scale) : b, terms);
  });
}

function appliedIn(names: readonly string[], terms: Terms): Applied[] {
  return names.toSorted().flatMap((name) => {
    const atom = terms.atoms.get(name)!;
    return atom.kind === "function" || atom.kind === "prefix"
      ? [{ ...atom, value: P.indeterminate(name) }]
      : [];
  });
}

function isLogarithm(atom: Applied): boolean {
  return atom.kind === "function" && atom.name === "log";
}

/** Outside its domain, an atom is taken to go on rising; the lemmas about logarithms say nothing there. */
function isRising(atom: Applied): boolean {
  if (atom.kind === "function") return atom.name !== "pi" && !!FUNCTIONS[atom.name].isIncreasing;
  return !!atom.sequence.name || (atom.sequence.operator === "sum" && atom.sequence.isNonNegative);
}

/** For positive a and b, (a - b) / a <= log(a) - log(b) <= (a - b) / b. */
function logarithmLemmas(a: P.Polynomial, b: P.Polynomial, terms: Terms): F.Formula[] {
  const [gap, rise] = [P.subtract(a, b), P.subtract(logarithm(a, terms), logarithm(b, terms))];
  const facts = [
    sameSigns(gap, rise),
    atLeast(gap, terms.multiply(b, rise)),
    atLeast(terms.multiply(a, rise), gap),
  ];
  return [
    F.connect("or", [F.literal(a, F.AT_MOST_ZERO), F.literal(b, F.AT_MOST_ZERO), F.connect("and", facts)]),
  ];
}

function inOrder(a: P.Polynomial, b: P.Polynomial, atA: P.Polynomial, atB: P.Polynomial): F.Formula[] {
  return [sameSigns(P.subtract(a, b), P.subtract(atA, atB))];
}

/** The effect is 0 where the cause is, and never has the opposite sign. */
function sameSigns(cause: P.Polynomial, effect: P.Polynomial): F.Formula {
  const when = (signs: F.Signs): F.Formula =>
    F.connect("and", [F.literal(cause, signs), F.literal(effect, signs | F.ZERO)]);
  return F.connect("or", [F.POSITIVE, F.NEGATIVE, F.ZERO].map(when));
}

function atLeast(a: P.Polynomial, b: P.Polynomial): F.Formula {
  return F.literal(P.subtract(a, b), F.AT_LEAST_ZERO);
}
