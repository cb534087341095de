import fc from "fast-check";
import { expect, test } from "vitest";
import { approximate, compileCondition } from "../../server/src/algebra/compile";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { Deadline, OutOfTime } from "../../server/src/core/deadline";
import { Random } from "../../server/src/core/random";
import { solve } from "../../server/src/jobs/solve";
import { Run } from "../../server/src/kernel/systems/run";
import { interpolationProblem } from "../support/problem";

const { atan, cos, exp, log, sin, sqrt, tan } = Math;

test.each([
  [
    "x' = y, y' = -100 * x",
    8,
    (x, y, t) => [x * cos(10 * t) + (y * sin(10 * t)) / 10, y * cos(10 * t) - 10 * x * sin(10 * t)],
  ],
  ["x' = x * (1 - x), y' = -50 * y", 3, (x, y, t) => [x / (x + (1 - x) * exp(-t)), y * exp(-50 * t)]],
  ["x' = x^2, y' = exp(-y)", 0.9, (x, y, t) => [x / (1 - x * t), log(t + exp(y))]],
  ["x' = sin(x), y' = 1 / y", 4, (x, y, t) => [2 * atan(tan(x / 2) * exp(t)), sqrt(y * y + 2 * t)]],
  ["x' = -1, y' = abs(x)", 2, (x, y, t) => [x - t, y + (x * x - (x - t) * Math.abs(x - t)) / 2]],
])("validated integration encloses the solution of %s closely", (field, longest, solution) => {
  const { system } = interpolationProblem(
    `var x, y: real; system S { flow ${field}; } interpolate x < y, x > y along S;`,
  );
  const hundredths = fc.integer({ min: 10, max: 100 });
  const property = fc.property(hundredths, hundredths, hundredths, (x, y, share) => {
    const duration = Q.of(Math.round(10 * share * longest), 1000);
    const run = new Run(
      system,
      new Map(Object.entries({ x: number(Q.of(x, 100)), y: number(Q.of(y, 100)) })),
      new Deadline(Infinity),
    );
    expect(run.take({ transition: 0, inputs: new Map(), duration })).toBe(true);
    const truth = solution(x / 100, y / 100, Q.toNumber(duration));
    [...run.steps[1].state.values()].forEach(([low, high], place) => {
      expect(low - 1e-13).toBeLessThanOrEqual(truth[place]);
      expect(high + 1e-13).toBeGreaterThanOrEqual(truth[place]);
      expect(high - low).toBeLessThan(1e-4);
    });
  });
  fc.assert(property, { numRuns: 4 });
});

/** A system as text, and the same in JavaScript, which shares nothing with the product. */
function randomSystem(random) {
  const tenths = (most) => random.integer(-most, most) / 10;
  const terms = ["x", "y", "x * y", "x * x * x", "y * y", "sin(x)", "u"];
  const sum = (base) =>
    `${base} + ${tenths(10)} * ${random.pick(terms)} + ${tenths(6)} * ${random.pick(terms)}`;
  const hasFlow = random.next() < 0.7;
  const flow = hasFlow && [sum("y - x / 2"), sum("-x - y / 2")];
  const jump = (!hasFlow || random.next() < 0.5) && [sum("y / 2 + u / 2"), sum("-x / 3")];
  const [guard, edge] = [hasFlow ? `x >= ${tenths(5)}` : "true", random.pick([0.52, 1.5, 2])];
  const text = `var x, y: real in [-3, 3]; input u: real in [-0.5, 0.5];
    system S {
      ${flow ? `flow x' = ${flow[0]}, y' = ${flow[1]};` : ""}
      ${jump ? `jump x' = ${jump[0]}, y' = ${jump[1]} when ${guard};` : ""}
    }
    interpolate -0.5 <= x <= 0.5 && -0.5 <= y <= 0.5, x >= ${edge} along S;`;
  const compiled = (code) => code && new Function("[x, y]", "u", `const { sin } = Math; return [${code}];`);
  return { text, edge, flow: compiled(flow), jump: compiled(jump), guard: compiled(guard) };
}

/** The search offers an answer after each step of its strategy. */
function byCheapSteps(problem) {
  let stepsLeft = 8;
  const offer = () => {
    if (--stepsLeft === 0) throw new OutOfTime();
  };
  return solve(problem, { offer });
}

function flowed(field, state, u, length) {
  const along = (slope, share) => state.map((value, place) => value + share * length * slope[place]);
  return along(field(along(field(state, u), 0.5), u), 1);
}

test("no simulated run leaves a proved invariant, and every refutation replays", async () => {
  const [systems, random] = [new Random(7), new Random(8)];
  const counts = { proved: 0, refuted: 0, unknown: 0 };
  for (let made = 0; made < 12; made++) {
    const { text, edge, flow, jump, guard } = randomSystem(systems);
    const answer = await byCheapSteps(interpolationProblem(text));
    counts[answer.status]++;
    if (answer.status === "refuted") {
      let state = [...answer.witness.values()].map(approximate);
      expect(Math.max(...state.map(Math.abs)), text).toBeLessThanOrEqual(0.5);
      const timeOf = ({ time }) => (Array.isArray(time) ? time[0] : approximate(time));
      answer.run.slice(1).forEach((step, before) => {
        const u = step.inputs.has("u") ? approximate(step.inputs.get("u")) : 0;
        const length = (timeOf(step) - timeOf(answer.run[before])) / 2000;
        if (step.kind === "jump") state = jump(state, u);
        else for (let taken = 0; taken < 2000; taken++) state = flowed(flow, state, u, length);
      });
      expect(state[0], text).toBeGreaterThan(edge - 1e-3);
    }
    if (answer.status !== "proved") continue;
    const holds = compileCondition(answer.result, ["x", "y"]);
    const nearlyHolds = ([x, y]) =>
      [-1e-3, 0, 1e-3].some((dx) => [-1e-3, 0, 1e-3].some((dy) => holds([x + dx, y + dy])));
    for (let run = 0; run < 90; run++) {
      const reach = run % 3 === 0 ? 0.5 : 3;
      let [state, u] = [[random.between(-reach, reach), random.between(-reach, reach)], 0];
      if (!holds(state) && reach === 3) continue;
      for (let step = 0; step < 200 && state.every((value) => Math.abs(value) <= 3); step++) {
        if (!nearlyHolds(state) || state[0] >= edge) expect.fail(`${text} reaches ${state}`);
        if (random.next() < 0.1) u = random.pick([-0.5, 0.5, random.between(-0.5, 0.5)]);
        state =
          jump && guard(state)[0] && (!flow || random.next() < 0.05)
            ? jump(state, u)
            : flowed(flow, state, u, 0.005);
      }
    }
  }
  expect(counts.proved).toBeGreaterThan(3);
  expect(counts.refuted).toBeGreaterThan(0);
});
