import { and, compare } from "../../algebra/condition";
import { add, divide, number, ONE, ZERO } from "../../algebra/expression";
import type { Family, UniformSource } from "./family";
import { standardGamma } from "./gamma";
import { productUpTo } from "./moments";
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
    moment: (order) =>
      divide(
        productUpTo(order, (k) => add(a, number(k))),
        productUpTo(order, (k) => add(a, b, number(k))),
      ),
  }),
  sample: sampleBeta,
};

export function sampleBeta(source: UniformSource, a: number, b: number): number {
  const first = standardGamma(source, a);
  return first / (first + standardGamma(source, b));
}
