/** PAC claims are held against the true violation, on sets so simple that it can be computed. */
import { expect, test } from "vitest";
import { compileCondition, compileExpression } from "../../server/src/algebra/compile";
import { createContext } from "../../server/src/core/context";
import { Deadline } from "../../server/src/core/deadline";
import { Random } from "../../server/src/core/random";
import { PacTest } from "../../server/src/kernel/interpolation/pac";
import { chanceBounds, sequentialTest } from "../../server/src/kernel/interpolation/statistics";
import { solveInterpolation } from "../../server/src/synthesis/interpolants/solve";
import { interpolationProblem } from "../support/problem";

const [EPSILON, BETA, SEEDS] = [0.05, 0.05, 80];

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

test("the default method's false claims stay within beta", async () => {
  const slight = await claimsOf(0.01, "method = auto");
  expect(slight.made).toBeGreaterThan(0.8);
  expect(slight.untrue).toBeLessThanOrEqual(BETA);
  expect((await claimsOf(0.052, "method = auto")).untrue).toBeLessThanOrEqual(BETA);
});

test("the sequential test accepts a rate just above epsilon at most as often as it says, and half of it nearly always", () => {
  const random = new Random(1);
  const acceptance = (rate, beta) =>
    Array.from({ length: 3000 }, () =>
      sequentialTest(() => random.next() >= rate, EPSILON, beta, new Deadline(Infinity)),
    ).filter(Boolean).length / 3000;
  expect(acceptance(1.01 * EPSILON, BETA)).toBeLessThanOrEqual(BETA);
  expect(acceptance(1.01 * EPSILON, 2 * BETA)).toBeGreaterThan(BETA);
  expect(acceptance(EPSILON / 2, BETA)).toBeGreaterThan(0.99);
});

async function pacTest(text, boxes = { phi: [], psi: [] }) {
  const problem = interpolationProblem(text);
  const context = createContext({ seed: 1, timeout: Infinity });
  return [
    await PacTest.of(problem, boxes, (target) => context.random.fill(target), context),
    problem.separator,
  ];
}

test("each attempt pays out of beta, so a later one needs more samples", async () => {
  const [judge, interpolant] = await pacTest(
    "var x: real; prove x > 0 separates 1 <= x <= 2, -2 <= x <= -1;",
  );
  const failureChances = Array.from({ length: 50 }, () => 0.99 ** judge.check(interpolant).pac.samples);
  expect(failureChances.reduce((a, b) => a + b)).toBeLessThan(1e-6 / 2);
});

test("the kernel refuses a false bounding box, and a variable that is not shared", async () => {
  const tilted = "0 <= x + y <= 1 && 0 <= x - y <= 1";
  const box = (high) => ({
    phi: [
      [
        { low: -1, high },
        { low: -1, high: 1 },
      ],
    ],
    psi: [],
  });
  const text = `var x, y: real; prove x + 0.001 * y < 2 separates ${tilted}, 3 <= x <= 4;`;
  expect((await pacTest(text, box(0.9)))[0]).toMatchObject({ cause: { kind: "unbounded" } });
  const [judge, interpolant] = await pacTest(text, box(1));
  expect(judge.check(interpolant)).toBeUndefined();
});

/** The answer that is put by before the dear provers start, which a timeout would leave standing. */
function beforeThoroughProofs(problem, seed) {
  let best;
  const progress = (activity) => {
    if (best && /thoroughly|common point/.test(activity)) throw best;
  };
  const context = createContext({ seed, timeout: 100 }, { progress, offer: (answer) => (best = answer) });
  return solveInterpolation(problem, context).catch((thrown) =>
    thrown === best ? best : Promise.reject(thrown),
  );
}

/** Each formula for phi holds on all of [-0.6, 0.6] but for 0, and doubles lose it wherever psi holds. */
test.each([
  ["1 + x^8 > 1", 0.008],
  ["log(1 + x^8) > 0", 0.008],
  ["exp(-1 / x^2) > 0", 0.03],
  ["cos(x^4) < 1", 0.008],
  ["(1e8 + x^4) * 3 > 3e8", 0.008],
])("no seed gives a false claim about %s", async (formula, reach) => {
  const grid = (end) => Array.from({ length: 6000 }, (_, step) => [end * ((step + 0.5) / 3000 - 1)]);
  for (const method of ["auto", "scenario, margin = 1e-6"]) {
    const problem = interpolationProblem(
      `var x: real; interpolate -0.6 <= x <= 0.6 && ${formula}, -${reach} <= x <= ${reach} with method = ${method}, degree = 2;`,
    );
    for (let seed = 1; seed <= 8; seed++) {
      const answer = await beforeThoroughProofs(problem, seed);
      if (!answer.pac) continue;
      const holds = compileCondition(answer.result, ["x"]);
      expect(grid(0.6).filter((point) => !holds(point)).length).toBeLessThanOrEqual(60);
      expect(grid(reach).filter((point) => holds(point)).length).toBeLessThanOrEqual(60);
    }
  }
});

test.each([
  [
    "points that rounding leaves undecided do no harm where the inequality is right",
    "0 <= x <= 800 && exp(-x) > 0",
    "x < 850",
    true,
  ],
  ["and count as errors where it is wrong", "0 <= x <= 800 && exp(-x) > 0", "x < 770", false],
  [
    "a set that holds every double may still have no volume",
    "1 <= x <= 2 && floor(2^70 * x) >= 2^70 * x",
    "x < 850",
    false,
  ],
  [
    "an inequality that doubles get wrong is not believed",
    "1 <= x <= 2",
    "(1 + x / 1e20)^2 - 1 - x / 1e20 <= 0 && x < 850",
    false,
  ],
])("%s", async (_, phi, condition, passes) => {
  const [judge, interpolant] = await pacTest(
    `var x: real; prove ${condition} separates ${phi}, 900 <= x <= 901;`,
  );
  expect(judge.check(interpolant) !== undefined).toBe(passes);
});

test("the bounds on a chance exclude only what would make the count unlikely", () => {
  const { low, high } = chanceBounds(0, 1000, 0.001);
  expect([low, (1 - high) ** 1000]).toEqual([0, expect.closeTo(0.001, 6)]);
  const middle = chanceBounds(300, 1000, 0.001);
  const deviation = Math.sqrt((0.3 * 0.7) / 1000);
  for (const distance of [0.3 - middle.low, middle.high - 0.3])
    expect(distance / deviation).toBeCloseTo(3.7, 0);
});

test("the samplers' numbers are those of the generator", () => {
  const [filling, plain] = [new Random(3), new Random(3)];
  const numbers = new Float64Array(101);
  filling.fill(numbers);
  expect([...numbers, filling.next()]).toEqual(Array.from({ length: 102 }, () => plain.next()));
});

test("the scenario method separates in 250 dimensions", async () => {
  const problem = interpolationProblem(`var x[1..250]: real in [-1, 1];
    interpolate x[1] + x[2] >= 0.5, x[1] + x[2] <= 0 with method = scenario, epsilon = 0.3;`);
  const { status, scenario } = await solveInterpolation(problem, createContext(problem.options));
  expect(status).toBe("pac");
  expect(scenario.slabThickness).toBeGreaterThan(2);
});
