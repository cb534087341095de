import { expect, test } from "vitest";
import { format } from "../../server/src/language/syntax/format/format";
import { check } from "../support/check";

const counting = (annotations, queries) =>
  `var n, z: nat; while (n > 0) ${annotations} { n -= 1; z += 2; } ${queries}`;
const statuses = async (text) => (await check(text)).results.map(({ status }) => status);

test.each([
  ["invariant z + 2 * n", "find wpe(z);", ["proved"]],
  ["invariant z + n", "find wpe(z);", ["unknown"]],
  ["invariant z + 3 * n", "prove wpe(z) >= z + 3 * n;", ["unknown"]],
  ["invariant wpe(z): z + n", "find E(z); find ert;", ["unknown", "proved"]],
  ["invariant ert: n invariant ert <= 2 * n: 0", "find ert; prove ert <= 2*n;", ["proved", "unknown"]],
  ["invariant z + n", "find Var(z);", ["proved"]],
  ["invariant z + n", "prove E(z) < z + 2 * n + 1;", ["unknown"]],
  ["invariant z + n", "prove ert < infinity;", ["proved"]],
  ["invariant z >= 0 decreases n", "prove terminates;", ["proved"]],
  ["invariant z <= 5", "find wpe(z);", ["unknown"]],
])("`%s` with `%s`", async (annotations, queries, wanted) => {
  expect(await statuses(counting(annotations, queries))).toEqual(wanted);
});

test("an invariant is the value before the guard draws", async () => {
  const geometric = (invariant) =>
    `var p: prob; var t: nat; while (bernoulli(p)) invariant ${invariant} { t += 1; } find E(t);`;
  expect(await statuses(geometric("t + p / (1 - p)"))).toEqual(["proved"]);
  const costly =
    "var t: nat; proc go(): bool { t += 1; return bernoulli(1/2); } while (go()) invariant t + 3 { t += 1; } find E(t);";
  expect(await statuses(costly)).toEqual(["proved"]);
  expect(await statuses(geometric("t + 1 / (1 - p)"))).toEqual(["unknown"]);
});

test.each([
  ["invariant z + n", "find Var(z);", "Var(z)"],
  ["invariant E(z): z + n", "find E(z) after k;", "E(z)"],
  ["", "find E(z | z > 0) with invariant = z;", "invariant"],
  ["", "prove E(z) >= E(n) with invariant = z;", "invariant"],
])("`%s` is of no use to `%s`, and a warning says so", async (annotations, query, place) => {
  const text = counting(annotations, query);
  const { results, diagnostics } = await check(text);
  expect(results[0].status).toBe("proved");
  expect(diagnostics).toMatchObject([
    { severity: "warning", code: "unused-invariant", column: text.lastIndexOf(place) + 1 },
  ]);
});

test("a false ranking function proves nothing", async () => {
  expect(await statuses("var n: nat; while (n > 0) decreases n { n += 1; } prove terminates;")).not.toEqual([
    "proved",
  ]);
});

test("the words stay free as names", async () => {
  const text =
    "var invariant, decreases: nat; while (decreases > 0) decreases := decreases - 1; while (invariant > 0) invariant -= 1; find ert;";
  expect(await statuses(text)).toEqual(["proved"]);
});

test("two invariants for one query are an error", async () => {
  const { diagnostics } = await check(counting("invariant z invariant n", "find wpe(z);"));
  expect(diagnostics).toMatchObject([
    { code: "option", message: expect.stringContaining("another `invariant`") },
  ]);
});

test("the formatter keeps each on its line", () => {
  const text = "var n: nat;\nwhile (n > 0)\n  invariant ert: n\n  decreases n {\n  n := n - 1;\n}\n";
  expect(format(text.replace("ert: ", "ert:"), "prob").text).toBe(text);
});
