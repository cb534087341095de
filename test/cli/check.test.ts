import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, folderWith, pinvar, PLAIN_ENVIRONMENT } from "../support/pinvar";

const SEPARATE = "var x: real;\nlet a = x > 1;\nlet b = x < 0;\ninterpolate a, b;\n";
const COIN = "var x: nat;\n{ x := x + 1; } [1/2] { skip; }\n";

function json(args, options) {
  const { stdout, status } = pinvar(["check", "--json", ...args], options);
  return { ...JSON.parse(stdout), status };
}

test("checks a folder's files once each, in order, with exit status 0", () => {
  const cwd = folderWith({
    "in/b.pint": SEPARATE,
    "in/a/c.prob": `${COIN}find wpe(x);`,
    "in/notes.txt": "?",
    "in/node_modules/d.pint": "?",
  });
  expect(json(["in", "in/b.pint"], { cwd })).toMatchObject({
    status: 0,
    results: [
      { file: join("in/a/c.prob"), line: 3, query: "find wpe(x)", status: "proved", ms: expect.any(Number) },
      { file: join("in/b.pint"), line: 4, query: "interpolate a, b", status: "proved" },
    ],
    diagnostics: [],
  });
});

test("--query asks after the file's own queries, and a refuted one gives exit status 1", () => {
  const args = [
    "--language",
    "pint",
    "--query",
    "prove x > 2 separates a, b",
    "--query",
    "prove x > 0 separates a, b;",
    "-",
  ];
  expect(json(args, { input: `\uFEFF${SEPARATE.replaceAll("\n", "\r\n")}` })).toMatchObject({
    status: 1,
    results: [
      { line: 4 },
      { line: 5, status: "refuted", witness: { x: expect.any(String) } },
      { line: 6, status: "proved" },
    ],
  });
});

test("bad files give located errors and exit status 2, and the others are still checked", () => {
  const cwd = folderWith({
    "a.pint": SEPARATE.replace("x < 0", "y < 0"),
    "b.pint": SEPARATE,
    "c.txt": "",
    "empty/.keep": "",
    "e.pint": "",
    "huge.pint": " ".repeat(7e6),
  });
  const { status, results, diagnostics } = json(
    ["a.pint", "b.pint", "c.txt", "empty", "missing.prob", "e.pint", "huge.pint"],
    { cwd },
  );
  expect(status).toBe(2);
  expect(results).toMatchObject([{ file: "b.pint", status: "proved" }]);
  expect(diagnostics[0]).toMatchObject({ file: "a.pint", line: 3, column: 9, severity: "error" });
  expect(diagnostics.map(({ code }) => code)).toEqual([
    "undeclared",
    "unknown-language",
    "no-files",
    "unreadable",
    "no-query",
    "limit",
  ]);
});

test("a file with no query gives exit status 1, even beside one that is proved", () => {
  const cwd = folderWith({ "a.pint": SEPARATE, "b.prob": COIN });
  expect(json(["."], { cwd })).toMatchObject({ status: 1, diagnostics: [{ code: "no-query" }] });
});

test("a dangling link in a folder is an error, and a cycle of links is none", () => {
  const cwd = folderWith({ "in/a.pint": SEPARATE });
  symlinkSync(".", join(cwd, "in/again"));
  for (const name of ["b.prob", "models"]) symlinkSync("gone", join(cwd, "in", name));
  expect(json(["in"], { cwd })).toMatchObject({
    status: 2,
    results: [{ status: "proved" }],
    diagnostics: ["in/b.prob", "in/models"].map((file) => ({ file: join(file), code: "unreadable" })),
  });
});

test
  .skipIf(!existsSync("/dev/full"))
  .for([
    "check a.pint",
    "check --json a.pint",
    "fmt --language pint -",
    "smt a.smt2",
    "smt --to-pint a.smt2",
    "--version",
  ])("%s fails if its output cannot be written", (call) => {
  const script =
    "(declare-fun x () Real) (assert (! (> x 1) :named a)) (assert (! (< x 0) :named b)) (check-sat) (get-interpolants a b)";
  const cwd = folderWith({ "a.pint": SEPARATE, "a.smt2": script });
  const stdio = ["pipe", openSync("/dev/full", "w"), "pipe"];
  expect(pinvar(call.split(" "), { cwd, input: SEPARATE, stdio })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Cannot write the output"),
  });
});

test("an error shows its line, and a pipe gets no control characters", () => {
  const cwd = folderWith({ "a.pint": "var x: real;\n\tlet a = wrong > 1; // \x1b[2J\n" });
  const { stdout, stderr } = pinvar(["check", "a.pint"], { cwd });
  expect(stderr).toMatch(
    /^a\.pint:2:10: error: .*\[undeclared\]\n {2}2 \| \tlet a = wrong.*\n {4}\| \t {8}\^{5}\n/,
  );
  expect(stdout + stderr).not.toContain("\x1b");
  expect(
    pinvar(["check", "a.pint"], { cwd, env: { ...PLAIN_ENVIRONMENT, FORCE_COLOR: "1" } }).stderr,
  ).toContain("\x1b[31m");
});

test("a fault is reported once, at its statement", () => {
  const input = "var x: nat;\nx := x - 1;\nfind wpe(x);\nfind wpe(2 * x);";
  const { status, results, diagnostics } = json(["--language", "prob", "-"], { input });
  expect(diagnostics).toMatchObject([
    { line: 2, column: 1, code: "leaves-type", message: expect.stringContaining("x = 0") },
  ]);
  expect(results.map((result) => result.status)).not.toContain("proved");
  expect(status).toBe(2);
});

test("answers hundreds of queries, each on its own line", () => {
  const queries = Array.from({ length: 300 }, (_, index) => `find wpe(${2 * index + 2} * x);`);
  const { results } = json(["--language", "prob", "-"], {
    input: `var x: nat; x ~ bernoulli(1/2);\n${queries.join("\n")}`,
  });
  expect(results.map(({ line, result }) => [line, result])).toEqual(
    queries.map((_, index) => [index + 2, `${index + 1}`]),
  );
});

test("files of one name get certificates and plots of their own", () => {
  const cwd = folderWith({
    "a/x.pint": `${SEPARATE}prove x > 5 separates a, b;`,
    "b/x.pint": SEPARATE.replace(/\n$/, " interpolate b, a;"),
  });
  pinvar(["check", "--certificate", "proofs", "--plot", "plots", "a", "b"], { cwd });
  const listed = (folder) => readdirSync(join(cwd, folder)).sort();
  expect([listed("proofs/a"), listed("proofs/b")]).toEqual([
    ["x.pint.4.smt2"],
    ["x.pint.4-2.smt2", "x.pint.4.smt2"],
  ]);
  expect(readFileSync(join(cwd, "proofs/a/x.pint.4.smt2"), "utf8").match(/^\(check-sat\)$/gm)).toHaveLength(
    2,
  );
  expect(readFileSync(join(cwd, "plots/a", listed("plots/a")[0]), "utf8")).toMatch(/^<svg /);
});

test("leaves no certificate of a query that is no longer proved, and those of other files alone", () => {
  const cwd = folderWith({ "x.pint": SEPARATE, "out/x.pint.9.smt2": "", "out/y.pint.9.smt2": "" });
  pinvar(["check", "--certificate", "out", "x.pint"], { cwd });
  expect(readdirSync(join(cwd, "out")).sort()).toEqual(["x.pint.4.smt2", "y.pint.9.smt2"]);
});

test.each([
  [[]],
  [["check"]],
  [["chek", "a.pint"]],
  [["check", "--timeout", "0", "a.pint"]],
  [["check", "--seed", "1.5", "a.pint"]],
  [["lsp"]],
])("the call %j is refused with exit status 2", (args) => {
  expect(pinvar(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/usage/i) });
});

test("--help and --version", () => {
  expect(pinvar(["--version"])).toMatchObject({
    status: 0,
    stdout: `${JSON.parse(readFileSync("package.json", "utf8")).version}\n`,
  });
  expect(pinvar(["check", "--help"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("--certificate"),
  });
});

test("Ctrl-C ends the process while it has workers and more to do", async () => {
  const cwd = folderWith({ "a.pint": SEPARATE });
  const child = spawn(process.execPath, [CLI, "check", "--language", "pint", "a.pint", "-"], { cwd });
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
});
