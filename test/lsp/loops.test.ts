import { afterEach, beforeEach, expect, test } from "vitest";
import { checkOne } from "../support/check";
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
  expect(hints.map(({ position }) => position.line).sort((a, b) => a - b)).toEqual([2, 3, 4, 6, 9, 10]);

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
