import { compare } from "../../algebra/condition";
import { add, call, divide, power } from "../../algebra/expression";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import type { Family } from "./family";
import { factorial, raised } from "./moments";
import { positive } from "./needs";

export const exponential: Family = {
  signature: { parameters: ["rate"], description: "An exponential draw, whose mean is 1 / rate." },
  law: (rate) => {
    const moment = (order: number): Expression => E.divide(E.number(factorial(order)), raised(rate, order));
    return {
      kind: "continuous",
      needs: [positive("rate", rate)],
      chances: [rate],
      low: E.ZERO,
      noise: { centre: E.ZERO, scale: E.divide(E.ONE, rate) },
      characteristic: (t) => ({
        size: divide(rate, call("sqrt", [add(power(rate, 2), power(t, 2))])),
        angle: call("atan", [divide(t, rate)]),
      }),
      canBe: (value) => compare(value, ">", E.ZERO),
      moment,
      stretches: [{ low: E.ZERO, rate, density: exponentialDensity }],
    };
  },
  sample: (source, rate) => -Math.log(1 - source.next()) / rate,
};

export function exponentialDensity(value: Expression, rate: Expression): Expression {
  return E.multiply(rate, E.call("exp", [E.negate(E.multiply(rate, value))]));
}
