import { and, compare, or } from "../../algebra/condition";
import { divide, multiply, number, ONE, power, subtract, ZERO } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Family } from "./family";
import { factorial, fromFactorialMoments, raised } from "./moments";

export const geometric: Family = {
  signature: {
    parameters: ["p"],
    description: "The number of failures before the first success, which has probability p. It can be 0.",
  },
  law: (p) => ({
    kind: "integer",
    needs: [
      {
        goal: and(compare(p, ">", ZERO), compare(p, "<=", ONE)),
        inWords: `a probability ${print(p)} in (0, 1]`,
      },
    ],
    chances: [p],
    low: ZERO,
    noise: { centre: ZERO, scale: divide(ONE, p) },
    canBe: (value) => and(compare(value, ">=", ZERO), or(compare(p, "<", ONE), compare(value, "==", ZERO))),
    stretches: [
      {
        low: ZERO,
        fading: subtract(ONE, p),
        density: (value) => multiply(p, power(subtract(ONE, p), value)),
      },
    ],
    moment: fromFactorialMoments((order) =>
      divide(multiply(number(factorial(order)), raised(subtract(ONE, p), order)), raised(p, order)),
    ),
  }),
  sample: (source, p) => Math.abs(Math.floor(Math.log(1 - source.next()) / Math.log1p(-p))),
};
