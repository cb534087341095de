import { and, compare, or } from "../../algebra/condition";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Family } from "./family";
import { across, evenSpread } from "./moments";

export const uniform: Family = {
  signature: { parameters: ["low", "high"], description: "A real number, uniform between low and high." },
  law: (low, high) => ({
    kind: "continuous",
    needs: [{ goal: compare(low, "<=", high), inWords: `${print(low)} <= ${print(high)}` }],
    chances: [low, high],
    low,
    high,
    canBe: (value) =>
      or(
        and(compare(low, "<", value), compare(value, "<", high)),
        and(compare(low, "==", high), compare(value, "==", low)),
      ),
    degenerate: { when: compare(low, ">=", high), value: low },
    ...evenSpread(
      low,
      high,
      (order) => P.scale(across(order + 1), Q.of(1, order + 1)),
      (last) => last,
    ),
  }),
  sample: (source, low, high) => low + (high - low) * source.next(),
};
