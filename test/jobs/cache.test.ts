import { expect, test } from "vitest";
import { ResultCache } from "../../server/src/jobs/cache";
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

test("the cache drops the least recently used result, and keeps no interrupted one", () => {
  const cache = new ResultCache(2);
  const result = { status: "proved", ms: 1 };
  cache.set("a", result);
  cache.set("b", result);
  cache.get("a");
  cache.set("c", result);
  cache.set("d", { status: "unknown", ms: 1, interrupted: "time" });
  expect(["a", "b", "c", "d"].filter((key) => cache.get(key))).toEqual(["a", "c"]);
});
