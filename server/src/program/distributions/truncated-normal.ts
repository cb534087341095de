import { and, compare } from "../../algebra/condition";
import * as E from "../../algebra/expression";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Family } from "./family";
import { raised } from "./moments";
import { positive } from "./needs";

const TWO = E.number(2);

export const truncatedNormal: Family = {
  signature: {
    parameters: ["mean", "sd", "low", "high"],
    description:
      "A normal draw with this mean and standard deviation, given that it lies between low and high.",
  },
  law: (mean, deviation, low, high) => {
    const standard = (end: Expression): Expression =>
      E.divide(E.subtract(end, mean), E.multiply(deviation, E.call("sqrt", [TWO])));
    const mass = E.divide(E.subtract(E.call("erf", [standard(high)]), E.call("erf", [standard(low)])), TWO);
    const height = (end: Expression): Expression =>
      E.divide(E.call("exp", [E.negate(E.power(standard(end), 2))]), E.call("sqrt", [E.multiply(TWO, E.PI)]));
    // Integration by parts gives each moment from the two before it.
    const moment = (order: number): Expression => {
      let [before, last] = [E.ZERO, E.ONE];
      for (let k = 0; k < order; k++) {
        const ends = E.subtract(
          E.multiply(raised(low, k), height(low)),
          E.multiply(raised(high, k), height(high)),
        );
        const spread = E.multiply(E.number(k), E.power(deviation, 2), before);
        [before, last] = [
          last,
          E.add(E.multiply(mean, last), spread, E.divide(E.multiply(deviation, ends), mass)),
        ];
      }
      return last;
    };
    return {
      kind: "continuous",
      needs: [
        positive("standard deviation", deviation),
        { goal: compare(low, "<", high), inWords: `ends with ${print(low)} < ${print(high)}` },
      ],
      chances: [mean, deviation, low, high],
      low,
      high,
      canBe: (value) => and(compare(low, "<=", value), compare(value, "<=", high)),
      moment,
    };
  },
  sample(source, mean, deviation, low, high) {
    // Uniform proposals over the stretch that holds all but e^-40 of the mass.
    const peak = Math.min(Math.max(mean, low), high);
    const reach = Math.sqrt((peak - mean) ** 2 + 80 * deviation ** 2);
    const [from, to] = [Math.max(low, mean - reach), Math.min(high, mean + reach)];
    for (;;) {
      const value = from + (to - from) * source.next();
      const fall = ((value - mean) ** 2 - (peak - mean) ** 2) / (2 * deviation ** 2);
      if (!(source.next() > Math.exp(-fall))) return value;
    }
  },
};
