import { ONE, subtract, ZERO } from "../../algebra/expression";
import type { Family } from "./family";

export const bernoulli: Family = {
  signature: { parameters: ["p"], description: "1 with probability p, and otherwise 0." },
  law: (p) => ({
    kind: "listed",
    needs: [],
    chances: [p],
    outcomes: [
      { value: ONE, probability: p },
      { value: ZERO, probability: subtract(ONE, p) },
    ],
  }),
  sumOf: (count, p) => ({ family: "binomial", parameters: [count, p] }),
  sample: (source, p) => (source.next() < p ? 1 : 0),
};
