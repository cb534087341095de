/** Dixon's p-adic lifting: the exact solution of a chain's equations, a digit at a time, from one factorisation. */
import { remembered } from "../../../algebra/collections";
import * as Q from "../../../algebra/rational";
import type { Budget } from "../../../core/budget";
import type { Edges } from "../../../program/chain";
import { inverse } from "../../../provers/linear-systems/modular";
import { dissect } from "./dissection";
import { modularSolver } from "./modular-factors";
import { bySubstitution } from "./substitution";
import { systemOf, type System } from "./system";

export interface Fractions {
  readonly numerators: bigint[];
  readonly denominator: bigint;
}

/** Solves x = rewards + P x on states that a run is sure to leave, with 0 on all others. It throws `OutOfWork`. */
export function solveExactly(
  edges: Edges,
  isUnknown: Uint8Array,
  rewards: readonly Q.Rational[],
  budget: Budget,
): Fractions | undefined {
  const system = systemOf(edges, isUnknown, (block) => dissect(block, edges));
  const right = Array.from(system.states, (state) => rewards[state]!);
  const probabilities = Array.from(system.edges, (edge) => edges.probabilities[edge]!);
  const byState = ({ numerators, denominator }: Fractions): Fractions => {
    const all = new Array<bigint>(edges.size).fill(0n);
    system.states.forEach((state, row) => (all[state] = numerators[row]!));
    return { numerators: all, denominator };
  };
  if (system.blockEnds.length === right.length)
    return byState(bySubstitution(system, probabilities, right, budget));
  for (const prime of PRIMES) {
    const digits = digitsOf(system, probabilities, right, prime, budget);
    if (digits) return byState(lifted(digits, right.length, BigInt(prime), budget));
  }
  return undefined;
}

const PRIMES = [33_554_393, 33_554_383, 33_554_371];
/** A residue is taken for a fraction if that is so many bits shorter than chance would have it. */
const SPARE_BITS = 48n;
/** The work of a few operations on short integers, where one on doubles is 1. */
const LONG_WORK = 60;

/** Each call gives the next digit of every unknown. Nothing if the prime divides a denominator or a pivot. */
function digitsOf(
  system: System,
  probabilities: readonly Q.Rational[],
  right: readonly Q.Rational[],
  prime: number,
  budget: Budget,
): (() => Int32Array) | undefined {
  const { starts, columns } = system;
  const base = BigInt(prime);
  const inverseOf = remembered((integer: bigint) => inverse(Number(integer % base), prime));
  // Each row is multiplied by the common denominator of its entries.
  const scales = right.map((own, row) =>
    Q.commonDenominator([own, ...probabilities.slice(starts[row], starts[row + 1])]),
  );
  const weights = scales.flatMap((scale, row) =>
    probabilities.slice(starts[row], starts[row + 1]).map((own) => own.numerator * (scale / own.denominator)),
  );
  const inverses = Float64Array.from(scales, inverseOf);
  const residues = Float64Array.from(
    probabilities,
    (own) => (Number(own.numerator % base) * inverseOf(own.denominator)) % prime,
  );
  const solve = inverses.includes(NaN) ? undefined : modularSolver(system, residues, prime, budget);
  if (!solve) return undefined;
  const [shortScales, shortWeights] = [Float64Array.from(scales, Number), Float64Array.from(weights, Number)];
  const shortRows = scales.map(
    (_, row) =>
      shortWeights.subarray(starts[row], starts[row + 1]).reduce((a, b) => a + b, shortScales[row]!) <
      LARGEST_SHORT_ROW,
  );
  const remainders = right.map((own, row) => own.numerator * (scales[row]! / own.denominator));
  const vector = new Float64Array(right.length);
  return () => {
    remainders.forEach((own, row) => (vector[row] = (Number(own % base) * inverses[row]!) % prime));
    solve(vector);
    const digits = new Int32Array(vector).map((digit) => (digit + 2 * prime) % prime);
    let work = 0;
    for (let row = 0; row < digits.length; row++) {
      const isShort = shortRows[row];
      let [short, long] = isShort
        ? [shortScales[row]! * digits[row]!, 0n]
        : [0, scales[row]! * BigInt(digits[row]!)];
      for (let entry = starts[row]!; entry < starts[row + 1]!; entry++) {
        if (isShort) short -= shortWeights[entry]! * digits[columns[entry]!]!;
        else long -= weights[entry]! * BigInt(digits[columns[entry]!]!);
      }
      remainders[row] = (remainders[row]! - (isShort ? BigInt(short) : long)) / base;
      work += isShort ? 1 : 1 + starts[row + 1]! - starts[row]!;
    }
    budget.spend(LONG_WORK * work);
    return digits;
  };
}

/** Where a row's weights add up to less, its product with the digits is exact in doubles. */
const LARGEST_SHORT_ROW = 2 ** 28;

/** Takes digits until a mixture of all unknowns is a fraction. Its denominator is then nearly the common one. */
function lifted(nextDigits: () => Int32Array, size: number, base: bigint, budget: Budget): Fractions {
  const digits: Int32Array[] = [];
  let [mixture, modulus, denominator] = [0n, 1n, undefined as bigint | undefined];
  for (let wanted = 4; !denominator; wanted = Math.ceil(1.4 * wanted)) {
    while (digits.length < wanted) {
      const own = nextDigits();
      digits.push(own);
      mixture +=
        modulus * BigInt(own.reduce((total, digit, row) => total + digit * (1 + ((row * 7919) % 127)), 0));
      modulus *= base;
    }
    budget.spend(LONG_WORK * wanted * (10 + wanted / 10));
    denominator = denominatorOf(mixture % modulus, modulus);
  }
  budget.spend(size * digits.length * (LONG_WORK + digits.length));
  const power = remembered((count: number) => base ** BigInt(count));
  const joined = (row: number, from: number, count: number): bigint => {
    if (count <= 2)
      return BigInt(digits[from]![row]! + (count === 2 ? digits[from + 1]![row]! * Number(base) : 0));
    const half = 2 ** Math.ceil(Math.log2(count) - 1);
    return joined(row, from, half) + power(half) * joined(row, from + half, count - half);
  };
  const longest = modulus >> (SPARE_BITS / 2n);
  const signed = (residue: bigint): bigint => (residue > longest ? residue - modulus : residue);
  const numerators: bigint[] = [];
  for (let row = 0; row < size; row++) {
    const residue: bigint = (joined(row, 0, digits.length) * denominator) % modulus;
    const missing = signed(residue) < -longest ? (denominatorOf(residue, modulus) ?? 1n) : 1n;
    if (missing > 1n) numerators.forEach((own, earlier) => (numerators[earlier] = own * missing));
    numerators.push(signed(missing > 1n ? (residue * missing) % modulus : residue));
    denominator *= missing;
  }
  return { numerators, denominator };
}

/** Rational reconstruction: in Euclid's algorithm, a fraction that is much shorter than the modulus has a large quotient. */
function denominatorOf(residue: bigint, modulus: bigint): bigint | undefined {
  let [larger, smaller, factor, nextFactor] = [modulus, residue, 0n, 1n];
  for (;;) {
    const quotient = smaller === 0n ? undefined : larger / smaller;
    if (quotient === undefined && larger >> SPARE_BITS === 0n) return undefined;
    if (quotient === undefined || quotient >> SPARE_BITS > 0n)
      return nextFactor < 0n ? -nextFactor : nextFactor;
    [larger, smaller, factor, nextFactor] = [
      smaller,
      larger - quotient * smaller,
      nextFactor,
      factor - quotient * nextFactor,
    ];
  }
}
