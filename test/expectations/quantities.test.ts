import { describe, expect, it } from "vitest";
import { checkOne } from "../support/check";

const DICE = "var a: nat := uniform_int(1, 6); var b: nat := uniform_int(1, 6);";
const FLIPS = "var p: prob; var n: nat; var done: bool := false; while (!done) { done := bernoulli(p); }";
const WALK = "var x: nat; while (x > 0) { { { x -= 1; } [2/3] { x += 1; } } [] { x += 1; } }";

describe("arithmetic on measures", () => {
  it.each([
    [`${DICE} find Var(a + b)`, "35/6"],
    [`${DICE} find Cov(a, a - b)`, "35/12"],
    [`${DICE} find E(a | a > b)`, "14/3"],
    [`${DICE} observe(a > b); find E(a)`, "14/3"],
    [`${DICE} observe(a > 3); assert(b > 2); find Pr(fails)`, "1/3"],
    [`${DICE} assert(b > 2); observe(a > 3); find Pr(fails)`, "1/2"],
    [`${DICE} tick(1); observe(a > 3); tick(2); find ert`, "2"],
    ["var b: bool := bernoulli(1/2); while (b) { skip; } observe(false); find Pr(accepted)", "1/2"],
    [`${FLIPS} find Pr(ert > 2) when p == 1/3`, "4/9"],
    [`${FLIPS} find Pr(ert >= 2) when p == 1/3`, "2/3"],
    [`${FLIPS} find Pr(ert == 2) when p == 1/3`, "2/9"],
    ["while (true) { skip; } find Pr(ert > 5)", "1"],
    ["tick(2); assert(false); find Pr(ert > 1)", "1"],
    ["assert(false); tick(2); find Pr(ert > 1)", "0"],
    ["var x: nat := 9; while (x > 0) { x -= 1; } x := 1 - x; find Pr(ert > 3)", "1"],
  ])("%s = %s", async (text, result) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result });
  });

  it.each([
    [`${DICE} prove E(a) < 7/2`, "refuted"],
    [`${DICE} prove E(a) < 3`, "refuted"],
    [`${DICE} prove E(a) > 3`, "proved"],
    [`${DICE} prove E(a * b) < E(a^2)`, "proved"],
    [`${DICE} prove E(a * b) > E(a) * E(b)`, "refuted"],
    [`${FLIPS} prove Pr(ert > n) == (1 - p)^n`, "proved"],
    [`${DICE} find E(a | a > 6)`, "unknown"],
    [`${DICE} observe(a > 6); prove E(0) == 0`, "refuted"],
    ["var x: real := 1; while (true) { x := x / 2; tick(x); } find Pr(ert >= 1)", "unknown"],
  ])("%s is %s", async (text, status) => {
    expect((await checkOne(text)).status).toBe(status);
  });

  it("says where a conditional quantity has no value", async () => {
    const program = "var n: nat; var u: nat := uniform_int(0, n); observe(u == 1);";
    expect(await checkOne(`${program} find E(u)`)).toMatchObject({ result: "1", undefinedWhere: "n == 0" });
    expect(await checkOne(`${program} prove E(u) >= 0`)).toMatchObject({
      status: "refuted",
      witness: { n: "0" },
    });
  });

  it("says that failed runs count as 0 in a variance", async () => {
    const answer = await checkOne("assert(bernoulli(1/2)); find Var(2)");
    expect(answer).toMatchObject({ result: "1", reason: "Runs that fail or never end count as 0." });
  });

  it("encloses a conditional mean that has no closed form", async () => {
    const walk =
      "var x: nat := 1; var t: nat := 0; while (x > 0) { t += 1; x += bernoulli(1 / (x + 2)) ? 1 : -1; }";
    const { status, lower, upper } = await checkOne(`${walk} observe(t > 1); find E(t)`);
    expect(status).toBe("unknown");
    // The mean time is 2e - 3, and it is 1 with the chance 2/3.
    expect(Number(lower)).toBeLessThanOrEqual(6 * Math.E - 11);
    expect(Number(upper)).toBeGreaterThanOrEqual(6 * Math.E - 11);
    expect(upper - lower).toBeLessThan(1e-3);
  });

  it("takes no limit through a jump", async () => {
    const answer = await checkOne(
      "var x: real := 1; while (true) { x := x / 2; } find ceil(E(x)) after infinity",
    );
    expect(answer.status).toBe("unknown");
  });

  it("shows no counter of its own", async () => {
    expect(JSON.stringify(await checkOne(`${FLIPS} find Pr(ert > n)`))).not.toContain("budget");
  });
});

describe("a distribution", () => {
  it("is a table in numeric order", async () => {
    const { distribution } = await checkOne(
      `${DICE} observe(a < 3 && b < 3); find distribution(10 * (a - b))`,
    );
    expect(distribution).toEqual([
      { value: "-10", probability: "1/4" },
      { value: "0", probability: "1/2" },
      { value: "10", probability: "1/4" },
    ]);
  });

  it("or a formula in the value", async () => {
    const answer = await checkOne(
      "var p: prob; var n: nat := 0; while (bernoulli(p)) { n += 1; } find distribution(n)",
    );
    expect(answer).toMatchObject({ status: "proved", valueName: "k", result: "[k >= 0] * (1 - p) * p^k" });
    expect(answer.distribution).toBeUndefined();
  });
});

describe("an adversary", () => {
  it.each([
    [`${WALK} find min ert`, "3 * x", ["always left"]],
    [
      "var u: real := uniform(0, 1); { skip; } [] { u := 1/4; } find max E(u)",
      "17/32",
      ["left where u >= 1/4, and else right"],
    ],
    ["var n: nat; var x: int := choose(-n, 2 * n); find min E(3 - x)", "3 - 2 * n", ["always 2 * n"]],
    ["var x: int := choose(-2, 2); find min E(x^2)", "0", ["always 0"]],
    ["var x: nat := choose(0.5, 2.5); find max E(x)", "2", ["always 2"]],
    [
      "var b: bool := false; { b := bernoulli(1/3); } [] { b := bernoulli(1/2); } find max 1 - Pr(b)",
      "2/3",
      ["always left"],
    ],
  ])("%s = %s", async (text, result, policy) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result, policy });
  });

  it.each([
    [`${WALK} prove ert >= 3 * x`, "proved"],
    [`${WALK} prove ert >= 4 * x`, "refuted"],
    [`${WALK} prove ert == 3 * x`, "refuted"],
    ["var x: nat := choose(1, 2); prove E(x) == 1", "refuted"],
    ["var x: nat := choose(1, 2); prove E(x) < 3", "proved"],
    ["var x: nat := choose(1, 2); prove E(x) + E(3 - x) <= 3", "proved"],
    ["var x: nat := choose(1, 2); prove E(x) + 1 <= E(x^2) + 1", "proved"],
    ["var x: nat := choose(1, 2); prove E(x) + 1 <= E(x^2)", "refuted"],
    ["var x: nat := choose(1, 2); prove E(x) + E(x^2) + 1 <= 6", "refuted"],
    ["var x: real := choose(0, 1); prove E(x * (1 - x)) <= 1/4", "proved"],
    ["var x: real := choose(0, 1); prove E(x * (1 - x)) <= 0.24", "refuted"],
    ["var x: int := choose(-99, 99); prove E(x * (7 - x)) <= 12", "proved"],
    ["var x: int := choose(-99, 99); prove E(x * (8 - x)) <= 15", "refuted"],
    ["var x: real := choose(0, 1); prove E(x * (3 - x)) <= 2", "proved"],
    ["var x: real := choose(0, 1); prove E(x * (1 - x^2)) <= 0", "unknown"],
    ["var x: nat := choose(1, 2); prove E(x) * E(x) <= 4", "proved"],
    ["var x: nat := choose(1, 2); prove Var(x) <= 0", "unknown"],
  ])("%s is %s", async (text, status) => {
    expect((await checkOne(text)).status).toBe(status);
  });
});

describe("what a user says of a loop", () => {
  const nested = (inner: string) => `var n, k, x: nat;
    while (n > 0) invariant x + 2 * n { n -= 1; k := 2; while (k > 0) invariant ${inner} { k -= 1; x += 1; } } find E(x)`;

  it("is checked for inner loops too", async () => {
    expect(await checkOne(nested("x + k + 2 * n"))).toMatchObject({ status: "proved", result: "x + 2 * n" });
    const wrong = await checkOne(nested("x + 2 * n"));
    expect(wrong.status).toBe("unknown");
    expect(wrong.inductionFailures).toHaveLength(1);
  });
});

it("a loop with a free end may branch on its counter many times", async () => {
  const branches = Array.from({ length: 17 }, (_, index) => `if (i == ${index + 1}) { x += ${index}; }`);
  const { status } = await checkOne(`var n, x: nat; for (i in 1..n) { ${branches.join(" ")} } find E(x);`);
  expect(status).toBe("proved");
});
