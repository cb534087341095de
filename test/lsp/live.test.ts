import { afterEach, beforeEach, expect, test } from "vitest";
import { solveWatched } from "../../server/src/jobs/interim";
import { WorkerPool } from "../../server/src/jobs/pool";
import { analyse } from "../../server/src/language/semantics/analyse";
import { interimText } from "../../server/src/report/interim";
import { EditorSession, LONG_JOB } from "../support/editor-session";

const COUNTING = "var n, z: nat;\nwhile (n > 0) { n := n - 1; z := z + 1; }\nfind wpe(z);\nfind ert;\n";

let session;
// However slow the machine, a run counts as quick.
const PATIENT = { liveSeconds: 600 };
beforeEach(async () => {
  session = await EditorSession.start();
  await session.configure(PATIENT);
});
afterEach(() => session.stop());

const titles = async (file, on = /^find/) => (await file.lenses(on)).map(({ title }) => title);

async function run(text, language) {
  const file = session.open(text, language);
  await file.click(/Run$/);
  await file.lens(/proved|unknown/);
  return file;
}

test("a query that has run follows an edit, and one that has not stays as it is", async () => {
  const file = await run(COUNTING);
  for (const step of ["z + ", "z + 2", "z + 23"]) file.replace(/z \+ \d*/.exec(file.text.getText())[0], step);
  await file.lens(/proved: .*23 \* n/);
  expect((await titles(file))[1]).toBe("▶ Run");
});

test("a loop has one lens before, during and after a run, and while the text has an error", async () => {
  const file = session.open(COUNTING.replace("find ert;", ""));
  const counts = [(await titles(file, /^while/)).length];
  await file.click(/Find the invariant/);
  counts.push((await titles(file, /^while/)).length);
  await file.lens(/Invariant: /);
  file.replace("z + 1", "z +");
  counts.push((await titles(file, /^while/)).length);
  expect(counts).toEqual([1, 1, 1]);
});

test("a setting turns live results off", async () => {
  await session.configure({ liveResults: false });
  const [file, other] = [await run(COUNTING), await run("var x: nat; find wpe(x);")];
  file.replace("z + 1", "z + 2");
  // Once a later edit has had its live answer, this one would have had its own.
  await session.configure(PATIENT);
  other.replace("wpe(x)", "wpe(2 * x)");
  await other.lens(/proved: wpe\(2/);
  expect((await titles(file))[0]).toContain("Stale");
});

test("a query that ran out of time goes stale", async () => {
  const [file, other] = [await run(LONG_JOB.replace("600", "0.1"), "pint"), await run(COUNTING)];
  file.replace("z - 0.1", "z - 0.2");
  other.replace("z + 1", "z + 2");
  await other.lens(/proved: .*2 \* n/);
  expect(await titles(file, /^interpolate/)).toEqual(["↻ Stale. Run again"]);
});

test("a claim of a file that is not open is listed and checked as a test", async () => {
  const file = { uri: "file:///claims.prob", text: `${COUNTING}prove ert <= n;\nprove ert <= 1;` };
  const ask = (method, more) => session.connection.sendRequest(`pinvar/${method}`, { ...file, ...more });
  expect(await ask("claims")).toMatchObject([
    { text: "prove ert <= n", range: { start: { line: 4 } } },
    { text: "prove ert <= 1" },
  ]);
  expect(await Promise.all([0, 1].map((index) => ask("checkClaim", { index })))).toMatchObject([
    { status: "proved" },
    { status: "refuted", message: expect.stringContaining("fails from n = ") },
  ]);
  expect(await ask("checkClaim", { index: 0, text: "prove ert <= n;" })).toMatchObject({ status: "error" });
});

test("a query that takes a while has a simulated estimate to show", async () => {
  const problem = analyse(COUNTING, "prob").queries[0].problem;
  const sidePool = new WorkerPool({ script: new URL("../../dist/worker.js", import.meta.url), size: 1 });
  const shown = await new Promise((resolve) => {
    const neverDone = { solve: (_, { onProgress }) => new Promise(() => onProgress("searching")) };
    const onInterim = (interim) => interim.estimate && resolve(interimText(problem, interim));
    void solveWatched([neverDone, sidePool], problem, { onInterim });
  });
  await sidePool.dispose();
  const [mean, n, z] = /^simulated (\d+) ± 0 from n = (\d+), z = (\d+); searching$/
    .exec(shown)
    .slice(1)
    .map(Number);
  expect(mean).toBe(n + z);
});
