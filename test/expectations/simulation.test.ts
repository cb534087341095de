import { expect, test } from "vitest";
import { holds } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { Random } from "../../server/src/core/random";
import { compileRun } from "../../server/src/synthesis/expectations/simulation/compile-run";
import { summarise } from "../../server/src/synthesis/expectations/simulation/estimate";
import { sampleStates } from "../../server/src/synthesis/expectations/simulation/sample-states";
import { stepFrom } from "../../server/src/program/successors";
import { stateKey } from "../../server/src/program/states";
import { checkOne } from "../support/check";
import { expectationProblem } from "../support/problem";

test.each([
  ["x ~ bernoulli(1/4);", "wpe(x)", 1 / 4],
  ["x ~ uniform_int(1, 6);", "wpe(x^2)", 91 / 6],
  ["x ~ uniform(1, 3);", "wpe(x^2)", 13 / 3],
  ["x ~ normal(1, 2);", "wpe(x^2)", 5],
  ["x ~ exponential(4);", "wpe(x)", 1 / 4],
  ["x ~ {1: 1/6, 2: 1/3, 10: 1/2};", "wpe(x)", 35 / 6],
  ["while (x == 0) { x := 1 [1/5] skip }", "ert", 5],
  ["while (x < 3) { x := x + 1; { tick(2) } [1/2] { skip } }", "ert", 3],
])("the mean of runs of %s estimates %s", (program, quantity, value) => {
  const run = compileRun(expectationProblem(`var x: real; ${program} find ${quantity};`), new Random(1));
  const { mean, margin } = summarise(run, [0], { runs: 40_000 });
  expect(Math.abs(mean - value)).toBeLessThan(2 * margin);
  expect(margin).toBeLessThan(value / 40);
});

test("a run that does not end is cut, and its post counts as 0", () => {
  const run = compileRun(
    expectationProblem("var x: nat; while (x >= 0) { x := x + 1 } find wpe(1);"),
    new Random(1),
  );
  expect(summarise(run, [0], { runs: 5, iterationsPerRun: 100 })).toMatchObject({ mean: 0, cutRuns: 5 });
});

test("runs that were cut short give no estimate", async () => {
  const { estimates } = await checkOne(
    "var x: nat; x := 1000; while (x > 0) { x := x + 1 [1/2] x := x - 1 } find Pr(x == 0) with invariant = x;",
  );
  expect(estimates).toMatchObject([{ mean: null, margin: null }]);
  expect(estimates[0].cutRuns).toBeGreaterThan(0);
});

test("sampled states meet a condition that chance alone would miss", () => {
  const { variables, initial } = expectationProblem(
    "var x, y: nat; var p: prob; assume x == 8000000 && y > x && p < 1e-9; find wpe(x);",
  );
  const states = sampleStates({ variables, condition: initial, upTo: 20 }, 50, new Random(1));
  expect(states.filter((state) => holds(initial, state) && Q.sign(state.get("p")) > 0)).toHaveLength(50);
});

test("a step lists each successor once, with its exact probability and the expected cost", () => {
  const { program } = expectationProblem(
    "var x: nat; x := x + 1 [1/3] tick(3); x := x + 1 [1/3] skip; find ert;",
  );
  const { successors, cost } = stepFrom(program, new Map([["x", Q.ZERO]]));
  const table = successors.map(({ state, probability }) => `${stateKey(state)}: ${Q.toString(probability)}`);
  expect(table.sort()).toEqual(["0: 4/9", "1: 4/9", "2: 1/9"]);
  expect(cost).toEqual(Q.of(2));
});

test("states that differ only in what the program overwrites share one estimate", async () => {
  const { estimates } = await checkOne("var x: real; x ~ normal(0, 1); find Pr(x^3 + x > 2);");
  expect(estimates).toHaveLength(1);
  expect(estimates[0].mean).toBeCloseTo(0.1587, 1);
});
