import { execFileSync, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { expect, test } from "vitest";

const { check } = createRequire(import.meta.url)("pinvar");
const TEXT = "var x: real; let a = x > 1; let b = x < 0;";

test("a script imports it by name, gets its results, and ends by itself", () => {
  const script = `import { check } from "pinvar";
    const report = await check(${JSON.stringify(TEXT)}, { language: "pint", file: "mine", queries: ["interpolate a, b"] });
    console.log(JSON.stringify(report));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "--eval", script], {
    encoding: "utf8",
  });
  expect(JSON.parse(output)).toMatchObject({
    results: [{ file: "mine", line: 2, status: "proved" }],
    diagnostics: [],
  });
});

test("an error in the text is a diagnostic, and one in the call is thrown", async () => {
  expect(await check("var", { language: "pint" })).toMatchObject({
    results: [],
    diagnostics: [{ severity: "error" }],
  });
  await expect(check(TEXT)).rejects.toThrow(/language/);
  await expect(check(TEXT, { language: "pint", timeout: NaN })).rejects.toThrow(/timeout/);
  await expect(check(TEXT, { language: "pint", queries: "interpolate a, b" })).rejects.toThrow(/array/);
});

test("many queries under one signal print no warning", () => {
  const script = `const { signal } = new AbortController();
    require("pinvar").check("skip", { language: "prob", queries: Array(12).fill("find ert"), signal });`;
  expect(spawnSync(process.execPath, ["--eval", script], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("a call can be cancelled", async () => {
  const controller = new AbortController();
  const checking = check(`${TEXT} interpolate a, b; interpolate b, a;`, {
    language: "pint",
    signal: controller.signal,
  });
  controller.abort();
  await expect(checking).rejects.toMatchObject({ name: "AbortError" });
});
