import { describe, expect, test } from "vitest";
import { check, checkOne } from "../../support/check";

const RACE = `var hare, tortoise, hop: nat;
  while (hare <= tortoise) { tortoise := tortoise + 1; { hop ~ uniform_int(0, 10); hare := hare + hop; } [1/2] { skip; } }`;
const RETRANSMISSION = `var sent: nat; var failed: nat in [0, 6];
  while (failed < 6 && sent < 24e9) {
    { failed := 0; { sent := sent + 1; } [1/2] { sent := sent + 5; } } [0.99] { failed := failed + 1; } }`;
const RARE = `var hit: bool; var x: nat;
  while (!hit && x < 3e12) { { hit := 1; } [1e-12] { { x := x + 1; } [1/2] { x := x + 5; } } }`;
const ESCAPE = `var x: nat; while (x > 0) { { x := x + 2; } [1/2] { x := x - 1; } }`;
const COINS = `var n, x: nat; x := 0; while (n > 0) { { x := x + 1; } [1/2] { skip; } n := n - 1; }`;

describe("bound", () => {
  test.each([
    ["an overshoot", `${RACE} bound ert when hare <= tortoise;`, "2 * (tortoise + 5 - hare) / 3"],
    [
      "a drift that depends on a parameter",
      "var p: prob; var x: int; while (x > 0) { { x := x - 2; } [p] { x := x + 1; } } bound ert when p > 1/3 && x > 0;",
      "(x + 1) / (3 * p - 1)",
    ],
    [
      "a continuous step",
      "var x, u: real; while (x > 0) { u ~ uniform(-1, 3); x := x - u; } bound ert when x > 0;",
      "x + 3/2",
    ],
    [
      "a quadratic",
      "var x, n: int; while (0 < x && x < n) { { x := x + 2; } [1/3] { x := x - 1; } } bound ert when 0 < x < n;",
      "x * (n + 1 - x) / 2",
    ],
    ["a walk that may never end", `${ESCAPE} bound wpe(1);`, "((sqrt(5) - 1) / 2)^x"],
  ])("%s", async (_, text, result) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result });
  });

  test("takes the least of two bounds where neither is tighter", async () => {
    const text =
      "var m, n: nat; while (m > 0 && n > 0) { { m := m - 1; } [1/2] { n := n - 1; } } bound ert when m > 0 && n > 0;";
    expect((await checkOne(text)).result).toMatch(/^min\(/);
  });

  test("covers nested loops of which the inner one has no closed form", async () => {
    const { status, result } = await checkOne(`var n, x: nat;
      while (n > 0) {
        x := 0;
        while (x < n) { { x := x + 1; } [1/3] { { x := x + 3; } [1/2] { skip; } } }
        { n := n - 1; } [3/4] { n := n + 1; }
      }
      bound ert;`);
    expect([status, result]).toEqual(["proved", "3 * n^2 / 4 + 5 * n"]);
  });

  test("refines a bound that says nothing, and rounds it up", async () => {
    const { result } = await checkOne(
      `${RETRANSMISSION} bound Pr(failed == 6) when sent == 0 && failed == 0;`,
    );
    expect(Number(result)).toBeGreaterThanOrEqual(0.00796);
    expect(Number(result)).toBeLessThan(0.0081);
  });

  test.each([
    ["a curved guard", "var i, n: nat; while (i * i < n) { { i := i + 1; } [1/2] { i := i + 2; } }"],
    [
      "two loops on one variable, of which only one has two ends",
      `var x: int;
      while (0 < x && x < 500) { { x := x + 3; } [1/2] { x := x - 2; } }
      while (x > 0) { { x := x - 3; } [1/2] { x := x + 1; } }`,
    ],
  ])("covers %s", async (_, program) => {
    expect(await checkOne(`${program} bound ert;`)).toMatchObject({ status: "proved" });
  });

  test("finds none where the running time is infinite", async () => {
    expect(await checkOne(`${ESCAPE} bound ert;`)).toMatchObject({ status: "unknown" });
  });
});

describe("prove", () => {
  test.each([
    ["cells for a counter", `${RETRANSMISSION} prove Pr(failed == 6) <= 0.01 when sent == 0 && failed == 0;`],
    ["many intervals, through glpk.js", `${RARE} prove Pr(hit) <= 0.64 when x == 0 && !hit;`],
    ["a lower bound", `${RARE} prove Pr(hit) >= 0.55 when x == 0 && !hit;`],
    ["a tail bound", `${COINS} prove Pr(x >= 3000) <= 1e-100 when n == 4000;`],
    [
      "a normal step",
      "var x, u: real; while (x < 100) { u ~ normal(1, 2); x := x + u; } prove ert >= 100 - x;",
    ],
  ])("%s", async (_, text) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved" });
  });

  test.each([
    ["by following runs", `${RACE} prove ert <= 1 when hare <= tortoise;`, /true value is at least/],
    ["by a lower bound", `${RARE} prove Pr(hit) <= 0.4 when x == 0 && !hit;`, /at least .* above 2\/5/],
    ["by an upper bound", `${RARE} prove Pr(hit) >= 0.8 when x == 0 && !hit;`, /at most .* below 4\/5/],
    [
      "where the claim is a fixed point",
      `${ESCAPE} prove wpe(1) >= 1;`,
      /about 0\.381966, which is below 1\./,
    ],
  ])("refutes %s", async (_, text, reason) => {
    const { answers } = await check(text);
    expect(answers[0].result).toMatchObject({ status: "refuted", reason: expect.stringMatching(reason) });
  });

  test("runs that have not ended refute nothing where the post may be negative", async () => {
    const { status } = await checkOne(`var x, c: int;
      while (x > 0) { c := c - 1; { x := x - 3; } [1/2] { x := x + 1; } }
      prove wpe(c) <= -15 when x == 20 && c == 0;`);
    expect(status).toBe("proved");
  });
});
