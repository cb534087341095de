/** Every entry of the table must agree with its own sampler. */
import { describe, expect, test } from "vitest";
import { approximate, compileExpression } from "../../server/src/algebra/compile";
import { holds } from "../../server/src/algebra/evaluate";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { Random } from "../../server/src/core/random";
import { preExpectation } from "../../server/src/kernel/calculus/pre-expectation";
import { analyse } from "../../server/src/language/semantics/analyse";
import { FAMILIES, outcomesOf } from "../../server/src/program/distributions/table";

const PARAMETERS = {
  bernoulli: [[0.25]],
  uniform_int: [[-2, 5]],
  binomial: [
    [5, 0.25],
    [1000, 0.375],
    [3, 1],
  ],
  geometric: [[0.25], [1]],
  poisson: [[2.5], [300], [0]],
  beta: [
    [2, 3],
    [0.5, 1.5],
  ],
  gamma: [
    [2, 3],
    [0.5, 1],
  ],
  uniform: [[1, 3]],
  normal: [[1, 2]],
  exponential: [[4]],
  laplace: [[1, 0.5]],
  truncated_normal: [
    [1, 2, 0, 4],
    [0, 1, 2, 3],
  ],
  weighted: [[1, 0.125, 2, 0.375, 10, 0.5]],
};
const exact = (value) => number(Q.fromNumber(value));

test("each family has parameters to be tested at", () => {
  expect(Object.keys(PARAMETERS).sort()).toEqual([...FAMILIES.keys()].sort());
});

describe.each(Object.entries(PARAMETERS).flatMap(([name, lists]) => lists.map((list) => [name, list])))(
  "%s(%s)",
  (name, values) => {
    const family = FAMILIES.get(name);
    const law = family.law(...values.map(exact));
    const random = new Random(1);
    const draws = Array.from({ length: 40_000 }, () => family.sample(random, ...values));
    const expectMean = (claimed, of) => {
      const terms = draws.map(of);
      const mean = terms.reduce((a, b) => a + b) / terms.length;
      const variance = terms.reduce((total, term) => total + (term - mean) ** 2, 0) / terms.length;
      expect(Math.abs(approximate(claimed) - mean)).toBeLessThan(
        5 * Math.sqrt(variance / terms.length) + 3e-4,
      );
    };

    test("has its listed probabilities and its moments", () => {
      expect(law.needs.every(({ goal }) => holds(goal, new Map()))).toBe(true);
      for (const { value, probability } of outcomesOf({ family: name, parameters: values.map(exact) }) ?? [])
        expectMean(probability, (draw) => Number(draw === approximate(value)));
      for (const order of law.moment ? [0, 1, 2, 3] : [])
        expectMean(law.moment(order), (draw) => draw ** order);
    });

    test.runIf(law.kind !== "listed")("stays within its ends and its noise", () => {
      const [low, high] = [
        law.low ? approximate(law.low) : -Infinity,
        law.high ? approximate(law.high) : Infinity,
      ];
      const [centre, scale] = law.noise
        ? [law.noise.centre, law.noise.scale].map(approximate)
        : [0, Infinity];
      expect(
        draws.filter((draw) => draw < low || draw > high || Math.abs(draw - centre) > 15 * scale),
      ).toEqual([]);
      expect(draws.slice(0, 200).filter((draw) => !holds(law.canBe(exact(draw)), new Map()))).toEqual([]);
      expect(draws.every(Number.isInteger)).toBe(law.kind === "integer");
    });

    const [first, second] = draws
      .slice(0, 2)
      .toSorted((a, b) => a - b)
      .map((draw) => Math.round(8 * draw) / 8);
    const isNear = Math.max(...draws) < 100;
    test
      .runIf(law.stretches && isNear)
      .each([
        `[x <= ${first}] * x`,
        `[${first} < x && x <= ${second}] * x^2`,
        `[x > ${second}]`,
        `[x == ${second}]`,
        `max(x - ${first}, 0)`,
        `[x^2 - x > ${second}]`,
        `[x != 0 && 1 / x < 1/2]`,
        `[exp(x) < 3] * x`,
        `[x > ${first}] * x * exp(-x / 2)`,
        `(3/4)^x * x^2`,
        ...(law.kind === "integer" ? ["[x % 2 == 1] * x", "[x > 0] * (1/2)^x"] : ["erf(x - 1) * x"]),
      ])("has the mean of %s", (text) => {
      const { post } = analyse(`var x: real; find wpe(${text});`, "prob").queries[0].problem.quantity;
      const draw = {
        kind: "draw",
        target: "x",
        distribution: { family: name, parameters: values.map(exact) },
      };
      const mean = preExpectation(draw, post, { variables: new Map([["x", "real"]]), cost: "none" });
      const valueAt = compileExpression(post, ["x"]);
      expectMean(mean, (own) => valueAt([own]));
    });
  },
);

test.each([
  ["exponential(1)", "exp(x)"],
  ["laplace(0, 1)", "exp(-x)"],
  ["normal(0, 1)", "exp(x^2 / 2)"],
  ["uniform(-1, 2)", "1 / x^2"],
  ["uniform(0, 1)", "1 / x"],
  ["geometric(1/2)", "2^x"],
  ["geometric(1/2)", "(-2)^x"],
])("gives no value to a draw from %s where the mean of %s diverges", (draw, text) => {
  const { program, quantity, variables } = analyse(`var x: real; x ~ ${draw}; find wpe(${text});`, "prob")
    .queries[0].problem;
  expect(preExpectation(program, quantity.post, { variables, cost: "none" })).toBeUndefined();
});
