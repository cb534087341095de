/** Candidates that the test behind a PAC claim must not pass. */
import { expect, test } from "vitest";
import { createContext } from "../../server/src/core/context";
import { bySide } from "../../server/src/core/sides";
import { uniformSampler } from "../../server/src/kernel/interpolation/uniform-sampler";
import { regionsOf } from "../../server/src/provers/points/region";
import { pacTestOf } from "../../server/src/synthesis/interpolants/covers";
import { interpolationProblem } from "../support/problem";

async function pacOf(first, candidate) {
  const problem = interpolationProblem(
    `var x, y, z: real in [0, 1]; prove ${candidate} separates ${first}, x >= 0.9 && y <= 1 with epsilon = 0.1`,
  );
  const test = await pacTestOf(
    problem,
    bySide((side) => regionsOf(problem[side])),
    createContext(problem.options),
  );
  return { test, status: test.check(problem.separator)?.status };
}

test.each([
  ["x^2 + y^2 <= 0.5", "x < 0.8", "pac"],
  ["x^2 + y^2 <= 0.5", "x < 0.4", undefined],
  ["x^2 + y^2 <= z / 2", "x < 0.8 + z / 100", undefined],
  ["0.5 <= x <= 0.5 + 1e-15 && y <= 1", "x < 0.8", undefined],
])("on %s, the status of %s is %s", async (first, candidate, status) => {
  expect((await pacOf(first, candidate)).status).toBe(status);
});

test("only a box has the volume of its cover, and a point near its face is left undecided", async () => {
  const { samplers } = (await pacOf("x^2 + y^2 <= 0.5", "x < 0.8")).test;
  expect([samplers.phi[0].fillsCover, samplers.psi[0].fillsCover]).toEqual([false, true]);
  const thin = (await pacOf("0.5 <= x <= 0.5 + 1e-15 && y <= 1", "x < 0.8")).test.samplers.phi[0];
  expect(Array.from({ length: 20 }, () => thin.decideNext())).toContain(undefined);
});

test.each([0, 1 - 2 ** -53])("a point on either face is left undecided (%d)", (draw) => {
  const problem = interpolationProblem("var x: real; interpolate 0.1 <= x <= 0.3, x > 1");
  const [region] = regionsOf(problem.phi);
  expect(
    uniformSampler(
      region,
      (numbers) => numbers.fill(draw),
      createContext(problem.options).deadline,
    ).decideNext(),
  ).toBeUndefined();
});
