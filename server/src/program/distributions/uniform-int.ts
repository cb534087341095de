import { and, compare } from "../../algebra/condition";
import { add, constantOf, number, ONE, type Expression } from "../../algebra/expression";
import * as P from "../../algebra/polynomial";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import type { Family, Outcome } from "./family";
import { across, binomialCoefficient, evenSpread } from "./moments";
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

/** The differences (x + 1)^(k + 1) - x^(k + 1) telescope, which gives each sum of powers from the lower ones. */
function powerSum(order: number): P.Polynomial {
  const sums: P.Polynomial[] = [];
  for (let k = 0; k <= order; k++) {
    const lower = sums.map((sum, j) => P.scale(sum, Q.of(binomialCoefficient(k + 1, j))));
    sums.push(P.scale(P.subtract(across(k + 1), P.sum(lower)), Q.of(1, k + 1)));
  }
  return sums[order]!;
}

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
