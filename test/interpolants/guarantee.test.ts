/** PAC claims are held against the true violation, on sets so simple that it can be computed. */
import { afterEach, expect, test, vi } from "vitest";
import { compileExpression } from "../../server/src/algebra/compile";
import { createContext } from "../../server/src/core/context";
import { testOnFreshSamples } from "../../server/src/kernel/interpolation/pac";
import { samplersOf } from "../../server/src/synthesis/interpolants/covers";
import * as statistics from "../../server/src/kernel/interpolation/statistics";
import { regionsOf } from "../../server/src/provers/points/region";
import { bySide } from "../../server/src/core/sides";
import { solveInterpolation } from "../../server/src/synthesis/interpolants/solve";
import { interpolationProblem } from "../support/problem";

afterEach(() => vi.restoreAllMocks());

function cutSampleCountsToATenth() {
  for (const name of ["scenarioSampleCount", "testSampleCount"]) {
    const count = statistics[name];
    vi.spyOn(statistics, name).mockImplementation((...parameters) => Math.ceil(count(...parameters) / 10));
  }
}

const { binomialTail, chanceBounds, testSampleCount } = statistics;
const [EPSILON, BETA, SEEDS] = [0.05, 0.05, 150];

/** Two unit intervals that share a piece of the given length, at 0. */
const intervals = (overlap) =>
  `var x: real; let phi = 0 <= x <= 1; let psi = ${overlap} - 1 <= x <= ${overlap};`;

/** The chance that h > 0 is wrong about a point of phi or about one of psi, for an increasing linear h. */
function violationOf(h, overlap) {
  const [atZero, atOne] = [0, 1].map((x) => compileExpression(h, ["x"])([x]));
  expect(atOne).toBeGreaterThan(atZero);
  const root = atZero / (atZero - atOne);
  const clamp = (share) => Math.min(1, Math.max(0, share));
  return 1 - (1 - clamp(root)) * (1 - clamp(overlap - root));
}

/** The shares of seeds that give a PAC claim, and that give a false one. */
async function claimsOf(overlap, options) {
  const problem = interpolationProblem(
    `${intervals(overlap)} interpolate phi, psi with degree = 1, epsilon = ${EPSILON}, beta = ${BETA}, ${options};`,
  );
  let [made, untrue] = [0, 0];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const answer = await solveInterpolation(problem, createContext({ seed, timeout: Infinity }));
    if (answer.status !== "pac") continue;
    made++;
    if (violationOf(answer.result.left, overlap) > EPSILON) untrue++;
    else expect(answer.overlap.phi).toBeGreaterThanOrEqual(overlap);
  }
  return { made: made / SEEDS, untrue: untrue / SEEDS };
}

const SCENARIO = "method = scenario, margin = 1e-4";

test("the scenario method's false claims stay within beta", async () => {
  const slight = await claimsOf(0.005, SCENARIO);
  expect(slight.made).toBeGreaterThan(0.3);
  expect(slight.untrue).toBeLessThanOrEqual(BETA);
  expect((await claimsOf(0.052, SCENARIO)).untrue).toBeLessThanOrEqual(BETA);
});

test("with a tenth of the samples they do not", async () => {
  cutSampleCountsToATenth();
  expect((await claimsOf(0.052, SCENARIO)).untrue).toBeGreaterThan(BETA);
});

test("the default method's false claims stay within beta", async () => {
  const slight = await claimsOf(0.01, "method = auto");
  expect(slight.made).toBeGreaterThan(0.8);
  expect(slight.untrue).toBeLessThanOrEqual(BETA);
  expect((await claimsOf(0.052, "method = auto")).untrue).toBeLessThanOrEqual(BETA);
});

test.each([0, EPSILON / 4])(
  "the test on fresh samples is as strict as it says, and a tenth of it is not (expected rate %d)",
  async (expectedRate) => {
    const problem = interpolationProblem(`${intervals(0.052)} prove x > 0 separates phi, psi;`);
    const context = createContext({ seed: 1, timeout: Infinity });
    const samplers = await samplersOf(
      problem,
      bySide((side) => regionsOf(problem[side])),
      context,
    );
    const passRate = () =>
      Array.from({ length: 2000 }, () =>
        testOnFreshSamples(
          problem.separator,
          samplers,
          { epsilon: EPSILON, beta: BETA, expectedRate },
          context.deadline,
        ),
      ).filter(Boolean).length / 2000;
    expect(passRate()).toBeLessThanOrEqual(BETA);
    cutSampleCountsToATenth();
    expect(passRate()).toBeGreaterThan(BETA);
  },
);

test("sample counts come from the exact binomial tail", () => {
  expect(binomialTail(10, 0.5, 2)).toBeCloseTo(56 / 1024, 12);
  expect(testSampleCount(0.01, 1e-6, 0)).toBe(Math.ceil(Math.log(1e-6) / Math.log(0.99)));
  const count = testSampleCount(0.01, 1e-9, 40);
  expect(binomialTail(count, 0.01, 40)).toBeLessThanOrEqual(1e-9);
  expect(binomialTail(count - 1, 0.01, 40)).toBeGreaterThan(1e-9);
});

test("the bounds on a chance exclude only what would make the count unlikely", () => {
  const { low, high } = chanceBounds(300, 1000, 0.001);
  expect(binomialTail(1000, high, 300)).toBeLessThan(0.001);
  expect(1 - binomialTail(1000, low, 299)).toBeLessThan(0.001);
  expect(high - low).toBeLessThan(0.12);
});
