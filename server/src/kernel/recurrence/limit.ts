/** Claim: where one root of a linear recurrence is greater in magnitude than all others, its modes decide the limit. */
import { all, compare, FALSE, type Condition } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { number, ONE, ZERO, type Expression } from "../../algebra/expression";
import * as F from "../../algebra/fraction";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { INFINITY } from "../../core/quantity";
import { expressionOfFraction, firstValues } from "./moments";
import type { Recurrence } from "./recurrence";

export interface Limit {
  readonly kind: "limit";
  /** The numbers of the factors that the quantity can do without. */
  readonly dropped: readonly number[];
  /** At least 1. */
  readonly dominant: Q.Rational;
}

export function limitOf(
  { dropped, dominant }: Limit,
  { system, factors, claim }: Recurrence,
): Expression | undefined {
  const kept = factors.filter((_, index) => !dropped.includes(index));
  const root = F.of(P.constant(dominant));
  const isDominant = (factor: readonly F.Fraction[]): boolean =>
    factor.length === 1 && F.isZero(F.add(factor[0]!, root));
  const [dominating, lesser] = [kept.filter(isDominant), kept.filter((factor) => !isDominant(factor))];
  const first = firstValues(system, factors.flat().length);
  if (Q.compare(dominant, Q.ONE) < 0 || !kept.reduce(shifted, first).every(F.isZero)) return undefined;
  const isStable = all(lesser.map((factor) => schurCohn(shrunk(factor, dominant), system.atoms)));
  claim(`Each root of the recurrence is ${Q.toString(dominant)}, or less in magnitude.`, isStable);
  const isLevel = Q.equals(dominant, Q.ONE);
  if (dominating.length === 0) return isLevel ? ZERO : undefined;
  const [leading] = [...lesser, ...dominating.slice(1)].reduce(shifted, first);
  if (dominating.length > 1 || !isLevel) {
    claim("The quantity grows.", compare(expressionOfFraction(leading!, system.atoms), ">", ZERO));
    return INFINITY;
  }
  const atOne = lesser.map((factor) => factor.reduce(F.add, F.ONE)).reduce(F.multiply, F.ONE);
  return F.isZero(atOne) ? undefined : expressionOfFraction(F.divide(leading!, atOne), system.atoms);
}

/** Applies a monic polynomial in the shift to the start of a sequence, which gets shorter by its degree. */
export function shifted(sequence: readonly F.Fraction[], factor: readonly F.Fraction[]): F.Fraction[] {
  return sequence
    .slice(factor.length)
    .map((last, step) => factor.map((own, at) => F.multiply(own, sequence[step + at]!)).reduce(F.add, last));
}

/** The monic polynomial whose roots are these, divided by a number. */
function shrunk(factor: readonly F.Fraction[], divisor: Q.Rational): F.Fraction[] {
  return factor.map((own, at) => F.multiply(own, F.of(P.constant(Q.power(divisor, at - factor.length)))));
}

/** Where all roots of a monic polynomial lie strictly inside the unit circle. */
function schurCohn([constant, ...rest]: readonly F.Fraction[], atoms: Atoms): Condition {
  if (!constant) return all([]);
  const scale = F.subtract(F.ONE, F.multiply(constant, constant));
  if (F.isZero(scale)) return FALSE;
  const lower = rest.map((own, at) =>
    F.divide(F.subtract(own, F.multiply(constant, rest.at(-1 - at)!)), scale),
  );
  const value = expressionOfFraction(constant, atoms);
  return all([compare(value, ">", number(-1)), compare(value, "<", ONE), schurCohn(lower, atoms)]);
}
