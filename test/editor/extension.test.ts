import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { LONG_JOB } from "../support/editor-session";
import { startVsCode } from "./code-server";
import { eventually, Workbench } from "./workbench";

const ANSWER = "z + [flip == 0] * (1 - p) / p";
const FILES = {
  "long.pint": LONG_JOB,
  "edited.prob":
    "var count, n: nat;\nwhile (n > 0) { n := n - 1; { count := count + 2; } [1/2] { skip; } }\nfind wpe(count);\n",
  "space.pint": "var x, y, z: real in [-3, 3];\ninterpolate x + y + z >= 2, x + y + z <= -2\n",
  "script.smt2":
    "(declare-const x Real)\n(assert (! (> x 2) :named A))\n(assert (! (< (* x x) 1) :named B))\n(check-sat)\n(get-interpolants A B)\n",
};

let vsCode, user, page;
const policyViolations = [];

beforeAll(async () => {
  vsCode = await startVsCode(FILES, { "pinvar.liveResults": false });
  page = vsCode.page;
  page.on("console", (message) => {
    if (/Content Security Policy.*(pinvar|style-src)/s.test(message.text()))
      policyViolations.push(message.text());
  });
  user = new Workbench(page);
  await user.command("View: Toggle Primary Side Bar Visibility");
});
beforeEach(({ onTestFailed }) => onTestFailed(() => page.screenshot({ path: ".cache/editor-failure.png" })));
afterAll(() => vsCode?.stop());

const saved = (name) => eventually(() => readFileSync(join(vsCode.workspace, name), "utf8"));

async function openWalkthrough() {
  await user.retry(async () => {
    await user.command("Welcome: Open Walkthrough");
    const entry = page.locator(".quick-input-list .monaco-list-row", { hasText: "Get started with Pinvar" });
    await entry.click({ timeout: 10_000 });
  });
  return page.locator(".getting-started-step:visible");
}

test("the walkthrough stays in view beside the example that it opens", async () => {
  const steps = await openWalkthrough();
  await user.panel.getByText("holds a probabilistic program").waitFor();
  await steps.getByText("Open Example").click();
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "duel.prob" }).click();
  await page.locator(".view-lines", { hasText: "duellists" }).waitFor();
  expect(await steps.count()).toBe(4);
  await user.command("View: Revert and Close Editor");
  await user.closeTab("Welcome");
});

test("a lens in a .pint file learns an interpolant, and the hover gives its guarantee", async () => {
  await user.open("scenario.pint");
  await user.click("Run");
  expect(await user.lens("pac").innerText()).toMatch(/pac: .*x\^2/);
  const hover = await user.hover("interpolate", "confidence");
  expect(hover).toMatch(/x\^2.*>\s0/s);
  expect(hover).toContain("2,322");
});

test("a lens in a .prob file learns an invariant, which the loop's hover shows", async () => {
  await user.open("geometric.prob");
  await user.click("Run");
  expect(await user.lens("proved").innerText()).toContain(ANSWER);
  await eventually(() => user.text()).toMatch(/\{\s*⟨.*z.*⟩/);
  await eventually(() => user.statusBar.innerText()).toContain("1 proved, 1 not run");
  await user.statusBar.click();
  await user.lens("ert = ").waitFor();
  await eventually(() => user.gutterMarks()).toEqual(["proved", "proved"]);
  expect(await user.hover("while", "Invariant")).toContain(ANSWER);
});

test("the panel typesets an invariant and explores it from a state", async () => {
  await user.click("wpe(z) = ");
  const { panel } = user;
  await panel.locator(".headline .katex .mfrac").first().waitFor();
  await eventually(() => user.plots()).toHaveLength(3);
  expect(await panel.locator(".pieces li").count()).toBe(2);

  for (const [name, value] of Object.entries({ flip: "false", z: "2", p: "3/7" })) {
    await panel.locator(`input[name=${name}]`).fill(value);
  }
  await page.keyboard.press("Enter");
  await panel.locator(".value", { hasText: "3.33333" }).waitFor();
  expect(await panel.locator(".value .formula").getAttribute("title")).toBe("10/3");

  await panel.getByText("Copy as LaTeX").click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toContain("\\frac{1 - p}{p}");
  await panel.getByText("Save samples as CSV").click();
  await user.acceptPath("geometric-samples.csv");
  await saved("loops/geometric-samples.csv").toMatch(/^p,flip,z,simulated mean/);

  await panel.locator("input[name=z]").fill("1000000");
  expect(await panel.locator("input[name=z]").evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(
    true,
  );
  await panel.getByText("Save SVG").nth(1).click();
  await user.acceptPath("geometric-histogram.svg");
  await saved("loops/geometric-histogram.svg").toMatch(/>1,?0000\d\d</);

  await panel.locator("input[name=z]").fill("<b>1</b>");
  await page.keyboard.press("Enter");
  await panel.locator(".note", { hasText: "Give z a number" }).waitFor();
  await user.closePanel();
});

test("the panel draws an interpolant, and the hover has a small plot", async () => {
  await user.open("parabolas.pint");
  await user.click("Run");
  await user.click("proved");
  await user.panel.locator(".query", { hasText: "interpolate phi, psi" }).waitFor();
  await eventually(() => user.plots()).toEqual(["phi and psi"]);
  await user.screenshot("interpolant-panel", 860);
  await user.panel.getByText("Save SVG").click();
  await user.acceptPath("parabolas-regions.svg");
  await saved("interpolants/parabolas-regions.svg").toMatch(/^<svg.*<polygon/s);
  expect(policyViolations).toEqual([]);
  await user.panel.locator("main").evaluate((main) => main.setAttribute("style", "display: none"));
  await eventually(() => policyViolations).not.toEqual([]);
  expect(await user.panel.locator("main").isVisible()).toBe(true);

  await user.closePanel();
  await user.hover("interpolate", "Guarantee", "img");
  await user.screenshot("interpolant-hover", 560);
});

test("a command writes the certificates of proved results", async () => {
  await user.command("Pinvar: Write Certificates");
  await user.acceptPath("interpolants/");
  const certificates = () =>
    readdirSync(join(vsCode.workspace, "interpolants")).filter((name) => name.endsWith(".smt2"));
  await eventually(certificates).toHaveLength(1);
  await saved(`interpolants/${certificates()[0]}`).toContain("(check-sat)");
});

test("certificates replace or remove others only when the user says so", async () => {
  const stale = join(vsCode.workspace, "interpolants/parabolas.pint.99.smt2");
  const write = async (answer) => {
    await user.command("Pinvar: Write Certificates");
    await user.acceptPath("interpolants/");
    await page
      .locator(".monaco-dialog-box", { hasText: "parabolas.pint.99.smt2" })
      .getByRole("button", { name: answer })
      .click();
  };
  writeFileSync(stale, "; Of a query that is no longer proved.");
  await write("Keep Both");
  await page.locator(".notification-toast", { hasText: "Wrote parabolas.pint-2.9.smt2" }).waitFor();
  expect(existsSync(stale)).toBe(true);
  await write("Replace");
  await eventually(() => existsSync(stale)).toBe(false);
  await user.command("Notifications: Clear All Notifications");
});

test("the title bar runs a file and shows its result, which the panel follows through typing", async () => {
  await user.open("space.pint");
  await user.lens("Run").waitFor();
  await user.titleButton("Run File");
  await user.lens("proved").waitFor();
  await user.titleButton("Show Result");
  const menus = user.panel.locator("select");
  const axes = () => menus.evaluateAll((all) => all.map(({ value }) => value));
  await eventually(axes).toEqual(["x", "y"]);
  await menus.first().selectOption("y");
  await eventually(() => user.plots()).toContain("phi and psi, projected onto y and x");

  await user.word("interpolate").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" with degree = 1", { delay: 100 });
  await user.panel.locator(".query", { hasText: "degree = 1" }).waitFor();
  await user.panel.getByText("Run again").click();
  await user.panel.locator(".status.proved").waitFor();
  await user.panel.locator(".outdated, [aria-busy=true]").first().waitFor({ state: "detached" });
  expect(await axes()).toEqual(["y", "x"]);
  await user.closePanel();
});

test("a running query can be cancelled", async () => {
  await user.open("long.pint");
  await user.click("Run");
  await user.lens("Running").waitFor();
  await eventually(() => user.statusBar.innerText()).toContain("1 running");
  await user.click("Running");
  await user.lens(/Run$/).waitFor();
  await eventually(() => user.gutterMarks()).toEqual([]);

  await user.menu("interpolate", "Run Query at Cursor");
  await user.lens("Running").waitFor();
  await user.command("Pinvar: Cancel All Queries");
  await user.lens(/Run$/).waitFor();

  await user.word("interpolate").click();
  await page.keyboard.press("Control+Alt+Enter");
  await eventually(() => user.statusBar.innerText()).toContain("1 running");
  await user.statusBar.click();
  await user.lens(/Run$/).waitFor();
});

test("a rename makes a result stale, and a new result can be written back", async () => {
  await user.open("edited.prob");
  await user.click("Run");
  await user.lens("proved").waitFor();
  await user.goTo(1, 6);
  await page.keyboard.press("F2");
  await page.locator(".rename-input:visible").fill("total");
  await page.keyboard.press("Enter");
  await user.lens("Stale").waitFor();
  expect(await user.text()).not.toContain("count");
  await eventually(() => user.gutterMarks()).toEqual(["stale"]);

  await user.click("Stale");
  await user.lens("proved").waitFor();
  await user.goTo(3, 2);
  await user.codeAction("Add the result as a prove query");
  await eventually(() => user.text()).toMatch(/prove wpe\(total\) == (total \+ n|n \+ total)/);
  await user.command("Pinvar: Run File");
  await eventually(() => user.statusBar.innerText()).toContain("2 proved");

  await user.goTo(3, 1);
  await page.keyboard.type("oops := 1; ");
  await user.editor.locator(".squiggly-error").first().waitFor();
  await eventually(() => user.statusBar.innerText()).toContain("errors");
  await eventually(() => user.gutterMarks()).not.toContain("proved");
});

test("an example opens as an untitled file, and runs", async () => {
  await user.command("Pinvar: Open Example");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "overlap.pint" }).click();
  await user.click("Run");
  expect(await user.lens("refuted").innerText()).toContain("both hold at x = ");
  expect(await user.text()).not.toContain("want:");
});

test("Enter after a finished word starts a new line, and the first save keeps the result", async () => {
  await user.word("interpolate").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("var u: real", { delay: 50 });
  // The list must open by itself: one that the user has asked for does take Enter.
  await user.suggest(["Backspace", "l"], "real");
  await page.keyboard.press("Enter");
  await page.keyboard.type("// next");
  await eventually(() => user.text()).toMatch(/var u: real\n/);

  await user.command("File: Save As...");
  await user.acceptPath(".pint", join(vsCode.workspace, "discs.pint"));
  await page.locator(".tab.active", { hasText: "discs.pint" }).waitFor();
  await user.lens("refuted").waitFor();
});

test("an SMT-LIB script converts to a .pint file that runs", async () => {
  await user.open("script.smt2");
  await user.menu(/declare-const/, "Convert SMT-LIB");
  await user.click("Run");
  expect(await user.lens("proved").innerText()).toMatch(/x.* >=? 0/);
});

test("after a crash of the server, no result stays and queries run again", async () => {
  vsCode.killLanguageServer();
  await eventually(() => user.gutterMarks()).toEqual([]);
  await user.click("Run");
  await eventually(() => user.gutterMarks()).toEqual(["proved"]);
});

test("the manual opens, and the extension's page has nothing to fetch", async () => {
  await user.command("Pinvar: Open Manual");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "The editor" }).click();
  await eventually(() =>
    user.panel
      .locator("img")
      .first()
      .evaluate((image) => image.naturalWidth),
  ).toBeGreaterThan(0);
  await user.closeTab("Preview editor.md");
  const readme = readFileSync(join(vsCode.extensionFolder(), "readme.md"), "utf8");
  expect(readme).toContain("Open Manual");
  expect(readme).not.toMatch(/]\(|npm /);
});

test("the walkthrough has ticked each step that was taken", async () => {
  const steps = await openWalkthrough();
  await eventually(() => steps.locator(".codicon.complete").count()).toBe(4);
  await user.screenshot("walkthrough");
});
