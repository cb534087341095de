/** Claim: a solution of a linear recurrence whose roots are 1 or lie inside the unit circle ends as its polynomial part. */
import { all, compare, FALSE, type Condition } from "../../algebra/condition";
import type { Atoms } from "../../algebra/expand";
import { number, ONE, ZERO, type Expression } from "../../algebra/expression";
import * as F from "../../algebra/fraction";
import { INFINITY } from "../../core/quantity";
import { expressionOfFraction, firstValues } from "./moments";
import type { Recurrence } from "./recurrence";

export interface Limit {
  readonly kind: "limit";
  /** The numbers of the factors that the quantity can do without. */
  readonly dropped: readonly number[];
}

export function limitOf({ dropped }: Limit, { system, factors, claim }: Recurrence): Expression | undefined {
  const kept = factors.filter((_, index) => !dropped.includes(index));
  const isUnit = (factor: readonly F.Fraction[]): boolean =>
    factor.length === 1 && F.isZero(F.add(factor[0]!, F.ONE));
  const [units, vanishing] = [kept.filter(isUnit), kept.filter((factor) => !isUnit(factor))];
  const first = firstValues(system, factors.flat().length);
  if (!kept.reduce(shifted, first).every(F.isZero)) return undefined;
  const isStable = all(vanishing.map((factor) => schurCohn(factor, system.atoms)));
  claim("The roots of the recurrence other than 1 lie inside the unit circle.", isStable);
  if (units.length === 0) return ZERO;
  const [leading] = [...vanishing, ...units.slice(1)].reduce(shifted, first);
  if (units.length > 1) {
    claim("The quantity grows.", compare(expressionOfFraction(leading!, system.atoms), ">", ZERO));
    return INFINITY;
  }
  const atOne = vanishing.map((factor) => factor.reduce(F.add, F.ONE)).reduce(F.multiply, F.ONE);
  return F.isZero(atOne) ? undefined : expressionOfFraction(F.divide(leading!, atOne), system.atoms);
}

/** Applies a monic polynomial in the shift to the start of a sequence, which gets shorter by its degree. */
export function shifted(sequence: readonly F.Fraction[], factor: readonly F.Fraction[]): F.Fraction[] {
  return sequence
    .slice(factor.length)
    .map((last, step) => factor.map((own, at) => F.multiply(own, sequence[step + at]!)).reduce(F.add, last));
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
