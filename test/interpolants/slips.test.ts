/** Answers that would be true, and yet mislead. */
import { expect, test } from "vitest";
import { summary } from "../../server/src/report/summary";
import { check, checkOne } from "../support/check";

const XY = "var x, y: real;";

test.each([
  "interpolate reach, x > 0",
  "interpolate x > 0, reach",
  "prove x > 100 separates reach, x < 0",
  "interpolate reach, 0 < x < 1 with method = scenario",
])("an empty formula is named: %s", async (query) => {
  for (const formula of ["x^2 + x + 1 <= 0", "x >= 20 && x <= 0.3", "x + y > 1 && x - y > 1 && x < 1"]) {
    expect(await checkOne(`${XY} let reach = ${formula}; ${query};`)).toMatchObject({
      status: "unknown",
      reason: expect.stringMatching(/reach is empty/),
    });
  }
});

test.each([
  ["sqrt(x - y) <= 1", /^A leaves out the points where sqrt\(x - y\) has no value, as at x = /],
  ["x - y <= 1 && log(x) < 9", /where log\(x\) has no value/],
  ["x >= y && sqrt(x - y) <= 1", /^$/],
  ["x < y || sqrt(x - y) <= 1", /^$/],
  ["(x - y) * (1 + x^2) / (1 + x^2) <= 1", /^$/],
])("a domain that cuts a set is reported: %s", async (formula, note) => {
  const result = await checkOne(`${XY} let A = ${formula}; prove x - y < 2 separates A, x - y >= 3;`);
  expect([result.status, result.reason ?? ""]).toEqual(["proved", expect.stringMatching(note)]);
});

const DISCS = `${XY} let A = x^2 + y^2 <= 1; let B = (x - 1.99)^2 + y^2 <= 1;`;

test.each([
  "epsilon = 0.01",
  "β = 1e-6",
  "method = auto",
  "method = scenario, margin = 1e-4, epsilon = 0.3, beta = 0.5",
])("with %s, the first line of a PAC answer says that the sets meet", async (option) => {
  const [{ problem, result }] = (await check(`${DISCS} interpolate A, B with ${option};`)).answers;
  expect(summary(problem, result, 30)).toMatch(/^pac: \(A and B meet\)/);
});

test.each([
  [0.94, /An epsilon of 0.[12] may allow one/],
  [0.5, /overlap too much for a PAC interpolant\.$/],
])("a larger epsilon is advised only where it helps (%d)", async (start, reason) => {
  const text = (epsilon) =>
    `${XY} interpolate 0 <= x <= 1, ${start} <= x <= ${start} + 1 with epsilon = ${epsilon};`;
  expect((await checkOne(text(0.01))).reason).toMatch(reason);
  expect((await checkOne(text(0.2))).status).toBe(start > 0.9 ? "pac" : "refuted");
});
