import { readFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { checkOne } from "../support/check";
import { EditorSession, LONG_JOB } from "../support/editor-session";

const GEOMETRIC = `var p: prob;
var flip: bool;
var z: nat;
while (flip == 0) {
  { flip := 1; } [p] { z := z + 1; }
}
find wpe(z);
`;
const ANSWER = "z + [flip == 0] * (1 - p) / p";
const FINISHED = /proved|pac|inductive|refuted|unknown/;

let session;
// A server knows a result again in any file, so each test has its own.
beforeEach(async () => {
  session = await EditorSession.start();
  await session.configure({ liveResults: false });
});
afterEach(() => session.stop());

async function run(text, language) {
  const file = session.open(text, language);
  await file.click(/Run/);
  await file.lens(FINISHED);
  return file;
}

const titles = async (file) =>
  (await file.lenses(/^(find|prove|bound|interpolate)/)).map(({ title }) => title);
const view = (target) => session.connection.sendRequest("pinvar/resultView", target);
const actions = (file, part) =>
  file.request("textDocument/codeAction", { range: file.rangeOf(part), context: { diagnostics: [] } });

describe("diagnostics", () => {
  test("follow the text, with ranges that CRLF and astral characters do not shift", async () => {
    const file = session.open("// 𝛑😀\r\nvar 𝐱: nat;\r\n𝐱 := 𝐱 + oops;\r\nfind wpe(𝐱);\r\n");
    expect(await file.diagnostics()).toMatchObject([
      { code: "undeclared", severity: 1, range: file.rangeOf("oops") },
    ]);
    file.replace("oops", "1");
    expect(await file.diagnostics()).toEqual([]);
  });

  test.each(["pint", "prob", "pgcl"])("stay inside an empty %s file", async (language) => {
    const file = session.open("", language);
    const outside = (await file.diagnostics()).filter(
      ({ range: { end } }) => end.line !== 0 || end.character !== 0,
    );
    expect([outside, await file.lenses()]).toEqual([[], []]);
  });

  test("go when the file is closed", async () => {
    const file = session.open("oops := 1;");
    expect(await file.diagnostics()).not.toEqual([]);
    file.notify("textDocument/didClose");
    await session.until(() => session.latestDiagnostics(file.text.uri).diagnostics.length === 0);
  });

  test("show a fault of the program once, at its statement", async () => {
    const file = session.open("var x: nat;\nx := x - 1;\nfind wpe(x);\nfind wpe(2 * x);");
    await file.click(/Run$/);
    await file.click(/Run$/);
    const found = await file.diagnostics((all) => all.filter(({ code }) => code === "unknown").length === 2);
    const faults = found.filter(({ code }) => code === "leaves-type");
    expect(faults).toMatchObject([
      { range: { start: { line: 1 } }, message: expect.stringContaining("x = 0") },
    ]);
  });
});

describe("a result", () => {
  test("shows in the lens, the diagnostics, and the hovers of the query and the loop", async () => {
    const file = await run(GEOMETRIC);
    expect(await titles(file)).toEqual([`✓ proved: wpe(z) = ${ANSWER}`]);
    expect(await file.diagnostics((all) => all.length > 0)).toMatchObject([{ code: "proved", severity: 3 }]);
    expect(await file.hover("find")).toContain(ANSWER);
    expect(await file.hover("find")).toContain("exact value from every initial state");
    expect(await file.hover("while")).toContain(`**Invariant:** \`${ANSWER}\``);
  });

  test("is the one that the command line gives", async () => {
    const text = readFileSync("examples/interpolants/scenario.pint", "utf8");
    expect(await (await run(text, "pint")).hover("interpolate")).toContain((await checkOne(text)).result);
  });

  test("that refutes is an error on the whole query", async () => {
    const file = await run("var x: real;\nprove x > 1 separates x >= 1, x <= 0;", "pint");
    expect(await file.diagnostics((all) => all.length > 0)).toMatchObject([
      { code: "refuted", severity: 1, range: file.rangeOf("prove x > 1 separates x >= 1, x <= 0;") },
    ]);
  });

  test("survives comments, layout and other queries", async () => {
    const file = await run(GEOMETRIC);
    file.replace("while (flip == 0)", "// Toss.\n\nwhile(flip==0)");
    file.replace("find", "find ert;\nfind");
    expect(await titles(file)).toEqual(["▶ Run", `✓ proved: wpe(z) = ${ANSWER}`]);
  });

  test("goes stale with a change of meaning, and comes back with its undo", async () => {
    const file = await run(GEOMETRIC);
    file.replace("z + 1", "z + 2");
    expect(await titles(file)).toEqual(["↻ Stale. Run again"]);
    expect(await file.diagnostics()).toEqual([]);
    expect(await file.hover("find")).not.toContain(ANSWER);
    file.replace("z + 2", "z + 1");
    expect(await titles(file)).toEqual([`✓ proved: wpe(z) = ${ANSWER}`]);
  });

  test("stays with its query when that is cut and pasted", async () => {
    const file = await run(GEOMETRIC);
    const before = await file.lenses();
    file.replace("find wpe(z);", "// cut");
    expect(await file.lenses()).toEqual([]);
    file.replace("// cut", "\nfind wpe(z);");
    expect(await file.lenses()).toEqual(before);
  });

  test("is known again after a save under a name, and after its tab was closed", async () => {
    const untitled = await run(GEOMETRIC);
    const { target } = await view((await untitled.lenses())[0].arguments[0]);
    const saved = session.open(GEOMETRIC, "prob", "vscode-vfs://github/geometric.prob");
    untitled.notify("textDocument/didClose");
    expect(await view(target)).toMatchObject({ state: "proved", target: { uri: saved.text.uri } });
    saved.notify("textDocument/didClose");
    expect(await view(target)).toBeNull();
    expect(await titles(session.open(GEOMETRIC))).toEqual([`✓ proved: wpe(z) = ${ANSWER}`]);
  });

  test("outlasts a new run that is cancelled, and a change of the timeout", async () => {
    const file = await run(LONG_JOB.replace("600", "0.1"), "pint");
    const before = await titles(file);
    file.replace("timeout = 0.1", "timeout = 600");
    await session.configure({ liveResults: false, timeout: 5 });
    expect(await titles(file)).toEqual(before);
    await file.click(/unknown/);
    await file.click(/cancel/);
    expect(await titles(file)).toEqual(before);
  });

  test("stays with its query while options are typed into it, key by key", async () => {
    const file = await run("var x: real;\ninterpolate x >= 2, x <= 1;\ninterpolate x >= 3, x <= 0;", "pint");
    const [target] = (await file.lenses())[0].arguments;
    let typed = "x <= 1";
    for (const key of " with degree = 2") {
      file.replace(typed, (typed += key));
      await file.diagnostics();
    }
    expect(await view(target)).toMatchObject({
      state: "stale",
      query: expect.stringContaining("degree = 2"),
    });
  });

  test("does not pass to a query that never ran", async () => {
    const file = await run(GEOMETRIC);
    file.replace("find wpe(z);", "prove wpe(z) >= z;");
    expect(await titles(file)).toEqual(["▶ Run"]);
    await file.click(/Run/);
    await file.lens(FINISHED);
    file.replace("prove wpe(z) >= z;", "// later");
    await file.diagnostics();
    file.replace("// later", "prove ert >= 0;");
    expect(await titles(file)).toEqual(["▶ Run"]);
  });

  test("that refutes stays among the problems as stale", async () => {
    const file = await run(GEOMETRIC.replace("find wpe(z)", "prove wpe(z) <= z"));
    file.replace("z + 1", "z + 2");
    expect(await file.diagnostics()).toMatchObject([
      { code: "stale", severity: 2, message: expect.stringContaining("refuted") },
    ]);
  });

  test("leads with the decimal of a long number", async () => {
    const file = await run(`var x: real;\nx := ${"1234567".repeat(5)} / 3^70;\nfind wpe(x);`);
    expect((await titles(file))[0]).toMatch(/wpe\(x\) ≈ 4\.93\d+, exactly \d/);
    const steps =
      "var ok: bool; var n: nat; ok := 1; n := 0; while (n < 100) { skip [0.999] ok := 0; n := n + 1; }";
    expect(await titles(await run(`${steps} find Pr(ok == 1);`))).toEqual([
      "✓ proved: Pr(ok == 1) = 0.999^100 ≈ 0.904792",
    ]);
  });

  test("that is unknown keeps its links in sight", async () => {
    await session.stop();
    session = await EditorSession.start({ isPinvarClient: true });
    const file = await run("var x: nat;\nx := x - 1;\nfind wpe(x);");
    const lenses = await file.lenses();
    expect(lenses.slice(1).map(({ title }) => title)).toEqual([
      "What to try",
      "Step through the run",
      "Run again",
    ]);
    expect(lenses[0].title.length).toBeLessThan(80);
    expect(lenses[0].tooltip.length).toBeGreaterThan(64);
  });

  test("is never shown in a file with errors", async () => {
    const file = await run(GEOMETRIC);
    file.replace("z + 1", "z + oops");
    expect(await titles(file)).toEqual([expect.stringContaining("Fix the errors")]);
    expect((await file.diagnostics()).map(({ code }) => code)).toEqual(["undeclared"]);
    await file.click(/Fix/);
    expect(session.messages).toContain("Fix the errors in this file first.");
  });

  test("gives each statement of the body its pre-expectation", async () => {
    const file = await run(GEOMETRIC);
    const hints = await file.request("textDocument/inlayHint", { range: file.rangeOf(GEOMETRIC) });
    expect(hints).toMatchObject([
      { position: file.rangeOf("(flip == 0) {").end, tooltip: expect.stringContaining("flip := 1: z\n") },
    ]);
    file.replace("{ flip := 1; }", "{\n    flip := 1;\n  }");
    const spread = await file.request("textDocument/inlayHint", { range: file.rangeOf(file.text.getText()) });
    expect(spread.map(({ position }) => position)).toEqual([
      file.rangeOf("(flip == 0) {").end,
      file.rangeOf("{\n  {").end,
      file.rangeOf("z + 1; }").end,
    ]);
    expect(spread[1].label).toBe("⟨z⟩");
  });
});

describe("a job", () => {
  test("leaves the server answering, and can be cancelled", async () => {
    const file = session.open(LONG_JOB, "pint");
    await file.click(/Run/);
    await file.lens(/Running: /);
    expect(await file.hover("x, y")).toContain("real");
    await file.click(/cancel/);
    expect(await titles(file)).toEqual(["▶ Run"]);
  });

  test("stops when its query comes to mean something else", async () => {
    const file = session.open(LONG_JOB, "pint");
    await file.click(/Run/);
    file.replace("z - 0.1", "z - 0.2");
    expect(await titles(file)).toEqual(["▶ Run"]);
  });

  test("starts from a code action, in an editor without lenses", async () => {
    const file = session.open(GEOMETRIC);
    const { command } = (await actions(file, "find")).find(({ title }) => title === "Run this query");
    await session.connection.sendRequest("workspace/executeCommand", command);
    expect((await file.lens(FINISHED)).title).toContain(ANSWER);
  });

  test("starts on save only if the settings ask for it, and keeps to their timeout", async () => {
    const file = session.open(LONG_JOB.replace(", timeout = 600", ""), "pint");
    file.notify("textDocument/didSave");
    expect(await titles(file)).toEqual(["▶ Run"]);
    await session.configure({ runOnSave: true, timeout: 0.1 });
    file.notify("textDocument/didSave");
    expect((await file.lens(FINISHED)).title).toContain("Time ran out after 0.1 s");
    await session.configure({});
  });

  test("bounds the running time of a .pgcl file that has no query", async () => {
    const file = session.open(
      "nat n;\nwhile (n > 0) { {n := n - 1} [0.5] {skip} }",
      "text",
      "file:///walk.pgcl",
    );
    await file.click(/Bound the running time/);
    expect((await file.lens(FINISHED)).title).toMatch(/proved: ert <= .*2 \* n/);
  });
});

test("each proved query has a certificate of its own, even on a shared line", async () => {
  const claims = ["x > 0", "x > 5", "x >= 1"].map((claim) => `prove ${claim} separates x >= 1, x <= 0;`);
  const file = session.open(`var x: real;\n${claims.join(" ")}`, "pint");
  const target = { uri: file.text.uri };
  await session.connection.sendRequest("workspace/executeCommand", {
    command: "pinvar.server.run",
    arguments: [target],
  });
  await file.diagnostics((all) => all.length === 3);
  expect(await session.connection.sendRequest("pinvar/certificates", target)).toMatchObject([
    { place: "2", script: expect.stringContaining("prove x > 0") },
    { place: "2-3", script: expect.stringContaining("prove x >= 1") },
  ]);
});

test("an SMT-LIB script that cannot be converted gets a located message", async () => {
  const conversion = session.connection.sendRequest("pinvar/convertSmtLib", {
    text: "\n(declare-const s String)",
  });
  await expect(conversion).rejects.toThrow(/^Line 2, column \d+: .*String/);
});

describe("writing a result back", () => {
  test.each([
    ["prob", GEOMETRIC, `prove wpe(z) == ${ANSWER};`],
    [
      "prob",
      GEOMETRIC.replace("wpe(z);", "wpe(z) when p == 1/2 && flip == 0 // fair"),
      "when p == 1/2 && flip == 0",
    ],
    ["prob", GEOMETRIC.replace("find wpe(z)", "bound ert"), "prove ert <= "],
    [
      "prob",
      GEOMETRIC.replace("while", "flip := 0;\r\nwhile").replace("wpe(z)", "Pr(flip == 1)"),
      "prove Pr(flip == 1) == 1",
    ],
    [
      "pint",
      "var x: real;\nlet far = x >= 2;\ninterpolate far, x^2 <= 1 with degree = 1;",
      " separates far, x^2 <= 1;",
    ],
  ])("adds a query that is proved in turn: %#", async (language, text, written) => {
    const file = await run(text, language);
    const { edit } = (await actions(file, /find|bound|interpolate/.exec(text)[0])).find(({ title }) =>
      title.startsWith("Add the result"),
    );
    const [{ range, newText }] = edit.changes[file.text.uri];
    expect(newText).toContain(written);
    file.replace(range, newText);
    const again = await actions(file, /find|bound|interpolate/.exec(text)[0]);
    expect(again.filter(({ title }) => title.includes("prove query"))).toEqual([]);
    await file.click(/Run$/);
    await session.until(async () => (await titles(file)).every((title) => FINISHED.test(title)));
    expect(await titles(file)).toEqual([
      expect.stringContaining("proved"),
      expect.stringContaining("proved"),
    ]);
  });

  test("is not offered for a result that is not proved", async () => {
    const file = await run(readFileSync("examples/interpolants/scenario.pint", "utf8"), "pint");
    expect((await actions(file, "interpolate")).filter(({ title }) => title.includes("prove query"))).toEqual(
      [],
    );
  });
});
