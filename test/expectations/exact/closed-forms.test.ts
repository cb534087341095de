/** Textbook loops. `prove Q == e` holds the learner's answer against a known formula, which the learner never sees. */
import { describe, expect, test } from "vitest";
import { check, checkOne } from "../../support/check";

const RUIN = (p) => `while (0 < x && x < N) { { x := x + 1; } [${p}] { x := x - 1; } }`;
const GEOMETRIC = "while (!done) { { done := 1; } [p] { z := z + 1; } }";
const TRIALS = "while (n > 0) { { x := x + 1; } [p] { skip; } n := n - 1; }";

const LOOPS = {
  polynomials: {
    "a second moment with continuous noise": `
      var n: nat; var x, u, w: real;
      while (n > 0) { u ~ uniform(0, 2); w ~ normal(0, 3); x := x + u + w; n := n - 1; }
      prove wpe(x^2) == (x + n)^2 + 28 * n / 3;`,
    "a duel, rational in two probabilities": `
      var p, q: prob; var on, mine: bool;
      while (on) { if (mine) { { on := 0; } [p] { mine := 0; } } else { { on := 0; } [q] { mine := 1; } } }
      prove Pr(mine) == p / (p + q - p * q) when on && mine;`,
    "Wald's identity with a die of any size": `
      var p: prob; var s, d, m: nat; var stop: bool; assume m >= 1;
      while (!stop) { d ~ uniform_int(1, m); s := s + d; stop ~ bernoulli(p); }
      prove wpe(s) == s + [!stop] * (m + 1) / (2 * p);`,
    "a branch that no simulation takes": `
      var n, z: nat;
      while (n > 0) { { z := z + 1000000000000; } [1e-12] { skip; } n := n - 1; }
      prove wpe(z) == z + n;`,
  },
  divisors: {
    "the fair gambler": `var x, N: nat; ${RUIN("1/2")} prove Pr(x == N) == x / N when x <= N && N > 0;`,
    "the gambler with any coin, the fair one included": `
      var p: prob; var x, N: nat; let r = (1 - p) / p; ${RUIN("p")}
      prove Pr(x >= N) == [p == 1/2] * x / N + [p != 1/2] * (r^x - 1) / (r^N - 1) when x < N;`,
    "Pólya's urn": `
      var r, b, n: nat; assume r + b > 0;
      while (n > 0) { { r := r + 1; } [r / (r + b)] { b := b + 1; } n := n - 1; }
      prove wpe(r^2 + r) == r * (r + 1) * (r + b + n) * (r + b + n + 1) / ((r + b) * (r + b + 1));`,
    "the first ace": `
      var aces, others: nat; var found: bool; assume aces > 0;
      while (!found) { { found := 1; } [aces / (aces + others)] { others := others - 1; } }
      prove ert == [!found] * (aces + others + 1) / (aces + 1);`,
  },
  powers: {
    "a chain with two states": `
      var a, b: prob; var rain: bool; var n: nat;
      while (n > 0) { if (rain) { rain ~ bernoulli(1 - a); } else { rain ~ bernoulli(b); } n := n - 1; }
      prove Pr(rain) == b / (a + b) + (rain - b / (a + b)) * (1 - a - b)^n;`,
    "Ehrenfest's urn": `
      var x, N, n: nat; assume x <= N && N > 0;
      while (n > 0) { { x := x - 1; } [x / N] { x := x + 1; } n := n - 1; }
      prove wpe(x) == N / 2 + (x - N / 2) * ((N - 2) / N)^n;`,
    "a run of heads": `
      var p: prob; var run, k: nat;
      while (run < k) { { run := run + 1; } [p] { run := 0; } }
      prove ert == (1 - p^k) / ((1 - p) * p^k) when run == 0;`,
    "a walk with a reflecting boundary": `
      var x, N: nat; assume x <= N;
      while (x > 0) { if (x == N) { x := x - 1; } else { { x := x + 1; } [1/3] { x := x - 1; } } }
      prove ert == 3 * x - 4 * (2^x - 1) / 2^N;`,
    "a branching process": `
      var z, j, next, n, k: nat;
      while (n > 0) {
        j := z; next := 0;
        while (j > 0) { k ~ {0: 1/4, 1: 1/4, 2: 1/2}; next := next + k; j := j - 1; }
        z := next; n := n - 1;
      }
      prove wpe(z) == z * (5/4)^n;`,
    "a generating function": `var p, s: prob; var n, x: nat; ${TRIALS} prove wpe(s^x) == s^x * (1 - p + p * s)^n;`,
    "an even number of successes": `
      var p: prob; var n, x: nat; ${TRIALS} prove Pr(x % 2 == 0) == (1 + (1 - 2 * p)^n) / 2 when x == 0;`,
    "a geometric tail": `
      var p: prob; var done: bool; var z, k: nat; ${GEOMETRIC}
      prove Pr(z >= k) == (1 - p)^k when !done && z == 0;`,
  },
  pieces: {
    "the first of three counters to run out": `
      var x, y, z: nat;
      while (x > 0 && y > 0 && z > 0) { { x := x - 1; y := y - 1; z := z - 1; } [1/2] { skip; } }
      prove ert == 2 * min(x, y, z);`,
    "a state far outside the sampled range": `
      var n, z: nat;
      while (n > 0) { if (n == 1000003) { z := z + 5; } n := n - 1; }
      prove wpe(z) == z + 5 * [n >= 1000003];`,
    "a boundary that only the model tree finds": `
      var x, y, d: int;
      while (x > 0 && y > 0) { d := 2; { x := x - d; y := y - 1; } [1/2] { skip; } }
      prove ert == [x > 0 && y > 0] * 2 * min(ceil(x / 2), y);`,
    "a test of a value just computed": `
      var x, c, d: int; while (x > 0) { d := x - 700; if (d > 0) { c := c + 1; } x := x - 1; }
      prove wpe(c) == c + max(x - 700, 0);`,
    "steps of two": `
      var x: int; while (x > 0) { { x := x - 2; } [1/3] { skip; } }
      prove ert == [x > 0] * 3 * ceil(x / 2);`,
    "a real counter": `
      var x: real; while (x >= 0) { { x := x - 1; } [1/2] { skip; } }
      prove ert == [x >= 0] * 2 * (floor(x) + 1);`,
    "a game of tennis": `
      var p: prob; var a, b: nat; let q = 1 - p;
      a := 0; b := 0;
      while (!(a >= 4 && a >= b + 2) && !(b >= 4 && b >= a + 2)) { { a := a + 1; } [p] { b := b + 1; } }
      prove Pr(a > b) == p^4 * (1 + 4 * q + 10 * q^2) + 20 * p^3 * q^3 * p^2 / (p^2 + q^2);`,
    "a die from a biased coin": `
      var p: prob; var size, roll: nat; var bit, done: bool;
      size := 1; roll := 0; done := 0;
      while (!done) {
        bit ~ bernoulli(p); size := 2 * size; roll := 2 * roll + bit;
        if (size >= 6) { if (roll < 6) { done := 1; } else { size := size - 6; roll := roll - 6; } }
      }
      prove Pr(roll == 3) == p^2 / (1 + p);`,
  },
  "several fixed points": {
    "a walk that may never return": `
      var p: prob; var x: nat; while (x > 0) { { x := x + 1; } [p] { x := x - 1; } }
      prove wpe(1) == [p <= 1/2] + [p > 1/2] * ((1 - p) / p)^x;`,
    "a chance that may be 0": `
      var q: real in [0, 1]; var done: bool; while (!done) { done ~ bernoulli(q); }
      prove wpe(1) == [done || q > 0];`,
    "doubling the bet": `
      var b: nat; var c: int;
      while (b > 0) { { c := c + b; b := 0; } [1/2] { c := c - b; b := 2 * b; } }
      prove wpe(c) == c + b;`,
    "a counter that can start past its bound": `
      var i, n: nat; while (i != n) { i := i + 1; } prove wpe(i) == [i <= n] * n;`,
  },
  "several loops": {
    "three deep": `
      var i, j, k, c: nat;
      while (i > 0) {
        j := i;
        while (j > 0) { k := j; while (k > 0) { { c := c + 1; } [1/2] { skip; } k := k - 1; } j := j - 1; }
        i := i - 1;
      }
      prove wpe(c) == c + i * (i + 1) * (i + 2) / 12;`,
    "one after another": `
      var p, q: prob; var n, x, cost: nat;
      x := 0; ${TRIALS}
      while (x > 0) { { x := x - 1; } [q] { skip; } cost := cost + 1; }
      prove wpe(cost) == cost + n * p / q;`,
  },
};

describe.each(Object.entries(LOOPS))("%s", (_, loops) => {
  test.each(Object.entries(loops))("%s", async (_, text) => {
    const { result } = (await check(text)).answers[0];
    expect(result.status, result.reason).toBe("proved");
    expect(result.rounds.at(-1).outcome).toBe("verified");
  });
});

test("twenty coin flips in one body", async () => {
  const flips = Array.from({ length: 20 }, (_, bit) => `{ z := z + ${2 ** bit}; } [p] { skip; }`).join("\n");
  const result = await checkOne(
    `var p: prob; var n, z: nat; while (n > 0) { ${flips} n := n - 1; } find wpe(z);`,
  );
  expect(result).toMatchObject({ status: "proved", result: "z + 1048575 * n * p" });
});

test("a gambler whose goal is a number", async () => {
  const result = await checkOne(
    `var p: prob; var x: nat; let N = 100; x := 50; ${RUIN("p")} find Pr(x > 0) when p < 1/2;`,
  );
  expect(result).toMatchObject({
    status: "proved",
    result: "(((1 - p) / p)^50 - 1) / (((1 - p) / p)^100 - 1)",
  });
});
