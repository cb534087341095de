import fc from "fast-check";
import { expect, test } from "vitest";
import * as P from "../../../server/src/algebra/polynomial";
import { valueAt } from "../../../server/src/algebra/polynomial";
import * as Q from "../../../server/src/algebra/rational";
import { Budget } from "../../../server/src/core/budget";
import { Deadline } from "../../../server/src/core/deadline";
import { solveProgram } from "../../../server/src/synthesis/expectations/bounds/exact-program";
import { generatorsOf } from "../../../server/src/synthesis/polyhedra/generators";

const NAMES = ["x", "y", "z"];
const deadline = new Deadline(600_000);
const budget = () => new Budget(Infinity, deadline);

const linear = (constant, slopes, names = NAMES) =>
  P.sum([
    P.constant(Q.of(constant)),
    ...slopes.map((slope, index) => P.scale(P.indeterminate(names[index]), Q.of(slope))),
  ]);
const small = fc.integer({ min: -3, max: 3 });
const rows = fc
  .tuple(small, fc.tuple(small, small, small))
  .map(([constant, slopes]) => linear(constant, slopes));
const box = NAMES.flatMap((name) => [1, -1].map((slope) => linear(5, [slope], [name])));

test("the simplex method and the vertices agree on the optimum", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(rows, { maxLength: 6 }), rows, async (drawn, objective) => {
      const all = [...drawn, ...box];
      const solution = await solveProgram(
        { rows: all, objectives: [objective], slopes: [] },
        undefined,
        budget(),
        deadline,
      );
      const values = generatorsOf(all, NAMES, budget()).map(([scale, ...entries]) =>
        valueAt(objective, (name) => Q.of(entries[NAMES.indexOf(name)], scale)),
      );
      expect(solution && valueAt(objective, solution.rough)).toEqual(
        values.length > 0 ? values.reduce(Q.min) : undefined,
      );
    }),
  );
});

test("a large and badly scaled program gets a solution that meets every row exactly", async () => {
  const names = Array.from({ length: 80 }, (_, index) => `u${index}`);
  const chain = names
    .slice(1)
    .map((name, index) => linear(-1, index % 2 ? [7e9, -3] : [3, -7e9], [name, names[index]]));
  const all = [...chain, linear(0, [1], [names[0]])];
  const solution = await solveProgram(
    { rows: all, objectives: [P.indeterminate(names.at(-1))], slopes: [] },
    undefined,
    budget(),
    deadline,
  );
  const [model] = await solution.exactly();
  expect(all.filter((row) => Q.sign(valueAt(row, model)) < 0)).toEqual([]);
});
