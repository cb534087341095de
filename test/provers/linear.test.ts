/** Linear arithmetic on a small grid, where trying every point gives the truth. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { FALSE } from "../../server/src/algebra/condition";
import { holds } from "../../server/src/algebra/evaluate";
import { mentionsOnly } from "../../server/src/algebra/queries";
import * as Q from "../../server/src/algebra/rational";
import { decideLinearly } from "../../server/src/provers/linear/decide";
import { withoutQuantifier } from "../../server/src/provers/linear/quantifiers";
import { claimOf, newContext } from "./claims";

const VALUES = [-3, -2, -1, 0, 1, 2, 3];
const RANGES = "-3 <= i <= 3 && -3 <= j <= 3 && -3 <= k <= 3 && 0 <= b <= 1";
const multiple = fc
  .tuple(fc.integer({ min: -4, max: 4 }), fc.constantFrom("i", "j", "k", "b", "1"))
  .map((pair) => pair.join(" * "));
const { formula } = fc.letrec((tie) => {
  const written = (write, ...parts) =>
    fc
      .tuple(...parts.map((part) => (typeof part === "string" ? tie(part) : part)))
      .map((own) => write(...own));
  return {
    term: fc.oneof(
      { maxDepth: 3 },
      multiple,
      written((a, b) => `(${a} + ${b})`, "term", multiple),
      written((name, a) => `${name}((${a}) / 3)`, fc.constantFrom("floor", "ceil", "abs"), "term"),
      written((a, b) => `((${a}) % ${b})`, "term", fc.constantFrom(2, 3, -4)),
      written((name, a, b) => `${name}(${a}, ${b})`, fc.constantFrom("min", "max"), "term", multiple),
      written((a, b) => `[${a} > 0] * (${b})`, multiple, "term"),
    ),
    formula: fc.oneof(
      { maxDepth: 3 },
      written(
        (...parts) => parts.join(" "),
        "term",
        fc.constantFrom("<", "<=", "==", "==", "!=", ">"),
        "term",
      ),
      written((...parts) => `(${parts.join(" ")})`, "formula", fc.constantFrom("&&", "&&", "||"), "formula"),
    ),
  };
});

const claimFor = (first, second) =>
  claimOf("i, j, k: int; b: bool", `${RANGES} && ${first}`, `${second} || i + j + k + b > 99`);
const at = (values) => new Map(Object.entries(values).map(([name, value]) => [name, Q.of(value)]));
const GRID = VALUES.flatMap((i) =>
  VALUES.flatMap((j) => VALUES.flatMap((k) => [0, 1].map((b) => at({ i, j, k, b })))),
);

test("the verdict is that of trying every point", () => {
  const kinds = new Set();
  fc.assert(
    fc.property(formula, formula, formula, (first, second, third) => {
      const claim = claimFor(`${first} && ${second}`, third);
      const isValid = GRID.every((point) => !holds(claim.assumption, point) || holds(claim.goal, point));
      const { kind } = decideLinearly(claim, newContext().deadline, "thorough");
      kinds.add(kind);
      expect(kind).toBe(isValid ? "valid" : "counterexample");
    }),
    { numRuns: 150 },
  );
  expect(kinds.size).toBe(2);
});

test("a projection holds just where the other variables have values", () => {
  fc.assert(
    fc.property(formula, formula, (first, second) => {
      const { variables, assumption } = claimFor(`${first} && ${second}`, "true");
      const projected = withoutQuantifier(assumption, new Set(["j", "k"]), variables);
      expect(mentionsOnly(projected, new Set(["i", "b"]))).toBe(true);
      const key = (point) => `${point.get("i").numerator} ${point.get("b").numerator}`;
      const keysOf = (condition) => new Set(GRID.filter((point) => holds(condition, point)).map(key));
      expect(keysOf(projected)).toEqual(keysOf(assumption));
    }),
    { numRuns: 50 },
  );
});

test.each([
  ["i, j, k: int", "2 * i + 4 * j == 6 * k + 1"],
  ["i, j, k: int", "i == 2 * j && i == 2 * k + 1"],
  ["i, j, k: int", "1 <= 3 * i - 3 * j + 6 * k <= 2"],
  ["i, j, k: int", "0 <= i - 7 * j <= 2 && 3 <= i - 7 * k <= 6"],
  ["i, j: int; x: real", "x == 2 * i && 2 * j < x < 2 * j + 2"],
])("on unbounded %s, %s has no point", (declarations, condition) => {
  const { variables, assumption } = claimOf(declarations, condition, "true");
  expect(decideLinearly({ variables, assumption, goal: FALSE }, newContext().deadline, "quick").kind).toBe(
    "valid",
  );
});

test("a term with no value makes a comparison fail", () => {
  const claim = claimOf("x: real", "true", "1 / x <= 1 / x");
  expect(decideLinearly(claim, newContext().deadline, "quick").kind).toBe("counterexample");
});
