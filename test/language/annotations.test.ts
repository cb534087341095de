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
  ["invariant z >= 0 decreases n", "prove terminates;", ["proved"]],
  ["invariant z <= 5", "find wpe(z);", ["unknown"]],
])("`%s` with `%s`", async (annotations, queries, wanted) => {
  expect(await statuses(counting(annotations, queries))).toEqual(wanted);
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
