import { describe, expect, it } from "vitest";
import { ruleFor } from "./support";

const walk = (down: string) => `var x: nat; while (x > 0) { { x := x - 1 } [${down}] { x := x + 1 } }`;
const geometric = (exit: string, body: string, more = "") =>
  `var done: bool; var x, y: nat; ${more} while (!done) { { done := 1 } [${exit}] { ${body} } }`;
const bets = `var b: nat; var c: int; while (b > 0) { { c := c + b; b := 0 } [1/2] { c := c - b; b := 2 * b } }`;
const petersburg = `var done: bool; var b: nat; var c: int;
  while (!done) { { done := 1; { c := b } [1/2] { c := -b } } [1/2] { b := 2 * b } }`;
/** With the chance 1 / (x + 1)^2 the run stays in an inner loop, so it may rise for ever. */
const lost = (dead: string) => `{ while (true) { skip }; ${dead} } [1 / (x + 1)^2] { x := x + 1 }`;

/**
 * For each rule: claims that it proves, and false claims that are inductive all the same and break just the
 * named side condition.
 */
const CASES: Record<string, { proves: string[]; refuses: Record<string, string> }> = {
  "park-induction": {
    proves: [`${walk("1/3")} prove wpe(1) <= 1`, `${walk("2/3")} prove ert <= 4 * x`],
    refuses: {
      "the invariant is negative": `${geometric("1/2", "x := 3 * x")} prove wpe(x) <= [done] * x - [!done] * x`,
      "the invariant for a running time is negative": `${walk("1/3")} prove ert <= -3 * x`,
      "the post is negative": `${walk("1/3")} prove wpe(-1) <= -1`,
      "a post of both signs has no mean": `${petersburg} prove wpe(c) <= [done] * c`,
    },
  },
  "non-negative": {
    proves: [`${walk("1/2")} prove wpe(x) == 0`, `${walk("1/3")} prove wpe(1) >= [x == 0]`],
    refuses: {
      "the post is negative": `var x: nat; while (x > 0) { skip } prove wpe(-1) == -1`,
      "a post of both signs has no mean": `${petersburg} prove wpe(c) >= [done] * c`,
      "the invariant is positive": `var x: nat; while (x > 0) { skip } prove wpe(1) >= 1`,
    },
  },
  "bounded-iterations": {
    proves: [
      `var n, x: nat; while (n > 0) { { x := 4 * x } [1/2] { x := 0 }; n := n - 1 } prove wpe(x) == x * 2^n`,
      `var n, x: nat; while (n > 0) { n ~ uniform_int(0, n - 1); x := x + 1 } prove wpe(x) >= x`,
      `var x, y: nat; while (x > 0 || y > 0) { if (x > 0) { x := x - 1 } else { y := y - 1 } } prove ert == x + y`,
    ],
    refuses: {
      "the variant has no floor": `var n: int; while (n != 0) { n := n - 1 } prove wpe(1) == 1`,
      "the variant falls by ever less": `var x: real; while (x > 0) { x := x / 2 } prove wpe(1) == 1`,
      "an inner loop raises the variant": `var n, k: nat;
        while (n > 0) { n := n - 1; k := 1; while (k > 0) { k := k - 1; n := n + 1 } } prove wpe(1) == 1`,
    },
  },
  "exponential-tail": {
    proves: [
      `${geometric("p", "x := x + 1", "var p: prob;")} prove wpe(x) == x + [!done] * (1 - p) / p`,
      `${geometric("1/2", "y := y + 1; x := x + y")} prove wpe(x) == x + [!done] * (y + 2)`,
      `var p: prob; ${walk("p")} prove ert == x / (2 * p - 1) when p > 1/2`,
      `var x, n: nat; while (0 < x && x < n) { { x := x + 1 } [1/2] { x := x - 1 } } prove ert == [x < n] * x * (n - x)`,
      `var x, m: int; while (abs(x) < m) { x ~ {x - 1: 1/2, x + 1: 1/2} } prove ert == [abs(x) < m] * (m^2 - x^2)`,
      `var x, y: nat; while (x > 0) { y := 1; while (y > 0) { y ~ bernoulli(1/2) }; { x := x - 1 } [2/3] { x := x + 1 } }
        prove wpe(1) == 1`,
      `var r, b: nat; while (r > 0) { { r := r - 1 } [r / (r + b)] { skip } } prove wpe(1) == 1`,
      `var run: nat; while (run < 2) { { run := run + 1 } [1/2] { run := 0 } } prove ert == 6 * [run == 0] + 4 * [run == 1]`,
      `var s: nat in [0, 3]; while (s != 1) { if (s == 0) { s := 3 } else { if (s == 3) { s := 2 } else { s ~ {0: 1/2, 1: 1/2} } } }
        prove ert == 6 * [s == 0] + 5 * [s == 3] + 4 * [s == 2]`,
    ],
    refuses: {
      "a variable doubles": `${bets} prove wpe(c) == c`,
      "two variables double each other": `${geometric("1/2", "x := x + y; y := x")} prove wpe(0) == [!done] * (x + y)`,
      "a copy hides the doubling": `${geometric("1/2", "y := x; x := x + y")} prove wpe(0) == [!done] * x`,
      "the invariant is exponential": `${geometric("1/2", "x := x + 1")} prove wpe(0) == [!done] * 2^x`,
      "a divisor shrinks": `var done: bool; var p: prob; while (!done) { { done := 1 } [1/2] { p := p / 2 } } prove wpe(0) == [!done] / p`,
      "the walk has no drift": `${walk("1/2")} prove wpe(x) == x`,
      "the drift has no known sign": `var p: prob; ${walk("p")} prove wpe(1) == 1`,
      "the chance to exit tends to 0": `var done: bool; var x: nat;
        while (!done) { { done := 1 } [1 / (x + 2)] { x := x + 1 } } prove wpe(0) == [!done] * (x + 1)`,
      "the ranking function takes unbounded steps": `var x: nat;
        while (x > 0) { { x := 0 } [2 / (x + 3)] { x := x + 1 } } prove wpe(0) == [x > 0] * (x + 1) * (x + 2)`,
    },
  },
  "polynomial-moments": {
    proves: [
      `var done: bool; var x: real; while (!done) { { done := 1 } [1/2] { x ~ normal(x, 2) } } prove wpe(x^2) == x^2 + 4 * [!done]`,
      `${geometric("1/2", "y := 1; while (y > 0) { { y := 0 } [1/2] { x := x + 1 } }")} prove wpe(x) == x + [!done]`,
    ],
    refuses: {
      "the size of the noise grows with the variable": `var done: bool; var x: real;
        while (!done) { { done := 1 } [1/2] { x ~ normal(x, abs(x)) } } prove wpe(0) == [!done] * x^2`,
      "the mean of an exponential draw grows with the variable": `var done: bool; var x: real; assume x > 0;
        while (!done) { { done := 1 } [1/2] { x ~ exponential(1 / (2 * x)) } } prove wpe(0) == [!done] * x`,
      "the loop never ends": `var done: bool; var x: real; while (!done) { x ~ normal(x, 1) } prove wpe(0) == [!done] * x`,
      "an inner loop runs for as long as the variable is large": `${geometric("1/2", "y := x; while (y > 0) { y := y - 1; x := x + 1 }")}
        prove wpe(0) == [!done] * x`,
    },
  },
  "bounded-invariant": {
    proves: [
      `${walk("1/2")} prove wpe(1) == 1`,
      `var x: int; while (x != 0) { x ~ {x - 1: 1/2, x + 1: 1/2} } prove wpe(1) == 1`,
      `var x: real; while (x < 10) { x ~ normal(x + 1, 2) } prove wpe(1) == 1`,
    ],
    refuses: {
      "the loop may not end": `${walk("1/3")} prove wpe(1) == 1`,
      "the chances to exit have a finite sum": `var done: bool; var x: nat;
        while (!done) { { done := 1 } [1 / (x + 2)^2] { x := x + 1 } } prove wpe(1) == 1`,
      "the distance falls in the mean but has unbounded variance": `var x: int;
        while (x > 1) { { x := -x^3 } [1 / x^2] { x := x + 1 } } prove wpe(1) == 1`,
      "the walk stands still at one state": `var x: nat;
        while (x > 0) { if (x != 1000003) { { x := x - 1 } [1/2] { x := x + 1 } } } prove wpe(1) == 1`,
      "the invariant is unbounded": `${walk("1/2")} prove wpe(x) >= x`,
      "the distance falls only in dead code, out of its type": `var x, y: nat; var b: bool;
        while (x > 0) { ${lost("b := -2 * (x + 1)^2; x := x + b")} } prove wpe(1) == [x == 0] + x / (x + 1)`,
      "the loop ends only in dead code, with a chance above 1": `var x, y: nat; var done: bool;
        while (!done) { ${lost("{ done := 1 } [(x + 1)^2] { skip }")} } prove wpe(1) == [done] + [!done] * x / (x + 1)`,
    },
  },
  "bounded-differences": {
    proves: [
      `${bets} prove wpe(c) == c + b`,
      `var t, gap, end: real; var n: nat;
        while (t < end) { gap ~ exponential(2); t := t + gap; n := n + 1 } prove wpe(n) == n + [t < end] * (2 * (end - t) + 1)`,
    ],
    refuses: {
      "only the mean of the signed difference is bounded": `${bets} prove wpe(c) <= c`,
      "the mean running time is infinite": `${walk("1/2")} prove wpe(0) == x`,
    },
  },
  contraction: {
    proves: [
      `${geometric("3/4", "x := 2 * x")} prove wpe(x) == x + [!done] * x / 2`,
      `${geometric("p", "x := 2 * x", "var p: prob;")} prove wpe(x) == [done] * x + [!done] * x * p / (2 * p - 1) when p > 1/2`,
      `${geometric("3/4", "y := y + x; x := 2 * x")} prove wpe(y) == y + [!done] * x / 2`,
      `${geometric("3/4", "x := x + 1")} prove wpe(2^x) == 2^x + [!done] * 2^x / 2`,
    ],
    refuses: {
      "the factor is 1": `${geometric("1/2", "x := 2 * x")} prove wpe(0) == [!done] * x`,
      "two terms feed each other": `${geometric("1/2", "x := x + y; y := x")} prove wpe(1) == 1 + [!done] * (x + y)`,
      "the factor is above 1": `${geometric("1/2", "x := 3 * x")} prove wpe(x) == [done] * x - [!done] * x`,
    },
  },
  "stopped-at-zero": {
    proves: [
      `var x: int; while (x != 10) { x := x + 1 } prove wpe(x) == 10 * [x <= 10]`,
      `var x: nat; while (true) { if (x > 0) { x := x - 1; tick(2) } } prove ert == 2 * x`,
      `var x, y: nat; while (x > 0) { if (x != 3) { x := x - 1; y := y + 1 } } prove wpe(y) == [x < 3] * (x + y)`,
    ],
    refuses: {
      "the invariant is positive where the loop is stuck": `var x: int; while (x != 10) { x := x + 1 } prove wpe(x) == 10`,
      "a post of both signs has no mean": `${petersburg} prove wpe(c) >= [done] * c + [!done && b == 0] * -1`,
    },
  },
  "vanishing-invariant": {
    proves: [
      `${walk("1/3")} prove wpe(1) == (1/2)^x`,
      `var p: prob; ${walk("p")} prove wpe(1) == (p / (1 - p))^x when p < 1/2`,
    ],
    refuses: {
      "the invariant tends to a positive limit": `${walk("1/3")} prove wpe(1) == (1 + (1/2)^x) / 2`,
      "the invariant is unbounded": `${walk("2/3")} prove wpe(1) == 2^x`,
    },
  },
};

describe.each(Object.entries(CASES))("%s", (rule, { proves, refuses }) => {
  it.each(proves)("proves %s", async (text) => {
    expect(await ruleFor(text)).toBe(rule);
  });

  it.each(Object.entries(refuses))("proves nothing where %s", async (_, text) => {
    expect(await ruleFor(text)).toBe("inductive");
  });
});
