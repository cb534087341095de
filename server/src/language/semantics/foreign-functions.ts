/** What to write for the functions and distributions of other tools. A near spelling would mislead here. */
import { alternatives } from "../syntax/diagnostic";
import { DISTRIBUTIONS } from "./builtins";

const ADVICE: readonly (readonly [words: string, advice: string])[] = [
  ["Ex EV mean expect Prob", "Write an expected value as `E(e)`, and a probability as `Pr(c)`."],
  ["std stddev sd", "Write a standard deviation as `sqrt(Var(e))`."],
  ["range", "Write a range with both of its ends, as in `for (i in 0..n - 1)`."],
  ["coin prob", "Toss a coin with `bernoulli(p)`, or choose with `{ … } [p] { … }`."],
  ["rand random randint gaussian", `Draw from ${alternatives(DISTRIBUTIONS.keys())}.`],
  ["N", "Write a normal draw as `normal(mean, sd)`, with the standard deviation and not the variance."],
  ["U", "Draw a real number with `uniform(a, b)`, and an integer with `uniform_int(a, b)`."],
  ["pow", "Write a power with `^`."],
  ["arcsin arccos arctan", "Write `asin`, `acos` or `atan`."],
  ["cot sec csc", "Write it with `sin` and `cos`."],
  ["sign sgn", "Write `[x > 0] - [x < 0]`."],
  ["round", "Write `floor(x + 1/2)`."],
];

export const FOREIGN_FUNCTIONS: ReadonlyMap<string, string> = new Map(
  ADVICE.flatMap(([words, advice]) => words.split(" ").map((word) => [word, advice] as const)),
);
