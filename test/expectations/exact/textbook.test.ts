/** Answers as a textbook prints them. */
import { expect, test } from "vitest";
import { checkOne } from "../../support/check";

test.each([
  [
    "var x: int; find wpe(5 * [x == 10] + 3 * [x == 2] + 4 * [x == -1]);",
    "4 * [x == -1] + 3 * [x == 2] + 5 * [x == 10]",
  ],
  [
    "var x, N: nat; assume x <= N; while (0 < x && x < N) { { x += 1; } [1/2] { x -= 1; } } find Pr(x == N);",
    "[N != x] * x / N + [N == x]",
  ],
  ["var x: nat; find wpe([x < 2 && x >= 2] * x + 1);", "1"],
  ["var n: nat; find wpe((2^n)^2 + 4^n);", "2 * 4^n"],
  ["var x, y: real; x ~ normal(0, 1); y ~ normal(0, 1); find E(max(x, y));", "1 / sqrt(pi)"],
  [
    "var s, t, a, b: real; assume a > 0 && b > 0; s ~ exponential(a); t ~ exponential(b); find Pr(s < t);",
    "a / (a + b)",
  ],
  ["var k, n: nat; var p: prob; k ~ binomial(n, p); find Pr(k == 1);", "n * p * (1 - p)^(n - 1)"],
  [
    "var n: nat; var top: real := 0; for (i in 1..n) { top := max(top, uniform(0, 1)); } find E(top);",
    "n / (n + 1)",
  ],
  [
    "var n, m: nat; assume m >= 1; var used: nat := 0; for (k in 1..n) { if (uniform_int(1, m) > used) { used += 1; } } find E(used);",
    "m - m * ((m - 1) / m)^n",
  ],
  [
    `var good, bad, n: nat; assume 1 <= n <= good + bad; var g: nat := good; var b: nat := bad;
     for (i in 1..n) { if (bernoulli(b / (g + b))) { b -= 1; } else { g -= 1; } } find E(bad - b);`,
    "n * bad / (good + bad)",
  ],
  ["var x: real := 0; var n: nat := 0; while (x <= 2) { x += uniform(0, 2); n += 1; } find E(n);", "exp(1)"],
  ["var x: real := 1; while (x > 1/3) { x := uniform(0, x); } find ert;", "log(3) + 1"],
  [
    "var x: nat; var y: int := x; while (true) { { y += 1; } [3/4] { y -= 1; } assert(y >= 0); } find Pr(fails);",
    "(1/3)^(x + 1)",
  ],
  [
    `var n: nat; var w: real := 1; var s: real := 0;
     for (i in 1..n) { s := choose(0, 1/2); { w *= 1 + s; } [0.6] { w *= 1 - s; } } find max E(w);`,
    "1.1^n",
  ],
  [
    "var n: nat; var h: nat := 0; for (i in 1..n) { h += bernoulli(1 / (i + 3)); } find E(h);",
    "harmonic(n + 3) - 11/6",
  ],
  ["var k: nat := poisson(4); observe(binomial(k, 1/2) == 1); find E(k);", "3"],
  [
    "var r: real; assume r > 0; var k: nat := binomial(poisson(r), 1/3); find Pr(k < 2);",
    "(r + 3) * exp(-r / 3) / 3",
  ],
  [
    `var p, q: prob; var done: bool := false;
     while (!done) { { tick(1); done := bernoulli(p); } [] { tick(2); done := bernoulli(q); } } find min ert;`,
    "[2 * p >= q] / p + [2 * p < q] * 2 / q",
  ],
  [
    "var n: nat; var t: nat := 0; for (i in 1..n) for (j in 1..n) for (k in 1..n) for (l in 1..n) t += 1; find E(t);",
    "n^4",
  ],
  [
    `var n: nat; var biased: bool := bernoulli(1/10); var heads: nat := 0;
     for (i in 1..n) { heads += bernoulli(biased ? 3/4 : 1/2); } observe(heads == n); find Pr(biased);`,
    "3^n / (9 * 2^n + 3^n)",
  ],
  [
    `var page: nat := 1; while (true) { page := page == 3 ? 1 : page + uniform_int(1, 3 - page); }
     find Pr(page == 1) after infinity;`,
    "2/5",
  ],
  [
    "var m, n: nat; assume m >= 1; for (k in 1..n) { assert(uniform_int(1, m) >= k); } find Pr(fails);",
    "1 - comb(m, n) * factorial(n) * (1 / m)^n",
  ],
  ...[13, 64].map((passes) => [
    `var p, q: prob; var x: nat := 1; for (i in 1..${passes}) { { x := 2 * x [q] x := 0 } [p] skip; } find E(x);`,
    `(2 * p * q - p + 1)^${passes}`,
  ]),
  ["var n: nat; while (n > 0) { n -= uniform_int(1, n); } find ert;", "harmonic(n)"],
])("%s", async (text, result) => expect(await checkOne(text)).toMatchObject({ status: "proved", result }));

test("a variance names the mean that is infinite", async () => {
  const { reason } = await checkOne(
    "var pot: real := 1; while (bernoulli(1/2)) { pot *= 1.5; } find Var(pot);",
  );
  expect(reason).toMatch(/pot\^2\), which is infinity/);
});

test("a binomial count has its distribution function as a sum", async () => {
  const program = "var n, k: nat; var x: nat := 0; for (i in 1..n) { x += bernoulli(1/2); }";
  const { status, result } = await checkOne(`${program} find Pr(x <= k) when k <= n;`);
  expect(status).toBe("proved");
  expect(result).toMatch(/sum\((\w) in 0\.\.k, comb\(n, \1\)/);
});
