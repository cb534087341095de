/** Rewrites powers of roots, absolute values and cosines, so that more equal values look equal. */
import { expressionOf, polynomialOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import { FUNCTIONS } from "../../algebra/functions/table";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { boundedExpansion } from "../../algebra/bounded-expansion";

const SMALL_PRIMES = [2n, 3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n, 29n, 31n];
const MOST_WAVES = 10;
const HIGHEST_WAVE_DEGREE = 4;
const MOST_TURNS = 4;

/** A polynomial with the same value wherever all the atoms are defined. */
export function reduceByIdentities(polynomial: P.Polynomial, atoms: Atoms): P.Polynomial {
  const plain = reduced(polynomial, atoms, identityOf);
  const waves = [...P.indeterminatesOf(plain)].flatMap((name) => waveOf(atoms.get(name)) ?? []);
  const isSmall = waves.length <= MOST_WAVES && P.degree(plain) <= HIGHEST_WAVE_DEGREE;
  if (!isSmall || new Set(waves.map(({ angle }) => print(angle))).size < 2) return plain;
  const expanded = reduced(plain, atoms, (atom) => additionTheorem(atom) ?? identityOf(atom));
  return expanded.size < plain.size ? expanded : plain;
}

function reduced(
  polynomial: P.Polynomial,
  atoms: Atoms,
  identityOf: (atom: E.Expression) => Identity | undefined,
): P.Polynomial {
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
    return reduced(P.sum(terms), atoms, identityOf);
  }
  return polynomial;
}

/** A power of an atom, and a simpler expression with its value. */
interface Identity {
  readonly exponent: number;
  readonly value: E.Expression;
}

function waveOf(atom: E.Expression | undefined): { name: "sin" | "cos"; angle: E.Expression } | undefined {
  if (atom?.kind !== "call" || (atom.name !== "sin" && atom.name !== "cos")) return undefined;
  return { name: atom.name, angle: atom.operands[0]! };
}

/** For an angle that is a short sum of variables, each a few times. */
function additionTheorem(atom: E.Expression): Identity | undefined {
  const wave = waveOf(atom);
  const angle = wave && polynomialOf(wave.angle);
  const terms = [...(angle?.values() ?? [])];
  const turns = terms.reduce((total, { coefficient }) => total + Math.abs(Q.toNumber(coefficient)), 0);
  const isPlain = terms.every(
    ({ monomial, coefficient }) => P.monomialDegree(monomial) === 1 && Q.isInteger(coefficient),
  );
  if (!wave || !terms[0] || !isPlain || turns > MOST_TURNS || wave.angle.kind === "variable")
    return undefined;
  const [first, sign] = [E.variable(terms[0].monomial[0]![0]), E.number(Q.sign(terms[0].coefficient))];
  const rest = expressionOf(polynomialOf(E.subtract(wave.angle, E.multiply(sign, first)))!);
  const [sine, cosine] = [E.multiply(sign, E.call("sin", [first])), E.call("cos", [first])];
  const [restSine, restCosine] = [E.call("sin", [rest]), E.call("cos", [rest])];
  const value =
    wave.name === "sin"
      ? E.add(E.multiply(sine, restCosine), E.multiply(cosine, restSine))
      : E.subtract(E.multiply(cosine, restCosine), E.multiply(sine, restSine));
  return { exponent: 1, value };
}

function identityOf(atom: E.Expression): Identity | undefined {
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
