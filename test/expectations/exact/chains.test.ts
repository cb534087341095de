import { expect, test } from "vitest";
import { print } from "../../../server/src/algebra/print";
import { createContext } from "../../../server/src/core/context";
import { chainSolver } from "../../../server/src/synthesis/expectations/chains/finite-chain";
import { tidy } from "../../../server/src/synthesis/expectations/tidy/tidy";
import { check, checkOne } from "../../support/check";

/** The value by the chain alone; or its status, where it has none. */
async function chainValue(text) {
  const { problem } = (await check(text.replace(/;$/, " with invariant = 0;"))).answers[0];
  const setting = { variables: problem.variables, supports: new Map(), solveLoop: async () => undefined };
  const solved = await (await chainSolver(problem, setting, createContext(problem.options)))?.(1000);
  return solved?.value ? print(tidy(solved.value, problem.variables)) : solved?.status;
}

const DIE = `
  var size, roll, tosses: nat; var bit, done: bool;
  size := 1; roll := 0; done := 0;
  while (!done) {
    bit ~ bernoulli(1/2); size := 2 * size; roll := 2 * roll + bit; tosses := tosses + 1;
    if (size >= 6) { if (roll < 6) { done := 1; } else { size := size - 6; roll := roll - 6; } }
  }`;

test("a query falls back on the chain", async () => {
  expect(await checkOne(`${DIE} find Pr(roll == 3);`)).toMatchObject({ result: "1/6", rule: "finite-chain" });
});

test.each([
  ["iterations", `${DIE} find ert;`, "11/3"],
  ["a counter that stays symbolic", `${DIE} find wpe(3 * tosses + roll);`, "3 * tosses + 27/2"],
  [
    "runs that never end count as 0",
    "var x: nat; x := 1; while (x > 0) { if (x == 1) { { x := 0; } [1/3] { x := 2; } } } find wpe(1);",
    "1/3",
  ],
  [
    "runs that never end pay what they pay",
    "var x: nat; x := 1; while (x > 0) { if (x == 1) { tick(5); { x := 0; } [1/3] { x := 2; } } } find ert;",
    "5",
  ],
  [
    "a loop in a branch, and a loop in a loop",
    `var i, j: nat; i := 2;
     { while (i > 0) { j := i; while (j > 0) { { j := j - 1; } [1/2] { skip; } } i := i - 1; } } [1/4] { skip; }
     find ert;`,
    "2",
  ],
  [
    "variables that two branches set in different orders",
    `var a, b, s: nat; s := 0;
     while (s == 0) { { a := 1; b := 2; } [1/4] { b := 1; a := 2; } s := a + 10 * b; } find wpe(s^2);`,
    "873/4",
  ],
  [
    "a counter on runs that never end",
    "var x, z: nat; x := 1; while (x > 0) { if (x == 1) { z := z + 1; { x := 0; } [1/3] { x := 2; } } } find wpe(z);",
    "(z + 1) / 3",
  ],
  [
    "the square of a counter",
    `${DIE.replace("size := 1;", "size := 1; tosses := 0;")} find wpe(tosses^2);`,
    "137/9",
  ],
  [
    "a post with a parameter",
    `var k: real; ${DIE} find wpe([roll == 5] * k + [roll == 2] * sqrt(roll));`,
    "(k + sqrt(2)) / 6",
  ],
  [
    "a few initial states",
    "var x: nat in [1, 2]; while (x > 0) { { x := x - 1; } [1 / (x + 1)] { skip; } } find ert;",
    "2 * [x == 1] + 5 * [x == 2]",
  ],
])("%s", async (_, text, value) => {
  expect(await chainValue(text)).toBe(value);
});

test.each([
  [
    "an initial state that sampling misses",
    "var x: nat; while (x > 9) { x := 0; } find ert when x == 0 || x^2 == 1000000;",
  ],
  [
    "infinitely many states",
    "var x: nat; x := 1; while (x > 0) { { x := x - 1; } [2/3] { x := x + 1; } } find ert;",
  ],
  [
    "a counter that is doubled",
    "var z: nat; var d: bool; d := 0; while (!d) { z := 2 * z; d ~ bernoulli(3/4); } find wpe(z);",
  ],
])("no value for %s", async (_, text) => {
  expect(await chainValue(text)).toBeUndefined();
});

test("a cost that is paid for ever gives no number", async () => {
  const text =
    "var x: nat; x := 1; while (x > 0) { if (x == 1) { { x := 0; } [1/3] { x := 2; } } } find ert;";
  expect(await chainValue(text)).toBe("unknown");
});
