import { describe, expect, test } from "vitest";
import { checkOne } from "../support/check";

const walk = (up) => `var x, c: nat; var p: prob; while (x > 0) { { x += 1; } [${up}] { x -= 1; } c += 1; }`;
const QUEUE =
  "var q: nat := 0; var n: nat; while (n > 0) { { q += 1; } [1/3] { q := max(q - 1, 0); } n -= 1; }";

describe("termination and infinity", () => {
  test.each([
    [`${walk("1/2")} find E(c);`, "c + [x > 0] * infinity"],
    [
      `var p: prob; var w: nat := 1; var t: nat := 0;
      while (!bernoulli(p)) { t += uniform_int(1, w); w *= 2; } find E(t) when p > 1/2;`,
      "(1 - p) * (3 * p - 1) / (2 * p * (2 * p - 1))",
    ],
    ["var i, n: nat; while (i != n) { i += 1; } find ert;", "n - i + [i > n] * infinity"],
    [
      `var a, b, c: nat;
      while (a > 0 && b > 0 && c > 0) { { a -= 1; b += 1; } [1/3] { { b -= 1; c += 1; } [1/2] { c -= 1; a += 1; } } }
      find ert when a > 0 && b > 0 && c > 0;`,
      "3 * a * b * c / (a + b + c)",
    ],
  ])("%s", async (text, result) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result });
  });

  test.each([
    [`${walk("p")} prove terminates;`, "refuted"],
    [`${walk("1/2")} prove ert <= 1000 * x^2;`, "refuted"],
    [`${walk("1/2")} prove ert == [x > 0] * infinity;`, "proved"],
    ["var x: nat := 0; while (true) { x += 1; assert(bernoulli(1/2)); } prove terminates;", "proved"],
    [
      "var done: bool := false; while (!done) { { done := true; } [] { skip; } } prove terminates;",
      "refuted",
    ],
    ["var h, v: real; while (h > 0) { v += uniform(-2, 1); h += v; } prove ert < infinity;", "proved"],
    ["var k: nat; while (k > 0) { k := 2 * binomial(k, 3/4); } prove terminates;", "refuted"],
    [
      "var x: real; var c: nat := 0; while (x > 0) { c += 1; { x += c; } [2/3] { x -= 1; } } prove terminates;",
      "refuted",
    ],
    ["var x: nat; while (x > 0) { { x := 0; } [1 / (x + 1)] { x += 1; } } prove terminates;", "proved"],
    ["var pot: nat := 2; while (bernoulli(1/2)) { pot *= 2; } prove E(pot) >= 100;", "proved"],
  ])("%s", async (text, status) => {
    expect((await checkOne(text)).status).toBe(status);
  });

  test("a bound on an infinite value names a state", async () => {
    expect((await checkOne(`${walk("1/2")} bound ert;`)).reason).toMatch(/is infinite from x = /);
  });
});

describe("bounds", () => {
  test.each([
    [
      "var n: nat; while (n > 1) { { n := floor(n / 2); } [1/2] { skip; } } bound ert when n > 1;",
      "3 * log(n)",
    ],
    [`${QUEUE} bound E(q);`, "1"],
    [`${QUEUE} bound E(q^2);`, "3"],
  ])("%s", async (text, result) => {
    expect(await checkOne(text)).toMatchObject({ status: "proved", result });
  });

  test("a value with no closed form has one on each side", async () => {
    const result = await checkOne(
      "var x: int; while (x > 0) { x += uniform_int(-3, 1); } find ert when x > 0;",
    );
    expect(result).toMatchObject({ status: "unknown", lower: "x", upper: "x + 1" });
  });

  test("a claim in pieces is proved piece by piece", async () => {
    const result = await checkOne(`var low, v, c, i: nat; var done: bool;
      while (!done) {
        v *= 2; c := 2 * c + bernoulli(1/2);
        if (v >= 5) { if (c < 5) { done := true; c += low; } else { v -= 5; c -= 5; } }
      }
      let fresh = v == 1 && c == 0 && !done;
      prove Pr(c == i) <= [fresh] / 5 + [!fresh];`);
    expect(result).toMatchObject({ status: "proved", rule: "case-split" });
  });
});
