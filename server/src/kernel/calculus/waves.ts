/** The mean of a polynomial in a draw and in sines and cosines of it, from the law's characteristic function. */
import { all } from "../../algebra/condition";
import { derivativeOf } from "../../algebra/derivative";
import { expand, expressionOf, type Atoms } from "../../algebra/expand";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import * as G from "../../algebra/guarded-sum";
import * as P from "../../algebra/polynomial";
import { mentions } from "../../algebra/queries";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { DensityLaw } from "../../program/distributions/family";
import { DRAWN } from "./cases";

/** `cos * cos(frequency * X) + sin * sin(frequency * X)`. */
interface Wave {
  readonly frequency: Q.Rational;
  readonly cos: P.Polynomial;
  readonly sin: P.Polynomial;
}

export function meanOfWaves(
  { guards, polynomial }: G.Piece,
  law: DensityLaw,
  atoms: Atoms,
): G.GuardedSum | undefined {
  if (!law.characteristic || guards.some((guard) => mentions(guard, DRAWN))) return undefined;
  const means: Expression[] = [];
  const hasDraw = (name: string): boolean => name === DRAWN || mentions(atoms.get(name) ?? E.ONE, DRAWN);
  for (const { monomial, coefficient } of P.collect(polynomial.values(), hasDraw).values()) {
    let waves: Wave[] = [{ frequency: Q.ZERO, cos: coefficient, sin: P.ZERO }];
    for (const [name, exponent] of monomial.filter(([own]) => own !== DRAWN)) {
      const factor = waveOf(atoms.get(name)!, atoms);
      if (!factor || waves.length * 2 ** exponent > MOST_WAVES) return undefined;
      for (let count = 0; count < exponent; count++) waves = waves.flatMap((own) => productOf(own, factor));
    }
    for (const { frequency, cos, sin } of waves) {
      const pair = meansAt(frequency, monomial.find(([own]) => own === DRAWN)?.[1] ?? 0, law);
      if (!pair) return undefined;
      means.push(
        E.multiply(expressionOf(cos, atoms), pair[0]),
        E.multiply(expressionOf(sin, atoms), pair[1]),
      );
    }
  }
  const mean = G.where(all(guards), G.fromExpression(E.sum(means), atoms));
  if (!law.degenerate) return mean;
  const atOnePoint = G.assign(G.fromPieces([{ guards, polynomial }]), DRAWN, law.degenerate.value, atoms);
  return G.select(law.degenerate.when, atOnePoint, mean);
}

const MOST_WAVES = 1024;
const FREQUENCY = "'frequency";

/** Of `sin` or `cos` of a rational multiple of the draw plus a phase. */
function waveOf(atom: Expression, atoms: Atoms): Wave | undefined {
  if (atom.kind !== "call" || (atom.name !== "sin" && atom.name !== "cos")) return undefined;
  const linear = P.linearIn(expand(atom.operands[0]!, atoms), DRAWN);
  const phase = linear && expressionOf(linear.rest, atoms);
  if (!phase || mentions(phase, DRAWN)) return undefined;
  const [cos, sin] = [expand(E.call("cos", [phase]), atoms), expand(E.call("sin", [phase]), atoms)];
  return atom.name === "cos"
    ? { frequency: linear.slope, cos, sin: P.negate(sin) }
    : { frequency: linear.slope, cos: sin, sin: cos };
}

function productOf(a: Wave, b: Wave): Wave[] {
  const half = (x: P.Polynomial, y: P.Polynomial): P.Polynomial => P.scale(P.multiply(x, y), Q.of(1, 2));
  const [cc, ss, sc, cs] = [half(a.cos, b.cos), half(a.sin, b.sin), half(a.sin, b.cos), half(a.cos, b.sin)];
  return [
    { frequency: Q.add(a.frequency, b.frequency), cos: P.subtract(cc, ss), sin: P.add(sc, cs) },
    { frequency: Q.subtract(a.frequency, b.frequency), cos: P.add(cc, ss), sin: P.subtract(sc, cs) },
  ];
}

/** The means of X^order cos(frequency X) and of X^order sin(frequency X). Each power of X is one derivative. */
function meansAt(
  frequency: Q.Rational,
  order: number,
  law: DensityLaw,
): [Expression, Expression] | undefined {
  if (Q.isZero(frequency)) return [law.moment(order), E.ZERO];
  const { size, angle } = law.characteristic!(E.variable(FREQUENCY));
  let [cos, sin] = [E.multiply(size, E.call("cos", [angle])), E.multiply(size, E.call("sin", [angle]))];
  for (let count = 0; count < order; count++) {
    const [ofCos, ofSin] = [derivativeOf(cos, FREQUENCY), derivativeOf(sin, FREQUENCY)];
    if (!ofCos || !ofSin) return undefined;
    [cos, sin] = [ofSin, E.negate(ofCos)];
  }
  const at = new Map([[FREQUENCY, E.number(Q.abs(frequency))]]);
  return [substitute(cos, at), E.multiply(E.number(Q.sign(frequency)), substitute(sin, at))];
}
