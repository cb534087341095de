import { expect, test } from "vitest";
import { problemKey } from "../../server/src/jobs/key";
import { analyse } from "../../server/src/semantics/analyse";

const keyOf = (text) => problemKey(analyse(text, "pint").queries[0].problem);
const TEXT = "var x: real; let a = x > 1; let b = x < 0; interpolate a, b;";

test("a key ignores layout and comments, and nothing else", () => {
  expect(keyOf(`// A remark.\n${TEXT.replaceAll("; ", ";\n\n")}`)).toBe(keyOf(TEXT));
  const edits = [
    TEXT,
    TEXT.replace(">", ">="),
    TEXT.replace("1", "2"),
    TEXT.replace("a, b", "a, b with seed = 2"),
  ];
  expect(new Set(edits.map(keyOf)).size).toBe(edits.length);
});
