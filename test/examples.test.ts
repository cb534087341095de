import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { check } from "./support/check";

test.each(globSync("examples/**").sort())("%s gives the statuses that it states", async (path) => {
  const text = readFileSync(path, "utf8");
  const wanted = Array.from(text.matchAll(/\/\/ want: (\w+)/g), ([, status]) => status);
  const { results, diagnostics } = await check(text, {
    language: extname(path).slice(1),
    defaults: { timeout: 100 },
  });
  expect(wanted).not.toEqual([]);
  expect([results.map(({ status }) => status), diagnostics]).toEqual([wanted, []]);
});
