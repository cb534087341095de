/** Comparisons along the exact solution x = t, y = 0, from time 0 to 1. */
import { expect, test } from "vitest";
import * as Q from "../../server/src/algebra/rational";
import { holdsBetween, polynomialSolution } from "../../server/src/kernel/systems/polynomial-flow";
import { interpolationProblem } from "../support/problem";
import { expression } from "./support";

const pointOf = (x, y) => new Map(Object.entries({ x: expression(x), y: expression(y) }));

test.each([
  ["x <= 1", true],
  ["y >= 0", true],
  ["x < 1", false],
  ["y > 0", false],
  ["x != 0", false],
  ["1 + 1 / (2 * x - 1) - 1 / (2 * x - 1) > 0", false],
  ["t >= 0", false],
])("%s holds throughout: %s", (text, isTrue) => {
  const { claim } = interpolationProblem(`var x, y, t: real; prove ${text}`).goal;
  const solution = polynomialSolution(pointOf("1", "0"), pointOf("0", "0"));
  expect(holdsBetween(claim, solution, Q.ZERO, Q.ONE)).toBe(isTrue);
});
