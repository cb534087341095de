/** Loops, live results, failing runs, tests, the panel's controls and completion. */
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startVsCode } from "./code-server";
import { eventually, Workbench } from "./workbench";

const FILES = {
  "link.prob": `// Packets over a lossy link. Each is sent until it gets through.
var p: prob;
var packets, sent: nat;
var through: bool;

while (packets > 0) {
  through := false;
  while (!through) {
    sent := sent + 1;
    through ~ bernoulli(p);
  }
  packets := packets - 1;
}

find E(sent);
find ert;
`,
  "wrong.prob":
    "var n, z: nat;\nwhile (n > 0) invariant z + n {\n  n := n - 1;\n  z := z + 2;\n}\nfind wpe(z);\n",
  "buffer.prob": `// A buffer with room for two, and three arrivals.
var used: nat := 0;
var left: nat := 3;

while (left > 0) {
  used += bernoulli(1/2);
  assert(used <= 3);
  assert(used <= 2);
  left -= 1;
}

prove safe;
`,
  "claims.prob": "var x: nat;\nx ~ uniform_int(0, 2);\nprove wpe(x) == 1;\nprove wpe(x) >= 2;\n",
  "dice.prob": "var a, b: nat;\na ~ uniform_int(1, 6);\nb ~ uniform_int(1, 6);\nfind distribution(a + b);\n",
  "horizon.prob": "var x: real;\nwhile (true) { x := x / 2 + bernoulli(1/2); }\nfind E(x) after n;\n",
  "game.prob": "var x: nat;\n{ x := 1; } [] { x ~ uniform_int(0, 4); }\nfind max E(x);\n",
  "growth.prob":
    "var x: real := 1;\nvar go: bool := true;\nvar k: nat := 0;\nwhile (go) { k += 1; x := x + 1 / (k^2 + 1); go ~ bernoulli(1/2); }\nfind E(x);\n",
  "polar.prob": "x = 0\nwhile true:\n    x = x + 2 {1/2} x\nend\n",
};

let vsCode, user, page, panel;

beforeAll(async () => {
  vsCode = await startVsCode(FILES);
  page = vsCode.page;
  user = new Workbench(page);
  panel = user.panel;
  await user.command("View: Toggle Primary Side Bar Visibility");
});
beforeEach(({ onTestFailed }) => onTestFailed(() => page.screenshot({ path: ".cache/editor-failure.png" })));
afterAll(() => vsCode?.stop());

async function showResultOf(name) {
  await user.open(name);
  await user.click(/Run$/);
  await user.click(/proved:|unknown:/);
}

test("every loop has a lens and a hover, for the query that the user picks", async () => {
  await user.open("link.prob");
  await user.click("Find the invariant");
  await eventually(() => user.lenses("Invariant:")).toHaveLength(2);
  expect(await user.hover("while", "Why it ends")).toContain("packets");
  await user.click("▾");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "find ert" }).click();
  await user.lens("proved: ert").waitFor();
  await eventually(async () => (await user.lenses("Invariant:"))[0]).toMatch(/^(?!.*sent)Invariant/);
  await user.command("Pinvar: Choose the Query");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "find E(sent)" }).click();
  await eventually(async () => (await user.lenses("Invariant:"))[0]).toMatch(/sent/);
});

test("the panel's outline links to each loop, and its plots move by keyboard", async () => {
  await user.click("Invariant:");
  await eventually(() => user.plots()).toHaveLength(3);
  await user.screenshot("invariant-panel", 1290);
  await panel.locator(".outline button", { hasText: "while (!through)" }).press("Enter");
  await page.locator(".statusbar-item", { hasText: "Ln 8," }).waitFor();

  const [slider, box] = [panel.getByLabel("Slide packets"), panel.locator("input[name=packets]")];
  const [packets, value] = [
    Number(await box.inputValue()),
    await panel.locator(".value").first().innerText(),
  ];
  await slider.press("ArrowRight");
  await eventually(() => box.inputValue()).toBe(`${packets + 1}`);
  await eventually(() => panel.locator(".value").first().innerText()).not.toBe(value);
  await panel.locator("[aria-busy=false]").waitFor();

  const plot = panel.locator("figure img").first();
  const ticks = () =>
    plot.evaluate(({ src }) =>
      decodeURIComponent(src)
        .match(/>[-\d.]+</g)
        .join(""),
    );
  const start = await ticks();
  for (const key of ["+", "+"]) await plot.press(key);
  const zoomed = await ticks();
  for (const key of Array(5).fill("ArrowRight")) await plot.press(key);
  expect(new Set([start, zoomed, await ticks()]).size).toBe(3);
  await plot.press("0");
  expect(await ticks()).toBe(start);
  await plot.dragTo(plot, { sourcePosition: { x: 300, y: 150 }, targetPosition: { x: 100, y: 60 } });
  expect(await ticks()).not.toBe(start);
  await panel.getByLabel("Reset the view").first().click();
  expect(await ticks()).toBe(start);
  await user.closePanel();
});

test("a proof is recorded on the loops", async () => {
  await user.goTo(15, 2);
  await user.codeAction("Record the proof on the loops");
  await eventually(async () => (await user.text()).match(/invariant E\(sent\):/g)).toHaveLength(2);
  await user.titleButton("Run File");
  await eventually(() => user.statusBar.innerText()).toContain("2 proved");
});

test("an invariant that is not inductive shows its failing state, and the answer follows the typing", async () => {
  await user.open("wrong.prob");
  await user.click(/Run$/);
  await eventually(() => user.text()).toMatch(/✗ from n = \d+, z = \d+/);
  const top = async () => (await user.word("find").boundingBox()).y;
  const before = await top();
  await user.goTo(2, 29);
  await page.keyboard.type("2 * ", { delay: 50 });
  await user.lens("proved").waitFor();
  expect(await top()).toBe(before);
});

test("each assert has its verdict, and the failing run can be stepped through", async () => {
  await user.open("buffer.prob");
  await user.click(/Run$/);
  await user.lens("no run fails here").waitFor();
  await eventually(() => user.lenses("refuted")).toHaveLength(2);
  await user.click("Step through the run");
  const shows = (note) => eventually(() => user.inlineNotes()).toEqual([expect.stringMatching(note)]);
  await shows(/used = 3.*fails here/);
  await user.screenshot("failing-run", 380);
  for (const key of ["ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await shows(/used = 2/);
  await page.keyboard.press("ArrowDown");
  await shows(/used = 3.*before this/);
  await page.keyboard.press("Escape");
  await eventually(() => user.inlineNotes()).toEqual([]);
  await user.goTo(12, 1);
  await user.command("Pinvar: Step Through");
  await shows(/fails here/);
});

test("the panel draws a distribution, a horizon, a policy and proved bounds", async () => {
  await showResultOf("dice.prob");
  await eventually(() => user.plots()).toContain("The exact distribution from this state");
  await user.closePanel();
  await showResultOf("horizon.prob");
  await eventually(() => user.plots()).toContainEqual(expect.stringContaining("after n iterations"));
  await user.closePanel();
  await showResultOf("game.prob");
  await panel.locator(".outline li", { hasText: /Policy.*right/is }).waitFor();
  await user.closePanel();
  await showResultOf("growth.prob");
  await panel.locator(".value", { hasText: "proved upper bound" }).waitFor();
  await user.closePanel();
});

test("a Polar file is asked the obvious question", async () => {
  await user.open("polar.prob");
  await user.click("Find E(x) after n");
  expect(await user.lens("proved").innerText()).toMatch(/= n after n$/);
});

test("completion opens after `with` and after `method =`", async () => {
  await user.open("dice.prob");
  await user.goTo(5, 1);
  await page.keyboard.type("find ert with", { delay: 50 });
  await user.suggest(["Space"], "method");
  expect(await user.suggestions("method")).not.toContain("sin");
  await page.keyboard.type("meth", { delay: 50 });
  await eventually(() => user.suggestions("method")).toEqual(["method"]);
  await page.keyboard.press("Tab");
  expect(await user.suggestions("auto")).toEqual(["auto", "model_tree", "soft_tree"]);
  await page.keyboard.press("Escape");
  await user.command("File: Revert File");
});

test("the Test Explorer lists the claims of files that are not open, and runs one or all", async () => {
  await user.command("Testing: Focus on Test Explorer View");
  const rows = page.locator(".test-explorer .monaco-list-row");
  const row = (text) => rows.filter({ hasText: text });
  // The tree redraws its rows while files are still being found.
  await user.retry(async () => {
    const [claim, timeout] = [row("wpe(x) == 1"), 10_000];
    if ((await claim.count()) === 0) await row("claims.prob").click({ timeout });
    await claim.hover({ timeout });
    await claim.getByRole("button", { name: "Run Test" }).click({ timeout });
  });
  await row("wpe(x) == 1").locator(".codicon-testing-passed-icon").waitFor();
  expect(await row("wpe(x) >= 2").locator(".codicon-testing-failed-icon").count()).toBe(0);
  await user.command("Test: Run All Tests");
  await row("wpe(x) >= 2").locator(".codicon-testing-failed-icon").waitFor();
  await row("parabolas.pint").locator(".codicon-testing-passed-icon").waitFor();
});
