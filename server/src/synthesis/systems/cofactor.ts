/** Guesses the multiplier of a flow rule. */
import { gapOf } from "../../algebra/comparison";
import type { Comparison } from "../../algebra/condition";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import { ZERO, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import { exactQuotient } from "../../algebra/polynomial-division";
import { lieDerivative } from "../../algebra/smoothness";
import { substitute, variablesOf } from "../../algebra/traverse";
import type { Transition } from "../../core/system";
import type { Point } from "../../core/variables";
import { compileTemplate } from "../interpolants/learning/template";

/** The quotient of the Lie derivative by the function. It is exact for a Darboux polynomial. */
export function cofactorOf(
  comparison: Comparison,
  { equations }: Transition,
  values: Point,
): { value: Expression; isExact: boolean } | undefined {
  const atoms: Atoms = new Map();
  const derivative = lieDerivative(gapOf(comparison), equations);
  if (!derivative) return undefined;
  const [rate, gap] = [substitute(derivative, values), gapOf(comparison)].map((own) =>
    expand(own, atoms),
  ) as [P.Polynomial, P.Polynomial];
  const exact = exactQuotient(rate, gap);
  if (exact) return { value: expressionOf(exact, atoms), isExact: true };
  // Quotients hide what cancels, so a conserved quantity is told by its rate at one point. The provers check it.
  const terms = [...rate.values()].map((term) => expressionOf(P.fromTerms([term]), atoms));
  if (atoms.size > 0 && seemToCancel(terms)) return { value: ZERO, isExact: true };
  if (P.degree(gap) !== 1) return undefined;
  // The remainder is the rate on the boundary.
  const [name, slope] = [...P.slopesOf(gap)][0]!;
  const boundary = P.subtract(P.indeterminate(name), P.scale(gap, Q.reciprocal(slope)));
  const quotient = exactQuotient(P.subtract(rate, P.substitute(rate, new Map([[name, boundary]]))), gap);
  return quotient && { value: expressionOf(quotient, atoms), isExact: false };
}

function seemToCancel(terms: readonly Expression[]): boolean {
  const names = [...variablesOf(...terms)];
  const values = new Float64Array(terms.length);
  compileTemplate(terms, names)(
    names.map((_, place) => Math.sin(1 + place / 37) / (2 + place)),
    values,
    0,
  );
  return Math.abs(values.reduce((a, b) => a + b, 0)) < 1e-12 * Math.hypot(...values);
}
