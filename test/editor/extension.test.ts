import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startVsCode } from "./code-server";
import { Workbench } from "./workbench";

let vsCode, user, page;

beforeAll(async () => {
  vsCode = await startVsCode({});
  page = vsCode.page;
  user = new Workbench(page);
  await user.command("View: Toggle Primary Side Bar Visibility");
});
beforeEach(({ onTestFailed }) => onTestFailed(() => page.screenshot({ path: ".cache/editor-failure.png" })));
afterAll(() => vsCode?.stop());

test("a lens in a .pint file learns an interpolant, and the hover gives its guarantee", async () => {
  await user.open("scenario.pint");
  await user.lens("Run").click();
  expect(await user.lens("pac").innerText()).toMatch(/pac: .*x\^2/);
  const hover = await user.hover("interpolate", "confidence");
  expect(hover).toMatch(/x\^2.* > 0/);
  expect(hover).toMatch(/2,?322/);
});

test("a lens in a .prob file learns an invariant, which the loop's hover shows", async () => {
  await user.open("geometric.prob");
  await user.lens("Run").click();
  expect(await user.lens("proved").innerText()).toContain("z + [flip == 0] * (1 - p) / p");
  expect(await user.hover("while", "proved")).toContain("z + [flip == 0] * (1 - p) / p");
  await user.screenshot("invariant-hover");
});
