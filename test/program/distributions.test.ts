/** Every entry of the table must agree with its own sampler. */
import { describe, expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { holds } from "../../server/src/algebra/evaluate";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { Random } from "../../server/src/core/random";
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

    test.runIf(law.stretches)("has its partial moments", () => {
      for (const stretch of law.stretches) {
        const [low, high] = [
          stretch.low ? approximate(stretch.low) : -Infinity,
          stretch.high ? approximate(stretch.high) : Infinity,
        ];
        const [first, second] = draws
          .filter((draw) => low < draw && draw < high)
          .slice(0, 2)
          .sort((a, b) => a - b);
        for (const [from, to] of [
          [low, high],
          [low, first],
          [first, second],
          [second, high],
        ]) {
          const ends = [from, to].map((end) => (Number.isFinite(end) ? exact(end) : undefined));
          for (const order of [0, 1, 2])
            expectMean(stretch.partialMoment(order, ...ends), (draw) =>
              from <= draw && draw <= to ? draw ** order : 0,
            );
        }
      }
    });
  },
);
