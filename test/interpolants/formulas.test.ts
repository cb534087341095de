import { expect, test } from "vitest";
import { check, checkOne } from "../support/check";

const ask = (text) => checkOne(text, { language: "pint" });
const DISC = "var x, y: real; let disc = x^2 + y^2 <= 1;";

test.each([
  ["var n, h: int; interpolate n == 2 * h, n % 4 == 3", "n % 2 == 0"],
  ["var n: nat; var s: int; interpolate s == n, s < 0", "s >= 0"],
  ["var on: bool; var t: real; interpolate on && t > 3, !on && t > 0", "on == 1"],
  ["var x, y, a: real; interpolate x == a && y == 2 * a, y != 2 * x", "y == 2 * x"],
  ["var x, y, a: real; interpolate y != 2 * x, x == a && y == 2 * a", "y != 2 * x"],
  ["var x, y, a: real; interpolate x == a && y == 2 * a, y != 2 * x with shape = inequality", /\^2 >= 0$/],
  [
    "var x, y: real; interpolate x <= 0 || y <= 0, x >= 1 && y >= 1 with shape = any",
    /^[xy] < 1 \|\| [xy] < 1$/,
  ],
])("%s gives %s", async (text, wanted) => {
  expect(await ask(text)).toMatchObject({
    status: "proved",
    result: typeof wanted === "string" ? wanted : expect.stringMatching(wanted),
  });
});

test("curved sets with too many disjuncts get a combination", async () => {
  const text = `var x, y: real in [0, 40];
    interpolate all(i in 1..11, (x - 3 * i)^2 + y^2 >= 1 || y >= 9), any(i in 1..3, (x - 3 * i)^2 + y^2 <= 1/4)`;
  expect((await ask(text)).status).toBe("proved");
});

test("integers have no volume, and their common points are integers", async () => {
  expect(await ask("var n: int in [0, 9]; interpolate n^2 >= 7, n <= 3 with epsilon = 0.2")).toMatchObject({
    status: "refuted",
    witness: { n: "3" },
  });
});

test.each([
  ["var x: real in [0, 1]; prove x^2 <= x", { status: "proved" }],
  ["var n: int; prove n^2 >= n", { status: "proved" }],
  ["var x: real in [0, 2]; prove x^2 <= x when x <= 1", { status: "proved" }],
  ["var x: real; prove x / x == 1", { status: "refuted", witness: { x: "0" } }],
  [
    "var x: real; prove cos(x) != x",
    { status: "refuted", witness: { x: "0.73908513322" }, witnessRadius: 1e-9 },
  ],
  [
    "var x: real in [0, 1]; prove x < 0 when x > 2",
    { status: "unknown", reason: expect.stringContaining("No point") },
  ],
  [`${DISC} bound 3 * x + 4 * y when disc`, { status: "proved", result: "5" }],
  [`${DISC} bound (x - 3)^2 + y^2 from below when disc`, { status: "proved", result: "4" }],
  ["var i, j: nat; bound i + j when 3 * i + 5 * j <= 17", { status: "proved", result: "5" }],
  ["var x: real; bound x when 3 * x < 1", { status: "proved", result: "1/3" }],
  [
    "var x: real; bound x when x > 0",
    { status: "unknown", reason: expect.stringContaining("no such bound") },
  ],
  [
    "var x: real in [-1, 1]; bound sqrt(x)",
    { status: "unknown", reason: expect.stringContaining("has no value") },
  ],
  [
    "var i, j, k: int; interpolate i == 0, j == i + 1, k == j + 1, k > 2",
    { status: "proved", sequence: ["i <= 0", "j <= 1", "k <= 2"] },
  ],
  [
    "var i, j: int; interpolate i == 0, j == i + 1, j > 0",
    { status: "refuted", witness: { i: "0", j: "1" } },
  ],
])("%s", async (text, wanted) => {
  expect(await ask(text)).toMatchObject(wanted);
});

test("an irrational optimum is bounded closely, with a point near it", async () => {
  const { decimal, witness } = await ask(`${DISC} bound x + y when disc`);
  expect(decimal).toBeGreaterThanOrEqual(Math.SQRT2);
  expect(decimal).toBeLessThan(Math.SQRT2 + 1e-4);
  expect(Object.keys(witness)).toEqual(["x", "y"]);
});

test.each([
  ["prove sin(2 * a) == 2 * sin(a) * cos(a)", "proved"],
  ["prove sin(a - b) == sin(a) * cos(b) - cos(a) * sin(b)", "proved"],
  ["prove sin(a - b) == sin(a) * cos(b) + cos(a) * sin(b)", "refuted"],
  [
    "prove (a + d)^2 + (b + e)^2 <= (c + f)^2 when c >= 0 && f >= 0 && a^2 + b^2 <= c^2 && d^2 + e^2 <= f^2",
    "proved",
  ],
  ["prove (a + d)^2 + (b + e)^2 <= (c + f)^2 when c >= 0 && a^2 + b^2 <= c^2 && d^2 + e^2 <= f^2", "refuted"],
  ["prove a <= 1 when 1 <= b <= 2 && b * a == sin(c)", "proved"],
  ["prove a <= 1 when 0 <= b <= 2 && b * a == b * sin(c)", "refuted"],
  ...[
    ["0.3", "proved"],
    ["0.7", "refuted"],
  ].map(([least, status]) => [
    `var x[0..7]: real; prove x[7] >= ${least} when 0.1 <= x[0] <= 0.2 && all(k in 0..6, x[k + 1] == 2.9 * x[k] * (1 - x[k]))`,
    status,
  ]),
])("%s is %s", async (query, status) => {
  expect((await ask(`var a, b, c, d, e, f: real; ${query}`)).status).toBe(status);
});

test.each([
  ["prove x > 0 with epsilon = 0.1", "option"],
  ["prove x > 0 from below", "query"],
  ["interpolate x > 0, x > 1, x < 0 when x < 9", "query"],
  ["bound x > 0", "type"],
])("%s is refused", async (query, code) => {
  expect((await check(`var x: real; ${query}`, { language: "pint" })).diagnostics).toMatchObject([{ code }]);
});
