import { describe, expect, test } from "vitest";
import { check } from "../support/check";

const BOXES =
  "var x[1..100]: real; let phi = all(i in 1..100, 0 <= x[i] <= 1); let psi = all(i in 1..100, 2 <= x[i] <= 3);";
const CORNERS =
  "var x[1..100]: real in [-2, 2]; let phi = all(i in 1..100, x[i] < -1 || x[i] > 1); let psi = x[1] == 0;";

async function complaintOf(text) {
  const { results, diagnostics } = await check(text);
  expect(results.every(({ status }) => status === "unknown")).toBe(true);
  return [...results.map(({ reason }) => reason), ...diagnostics.map(({ message }) => message)].join();
}

describe.each(["auto", "scenario"])("method = %s names the limit", (method) => {
  test.each([
    [BOXES, "epsilon = 1e-12", "5,000,000 samples from one disjunct"],
    [BOXES, "epsilon = 1e-300", "5,000,000 samples from one disjunct"],
    [BOXES, "degree = 50", "2,000 functions in a template"],
    [CORNERS, "degree = 1", "1,000 disjuncts"],
  ])("case %#", async (sets, option, limit) => {
    expect(await complaintOf(`${sets} interpolate phi, psi with method = ${method}, ${option};`)).toContain(
      limit,
    );
  });
});

test("a scenario program that would not fit in memory is refused", async () => {
  expect(
    await complaintOf(`${BOXES} interpolate phi, psi with method = scenario, epsilon = 1e-4;`),
  ).toContain("sampled numbers");
});
