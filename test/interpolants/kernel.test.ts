import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../server/src/algebra/evaluate";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { createContext } from "../../server/src/core/context";
import { checkSeparation } from "../../server/src/kernel/interpolation/separation";
import { deciderOf } from "../../server/src/provers/intervals/balls";
import { interpolationProblem } from "../support/problem";

const SETS = "var x, u: real; let A = x >= 1 + u^2; let B = x <= 0;";
const conditionOf = (text) => interpolationProblem(`${SETS} prove ${text} separates A, B;`).separator;
const interpolant = (text) => ({ kind: "interpolant", interpolant: conditionOf(text) });
const witness = (x) => ({
  kind: "witness",
  witness: new Map(Object.entries({ x: number(x), u: number(0) })),
});

test.each([
  ["interpolate A, B", interpolant("x > 0"), "theorem"],
  ["interpolate A, B", interpolant("x >= 0"), "failure"],
  ["interpolate A, B", interpolant("x > 1"), "failure"],
  ["interpolate A, B", interpolant("x > u^2"), "failure"],
  ["interpolate A, B", witness(1), "failure"],
  ["interpolate A, x < 2", witness(1), "theorem"],
  ["prove x > 1 separates A, B", interpolant("x > 0"), "failure"],
  ["prove x > 1 separates A, B", witness(1), "theorem"],
  ["prove x > 1 separates A, B", witness(2), "failure"],
  ["prove x >= 0 separates A, B", witness(0), "theorem"],
])("the kernel's verdict on %s, case %#", async (query, proof, kind) => {
  const problem = interpolationProblem(`${SETS} ${query};`);
  expect((await checkSeparation(problem, proof, createContext(problem.options))).kind).toBe(kind);
});

test.each([
  "(x - 1)^8 > x^8 - 8 * x^7 + 28 * x^6 - 56 * x^5 + 70 * x^4 - 56 * x^3 + 28 * x^2 - 8 * x + 1 - u / 1e14",
  "(1e8 + x) * (1e8 - x) < 1e16 - u || abs(x * u) > 0.1",
  "x / (u + 0.1) >= [x > u] * x && max(x, u) != 0.5",
])("what balls decide is exactly so throughout the box: %s", (text) => {
  const condition = conditionOf(text);
  const coordinate = fc.integer({ min: -300, max: 300 }).map((hundredths) => hundredths / 100);
  const offset = fc.constantFrom(-1, 0, 1);
  const side = { low: -3, high: 3 };
  let decided = 0;
  for (const radius of [0, 2 ** -40, 2 ** -5]) {
    const decide = deciderOf(condition, ["x", "u"], [side, side], [radius, radius]);
    const property = fc.property(coordinate, coordinate, offset, offset, (x, u, xOffset, uOffset) => {
      const outcome = decide(Float64Array.of(x, u));
      if (outcome === undefined) return;
      decided++;
      const exact = (centre, sign) => Q.add(Q.fromNumber(centre), Q.fromNumber(sign * radius));
      expect(holds(condition, new Map(Object.entries({ x: exact(x, xOffset), u: exact(u, uOffset) })))).toBe(
        outcome,
      );
    });
    fc.assert(property, { numRuns: 300 });
  }
  expect(decided).toBeGreaterThan(10);
});
