import { and, compare, or } from "../../algebra/condition";
import { add, call, divide, multiply, number, subtract } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Family } from "./family";
import { evenSpread } from "./moments";

export const uniform: Family = {
  signature: { parameters: ["low", "high"], description: "A real number, uniform between low and high." },
  law: (low, high) => ({
    kind: "continuous",
    needs: [{ goal: compare(low, "<=", high), inWords: `${print(low)} <= ${print(high)}` }],
    chances: [low, high],
    low,
    high,
    characteristic: (t) => {
      const half = divide(multiply(subtract(high, low), t), number(2));
      return {
        size: divide(call("sin", [half]), half),
        angle: divide(multiply(add(low, high), t), number(2)),
      };
    },
    canBe: (value) =>
      or(
        and(compare(low, "<", value), compare(value, "<", high)),
        and(compare(low, "==", high), compare(value, "==", low)),
      ),
    degenerate: { when: compare(low, ">=", high), value: low },
    ...evenSpread(
      low,
      high,
      (order, name) => P.scale(P.power(P.indeterminate(name), order + 1), Q.of(1, order + 1)),
      (last) => last,
    ),
  }),
  sample: (source, low, high) => low + (high - low) * source.next(),
};
