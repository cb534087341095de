import { expect, test } from "vitest";
import { meaningKey } from "../../server/src/jobs/key";
import { analyse } from "../../server/src/language/semantics/analyse";

const keyOf = (text) => meaningKey(analyse(text, "pint").queries[0].problem);
const TEXT = "var x: real; let a = x > 1; let b = x < 0; interpolate a, b;";

test("a key ignores layout, comments and the timeout, and nothing else", () => {
  expect(keyOf(`// A remark.\n${TEXT.replaceAll("; ", ";\n\n")}`)).toBe(keyOf(TEXT));
  expect(keyOf(TEXT.replace("a, b", "a, b with timeout = 2"))).toBe(keyOf(TEXT));
  const edits = [
    TEXT,
    TEXT.replace(">", ">="),
    TEXT.replace("1", "2"),
    TEXT.replace("a, b", "a, b with seed = 2"),
  ];
  expect(new Set(edits.map(keyOf)).size).toBe(edits.length);
});

test("a key sees each term of a long formula, whether or not a let shares it", () => {
  const long = (odd) =>
    Array.from({ length: 600 }, (_, index) => `sin(x + ${index === odd ? 0.5 : index})`).join(" + ");
  const inline = (odd) => keyOf(`var x: real; interpolate abs(${long(odd)}) > 1, abs(${long(odd)}) < 1;`);
  expect(new Set([-1, 0, 300, 599].map(inline)).size).toBe(4);
  expect(keyOf(`var x: real; let s = abs(${long(-1)}); interpolate s > 1, s < 1;`)).toBe(inline(-1));
});
