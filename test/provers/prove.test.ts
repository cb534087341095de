import { describe, expect, test } from "vitest";
import { print } from "../../server/src/algebra/print";
import { createContext } from "../../server/src/core/context";
import { OutOfTime } from "../../server/src/core/deadline";
import { prove } from "../../server/src/provers/prove";
import { claimOf, newContext } from "./claims";

const REALS = "t, x, y, z: real";
const decide = (declarations, assumption, goal, effort = "quick") =>
  prove(claimOf(declarations, assumption, goal), newContext(), effort);

describe("a true claim is proved, and the verdict names the prover", () => {
  test.each([
    ["cases and integers", "n: nat", "n % 2 == 1", "[n > 0] * n >= 1", "arithmetic"],
    ["a disc", REALS, "(x - 4)^2 + y^2 <= 1", "30 * x^2 - 30 * y^2 - x^4 > 70", "intervals"],
    ["a sine", REALS, "0 <= x <= 10", "x * sin(x) + cos(3 * x) < 9", "intervals"],
    ["equations", REALS, "x == sin(t) && y == cos(t) && 0 <= t <= 7", "x + y < 1.42", "intervals"],
    [
      "an unbounded cone",
      REALS,
      "y^2 >= 4 * x^2 + 1 && y >= 0",
      "y^7 + x^6 * y - 9 * x^3 * y^4 / 2 + x * y > 0",
      "intervals",
    ],
    ["circles that touch", REALS, "x^2 + (y - 1)^2 <= 1", "x^2 + (y - 2)^2 <= 4", "certificate"],
    ["a sum of squares", REALS, "true", "x^4 + y^4 + 2 >= 4 * x * y", "certificate"],
    ["Motzkin's polynomial", REALS, "true", "x^4 * y^2 + x^2 * y^4 + 1 >= 3 * x^2 * y^2", "certificate"],
    ["a period", REALS, "true", "sin(x) + sin(2 * x) < 1.8", "intervals"],
    ["growth in two directions", REALS, "y >= exp(x) + exp(-x)", "y > x^2 + 1.5", "certificate"],
    ["a root above a logarithm", REALS, "x >= 1 && y <= log(x) - z^2", "sqrt(x) > y", "certificate"],
    ["a spiral", REALS, "x == t * cos(t) && y == t * sin(t) && t >= 2", "x^2 + y^2 > 3", "intervals"],
    ["a falling power", "n: nat", "true", "n^2 * (3/4)^n <= 7", "certificate"],
    ["a tangent of exp", REALS, "y >= exp(x)", "y >= 1 + x", "certificate"],
    [
      "100 dimensions",
      "x[1..100]: real",
      "sum(i in 1..100, (x[i] + 1/4)^2) + sum(i in 1..99, x[i] * x[i + 1]) / 10 <= 2",
      "sum(i in 1..100, x[i]) < 0",
      "certificate",
    ],
  ])("%s", async (_, declarations, assumption, goal, prover) => {
    const verdict = await decide(declarations, assumption, goal);
    expect(verdict).toEqual({ kind: "valid", provers: expect.arrayContaining([prover]) });
  });
});

describe("a false claim gets an exact point", () => {
  test.each([
    ["one touching point", "x^2 + (y - 1)^2 <= 1", "x^2 + (y + 1)^2 > 1", "x = 0, y = 0"],
    [
      "a speck",
      "((x - 3)^2 + y^2 - 0.5) * ((x - 0.25)^2 + (y - 0.125)^2 - 1e-14) <= 0",
      "x >= 1.5",
      "x = 1/4, y = 1/8",
    ],
    ["a spike", "y <= exp(-1e12 * (x - 0.3)^2)", "y < 1", "x = 0.3, y = 1"],
    ["an irrational root", "x^2 == 2", "x < 0", "x = sqrt(2)"],
    ["a transcendental value", "y == cos(x) && 2 * x == 1", "y > 0.9", "x = 1/2, y = cos(1/2)"],
    ["an undefined logarithm", "0 <= x <= 1", "log(x) < 1", "x = 0"],
    ["terms that cancel", "x + log(x) - log(x) == (y + 1)^9 && y^2 <= 0", "x > 1", "x = 1, y = 0"],
    ["a cube root", "x^3 == 2", "x < 0", "x = 2^(1/3)"],
    ["an irrational touching point", "x^2 + y^2 <= 1", "x + y < sqrt(2)", "x = sqrt(1/2), y = sqrt(1/2)"],
    ["an undefined quotient", "x >= 0", "x / x == 1", "x = 0"],
  ])("%s", async (_, assumption, goal, wanted) => {
    const { point } = await decide(REALS, assumption, goal);
    expect([...point].map(([name, value]) => `${name} = ${print(value)}`).join(", ")).toBe(wanted);
  });

  test.each([
    ["two circles", "x^2 + y^2 == 3 && (x - 1)^2 + (y - 2)^2 == 2"],
    ["a circle and a parabola", "x^2 + y^2 == 1 && y == x^2"],
  ])("where %s cross", async (_, assumption) => {
    expect((await decide(REALS, assumption, "x + y > 9")).kind).toBe("counterexample");
  });

  test("far from the origin", async () => {
    expect((await decide(REALS, "y >= x^2", "y^2 + 1 > x^5 / 1e6")).kind).toBe("counterexample");
  });
});

test("a thorough effort goes on to Z3", async () => {
  expect((await decide(REALS, "x > 0", "sin(x) < x")).reason).toMatch(/near x = 0/);
  expect((await decide(REALS, "x > 0", "sin(x) < x", "thorough")).provers).toEqual(["z3"]);
});

test("a slow wave is searched over its whole period", async () => {
  expect((await decide(REALS, "sin(x) > 0.9", "cos(x / 7) > -0.9")).kind).toBe("counterexample");
});

test("a point between the integers refutes nothing", async () => {
  expect((await decide("x: real", "true", "x^2 >= x")).kind).toBe("counterexample");
  expect((await decide("x: int", "true", "x^2 >= x")).kind).toBe("valid");
  expect((await decide("x: int", "0 <= x <= 40", "sin(x) < 0.99995")).kind).toBe("valid");
});

test("a claim that fails only where no exact point can be written stays unknown, with a suspect", async () => {
  const verdict = await decide(REALS, "x == cos(x)", "x < 0");
  expect(verdict.kind).toBe("unknown");
  expect(verdict.suspects[0].get("x")).toBeCloseTo(0.739085, 5);
});

test("it stops at the deadline", async () => {
  const context = createContext({ seed: 1, timeout: 0 });
  await expect(prove(claimOf(REALS, "x == cos(x)", "x < 0"), context, "thorough")).rejects.toThrow(OutOfTime);
});

test.each([
  ["pi", "3.141592653589793238462643", "3.141592653589793238462644"],
  ["exp(1)", "2.718281828459045235360287", "2.718281828459045235360288"],
  ["log(2)", "0.693147180559945309417232", "0.693147180559945309417233"],
  ["sin(1/2)", "0.479425538604203000273287", "0.479425538604203000273288"],
])("a claim may turn on the 24th digit of %s", async (constant, below, above) => {
  const isAbove = (bound) => decide("x: real", `x >= ${constant}`, `x > ${bound}`, "thorough");
  expect(await isAbove(below)).toMatchObject({ kind: "valid", provers: ["arithmetic", "digits"] });
  expect(await isAbove(above)).toMatchObject({ kind: "counterexample" });
});
