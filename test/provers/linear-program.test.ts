import fc from "fast-check";
import { expect, test } from "vitest";
import { Deadline } from "../../server/src/core/deadline";
import { Random } from "../../server/src/core/random";
import { solveLinearProgram } from "../../server/src/provers/linear-program";
import { solveByRowGeneration } from "../../server/src/provers/row-generation";

const deadline = new Deadline(Infinity);
const solve = (maximise, unknowns, rows) => solveLinearProgram({ maximise, unknowns, rows }, deadline);

test("finds the optimum, with free unknowns and badly scaled rows", async () => {
  const rows = [
    { coefficients: [1e-12, 0], upper: -2e-12 },
    { coefficients: [4e9, 4e9], lower: 4e9, upper: 4e9 },
  ];
  const solution = await solve([3, 1], [{}, {}], rows);
  expect([...solution.values]).toEqual([-2, 3]);
  expect(solution.objective).toBeCloseTo(-3);
});

test.each([
  ["infeasible", [{ upper: 0 }], [{ coefficients: [1], lower: 1 }]],
  ["infeasible", [{ lower: 1, upper: 0 }], []],
  ["infeasible", [{}], [{ coefficients: [0], lower: 1 }]],
  ["unbounded", [{}], [{ coefficients: [1], lower: 1 }]],
  ["failed", [{}], [{ coefficients: [NaN], lower: 1 }]],
  ["failed", [{ upper: NaN }], []],
  ["optimal", [{ upper: 1 }], []],
])("reports %s", async (kind, unknowns, rows) => {
  expect((await solve([1], unknowns, rows)).kind).toBe(kind);
});

test("a tiny objective is still maximised", async () => {
  const solution = await solve([1e-12], [{ lower: 0 }], [{ coefficients: [1], upper: 5 }]);
  expect([solution.values[0], solution.objective * 1e12].map(Math.round)).toEqual([5, 5]);
});

test("a program may have no unknowns", async () => {
  expect((await solve([], [], [{ coefficients: [], upper: 1 }])).kind).toBe("optimal");
  expect((await solve([], [], [{ coefficients: [], lower: 1 }])).kind).toBe("infeasible");
});

test("row generation reaches the optimum of the whole program", async () => {
  const property = fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 6 }), async (seed, width) => {
    const random = new Random(seed);
    const vector = () => Array.from({ length: width }, () => random.normal());
    const rows = Array.from({ length: 150 }, () => ({
      coefficients: vector(),
      upper: random.between(-0.02, 1),
    }));
    const program = { maximise: vector(), unknowns: Array(width).fill({ lower: -10, upper: 10 }), rows };
    const violated = (values) => rows.filter((row) => isViolated(row, values)).slice(0, 3);
    const whole = await solveLinearProgram(program, deadline);
    const generated = solveByRowGeneration({ ...program, rows: [] }, violated, deadline);
    expect(generated.kind).toBe(whole.kind);
    if (whole.kind === "optimal") expect(generated.objective).toBeCloseTo(whole.objective, 5);
  });
  await fc.assert(property, { numRuns: 40 });
});

function isViolated({ coefficients, lower = -Infinity, upper = Infinity }, values) {
  const total = coefficients.reduce((sum, coefficient, index) => sum + coefficient * values[index], 0);
  return total < lower - 1e-6 || total > upper + 1e-6;
}
