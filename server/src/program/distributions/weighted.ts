/** `{value: probability, …}`. Its parameters are each value and its probability in turn. */
import { compare } from "../../algebra/condition";
import { ONE, sum } from "../../algebra/expression";
import type { Family } from "./family";

export const weighted: Family = {
  law: (...parameters) => {
    const chances = parameters.filter((_, index) => index % 2 === 1);
    return {
      kind: "listed",
      needs: [{ goal: compare(sum(chances), "==", ONE), inWords: "probabilities that add up to 1" }],
      chances,
      outcomes: chances.map((probability, index) => ({ value: parameters[2 * index]!, probability })),
    };
  },
  sample: (source, ...parameters) => {
    let index = 0;
    for (let left = source.next(); index + 2 < parameters.length; index += 2) {
      if ((left -= parameters[index + 1]!) < 0) break;
    }
    return parameters[index]!;
  },
};
