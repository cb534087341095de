/** The calculus against plain summation. Where it gives a closed form at all, that must be the mean. */
import { expect, test } from "vitest";
import { approximate, compileExpression } from "../../server/src/algebra/compile";
import { compare } from "../../server/src/algebra/condition";
import { number, ONE, variable } from "../../server/src/algebra/expression";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { substitute } from "../../server/src/algebra/traverse";
import { DRAWN } from "../../server/src/kernel/calculus/cases";
import { spansOf } from "../../server/src/kernel/calculus/integrate";
import { preExpectation } from "../../server/src/kernel/calculus/pre-expectation";
import { expression, problemOf } from "./support";

const points = (count, at) => Array.from({ length: count }, (_, index) => at(index));
const FINE = 20_000;

/** Each draw's target, and its values with their weights. */
const DRAWS = {
  "r ~ uniform(-2, 2)": ["r", points(FINE, (index) => [(4 * (index + 0.5)) / FINE - 2, 1 / FINE])],
  "r ~ uniform(1, 3)": ["r", points(FINE, (index) => [(2 * (index + 0.5)) / FINE + 1, 1 / FINE])],
  "k ~ geometric(1/2)": ["k", points(200, (index) => [index, 2 ** (-index - 1)])],
  "k ~ poisson(1)": [
    "k",
    points(30, (index) => [index, Math.exp(-1) / points(index, (own) => own + 1).reduce((a, b) => a * b, 1)]),
  ],
  "k ~ uniform_int(0, n)": ["k", points(6, (index) => [index, 1 / 6])],
};

/** The parameters `u` and `y` take each of these values, and `n` is 5. */
const PARAMETERS = [
  [-1.5, -1],
  [0, 0],
  [0.5, 1],
  [2, 3],
];

function meansOf(draw, text) {
  const { program, variables } = problemOf(`${draw}; bound wpe(1)`);
  const [post, [target, outcomes]] = [expression(text), DRAWS[draw]];
  const mean = preExpectation(program, post, { variables, cost: "none" });
  const valueOf = compileExpression(post, [target, "u", "y"]);
  return PARAMETERS.flatMap(([u, y]) => {
    const state = new Map(
      Object.entries({ u, y, n: 5 }).map(([name, own]) => [name, number(Q.fromNumber(own))]),
    );
    const summed = outcomes.reduce((total, [value, weight]) => total + weight * valueOf([value, u, y]), 0);
    return mean && Number.isFinite(summed) ? [[approximate(substitute(mean, state)), summed]] : [];
  });
}

const [AROUND, ABOVE, COUNT, ARRIVALS, DIE] = Object.keys(DRAWS);

test.each([
  [AROUND, "[r^2 > u]"],
  [AROUND, "[r^2 >= u] * r^2"],
  [AROUND, "[exp(r) < u]"],
  [AROUND, "[1 / r < u]"],
  [AROUND, "[u != 0 && r > 0]"],
  [AROUND, "sin(r + u) * r"],
  [ABOVE, "[sqrt(r) < u]"],
  [ABOVE, "[log(r) < u]"],
  [COUNT, "k % 2"],
  [COUNT, "[k^2 > y]"],
  [COUNT, "[k >= y] * k"],
  [COUNT, "[k >= u && k <= 4]"],
  [COUNT, "[k == u]"],
  [COUNT, "[k != y] * k"],
  [COUNT, "[comb(k, 2) == 0]"],
  [DIE, "[k != 2] / (k - 2)"],
])("%s has the mean of %s", (draw, post) => {
  const means = meansOf(draw, post);
  expect(means).toHaveLength(PARAMETERS.length);
  for (const [mean, summed] of means) expect(mean).toBeCloseTo(summed, 2);
});

test.each([
  [AROUND, "r % 2"],
  [AROUND, "[exp(r) < r + 2]"],
  [AROUND, "[exp(r)^2 + exp(r) < 3]"],
  [AROUND, "[u * exp(r) < 1]"],
  [AROUND, "[2^r < 3]"],
  [AROUND, "[[u > 0] * log(u * r) < 1]"],
  [AROUND, "[[u > 0] / (u * r) < 1]"],
  [AROUND, "sin(r + r^2)"],
  [AROUND, "sin(r + exp(r))"],
  [ABOVE, "[log(r) < r - 3/2]"],
  [ABOVE, "[sqrt(r) + log(r) < 2]"],
  [ABOVE, "[sqrt(r) < exp(r) - 4]"],
  [COUNT, "(k / 2) % 2"],
  [COUNT, "(k + u) % 2"],
  [COUNT, "[(k + floor(1 / y)) % 2 == 0]"],
  [DIE, "[k % 2 == 1] / (k - 2)"],
  [COUNT, "[k != 1 / y]"],
  [COUNT, "[comb(k / 2, 2) >= 0]"],
  [ARRIVALS, "[k > 0] * u^(k - 1)"],
  [ARRIVALS, "sin(k)"],
  [COUNT, "floor(k / y) % 2"],
  [COUNT, "[k % 2 == 1] * (k + 1) % 3"],
  [COUNT, "[k % 2 == 1] * 2^(-k) / (k % 2)"],
  [COUNT, "[k >= ceil(u) && k <= floor(u + 2)]"],
  [COUNT, "[k >= abs(y) && k <= floor(u)]"],
  [COUNT, "[k >= floor(u) && k <= floor(u)] * k"],
  [COUNT, "[k > 0] * u^(k - 1) / 2^k"],
  [COUNT, "[y > 0] * (u / 2)^(k / 2)"],
])("%s gets no false mean of %s", (draw, post) => {
  for (const [mean, summed] of meansOf(draw, post)) expect(mean).toBeCloseTo(summed, 2);
});

test.each([
  ["k ~ geometric(1/2)", "[y > 0] * u^k"],
  ["r ~ exponential(1)", "[y > 0] * exp(u * r)"],
])("after %s, the mean of %s may be infinite and gets no closed form", (draw, post) => {
  const { program, variables } = problemOf(`${draw}; bound wpe(1)`);
  expect(preExpectation(program, expression(post), { variables, cost: "none" })).toBeUndefined();
});

test.each([
  ["x := choose(1/2, 5/2)", "x", "2"],
  ["x := choose(0, 3)", "[x == 1]", "1"],
  ["x := choose(0, 100)", "x * (7 - x)", "12"],
  ["r := choose(0, 1)", "r * (1 - r)", "1/4"],
  ["r := choose(1/4, 1/2)", "(1 - r) / r", "3"],
])("the best that %s makes of %s is %s", (text, post, best) => {
  const { program, variables } = problemOf(`${text}; bound wpe(1)`);
  const mean = preExpectation(program, expression(post), { variables, cost: "none", optimum: "max" });
  expect(approximate(mean)).toBe(approximate(expression(best)));
});

test.each([
  ["x := choose(0, 100)", "x^3 - 99 * x^2", "min"],
  ["n := 2 [] n := 4", "n", undefined],
  ["r := choose(1/2, 2)", "r + 1 / r", "min"],
  ["r := choose(1/2, 2)", "(r^2 + 1) / r", "min"],
  ["r := choose(-1, 1)", "1 / (r^2 + 1)", "max"],
  ["r := choose(1, 3)", "1 / r + 1 / (4 - r)", "min"],
  ["r := choose(1, 3)", "(1 / r)^2 - 1 / r", "min"],
  ["r := choose(1, 3)", "[r > 2] / r", "max"],
  ["x := choose(-40, 40)", "1 / (2 * x - 1)", "max"],
])("%s has no closed form for %s under the aim %s", (text, post, optimum) => {
  const { program, variables } = problemOf(`${text}; bound wpe(1)`);
  expect(preExpectation(program, expression(post), { variables, cost: "none", optimum })).toBeUndefined();
});

test("the calculus keeps apart its results for different adversaries and stopped runs", () => {
  const { program, variables } = problemOf("n := 2 [] n := 4; assert(false) [1/2] skip; bound wpe(1)");
  const post = expression("n");
  const settings = [
    { optimum: "max" },
    { optimum: "min" },
    { optimum: "min", whenStopped: ONE },
    { optimum: "min" },
  ];
  const means = settings.map((own) =>
    print(preExpectation(program, post, { variables, cost: "none", ...own })),
  );
  expect(means).toEqual(["2", "1", "3/2", "1"]);
});

test("no span lies between the values that differ from one", () => {
  const guard = compare(variable(DRAWN), "!=", ONE);
  expect(spansOf([guard], {}, "integer", new Map())).toBeUndefined();
});

test("the calculus asks for the value of a loop each time", () => {
  const { program, variables } = problemOf("while (b) skip; bound wpe(1)");
  const post = expression("n");
  const meanWith = (value) =>
    preExpectation(program, post, { variables, cost: "none" }, () => expression(value));
  expect(["1", "2"].map(meanWith).map(print)).toEqual(["1", "2"]);
});
