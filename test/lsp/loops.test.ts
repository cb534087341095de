import { afterEach, beforeEach, expect, test } from "vitest";
import { check, checkOne } from "../support/check";
import { EditorSession } from "../support/editor-session";

const THREE_LOOPS = `var n, k, z: nat;
var stop: bool;
while (n > 0) {
  stop := 0;
  while (!stop) {
    { stop := 1; } [1/2] { z := z + 1; }
  }
  n := n - 1;
}
while (k > 0) {
  k := k - 1;
  z := z + 2;
}
find wpe(z);
find ert;
`;

let session;
beforeEach(async () => (session = await EditorSession.start()));
afterEach(() => session.stop());

const onLoops = async (file) => (await file.lenses(/^(while|for)$/)).map(({ title }) => title);

test("inner and later loops show their invariants, for the query that the user picks", async () => {
  const file = session.open(THREE_LOOPS);
  await file.click(/Find the invariant/);
  await file.lens(/proved/);
  expect(await onLoops(file)).toEqual([
    expect.stringMatching(/^Invariant: .*z/),
    "for “find wpe(z)” ▾",
    expect.stringMatching(/^Invariant: .*stop/),
    expect.stringMatching(/^Invariant: (z \+ 2 \* k|2 \* k \+ z)$/),
  ]);
  expect(await file.hover("while (k")).toMatch(/Invariant:.*Why it ends:.*`k`.*Rule:/s);
  const hints = await file.request("textDocument/inlayHint", { range: file.rangeOf(THREE_LOOPS) });
  expect(hints.map(({ position }) => position.line).sort((a, b) => a - b)).toEqual([2, 4, 6, 9, 10]);

  await file.click(/▾/);
  await file.click(/Find the invariant/);
  await file.lens(/proved: ert/);
  expect((await onLoops(file)).at(-1)).toBe("Invariant: k");
});

test("the panel's outline and JSON have every loop with its place", async () => {
  const file = session.open(THREE_LOOPS);
  await file.click(/Run/);
  const [target] = (await file.lens(/proved/)).arguments;
  const { loops, report } = await session.connection.sendRequest("pinvar/resultView", target);
  expect(loops.map(({ header, depth }) => [header, depth])).toEqual([
    ["while (n > 0)", 0],
    ["while (!stop)", 1],
    ["while (k > 0)", 0],
  ]);
  expect(report.outline.map(({ facts }) => facts[0].label)).toEqual(["Invariant", "Invariant", "Invariant"]);
  expect((await checkOne(THREE_LOOPS.replace("find ert;", ""))).loops).toMatchObject(
    [3, 5, 10].map((line) => ({ line, invariant: expect.stringContaining("z"), rule: expect.any(String) })),
  );
});

const actions = (file, part) =>
  file.request("textDocument/codeAction", { range: file.rangeOf(part), context: { diagnostics: [] } });

test.each([
  [
    "nested and later loops",
    THREE_LOOPS,
    /invariant wpe\(z\): [^]*invariant wpe\(z\): [^]*invariant wpe\(z\): .*\n {2}decreases k \{/,
  ],
  [
    "a for loop",
    "var n, z: nat;\nfor (i in 1..n) { z += bernoulli(1/2); }\nfind E(z);",
    /\n {2}invariant E\(z\): .*i/,
  ],
  [
    "a loop with a break",
    "var z: nat;\nwhile (true) { z += 1; if (bernoulli(1/2)) { break; } }\nfind wpe(z);",
    /invariant wpe\(z\): (z \+ 2|2 \+ z)\b/,
  ],
])(
  "the proof of %s is recorded in the text, and checked from there without learning",
  async (_, text, written) => {
    const file = session.open(text);
    await file.click(/Run/);
    const { title } = await file.lens(/proved/);
    const { edit } = (await actions(file, "find")).find(({ title }) => title.startsWith("Record"));
    for (const { range, newText } of edit.changes[file.text.uri].toReversed()) file.replace(range, newText);
    expect(file.text.getText()).toMatch(written);
    const { results, diagnostics } = await check(file.text.getText());
    expect([diagnostics, results.filter(({ status }) => status !== "proved")]).toEqual([[], []]);
    expect(title).toContain(results[0].result);
    expect(results[0].rounds ?? []).toEqual([]);
    await file.lens(/proved/);
    expect((await actions(file, "find")).map(({ title }) => title)).not.toContain(
      "Record the proof on the loops",
    );
  },
);

test("an invariant that is not inductive shows its failing state on the loop and its statements", async () => {
  const text = `var n, z: nat;
while (n > 0) invariant z + n {
  n := n - 1;
  { z := z + 1; } [1/2] { z := z + 3; }
}
find wpe(z);`;
  const file = session.open(text);
  await file.click(/Run/);
  const found = await file.diagnostics((all) => all.length > 0);
  expect(found.find(({ code }) => code === "not-inductive").range).toEqual(file.rangeOf("while (n > 0)"));
  const hints = await file.request("textDocument/inlayHint", { range: file.rangeOf(text) });
  const [n, z] = /n = (\d+), z = (\d+)/.exec(hints[0].label).slice(1).map(Number);
  expect(hints.map(({ position, label }) => [position.line, label])).toEqual([
    [1, `✗ from n = ${n}, z = ${z}`],
    [2, `n = ${n - 1}`],
    [3, `z = ${z + 1} or ${z + 3}`],
  ]);
});

test("each assert has a verdict of its own", async () => {
  const file = session.open(`var n: nat := 0;
while (n < 3) {
  n += bernoulli(1/2);
  assert(n <= 3);
  assert(n != 2);
}
assert(n == 7);
prove safe;`);
  await file.click(/Run$/);
  const verdicts = async () =>
    (await file.lenses(/^assert/))
      .map(({ title }) => /proved|refuted|unknown/.exec(title)?.[0])
      .filter(Boolean);
  await session.until(async () => (await verdicts()).length === 3);
  expect(await verdicts()).toEqual(["proved", "refuted", "proved"]);
});

test.each([
  ["an assert", "assert(n != 2);", "prove safe;", "assert(n != 2)"],
  ["a fault", "n := 1 - n;", "find wpe(n);", "n := 1 - n"],
])("the run behind %s has its steps, with the user's own variables", async (_, last, query, statement) => {
  const file = session.open(`var n: nat := 0;\nn += 1 + bernoulli(1/2);\n${last}\n${query}`);
  await file.click(/Run$/);
  const [target] = (await file.lens(/refuted|unknown/)).arguments;
  const steps = await session.connection.sendRequest("pinvar/steps", target);
  expect(steps.slice(-2)).toMatchObject([{ values: "n = 0" }, { statement, values: "n = 2" }]);
  const related = (await file.diagnostics((all) => all.length > 0)).flatMap(
    (it) => it.relatedInformation ?? [],
  );
  expect(related.at(-1).message).toBe("n = 2");
});

test("a Polar file offers the mean of its variables after n iterations", async () => {
  const file = session.open("x = 0\nwhile true:\n    x = x + 2 {1/2} x\nend\n");
  await file.click(/Find E\(x\) after n/);
  expect((await file.lens(/proved|unknown/)).title).toMatch(/proved: .* = n after n$/);
});
