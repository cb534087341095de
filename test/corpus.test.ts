/**
 * Each query of test/corpus has the status and the value that its `// want:` comment states. Its proof object withstands
 * tampering, and its answer is proved as a claim too.
 */
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { expectTamperProof } from "./kernel/tampering";
import { check } from "./support/check";
import { withAnswersAsClaims } from "./support/read-back";
import { disagreements, wantOf } from "./support/wanted";

/** The lines, by file, of the queries that are not settled yet. Any other that ends so is a lost answer. */
const OPEN = JSON.parse(readFileSync("test/corpus/open.json", "utf8"));
const UNSETTLED = ["inductive", "unknown"];

const FILES = globSync("*/*.{pint,prob}", { cwd: "test/corpus" }).sort();

const [proved, falsified] = [[], new Set()];

test.each(FILES)("%s", async (file) => {
  const text = readFileSync(`test/corpus/${file}`, "utf8");
  const { results, answers } = await check(text, {
    language: extname(file).slice(1),
    defaults: { timeout: 100 },
  });
  expect(results).toHaveLength(text.match(/\/\/ want: /g).length);
  for (const [index, result] of results.entries()) {
    const want = wantOf(text, result.line);
    const settled = want.statuses.filter((status) => !UNSETTLED.includes(status));
    const isOpen = OPEN[file]?.includes(result.line);
    const allowed = isOpen ? [...settled, ...UNSETTLED] : settled.length > 0 ? settled : want.statuses;
    expect.soft(allowed, `line ${result.line}: ${result.reason}`).toContain(result.status);
    if (want.samples) expect.soft(result.pac?.samples).toBe(Number(want.samples));
    if (want.witness || result.status === "refuted") expect.soft(result.witness).toBeDefined();
    const hasValue = result.status === "proved" && /^(find|bound)/.test(result.query);
    if (hasValue && file.endsWith(".prob") && (want.value ?? want.most ?? want.least)) {
      expect.soft(disagreements(text, answers[index].problem, result, want), result.result).toEqual([]);
    }
  }
  for (const { problem, result } of answers.filter(({ result }) => result.proof)) {
    proved.push({ problem, ...result });
    for (const field of await expectTamperProof(problem, result.proof)) falsified.add(field);
  }
  const claims = withAnswersAsClaims(text, results);
  if (!claims) return;
  const again = await check(claims, { language: extname(file).slice(1), defaults: { timeout: 100 } });
  expect(again.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  for (const { query, status } of again.results) expect.soft(status, query).toBe("proved");
});

test("most files have a proof, and the usual fields are tampered with", () => {
  expect(proved.length).toBeGreaterThan(FILES.length * 0.9);
  const usual = "result invariant interpolant termination limit floor least drift numerators".split(" ");
  expect(usual.filter((field) => !falsified.has(field))).toEqual([]);
});

test("the proofs about programs have at most two steps on average that no solver can check", () => {
  const own = proved.filter(({ problem, status }) => problem.kind === "expectation" && status === "proved");
  const unchecked = own.flatMap(({ obligations }) => obligations.filter(({ kind }) => kind !== "claim"));
  expect(unchecked.length / own.length).toBeLessThanOrEqual(2);
});
