import { and, compare } from "../../algebra/condition";
import { add, divide, multiply, number, ONE, subtract, ZERO } from "../../algebra/expression";
import type { Family, Stretch, UniformSource } from "./family";
import { standardGamma } from "./gamma";
import { binomialCoefficient, productUpTo, raised, smallCount } from "./moments";
import { positive } from "./needs";

export const beta: Family = {
  signature: {
    parameters: ["a", "b"],
    description: "A beta draw between 0 and 1, whose mean is a / (a + b).",
  },
  law: (a, b) => ({
    kind: "continuous",
    needs: [positive("parameter", a), positive("parameter", b)],
    chances: [a, b],
    low: ZERO,
    high: ONE,
    canBe: (value) => and(compare(value, ">", ZERO), compare(value, "<", ONE)),
    stretches: polynomialStretches(smallCount(a), smallCount(b)),
    moment: (order) =>
      divide(
        productUpTo(order, (k) => add(a, number(k))),
        productUpTo(order, (k) => add(a, b, number(k))),
      ),
  }),
  sample: sampleBeta,
};

/** Whole parameters give a polynomial density. */
function polynomialStretches(a: number | undefined, b: number | undefined): Stretch[] | undefined {
  if (!a || !b) return undefined;
  const scale = number(BigInt(a) * binomialCoefficient(a + b - 1, a));
  return [
    {
      low: ZERO,
      high: ONE,
      density: (value) => multiply(scale, raised(value, a - 1), raised(subtract(ONE, value), b - 1)),
    },
  ];
}

export function sampleBeta(source: UniformSource, a: number, b: number): number {
  const first = standardGamma(source, a);
  return first / (first + standardGamma(source, b));
}
