/** The Cauchy-Schwarz inequality for two second-order cones, which no certificate of low degree finds by itself. */
import { pairsOf } from "../../algebra/collections";
import * as P from "../../algebra/polynomial";
import * as Q from "../../algebra/rational";
import type { Premise } from "./check";

/** The length of the vector is at most the slope times the height, which is not negative. */
interface Cone {
  readonly vector: readonly string[];
  readonly height: string;
  readonly squaredSlope: Q.Rational;
}

const MOST_CONES = 6;

/** From |u| <= a * s and |v| <= b * t follows |u . v| <= a * b * s * t. `order` lists the variables. */
export function coneProducts(
  premises: readonly Premise[],
  order: readonly string[],
  isNonNegative: (name: string) => boolean,
): Premise[] {
  const cones = premises
    .flatMap(({ polynomial }) => coneOf(polynomial, order) ?? [])
    .filter(({ height }) => isNonNegative(height));
  return pairsOf(cones.slice(0, MOST_CONES)).flatMap(([first, second]) => {
    const slopes = Q.root(Q.multiply(first.squaredSlope, second.squaredSlope), 2n);
    if (!slopes || first.vector.length !== second.vector.length) return [];
    const times = (a: string, b: string): P.Polynomial => P.multiply(P.indeterminate(a), P.indeterminate(b));
    const dot = P.sum(first.vector.map((name, place) => times(name, second.vector[place]!)));
    const most = P.scale(times(first.height, second.height), slopes);
    return [P.subtract(most, dot), P.add(most, dot)].map((polynomial) => ({
      polynomial,
      relation: ">=" as const,
    }));
  });
}

/** Of a polynomial that is at least 0. */
function coneOf(polynomial: P.Polynomial, order: readonly string[]): Cone | undefined {
  const terms = [...polynomial.values()];
  const isSquare = ({ monomial }: P.Term): boolean =>
    monomial.length === 1 && monomial[0]![1] === 2 && order.includes(monomial[0]![0]);
  const [[top, ...others], below] = [1, -1].map((sign) =>
    terms.filter(({ coefficient }) => Q.sign(coefficient) === sign),
  ) as [P.Term[], P.Term[]];
  if (!top || others.length > 0 || below.length < 2 || !terms.every(isSquare)) return undefined;
  if (!below.every(({ coefficient }) => Q.equals(coefficient, below[0]!.coefficient))) return undefined;
  return {
    vector: order.filter((name) => below.some(({ monomial }) => monomial[0]![0] === name)),
    height: top.monomial[0]![0],
    squaredSlope: Q.divide(top.coefficient, Q.negate(below[0]!.coefficient)),
  };
}
