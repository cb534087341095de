import { powerSum } from "../../algebra/calculus/summation";
import { and, compare } from "../../algebra/condition";
import { add, constantOf, number, ONE, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Family, Outcome } from "./family";
import { evenSpread } from "./moments";
import { isInteger } from "./needs";

export const uniformInt: Family = {
  signature: {
    parameters: ["low", "high"],
    description: "An integer from low to high inclusive, each equally likely.",
  },
  law: (low, high) => ({
    kind: "integer",
    needs: [
      {
        goal: and(isInteger(low), isInteger(high), compare(low, "<=", high)),
        inWords: `integer ends with ${print(low)} <= ${print(high)}`,
      },
    ],
    chances: [],
    low,
    high,
    canBe: (value) => and(compare(low, "<=", value), compare(value, "<=", high)),
    ...evenSpread(low, high, powerSum, (last) => add(last, ONE)),
    list: (most) => integersBetween(low, high, most),
  }),
  sample: (source, low, high) => low + Math.floor((high - low + 1) * source.next()),
};

function integersBetween(first: Expression, last: Expression, most: number): Outcome[] | undefined {
  const [low, high] = [constantOf(first), constantOf(last)];
  if (!low || !high || !Q.isInteger(low) || !Q.isInteger(high)) return undefined;
  const count = high.numerator - low.numerator + 1n;
  if (count < 1 || count > most) return undefined;
  const probability = number(Q.of(1, count));
  return Array.from({ length: Number(count) }, (_, offset) => ({
    value: number(low.numerator + BigInt(offset)),
    probability,
  }));
}
