/** A flow whose solution is a polynomial in time, as under constant acceleration, is followed exactly. */
import { gapOf } from "../../algebra/comparison";
import type { Comparison } from "../../algebra/condition";
import { expand } from "../../algebra/expand";
import { constantOf, isTotal, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import type { Point } from "../../core/variables";

/** Each variable as a polynomial in `TIME`. */
export type Solution = ReadonlyMap<string, P.Polynomial>;

const TIME = "t";
const HIGHEST_DEGREE = 6;
const HIGHEST_COMPOSED_DEGREE = 24;

/** A fixed point of Picard's iteration, if it soon reaches one. */
export function polynomialSolution(equations: Point, start: Point): Solution | undefined {
  const first = new Map<string, P.Polynomial>();
  for (const name of equations.keys()) {
    const value = start.has(name) && constantOf(start.get(name)!);
    if (!value) return undefined;
    first.set(name, P.constant(value));
  }
  for (let [round, solution] = [0, first]; round <= HIGHEST_DEGREE; round++) {
    const next = new Map<string, P.Polynomial>();
    for (const [name, field] of equations) {
      const rate = along(field, solution);
      if (!rate || rate.length > HIGHEST_DEGREE) return undefined;
      const terms = rate.map((value, power) =>
        P.scale(P.power(P.indeterminate(TIME), power + 1), Q.divide(value, Q.of(power + 1))),
      );
      next.set(name, P.sum([first.get(name)!, ...terms]));
    }
    if ([...next].every(([name, value]) => P.equals(value, solution.get(name)!))) return solution;
    solution = next;
  }
  return undefined;
}

/** Whether the comparison surely holds at all times from one to the other, by the signs of its Bernstein coefficients. */
export function holdsBetween(
  comparison: Comparison,
  solution: Solution,
  from: Q.Rational,
  to: Q.Rational,
): boolean {
  const { relation } = comparison;
  const gap = along(gapOf(comparison), solution);
  if (!gap || relation === "!=") return false;
  const [rising, falling] = [P.indeterminate("a"), P.indeterminate("b")];
  const [time, one] = [P.add(P.scale(rising, to), P.scale(falling, from)), P.add(rising, falling)];
  const degree = gap.length - 1;
  // The gap at the time `a * to + b * from`, where a + b = 1, as a form in a and b.
  const form = P.sum(
    gap.map((value, power) => P.scale(P.multiply(P.power(time, power), P.power(one, degree - power)), value)),
  );
  if (relation === "==") return form.size === 0;
  const isPositive = [...form.values()].every(({ coefficient }) => Q.sign(coefficient) > 0);
  return isPositive && (relation.endsWith("=") || (form.size > 0 && form.size === gap.length));
}

/** The coefficients of a polynomial in the flow's variables, as one in time. */
function along(value: Expression, solution: Solution): Q.Rational[] | undefined {
  if (!isTotal(value)) return undefined;
  const polynomial = expand(value, new Map());
  const degree = P.degree(polynomial) * Math.max(1, ...[...solution.values()].map(P.degree));
  if (degree > HIGHEST_COMPOSED_DEGREE || P.mentions(polynomial, (name) => !solution.has(name)))
    return undefined;
  return P.coefficientsIn(P.substitute(polynomial, solution), TIME).map((own) => P.constantOf(own)!);
}
