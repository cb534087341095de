import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { LIMITS } from "../../server/src/core/limits";
import { defaultOptions, optionRules } from "../../server/src/language/semantics/options";
import { DIAGNOSTIC_CODES } from "../../server/src/language/syntax/diagnostic";

const rows = readFileSync("docs/language.md", "utf8")
  .split("\n")
  .map((line) =>
    line
      .split("|")
      .slice(1, 3)
      .map((cell) => cell.trim().replaceAll("`", "")),
  );

it("lists every limit with its figure", () => {
  for (const { most, what } of Object.values(LIMITS))
    expect(rows).toContainEqual([most.toLocaleString("en-US"), what]);
});

it("lists every diagnostic code", () => {
  expect(rows.map(([first]) => first)).toEqual(expect.arrayContaining([...DIAGNOSTIC_CODES]));
});

it.each(["pint", "prob"])("lists every %s option with its default", (language) => {
  for (const [name, { field }] of optionRules(language)) {
    const [, shown] = rows.find(([first]) => first === name)!;
    const fallback = defaultOptions(language)[field];
    if (typeof fallback === "number") expect([name, Number(shown)]).toEqual([name, fallback]);
    else expect(shown).toMatch(typeof fallback === "string" ? fallback : /^(chosen|learned|none)$/);
  }
});
