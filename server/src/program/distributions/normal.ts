import { compare, or } from "../../algebra/condition";
import { call, divide, multiply, number, PI, power, ZERO } from "../../algebra/expression";
import type { Family, UniformSource } from "./family";
import { factorial, raised, shiftedMoment } from "./moments";
import { notNegative } from "./needs";

export const normal: Family = {
  signature: {
    parameters: ["mean", "sd"],
    description: "A normal draw with this mean and standard deviation.",
  },
  law: (mean, deviation) => ({
    kind: "continuous",
    needs: [notNegative("standard deviation", deviation)],
    chances: [mean, deviation],
    noise: { centre: mean, scale: deviation },
    characteristic: (t) => ({
      size: call("exp", [divide(power(multiply(deviation, t), 2), number(-2))]),
      angle: multiply(mean, t),
    }),
    canBe: (value) => or(compare(deviation, "!=", ZERO), compare(value, "==", mean)),
    degenerate: { when: compare(deviation, "==", ZERO), value: mean },
    stretches: [
      {
        standard: { centre: mean, scale: deviation },
        density: (value) =>
          divide(
            call("exp", [divide(power(value, 2), number(-2))]),
            multiply(call("sqrt", [number(2)]), call("sqrt", [PI])),
          ),
      },
    ],
    moment: (order) =>
      shiftedMoment(mean, order, (k) => multiply(number(standardMoment(k)), raised(deviation, k))),
  }),
  sumOf: (count, mean, deviation) => ({
    family: "normal",
    parameters: [multiply(count, mean), multiply(deviation, call("sqrt", [count]))],
  }),
  sample: (source, mean, deviation) => mean + deviation * standardNormal(source),
};

/** By the Box-Muller transform. */
export function standardNormal(source: UniformSource): number {
  return Math.sqrt(-2 * Math.log(1 - source.next())) * Math.cos(2 * Math.PI * source.next());
}

/** (order - 1)!! for an even order. */
function standardMoment(order: number): bigint {
  return order % 2 === 1 ? 0n : factorial(order) / (factorial(order / 2) << BigInt(order / 2));
}
