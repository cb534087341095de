import { and, compare, or } from "../../algebra/condition";
import { add, call, divide, multiply, negate, ONE, power, subtract, ZERO } from "../../algebra/expression";
import { sampleBinomial } from "./binomial";
import type { Family, UniformSource } from "./family";
import { standardGamma } from "./gamma";
import { fromFactorialMoments, raised } from "./moments";
import { notNegative } from "./needs";

export const poisson: Family = {
  signature: { parameters: ["rate"], description: "A Poisson count, whose mean is the rate." },
  law: (rate) => ({
    kind: "integer",
    needs: [notNegative("rate", rate)],
    chances: [rate],
    low: ZERO,
    noise: { centre: ZERO, scale: add(rate, ONE) },
    canBe: (value) =>
      and(compare(value, ">=", ZERO), or(compare(rate, ">", ZERO), compare(value, "==", ZERO))),
    stretches: [
      {
        low: ZERO,
        density: (value) =>
          divide(multiply(call("exp", [negate(rate)]), power(rate, value)), call("factorial", [value])),
      },
    ],
    tilted: (ratio, order) =>
      multiply(
        call("exp", [multiply(rate, subtract(ratio, ONE))]),
        fromFactorialMoments((own) => raised(multiply(rate, ratio), own))(order),
      ),
    moment: fromFactorialMoments((order) => raised(rate, order)),
  }),
  sumOf: (count, rate) => ({ family: "poisson", parameters: [multiply(count, rate)] }),
  sample: arrivalsBy,
};

const SHORT_TIME = 16;

/** Counts the arrivals of a process of rate 1. The time of a late one has a gamma distribution. */
function arrivalsBy(source: UniformSource, time: number): number {
  if (!Number.isFinite(time)) return NaN;
  if (time > SHORT_TIME) {
    const rank = Math.floor(0.875 * time);
    const at = standardGamma(source, rank);
    return at < time ? rank + arrivalsBy(source, time - at) : sampleBinomial(source, rank - 1, time / at);
  }
  let count = 0;
  for (let left = Math.exp(time) * source.next(); left > 1; left *= source.next()) count++;
  return count;
}
