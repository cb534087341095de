import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { check } from "./support/check";

/** Every other query is proved. */
const STATUSES = {
  "bouncing-ball.pint": ["proved", "refuted"],
  "bounds.prob": ["proved", "proved", "refuted", "proved"],
  "hundred-dimensions.pint": ["pac"],
  "overlap.pint": ["refuted", "refuted"],
  "scenario.pint": ["pac"],
};

test.each(globSync("examples/**").sort())("%s is answered", async (path) => {
  const text = readFileSync(path, "utf8");
  const { results, diagnostics } = await check(text, {
    language: extname(path).slice(1),
    defaults: { timeout: 100 },
  });
  const wanted = STATUSES[basename(path)] ?? results.map(() => "proved");
  expect(wanted).not.toEqual([]);
  expect([results.map(({ status }) => status), diagnostics]).toEqual([wanted, []]);
});
