import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { add, number, ONE, ZERO } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { substitute } from "../../server/src/algebra/traverse";
import { INFINITY } from "../../server/src/core/quantity";
import { singleMeasure } from "../../server/src/kernel/measures";
import { recurrenceValue } from "../../server/src/kernel/recurrence/recurrence";
import { isAccepted } from "../kernel/support";
import { check, checkOne } from "../support/check";
import { expectationProblem } from "../support/problem";

async function answerTo(text) {
  const { answers, diagnostics } = await check(text);
  expect(diagnostics).toEqual([]);
  return answers[0];
}

const at = (expression, values) =>
  approximate(
    substitute(expression, new Map(Object.entries(values).map(([name, own]) => [name, number(own)]))),
  );

test("the closed form of a random affine loop agrees with iterating its means", async () => {
  const entry = fc.constantFrom(-2, -1, -0.5, 0, 0, 0.5, 1, 1, 2);
  await fc.assert(
    fc.asyncProperty(fc.array(entry, { minLength: 6, maxLength: 6 }), async ([a, b, c, d, e, f]) => {
      const { result } = await answerTo(`var x, y: real; var p: real in [-3, 3]; var n: nat;
        while (true) { x, y := ${a} * x + ${b} * y + normal(${e}, 1), (${b} == 0 ? p : ${d}) * y + ${c} * x + ${f}; }
        find E(x + 3 * y) after n;`);
      expect(result).toMatchObject({ status: "proved", rule: "linear-recurrence" });
      for (const p of [0, 1, a, 3]) {
        let [x, y] = [2, -1];
        for (let n = 0; n < 8; n++) {
          const state = { x: 2, y: -1, p: Q.fromNumber(p), n };
          expect(at(result.result, state)).toBeCloseTo(x + 3 * y, 6);
          [x, y] = [a * x + b * y + e, (b === 0 ? p : d) * y + c * x + f];
        }
      }
    }),
    { numRuns: 20 },
  );
});

const RING =
  "var s: nat := 0; while (true) { if (s < 3) { { s += 1; } [1/3] { s := 0; } } else { s := 1; } }";

test.each([
  ["var a: nat := 0; var b: nat := 1; while (true) { a, b := b, a + b; } find E(a) after 30", "832040"],
  [`${RING} find E(s) after infinity`, "18/37"],
  [
    "var x: real := 1; while (true) { x := 3 * x * bernoulli(1/2) + 1; } find E(x) after infinity",
    "infinity",
  ],
  ["var x: nat := 0; while (true) { assert(bernoulli(1/2)); } find Pr(fails) after infinity", "1"],
  ["var done: bool := 0; while (!done) { done ~ bernoulli(1/4); } find ert after infinity", "4"],
])("%s", async (text, result) => {
  expect(await checkOne(text)).toMatchObject({ status: "proved", result });
});

test.each([
  ["swings", "var x: int := 1; while (true) { x := -x; } find E(x) after infinity"],
  ["falls without end", "var x: int := 0; while (true) { x -= 1; } find E(x) after infinity"],
  ["converges for some parameters", "var x, a: real; while (true) { x := a * x; } find E(x) after infinity"],
  [
    "has no mean",
    `var x: real := 0; while (true) { x := exp(exponential(1)); x := x * (2 * bernoulli(1/2) - 1); }
     find E(x) after n`,
  ],
])("a quantity that %s is not proved", async (_, text) => {
  expect((await checkOne(text)).status).toBe("unknown");
});

test.each([
  ["uniform(1, 2)", (x) => Number(x > 1 && x < 2)],
  ["normal(1, 1/2)", (x) => Math.exp(-2 * (x - 1) ** 2) * Math.sqrt(2 / Math.PI)],
  ["laplace(1, 1/2)", (x) => Math.exp(-2 * Math.abs(x - 1))],
  ["exponential(2)", (x) => (x > 0 ? 2 * Math.exp(-2 * x) : 0)],
  ["gamma(2, 1/2)", (x) => (x > 0 ? 4 * x * Math.exp(-2 * x) : 0)],
])("the mean of waves over %s is their integral", async (draw, density) => {
  const { result } = await answerTo(
    `var x: real := ${draw}; find E(x^2 * sin(1 - 2 * x) * cos(x)^2 + cos(x))`,
  );
  let integral = 0;
  for (let x = -20 + 5e-4; x < 20; x += 1e-3)
    integral += 1e-3 * density(x) * (x ** 2 * Math.sin(1 - 2 * x) * Math.cos(x) ** 2 + Math.cos(x));
  expect(result.status).toBe("proved");
  expect(approximate(result.result)).toBeCloseTo(integral, 4);
});

describe("the kernel refuses a recurrence", () => {
  const DECAY = "var x: real; var a: prob; var n: nat; while (true) { x := a * x + 1; }";
  const withSolution = (change) => (value) => ({
    ...value,
    solution: { ...value.solution, ...change(value.solution) },
  });
  test.each([
    [
      "with a wrong weight",
      "n",
      withSolution(({ weights }) => ({ weights: weights.with(0, add(weights[0], ONE)) })),
    ],
    ["with other roots", "n", withSolution(({ factors }) => ({ factors: factors.with(0, [number(-2)]) }))],
    [
      "that leaves out a root",
      "n",
      (value) => ({
        ...value,
        factors: [[number(-1)]],
        solution: { kind: "modes", factors: [[number(-1)]], weights: [{ kind: "variable", name: "x" }] },
      }),
    ],
    [
      "that takes a variable for a constant",
      "n",
      (value) => ({
        ...value,
        finite: new Map([["x", [ZERO]]]),
        factors: [],
        solution: { kind: "modes", factors: [], weights: [] },
      }),
    ],
    ["whose limit drops a root that matters", "infinity", withSolution(() => ({ dropped: [0, 1] }))],
    ["whose dominant root is none", "infinity", withSolution(() => ({ dominant: Q.of(2) }))],
  ])("%s", async (_, horizon, forge) => {
    const { problem, result } = await answerTo(`${DECAY} find E(x) after ${horizon}`);
    const measured = singleMeasure(problem);
    expect(await isAccepted(measured, result.proof)).toBe(true);
    const value = forge(result.proof.value);
    const scope = { variables: measured.variables, supports: result.proof.safety.supports };
    const forged = { ...result.proof, value, result: recurrenceValue(measured, scope, value).value };
    expect(await isAccepted(measured, forged)).toBe(false);
  });

  test("whose weights have no value where its roots meet", async () => {
    const { result } = await answerTo(`${DECAY} find E(x) after n`);
    const wider = singleMeasure(expectationProblem(`${DECAY.replace("prob", "real")} find E(x) after n`));
    expect(await isAccepted(wider, { ...result.proof, safety: { supports: new Map() } })).toBe(false);
  });

  test("that calls a finite limit infinite", async () => {
    const { problem, result } = await answerTo(`${DECAY} find E(x) after infinity`);
    expect(await isAccepted(singleMeasure(problem), { ...result.proof, result: INFINITY })).toBe(false);
  });
});
