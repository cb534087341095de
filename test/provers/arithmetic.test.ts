import { expect, test } from "vitest";
import { compare } from "../../server/src/algebra/condition";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { Deadline } from "../../server/src/core/deadline";
import { analyse } from "../../server/src/language/semantics/analyse";
import { decideByArithmetic } from "../../server/src/provers/arithmetic/decide";
import { rangeOfPower } from "../../server/src/algebra/large-powers";

const DECLARATIONS = "var p, q: prob; var b, c: bool; var m, n: nat; var i, j: int; var x, y: real;";

/** Reads a claim through a query: `when` is its assumption, and the bracket holds its goal. */
function decide(assumption, goal) {
  const text = `${DECLARATIONS} skip; find wpe([${goal}]) when ${assumption};`;
  const { variables, initial, quantity } = analyse(text, "prob").queries[0].problem;
  const claim = {
    variables,
    assumption: initial,
    goal: compare(quantity.post, "==", { kind: "number", value: Q.ONE }),
  };
  const verdict = decideByArithmetic(claim, { deadline: new Deadline(60_000) }, "quick");
  if (verdict.kind !== "counterexample") return verdict.kind;
  return Object.fromEntries([...verdict.point].map(([name, value]) => [name, print(value)]));
}

test.each([
  ["i < j", "i + 1 <= j"],
  ["true", "2 * i != 2 * j + 1"],
  ["n > 0", "[n > 1] * p * (n - 1) * m + p * m == p * n * m"],
  ["m + n <= 0", "7 * m + 5 * n == 0"],
  ["i <= j && j <= n && n <= i", "i * j == n^2"],
  ["true", "max(x, y) + min(x, y) == x + y && abs(x - y) >= x - y"],
  ["true", "b^2 == b && b * c <= b"],
  ["true", "n^2 >= n"],
  ["true", "(x - y)^2 >= 0"],
  ["0 < m && m < n", "m * (n - m) >= 1"],
  ["true", "0 < p / (p + q - p * q) < 1"],
  ["p > 1/2", "1 / (2 * p - 1) > 1"],
  ["true", "1 / (1 + 1 / p) == p / (p + 1)"],
  ["true", "[n > 0] / n <= 1"],
  ["true", "floor(i / 2) + floor((i + 1) / 2) == i && (i + 3) % 3 == i % 3"],
  ["j > 0", "ceil((i - j) / j) == ceil(i / j) - 1"],
  ["0 < i <= j", "ceil(i / j) == 1"],
  ["n > 0", "p * p^(n - 1) == p^n && 0 < p^n < 1"],
  ["m < n", "0 <= (2^m - 1) / (2^n - 1) < 1"],
  ["true", "4^n * (1/2)^n == 2^n && 2^n > n"],
  ["true", "(-1)^(n + 1) == -(-1)^n"],
  ["x >= 0", "sqrt(x)^2 == x"],
  ["n == 1000000000000", "0.367 < (1 - 1e-12)^n < 0.368"],
])("%s implies %s", (assumption, goal) => {
  expect(decide(assumption, goal)).toBe("valid");
});

test.each([
  ["true", "n != 1000003", { n: "1000003" }],
  ["true", "n / n == 1", { n: "0" }],
  ["true", "0^n == 0", { n: "0" }],
  ["n <= 3", "2^n >= n^2", { n: "3" }],
  ["3 * m + 5 * n == 11", "false", { m: "2", n: "1" }],
  ["true", "p * (1 - p) < 1/4", { p: "1/2" }],
])("%s does not imply %s", (assumption, goal, point) => {
  expect(decide(assumption, goal)).toMatchObject(point);
});

test("what holds of integers is not taken for reals, and irrational points are not ruled out", () => {
  expect(decide("x < y", "x + 1 <= y")).toHaveProperty("x");
  expect(decide("true", "x^2 != 2")).toBe("unknown");
});

test.each([
  [Q.of(3, 2), 1000n],
  [Q.of(1_000_001, 1_000_000), 777n],
  [Q.of(2), 513n],
])("the range of a large power holds it closely", (base, exponent) => {
  const { lower, upper } = rangeOfPower(base, exponent);
  const power = Q.power(base, exponent);
  expect([Q.compare(lower.value, power) <= 0, Q.compare(power, upper.value) <= 0]).toEqual([true, true]);
  expect(Q.toNumber(Q.divide(upper.value, lower.value))).toBeCloseTo(1, 12);
});
