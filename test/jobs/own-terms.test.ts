import { expect, test } from "vitest";
import { markdownReport } from "../../server/src/report/markdown";
import { summary } from "../../server/src/report/summary";
import { check } from "../support/check";

test.each([
  ["while (true) { if (bernoulli(1/2)) { break; } t += 1; } find E(t);", "t + 1"],
  ["while (bernoulli(1/3)) { t += 1; } find E(t);", "t + 1/2"],
  ["while (bernoulli(1/3)) { t += 1; } find Var(t);", '"name":"wpe(t^2)"'],
  ["while (bernoulli(1/3)) { t += 1; } find E(t) with invariant = t;", "once the guard has drawn"],
  ["for (i in 1..n) { n += 1; t += 1; } find E(t);", "proved"],
  ["for (i in 1..n) { n += 1; } prove terminates;", "proved"],
  ["t += uniform_int(0, 3); n := 2 * floor(1 / uniform_int(0, 1)); find E(t);", "1 / uniform_int(0, 1)"],
  ["assert(t + uniform_int(0, 1) < 5); prove safe;", "t + uniform_int(0, 1) < 5"],
  [
    "proc pick(k: nat): nat { { return k; } [] { return 2; } } t := 0; n := 0; while (n < 3) { n += 1; t += pick(uniform_int(0, 4)); } find max E(t);",
    "where k ",
  ],
])("`%s` is answered in the user's variables", async (program, wanted) => {
  const { results, answers } = await check(`var n, t: nat; ${program}`);
  const shown = JSON.stringify(results) + markdownReport(answers[0].problem, answers[0].result, "prob");
  expect(shown).toContain(wanted);
  expect(shown).not.toContain("$");
});

test("the invariant of a guard that draws is the value before the draw", async () => {
  const { results } = await check("var t: nat; while (bernoulli(1/3)) { t += 1; } find E(t);");
  expect(results[0].invariant).toBe("t + 1/2");
});

test("a run shows no value for a variable before its first assignment", async () => {
  const { results } = await check("var x: nat := 7; var y: nat := 1; assert(x < y); prove safe;");
  expect(results[0].trace.map(({ state }) => state)).toEqual([{}, { x: "7" }, { x: "7", y: "1" }]);
});

test("a headline spells a mean as its query does", async () => {
  const { answers } = await check("var t: nat; t := 1; find E(t); find wpe(t); find 2 * E[t];");
  expect(answers.map(({ problem, result }) => summary(problem, result, 80))).toEqual([
    "proved: E(t) = 1",
    "proved: wpe(t) = 1",
    "proved: 2 * E(t) = 2",
  ]);
});
