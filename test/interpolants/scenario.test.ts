import { expect, test } from "vitest";
import { check, checkOne } from "../support/check";

const PARABOLAS = `var x, y: real;
  let phi = x^2 + y^2 <= 4 && y >= x^2;
  let psi = x^2 + y^2 <= 4 && x^2 - y >= 0.5;`;
const scenario = (text, options = "") => `${text} interpolate phi, psi with method = scenario${options};`;
const answerOf = async (text) => (await check(text)).answers[0].result;

test("the paper's first example has its sample count, and an interpolant like its own", async () => {
  const text = scenario(PARABOLAS, ", degree = 2, epsilon = 0.01, beta = 0.01");
  const answer = await answerOf(text);
  expect(answer).toMatchObject({ status: "pac", pac: { samples: 2322 }, scenario: { unknowns: 7 } });
  expect(answer.scenario.slabThickness).toBeCloseTo(4.95, 0);
  const { result } = await checkOne(text);
  expect((await checkOne(`${PARABOLAS} prove ${result} separates phi, psi;`)).status).toBe("proved");
});

test("the overlap bound of two boxes uses their exact volumes", async () => {
  const boxes =
    "var x[1..20]: real; let phi = all(i in 1..20, -0.5 <= x[i] <= 0); let psi = all(i in 1..20, -0.9 <= x[i] <= -0.4);";
  expect((await checkOne(scenario(boxes))).overlap).toEqual({ phi: 0.02, psi: 0.02 });
});

test("the overlap bound grows with the other side's volume", async () => {
  const { overlap } = await checkOne(
    scenario("var x, y: real; let phi = x^2 + y^2 <= 1; let psi = (x - 9)^2 + y^2 <= 9;"),
  );
  expect(overlap.phi).toBeGreaterThanOrEqual(0.1);
  expect(overlap.phi).toBeLessThan(0.12);
  expect(overlap.psi).toBeGreaterThanOrEqual(0.01 * (1 + 1 / 9));
});

test("a variable of one side stays out of h, and leaves no overlap bound", async () => {
  const { status, result, overlap } = await checkOne(
    scenario("var x, u: real; let phi = x^2 + u^2 <= 1; let psi = 2 <= x <= 3;"),
  );
  expect([status, overlap]).toEqual(["pac", undefined]);
  expect(result).not.toContain("u");
});

test("where the gap reaches its cap, the fit with the smallest coefficients is chosen", async () => {
  const { result } = await checkOne(
    scenario(
      "var x, y: real in [-100, 100]; let phi = x >= 50 && y < 1; let psi = x <= -50 && y < 1;",
      ", degree = 1",
    ),
  );
  expect(result).toMatch(/0\.20\d+ \* x/);
});

test("a template may hold any functions, and empty disjuncts are passed over", async () => {
  const sets =
    "var x: real in [0, 3]; var y: real in [0, 25]; let phi = y >= exp(x) + 0.5 || x > 4; let psi = y <= exp(x) - 0.5;";
  expect((await checkOne(scenario(sets, ", template = [1, y, exp(x)]"))).result).toContain("exp(x)");
});

test.each([
  ["1 <= x <= 2 && x + 1e-20 > x || 0 <= x <= 1", "3 <= x <= 4", "", /phi fills too little/],
  ["x^2 + y^2 <= 1", "y >= x^2 + 2", "", /psi has no known bound on x.*Give x a range/],
  ["x^2 + y^2 == 1", "x^2 + y^2 <= 0.5", "", /phi has no volume/],
  ["x^2 + y^2 < 0", "x^2 + y^2 <= 1", "", /phi is empty/],
  ["x^2 + y^2 <= 1", "2 <= x^2 + y^2 <= 3", ", degree = 1", /Raise the degree/],
  ["-2 <= x <= -1", "1 <= x <= 2", ", template = [1, log(x)]", /log\(x\) is undefined/],
])("says why %s and %s get no claim", async (phi, psi, options, reason) => {
  const result = await checkOne(scenario(`var x, y: real; let phi = ${phi}; let psi = ${psi};`, options));
  expect(result).toMatchObject({ status: "unknown", reason: expect.stringMatching(reason) });
});
