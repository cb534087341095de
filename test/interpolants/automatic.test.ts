import { describe, expect, test } from "vitest";
import { createContext } from "../../server/src/core/context";
import { solveInterpolation } from "../../server/src/synthesis/interpolants/solve";
import { holdsAt } from "../../server/src/provers/points/point-check";
import { check, checkOne } from "../support/check";
import { interpolationProblem } from "../support/problem";

const DECLARATIONS = "var x, y, u, v, t: real;";
const textOf = (phi, psi, options = "") =>
  `${DECLARATIONS} let phi = ${phi}; let psi = ${psi}; interpolate phi, psi ${options && `with ${options}`};`;
const answerOf = async (text) => (await check(text)).answers[0];

describe("proves a short inequality in the shared variables", () => {
  test.each([
    ["bounded sets", "x^2 + y^2 + u^2 <= 1", "(x - 3)^2 + (y - 3)^2 + v^2 <= 1"],
    ["unbounded sets", "y >= x^2 + u^2 + 1", "y + v^2 <= -x^2"],
    ["discs that touch", "x^2 + y^2 + u^2 <= 25", "(x - 6)^2 + (y - 8)^2 + v^2 < 25"],
    ["sets that touch at an irrational place", "x + u^2 <= pi", "x - v^2 > pi"],
    ["sets that share a corner", "x >= 0 && y >= 0", "x < 0 || y < 0"],
    ["curves", "x == cos(t) && y == sin(t)", "x == 2 * cos(u) && y == 2 * sin(u)"],
    ["thin rings", "x^2 + y^2 == 1 + u && 0 <= u <= 1e-4", "x^2 + y^2 == 1.001 + v && 0 <= v <= 1e-4"],
    [
      "an empty disjunct",
      "(x - y)^2 < -1 || (x - 3)^2 + y^2 <= 1",
      "x^2 + x * y + y^2 <= 1 || x^2 + (y + 3)^2 <= 1",
    ],
    [
      "a checkerboard",
      "(x - 1)^2 + (y - 1)^2 <= 0.5 || (x + 1)^2 + (y + 1)^2 <= 0.5",
      "(x - 1)^2 + (y + 1)^2 <= 0.5 || (x + 1)^2 + (y - 1)^2 <= 0.5",
    ],
    [
      "sets far from the origin",
      "(x - 1e6)^2 + (y - 2e6)^2 + u^2 <= 1",
      "(x - 1000002)^2 + (y - 2000001)^2 + v^2 <= 1",
    ],
    [
      "badly scaled variables",
      "(1e9 * x - 3)^2 + (y / 1e6 - 2)^2 + u^2 <= 1",
      "(1e9 * x - 5)^2 + (y / 1e6 - 4)^2 + v^2 <= 2",
    ],
    ["a wave", "y >= sin(2 * x) + 0.1 + u^2", "y <= sin(2 * x) - 0.1 - v^2"],
    ["alternating points", "x == 1 || x == 3 || x == 5 || x == 7", "x == 2 || x == 4 || x == 6"],
    ["alternating intervals", "0 <= x <= 1 || 2 <= x <= 3", "x < 0 || 1 < x < 2 || x > 3"],
  ])("%s", async (_, phi, psi) => {
    const { status, result } = await checkOne(textOf(phi, psi));
    expect(status).toBe("proved");
    expect(result).toMatch(/^.{1,60} >=? 0$/);
    expect(result).not.toMatch(/\b[uvt]\b/);
    expect((await checkOne(`${DECLARATIONS} prove ${result} separates ${phi}, ${psi};`)).status).toBe(
      "proved",
    );
  });
});

test("a proved answer carries one obligation for each side", async () => {
  const { problem, result } = await answerOf(textOf("x^2 + y^2 <= 1", "x + y >= 2"));
  expect(result.obligations.map(({ claim }) => claim.assumption)).toEqual([
    problem.phi.condition,
    problem.psi.condition,
  ]);
  expect(result.obligations[0].claim.goal).toEqual(result.result);
  expect(result.provers).not.toEqual([]);
  expect(result.samples.variables).toEqual(["x", "y"]);
  expect(result.samples.phi.every(([x, y]) => Math.hypot(x, y) < 1.001)).toBe(true);
});

test("a given template is kept to", async () => {
  const { result } = await checkOne(
    textOf(
      "0 <= x <= 3 && y >= exp(x) + 0.1",
      "0 <= x <= 3 && y <= exp(x) - 0.1",
      "template = [1, y, exp(x)]",
    ),
  );
  expect(result).toBe("y - exp(x) > 0");
});

describe("shows a common point", () => {
  test.each([
    ["far away", "y >= 1", "y <= x / 1000000", "refuted"],
    ["of open sets", "x > 0", "y > 0", "refuted"],
    ["on a curve", "x == cos(t) && y == sin(t) && 0.4 < t < 0.6", "x > y", "refuted"],
    ["where discs touch", "x^2 + (y - 1)^2 <= 1", "x^2 + (y + 1)^2 <= 1", "pac"],
    ["where discs overlap a little", "x^2 + y^2 <= 1", "(x - 1.97)^2 + y^2 <= 1", "pac"],
    [
      "in a speck",
      "x^2 + y^2 <= 1",
      "((x - 3)^2 + y^2 - 0.5) * ((x - 0.25)^2 + y^2 - 1e-14) <= 0 && -4 < x < 4 && -4 < y < 4",
      "pac",
    ],
  ])("%s", async (_, phi, psi, status) => {
    const { problem, result } = await answerOf(textOf(phi, psi));
    expect([result.status, Boolean(result.pac && result.result)]).toEqual(["refuted", status === "pac"]);
    expect((await checkOne(textOf(phi, psi, "epsilon = 0.01"))).status).toBe(status);
    for (const { condition } of [problem.phi, problem.psi])
      expect(holdsAt(condition, result.witness)).toBe(true);
  });

  test("with the share of each set that overlaps, counting no point twice", async () => {
    const { result } = await answerOf(textOf("0 <= x <= 3 || 2 <= x <= 4", "2 <= x <= 10"));
    expect(result.status).toBe("refuted");
    expect(result.overlapEstimate.phi).toBeCloseTo(0.5, 1);
    expect(result.overlapEstimate.psi).toBeCloseTo(0.25, 1);
  });
});

test.each([
  ["x^2 + y^2 <= 1", "x^2 + y^2 >= 2", "degree = 1", /share no point.*Raise the degree.*Give x a range/],
  ["x >= 1", "x <= -1", "template = [1, x^2]", /Add functions/],
])("says why %s and %s stay unknown", async (phi, psi, options, reason) => {
  expect(await checkOne(textOf(phi, psi, options))).toMatchObject({
    status: "unknown",
    reason: expect.stringMatching(reason),
  });
});

test.each([
  ["x > 0 && y > 0", "x > 1 && y > 1", "x < 0 || y < 0", "proved", undefined],
  ["x > 2", "x > 1", "x < 0", "refuted", /satisfies phi, and the condition is false/],
  ["x > -1", "x > 1", "x < 0", "refuted", /satisfies psi, and the condition is true/],
  ["log(x) > 0", "x > 2", "x < 0", "refuted", /satisfies psi, and the condition is undefined/],
  ["y > 0", "x > 1 && y > 1", "x < 0", "unknown", /mentions y/],
])("prove %s separates %s, %s", async (condition, phi, psi, status, reason) => {
  const result = await checkOne(`${DECLARATIONS} prove ${condition} separates ${phi}, ${psi};`);
  expect([result.status, result.reason]).toEqual([status, reason && expect.stringMatching(reason)]);
});

test("says where two curves come too close to tell, before it asks the dear provers", async () => {
  const problem = interpolationProblem(textOf("y == (cos(x) - x)^2", "y <= 0"));
  const offer = ({ reason }) => {
    throw new Error(reason);
  };
  await expect(solveInterpolation(problem, createContext(problem.options, { offer }))).rejects.toThrow(
    /^Near x = 0.739.*Neither a common point nor a gap/,
  );
});
