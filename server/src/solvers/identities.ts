/** Rewrites even powers of roots, absolute values and cosines, so that more equal values look equal. */
import { expand, type Atoms } from "../algebra/expand";
import { call, ONE, power, subtract, type Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";

/** A polynomial with the same value wherever all the atoms are defined. */
export function reduceByIdentities(polynomial: P.Polynomial, atoms: Atoms): P.Polynomial {
  for (const name of P.indeterminatesOf(polynomial)) {
    const square = squareOf(atoms.get(name));
    const coefficients = square ? P.coefficientsIn(polynomial, name) : [];
    if (!square || coefficients.length < 3) continue;
    const expanded = expand(square, atoms);
    const terms = coefficients.map((coefficient, exponent) => {
      const even = P.multiply(coefficient, P.power(expanded, Math.floor(exponent / 2)));
      return exponent % 2 === 0 ? even : P.multiply(even, P.indeterminate(name));
    });
    return reduceByIdentities(P.sum(terms), atoms);
  }
  return polynomial;
}

function squareOf(atom: Expression | undefined): Expression | undefined {
  if (atom?.kind !== "call") return undefined;
  if (atom.name === "sqrt") return atom.operands[0];
  if (atom.name === "abs") return power(atom.operands[0]!, 2);
  return atom.name === "cos" ? subtract(ONE, power(call("sin", atom.operands), 2)) : undefined;
}
