/** Random decision processes, written as programs, against value iteration. */
import { expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { createContext } from "../../server/src/core/context";
import { Random } from "../../server/src/core/random";
import { modelOf } from "../../server/src/kernel/chains/model";
import { enclosedBounds } from "../../server/src/synthesis/expectations/chains/enclosed-answers";
import { chainSolver } from "../../server/src/synthesis/expectations/chains/finite-chain";
import { createSetting } from "../../server/src/synthesis/expectations/values/setting";
import { checkOne } from "../support/check";
import { expectationProblem } from "../support/problem";

const STATES = 6;

function jobFor(text) {
  const problem = expectationProblem(text);
  const context = createContext({ seed: 1, timeout: 100 });
  return { problem, context, setting: createSetting(problem, { supports: new Map() }, context) };
}

async function exactly({ problem, setting, context }, most = 1000) {
  const value = (await (await chainSolver(problem, setting, context))(most))?.value;
  return value ? approximate(value) : Infinity;
}

async function enclosed(job) {
  let last = {};
  for await (const bounds of enclosedBounds(job)) last = bounds;
  return [last.lower ? approximate(last.lower) : -Infinity, last.upper ? approximate(last.upper) : Infinity];
}

/** Each option has a cost, and goes to one of two states. From `STATES` on a run has ended. */
function randomProcess(random) {
  const option = () => ({
    cost: random.pick([0, 0, 1, 3]),
    chance: random.pick([0.25, 0.5, 1]),
    targets: [0, 1].map(() => random.integer(0, STATES + 1)),
  });
  const states = Array.from({ length: STATES }, () => [option(), option()]);
  const written = ({ cost, chance, targets: [a, b] }) =>
    `{ tick(${cost}); { s := ${a}; } [${chance}] { s := ${b}; } }`;
  const body = states
    .map((options, s) => `if (s == ${s}) { ${options.map(written).join(" [] ")} }`)
    .join(" else ");
  return { states, text: `var s: nat; s := 0; while (s < ${STATES}) { ${body} }` };
}

function iterated(states, optimum, isCost) {
  let values = [...states.map(() => 0), 0, isCost ? 0 : 1];
  const after = ({ cost, chance, targets: [a, b] }) =>
    (isCost ? cost : 0) + chance * values[a] + (1 - chance) * values[b];
  const rounds = () => {
    for (let round = 0; round < 20_000; round++)
      values = values.map((own, s) => (states[s] ? Math[optimum](...states[s].map(after)) : own));
    return values[0];
  };
  const [early, late] = [rounds(), rounds()];
  return late - early > 1 ? Infinity : late;
}

test.each(Array.from({ length: 12 }, (_, seed) => seed))("the extremes of process %i", async (seed) => {
  const { states, text } = randomProcess(new Random(seed));
  for (const optimum of ["max", "min"]) {
    for (const quantity of ["ert", `Pr(s == ${STATES + 1})`]) {
      const job = jobFor(`${text} find ${optimum} ${quantity};`);
      const wanted = iterated(states, optimum, quantity === "ert");
      const [value, [lower, upper]] = [await exactly(job), await enclosed(job)];
      if (wanted === Infinity) expect([value, upper]).toEqual([Infinity, Infinity]);
      else expect(value).toBeCloseTo(wanted, 6);
      expect(lower <= value && value <= upper).toBe(true);
    }
  }
});

const grid = (side) => `var x, y, steps: int; x := 3; y := 5; steps := 0;
  while (0 < x && x <= ${side} && 0 < y && y <= ${side}) {
    { { x += 1; } [1/2] { x -= 1; } } [1/2] { { y += 1; } [2/5] { y -= 1; } }
    steps += 1;
  }`;

test.each(["ert", "Pr(x == 0)"])("lifting and multigrid agree on %s in a grid", async (quantity) => {
  const job = jobFor(`${grid(20)} find ${quantity};`);
  const [value, [lower, upper]] = [await exactly(job, 5000), await enclosed(job)];
  expect(lower <= value && value <= upper && upper - lower < 1e-6 * value).toBe(true);
});

test("a counter's mean is the running time", async () => {
  expect(await exactly(jobFor(`${grid(8)} find E(steps);`))).toBe(
    await exactly(jobFor(`${grid(8)} find ert;`)),
  );
});

test.each([
  ["Pr(x == 0)", 1],
  ["ert", 15],
])("an infinite chain encloses %s to six digits", async (quantity, value) => {
  const [lower, upper] = await enclosed(
    jobFor(`var x: nat; x := 3; while (x > 0) { { x += 1; } [2/5] { x -= 1; } } find ${quantity};`),
  );
  expect(lower <= value && value <= upper && upper - lower < 1e-6 * value).toBe(true);
});

test("a chain with ever more and longer probabilities stops growing", () => {
  const { problem } = jobFor("var z: nat; z := 1; while (z > 0) { z := binomial(2 * z, 0.4); } find ert;");
  const { chain } = modelOf(problem, { starts: [new Map()], usesCounters: false });
  chain.explore(100_000);
  expect(chain.complete(100_000)).toBe(false);
  expect(chain.targets.length).toBeLessThan(50_000);
});

test("a policy is told by the states in which it differs", async () => {
  const { result, policy } = await checkOne(`
    var face: nat := uniform_int(1, 6); var done: bool := false;
    while (!done) { { done := true; } [] { face := uniform_int(1, 6); done := true; } }
    find max E(face);`);
  expect(result).toBe("17/4");
  expect(JSON.stringify(policy)).toMatch(/left where face >= 4|right where face <= 3/);
});

test("a claim that fails only far from the origin is refuted", async () => {
  const { status, witness } = await checkOne(`
    var n, lost: nat;
    while (n > 0) { n -= 1; { lost += 1; } [1 / (20 + [n > 1000])] { skip; } }
    prove E(lost) <= lost + 3;`);
  expect(status).toBe("refuted");
  expect(Number(witness.n)).toBeGreaterThan(60);
});
