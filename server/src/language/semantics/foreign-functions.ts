/** What to write for the functions and distributions of other tools. A near spelling would mislead here. */
import { alternatives } from "../syntax/diagnostic";
import { DISTRIBUTIONS, FUNCTIONS } from "./builtins";

export const USE_QUANTITY = "Write an expected value as `wpe(e)`, and a probability as `Pr(c)`.";

const ADVICE: readonly (readonly [words: string, advice: string])[] = [
  ["E Ex P", USE_QUANTITY],
  ["flip coin prob", "Toss a coin with `b ~ bernoulli(p)`, or choose with `{ … } [p] { … }`."],
  ["rand random randint gaussian", `Draw from ${alternatives(DISTRIBUTIONS.keys())}.`],
  ["pow", "Write a power with `^`."],
  ["log2 log10", "Divide natural logarithms, as in `log(x) / log(2)`."],
  ["sinh cosh tanh", "Write it with `exp`."],
  ["asin acos atan arcsin arccos arctan cot sec sign", `Use ${alternatives(FUNCTIONS.keys())}.`],
];

export const FOREIGN_FUNCTIONS: ReadonlyMap<string, string> = new Map(
  ADVICE.flatMap(([words, advice]) => words.split(" ").map((word) => [word, advice] as const)),
);
