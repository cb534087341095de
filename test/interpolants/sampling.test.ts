import fc from "fast-check";
import { expect, test } from "vitest";
import { compileCondition } from "../../server/src/algebra/compile";
import { all } from "../../server/src/algebra/condition";
import { createContext } from "../../server/src/core/context";
import { pacTestOf } from "../../server/src/synthesis/interpolants/covers";
import { regionsOf } from "../../server/src/provers/points/region";
import { samplePool } from "../../server/src/synthesis/interpolants/sample-pool";
import { bySide } from "../../server/src/core/sides";
import { interpolationProblem } from "../support/problem";

const contextOf = (seed) => createContext({ seed, timeout: Infinity });

async function samplerOf(formula, seed) {
  const problem = interpolationProblem(`var x, y, z: real; interpolate ${formula}, 0 <= x <= 1;`);
  const { samplers } = await pacTestOf(
    problem,
    bySide((side) => regionsOf(problem[side])),
    contextOf(seed),
  );
  return samplers.phi[0];
}

/** Pearson's statistic on a 5 by 5 grid, for a map that takes the uniform distribution to that on the unit square. */
function chiSquared(sampler, toSquare) {
  const counts = new Array(25).fill(0);
  for (let drawn = 0; drawn < 5000; drawn++) {
    const [u, v] = toSquare(...sampler.draw());
    counts[5 * Math.floor(5 * u) + Math.floor(5 * v)]++;
  }
  return counts.reduce((total, count) => total + (count - 200) ** 2 / 200, 0);
}

/** Exceeded once in a million times, with 24 degrees of freedom. */
const CRITICAL = 72.3;
const turn = (x, y) => Math.atan2(y, x) / (2 * Math.PI) + 0.5;

test("samples of a ring are uniform, however thin it is", async () => {
  const property = fc.asyncProperty(
    fc.nat(),
    fc.integer({ min: -9, max: 9 }),
    fc.constantFrom(0, 0.5, 0.97, 0.999),
    async (seed, centre, inner) => {
      const sampler = await samplerOf(`${inner} <= (x - ${centre})^2 + (y / 100)^2 <= 1`, seed);
      const toSquare = (x, y) => [
        ((x - centre) ** 2 + (y / 100) ** 2 - inner) / (1 - inner),
        turn(x - centre, y / 100),
      ];
      expect(chiSquared(sampler, toSquare)).toBeLessThan(CRITICAL);
    },
  );
  await fc.assert(property, { numRuns: 12 });
});

test.each([
  ["a box", "0 <= x <= 2 && 5 < y < 6", (x, y) => [x / 2, y - 5]],
  ["a cusp", "0 <= x <= 1 && 0 <= y <= x^30", (x, y) => [x ** 31, y / x ** 30]],
  ["a thin diagonal", "0 <= x <= 1 && 0 <= y - x <= 0.001", (x, y) => [x, 1000 * (y - x)]],
  ["a tilted square", "0 <= x + y <= 1 && 0 <= x - y <= 1", (x, y) => [x + y, x - y]],
  [
    "a ball",
    "x^2 + y^2 + z^2 <= 1",
    (x, y, z) => [Math.hypot(x, y, z) ** 3, (1 + z / Math.hypot(x, y, z)) / 2],
  ],
])("samples of %s are uniform", async (_, formula, toSquare) => {
  expect(chiSquared(await samplerOf(formula, 1), toSquare)).toBeLessThan(CRITICAL);
});

test("the uniformity test notices a density that is a little off", async () => {
  expect(
    chiSquared(await samplerOf("0 <= x <= 1 && 0 <= y <= 1", 1), (x, y) => [x ** 1.2, y]),
  ).toBeGreaterThan(CRITICAL);
});

test("the regions of a formula hold the same points as the formula, each within its box", () => {
  const atom = fc.constantFrom("x < 1", "x * y >= 1", "x^2 + y^2 <= 4", "y != x", "log(x) > y", "abs(y) > 2");
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 3 },
      atom,
      tie("formula").map((inner) => `!(${inner})`),
      fc
        .tuple(tie("formula"), fc.constantFrom("&&", "||"), tie("formula"))
        .map((parts) => `(${parts.join(" ")})`),
    ),
  }));
  const coordinate = fc.integer({ min: -12, max: 12 }).map((quarters) => quarters / 4);
  const property = fc.property(
    formula,
    fc.array(fc.tuple(coordinate, coordinate), { minLength: 10 }),
    (text, points) => {
      const { phi } = interpolationProblem(
        `var x, y: real in [-3, 3]; interpolate ${text} && x + y < 9, x > 0;`,
      );
      const regions = regionsOf(phi);
      for (const point of points) {
        const holders = regions.filter(({ comparisons }) =>
          compileCondition(all(comparisons), phi.variables)(point),
        );
        expect(holders.length > 0).toBe(compileCondition(phi.condition, phi.variables)(point));
        for (const { box } of holders)
          expect(box.every(({ low, high }, place) => low <= point[place] && point[place] <= high)).toBe(true);
      }
    },
  );
  fc.assert(property, { numRuns: 60 });
});

test("points are found on a curve that no equality solves for a variable", () => {
  const problem = interpolationProblem(
    "var x, y, z: real; interpolate x^2 + y^2 + z^2 == 4 && x * y * z == 1, x > 9;",
  );
  const [{ points }] = samplePool(
    bySide((side) => regionsOf(problem[side])),
    contextOf(1),
  ).phi;
  expect(points.length).toBeGreaterThan(50);
  for (const [x, y, z] of points)
    expect(Math.hypot(Math.hypot(x, y, z) - 2, x * y * z - 1)).toBeLessThan(1e-8);
});
