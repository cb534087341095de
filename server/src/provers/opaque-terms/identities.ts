/** Rewrites powers of roots, absolute values and cosines, so that more equal values look equal. */
import type { Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { boundedExpansion } from "../../algebra/bounded-expansion";

const SMALL_PRIMES = [2n, 3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n, 29n, 31n];

/** A polynomial with the same value wherever all the atoms are defined. */
export function reduceByIdentities(polynomial: P.Polynomial, atoms: Atoms): P.Polynomial {
  for (const name of P.indeterminatesOf(polynomial)) {
    const atom = atoms.get(name);
    const identity = atom && identityOf(atom);
    const coefficients = identity ? P.coefficientsIn(polynomial, name) : [];
    const value =
      identity && coefficients.length > identity.exponent && boundedExpansion(identity.value, atoms);
    if (!value) continue;
    const terms = coefficients.map((coefficient, exponent) => {
      const left = P.power(P.indeterminate(name), exponent % identity.exponent);
      return P.multiply(
        P.multiply(coefficient, left),
        P.power(value, Math.floor(exponent / identity.exponent)),
      );
    });
    return reduceByIdentities(P.sum(terms), atoms);
  }
  return polynomial;
}

/** A power of the atom, and a simpler expression with its value. */
function identityOf(atom: E.Expression): { exponent: number; value: E.Expression } | undefined {
  if (atom.kind === "power") {
    const root = E.constantOf(atom.exponent);
    const isRoot = root && root.numerator === 1n && root.denominator > 1n;
    return isRoot ? { exponent: Number(root.denominator), value: atom.base } : undefined;
  }
  if (atom.kind !== "call") return undefined;
  const operand = atom.operands[0]!;
  const radicand = atom.name === "sqrt" && E.constantOf(operand);
  const factored = radicand && factoredRoot(radicand);
  if (factored) return { exponent: 1, value: factored };
  const { square } = FUNCTIONS[atom.name];
  return square && { exponent: 2, value: square(operand) };
}

/** Splits a square root one step towards roots of primes: `sqrt(1/2)` is `sqrt(2) / 2`. */
function factoredRoot({ numerator, denominator }: Q.Rational): E.Expression | undefined {
  const root = (value: bigint): E.Expression => E.call("sqrt", [E.number(value)]);
  if (numerator <= 0n) return undefined;
  if (denominator > 1n) return E.divide(root(numerator * denominator), E.number(denominator));
  const prime = SMALL_PRIMES.find((candidate) => numerator > candidate && numerator % candidate === 0n);
  return prime ? E.multiply(root(prime), root(numerator / prime)) : undefined;
}
