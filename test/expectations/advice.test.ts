import { describe, expect, test } from "vitest";
import { summary } from "../../server/src/report/summary";
import { check, checkOne } from "../support/check";

const COLLATZ = `var x, steps: nat;
  while (x > 1) { if (x % 2 == 0) { x := floor(x / 2); } else { { x := 3 * x + 1; } [1/2] { x := x + 2; } } steps := steps + 1; }`;

describe("advice", () => {
  test("names the loop, and the variables that are free", async () => {
    const { reason } = await checkOne(`${COLLATZ} find wpe(steps) when steps == 0;`);
    expect(reason).toContain("the loop `while (x > 1)`");
    expect(reason).toContain("may be infinite");
    expect(reason).toContain("fix x with `when`");
  });

  test("does not call a probability infinite, nor ask to fix a fixed state", async () => {
    const { status, reason } = await checkOne(`var x: nat;
      while (x > 0) { { x := x + 3; } [1/2] { x := x - 1; } } find Pr(x == 0) when x == 1;`);
    expect(status).toBe("unknown");
    expect(reason).not.toMatch(/infinite|fix /);
    expect(reason).toContain("too many states");
  });

  test("names the draw, and asks for no invariant where there is no loop", async () => {
    const { reason } = await checkOne(`var x, y: real;
      y ~ uniform(0, 1); x ~ normal(y, 1); y ~ uniform(x, x + 1); prove wpe(sin(x^3)) <= 0.3;`);
    expect(reason).toContain("`x ~ normal(y, 1)`");
    expect(reason).not.toMatch(/invariant|features|infinite/);
  });
});

describe("remarks", () => {
  test.each([
    ["var up: bool; while (true) { up ~ bernoulli(1/2); } find Pr(up);", true],
    ["var up: bool; while (true) { up ~ bernoulli(1/2); } prove Pr(up) <= 0.1;", true],
    ["var i, n: nat; while (i != n) { i := i + 1; } find wpe(i);", true],
    ["var i, n: nat; while (i != n) { i := i + 1; } find wpe(i) when i <= n;", false],
    ["var i: nat; while (i < 100000) { i := i + 1; } bound Pr(i == 0);", false],
  ])("the first line of %s says whether runs never end", async (text, isEndless) => {
    const { problem, result } = (await check(text)).answers[0];
    expect(result.status).toBe("proved");
    expect(summary(problem, result, 200).includes("never end")).toBe(isEndless);
  });

  test("a bound far above the simulated mean is called loose, and a tight one is not", async () => {
    const loop = "var x: nat; while (x > 0) { { x := floor(x / 7); } [1/2] { skip; } x := floor(x / 2); }";
    const loose = await checkOne(`${loop} bound ert when x > 1000 with invariant = x;`);
    expect(loose).toMatchObject({ status: "proved", reason: expect.stringContaining("seems loose") });
    const tight = await checkOne(
      "var x: int; while (x > 0) { { x := x - 3; } [1/2] { x := x + 1; } } bound ert;",
    );
    expect([tight.status, tight.reason]).toEqual(["proved", undefined]);
  });
});

test("a refutation gives the true value in decimals, where it has a closed form", async () => {
  const { status, reason } = await checkOne(`var sent, failed: nat; sent := 0; failed := 0;
    while (failed < 5 && sent < 8000000) { { failed := 0; sent := sent + 1; } [0.99] { failed := failed + 1; } }
    prove Pr(failed == 5) <= 0.0001;`);
  expect(status).toBe("refuted");
  expect(reason).toMatch(/true value is about 0\.00079968\d*, which is above/);
});
