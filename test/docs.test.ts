/**
 * Runs the fenced examples of the manual.
 * - `pint`, `prob`, `pgcl`: a whole file without errors. Each query is proved or pac, unless a comment on
 *   its line starts with another status. After the language, `fragment` skips it and `error=CODE` expects an error.
 * - `file=NAME` after any language saves the text for the page's transcripts.
 * - `console`: each `$ pinvar …` or `$ node …` prints what follows it, where `...` stands for anything.
 */
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../server/src/language/syntax/source";
import { check } from "./support/check";
import { CLI, folderWith, PLAIN_ENVIRONMENT } from "./support/pinvar";

for (const page of globSync(["README.md", "client/README.md", "docs/*.md"]).sort()) {
  const fences = fencesOf(readFileSync(page, "utf8"));
  const examples = fences.filter(
    ({ language, flags }) => LANGUAGES.includes(language) && !flags.has("fragment"),
  );
  const transcripts = fences.filter(({ language }) => language === "console");
  if (examples.length + transcripts.length === 0) continue;
  describe(page, () => {
    test.for(examples)("the example on line $line", expectExample);
    test.for(transcripts)("the transcript on line $line", (transcript) =>
      expectTranscript(
        transcript,
        fences.filter(({ line, flags }) => line < transcript.line && flags.has("file")),
      ),
    );
  });
}

function fencesOf(markdown) {
  return [...markdown.matchAll(/^( *)```(\S*)(.*)\n([^]*?)^\1```$/gm)].map(
    ({ 1: indent, 2: language, 3: flags, 4: body, index }) => ({
      language,
      flags: new Map(
        flags
          .trim()
          .split(/\s+/)
          .map((flag) => flag.split("=")),
      ),
      text: body.replace(new RegExp(`^${indent}`, "gm"), ""),
      line: markdown.slice(0, index).split("\n").length,
    }),
  );
}

async function expectExample({ language, flags, text }) {
  const { results, diagnostics } = await check(text, { language });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (flags.has("error")) return expect(errors.map(({ code }) => code)).toContain(flags.get("error"));
  expect(errors).toEqual([]);
  for (const { line, query, status, reason } of results) {
    const stated = /\/\/ *(proved|pac|inductive|refuted|unknown)\b/.exec(text.split("\n")[line - 1])?.[1];
    expect(stated ? [stated] : ["proved", "pac"], `${query}: ${reason}`).toContain(status);
  }
}

function expectTranscript({ text }, files) {
  const cwd = folderWith({
    "node_modules/.keep": "",
    ...Object.fromEntries(files.map(({ flags, text }) => [flags.get("file"), text])),
  });
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  symlinkSync(resolve("."), join(cwd, "node_modules/pinvar"), "junction");
  const calls = text.split(/^\$ /m).slice(1);
  expect(calls).not.toEqual([]);
  for (const call of calls) {
    const [command, ...lines] = call.split("\n");
    expect(command).toMatch(/^(pinvar|node) /);
    const script = `pinvar() { "$NODE" "$CLI" "$@"; }; node() { "$NODE" "$@"; }; exec 2>&1; ${command}`;
    const env = { ...PLAIN_ENVIRONMENT, NODE: process.execPath, CLI };
    const actual = withoutTimes(spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" }).stdout);
    const expected = withoutTimes(lines.join("\n"));
    if (!matches(actual, expected)) expect(actual, command).toBe(expected);
  }
}

function withoutTimes(output) {
  return output
    .replace(/\([\d.]+ m?s\)/g, "(time)")
    .replace(/"ms": [\d.]+/g, '"ms": 0')
    .trim();
}

function matches(actual, expected) {
  const pieces = expected.split(/\s*\.\.\.\s*/).map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${pieces.join("[^]*")}$`).test(actual);
}
