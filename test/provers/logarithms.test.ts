import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { byLogarithms } from "../../server/src/provers/logarithms";
import { prove } from "../../server/src/provers/prove";
import { claimOf, newContext } from "./claims";

test.each([
  ["x >= 3", "exp(7 * (x - 3)) >= [x > 3]", true],
  ["x >= 2.99", "exp(7 * (x - 3)) >= [x > 2.99]", false],
  ["x >= 3", "exp(7 * (x - 3)) > [x >= 3]", false],
  ["true", "2.36 * exp(x + y) >= exp(x + y + 1) - exp(x + y - 1)", true],
  ["true", "2.35 * exp(x + y) >= exp(x + y + 1) - exp(x + y - 1)", false],
  ["x >= 0", "1.93^x / 1.3^(3 * x) <= exp(-x / 8)", true],
  ["x >= 0", "1.93^x / 1.3^(3 * x) <= exp(-x / 7)", false],
  ["x >= 0", "exp(x) + [x / x > 2] >= 1 + 0 * log(y - y)", false],
])("where %s, %s is %s", async (assumption, goal, isTrue) => {
  const verdict = await prove(claimOf("x, y: real", assumption, goal), newContext(), "quick");
  expect(verdict.kind === "valid").toBe(isTrue);
});

test("the condition in logarithms implies the goal", () => {
  const small = fc.integer({ min: -2, max: 2 });
  const factor = fc.constantFrom("1", "[x > 0]", "[y <= 1]", "2^y", "1 / 3^x", "log(2)", "x", "[1 / x > 0]");
  const term = fc
    .tuple(small, factor, small, small)
    .map(([weight, own, slope, offset]) => `(${weight}) * ${own} * exp((${slope}) * x + (${offset}))`);
  const terms = fc.array(term, { minLength: 1, maxLength: 3 });
  let implied = 0;
  fc.assert(
    fc.property(terms, fc.constantFrom("<", "<=", ">", ">="), small, small, (sum, relation, x, y) => {
      const claim = claimOf("x, y: real", "true", `${sum.join(" + ")} ${relation} exp(y)`);
      const point = new Map(Object.entries({ x: Q.of(x), y: Q.of(y) }));
      const stronger = byLogarithms(claim);
      if (!stronger || !holds(stronger, point)) return;
      implied++;
      expect(holds(claim.goal, point)).not.toBe(false);
    }),
    { numRuns: 500, seed: 1 },
  );
  expect(implied).toBeGreaterThan(50);
});
