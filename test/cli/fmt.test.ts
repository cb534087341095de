import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, pinvar } from "../support/pinvar";

const UNTIDY = "var x:real\nlet a=x≥1 // stays\n";
const TIDY = "var x: real;\nlet a = x >= 1; // stays\n";

test("--check names the files that fmt then rewrites", () => {
  const cwd = folderWith({ "a.pint": UNTIDY, "b.pint": TIDY });
  expect(pinvar(["fmt", "--check", "."], { cwd })).toMatchObject({
    status: 1,
    stdout: "a.pint: not formatted\n",
  });
  expect(readFileSync(join(cwd, "a.pint"), "utf8")).toBe(UNTIDY);
  expect(pinvar(["fmt", "."], { cwd })).toMatchObject({ status: 0, stdout: "a.pint: formatted\n" });
  expect(readFileSync(join(cwd, "a.pint"), "utf8")).toBe(TIDY);
  expect(readdirSync(cwd).sort()).toEqual(["a.pint", "b.pint"]);
});

test("formats standard input to standard output", () => {
  expect(pinvar(["fmt", "--language", "pint", "-"], { input: UNTIDY })).toMatchObject({
    status: 0,
    stdout: TIDY,
  });
});

test("leaves alone a file with a syntax error, and one that is not UTF-8", () => {
  const files = {
    "broken.pint": Buffer.from("var   x:;"),
    "latin.pint": Buffer.from("var   x:real // é", "latin1"),
  };
  const cwd = folderWith(files);
  expect(pinvar(["fmt", "."], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/broken.pint:1:[^]*latin.pint: .*utf-8/),
  });
  for (const [name, bytes] of Object.entries(files)) expect(readFileSync(join(cwd, name))).toEqual(bytes);
});
