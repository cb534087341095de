/** Claims about sums, products, counting functions, logarithms and irrational bases. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { and, compare } from "../../server/src/algebra/condition";
import { definedWhere } from "../../server/src/algebra/definedness";
import { evaluate, holds } from "../../server/src/algebra/evaluate";
import * as E from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { series } from "../../server/src/algebra/series";
import { substitute } from "../../server/src/algebra/traverse";
import { createContext } from "../../server/src/core/context";
import { analyse } from "../../server/src/language/semantics/analyse";
import { decideByArithmetic } from "../../server/src/provers/arithmetic/decide";
import { expressions } from "../support/arbitraries";

const context = () => createContext({ seed: 1, timeout: 100 });

function verdictOf(assumption, goal) {
  const text = `var n, k: nat; var z: int; var x, y: real; var p: prob; prove wpe(1) == [${goal}] when ${assumption};`;
  const {
    variables,
    initial,
    goal: { bound },
  } = analyse(text, "prob").queries[0].problem;
  return decideByArithmetic({ variables, assumption: initial, goal: bound.condition }, context(), "thorough")
    .kind;
}

/** Each row has a true goal, and one a little off it. */
test.each([
  ["true", "harmonic(n + 1) == harmonic(n) + 1 / (n + 1)", "harmonic(n) == harmonic(n - 1) + 1 / n"],
  ["k <= n", "harmonic(k) <= harmonic(n)", "harmonic(k) < harmonic(n)"],
  ["n >= 1", "n * harmonic(n) <= n * (1 + log(n))", "harmonic(n) < 1 + log(n)"],
  ["true", "factorial(n + 2) == (n + 2) * (n + 1) * factorial(n)", "factorial(n + 1) > factorial(n)"],
  [
    "true",
    "comb(n + 1, z) == comb(n, z) + comb(n, z - 1)",
    "comb(n, z) == comb(n - 1, z) + comb(n - 1, z - 1)",
  ],
  [
    "true",
    "sum(i in 1..n + 1, 1 / i^2) == sum(j in 1..n, 1 / j^2) + 1 / (n + 1)^2",
    "sum(i in 0..n, 1 / i^2) >= 0",
  ],
  [
    "k < n",
    "sum(i in k..n, 2 * x^i + i) == 2 * sum(i in k + 1..n, x^i) + 2 * x^k + sum(i in k..n, i)",
    "sum(i in n..k, x^i) == x^n",
  ],
  ["k <= n", "prod(i in k..n, x - i) == (x - k) * prod(i in k + 1..n, x - i)", "prod(i in k..n, x - i) != 0"],
  ["true", "2^n * 3^n == 6^n", "2^n * 3^n == 5^n"],
  ["k > 0", "(1 - 1 / (k + 1))^n * (k + 1)^n == k^n", "(1 - 1 / k)^n * k^n == (k + 1)^n"],
  [
    "true",
    "((1 - sqrt(5)) / 2)^(n + 2) == ((1 - sqrt(5)) / 2)^(n + 1) + ((1 - sqrt(5)) / 2)^n",
    "((1 - sqrt(5)) / 2)^n > 0",
  ],
  ["x >= 0", "sqrt(8 * x) == 2 * sqrt(2) * sqrt(x)", "sqrt(x * y) == sqrt(x) * sqrt(y)"],
  ["true", "exp(x - 2) * exp(2) == exp(x)", "exp(x) > 1 + x"],
  ["true", "erf(x - y) + erf(y - x) == 0", "erf(x - y) == erf(y - x)"],
  ["x > 0", "log(8 * x) == 3 * log(2) + log(x)", "log(x * y) == log(x) + log(y)"],
  ["n >= 2", "log(floor(n / 2)) + log(2) <= log(n)", "log(floor(n / 2)) + log(2) < log(n)"],
  ["n >= 2", "log(n) - log(n - 1) >= 1 / n", "log(n) - log(n - 1) >= 1 / (n - 1)"],
])("where %s, %s", (assumption, goal, nearMiss) => {
  expect(verdictOf(assumption, goal)).toBe("valid");
  expect(verdictOf(assumption, nearMiss)).not.toBe("valid");
});

test("a series has one value and one domain when evaluated, written out or given to the prover", () => {
  const small = fc.integer({ min: -3, max: 4 });
  const [low, high, y, z] = ["low", "high", "y", "z"].map(E.variable);
  const variables = new Map(["low", "high", "y", "z"].map((name) => [name, "int"]));
  fc.assert(
    fc.property(
      fc.constantFrom("sum", "prod"),
      expressions,
      fc.tuple(small, small, small, small),
      (operator, term, values) => {
        const node = series(operator, "x", low, high, term);
        const point = new Map([...variables.keys()].map((name, place) => [name, Q.of(values[place])]));
        const value = evaluate(node, point);
        expect(
          evaluate(substitute(node, new Map([...point].map(([name, own]) => [name, E.number(own)]))), point),
        ).toEqual(value);
        expect(holds(definedWhere(node), point)).toBe(value !== "undefined");
        const assumption = and(
          ...[low, high, y, z].map((own, place) => compare(own, "==", E.number(values[place]))),
        );
        const goal = compare(node, "!=", E.number(value === "undefined" ? Q.ZERO : value));
        expect(decideByArithmetic({ variables, assumption, goal }, context(), "quick").kind).not.toBe(
          "valid",
        );
      },
    ),
    { numRuns: 300 },
  );
});
