import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { approximate } from "../../../server/src/algebra/compile";
import { rationalValue } from "../../../server/src/algebra/evaluate";
import { number, ZERO } from "../../../server/src/algebra/expression";
import { print } from "../../../server/src/algebra/print";
import * as Q from "../../../server/src/algebra/rational";
import { nodesOf, substitute } from "../../../server/src/algebra/traverse";
import { annotateLoops } from "../../../server/src/explorer/annotations";
import { preExpectation } from "../../../server/src/kernel/calculus/pre-expectation";
import { stepFrom } from "../../../server/src/program/successors";
import { expectationProblem } from "../../support/problem";
import { condition, DECLARATIONS, loopFree, state, value } from "./programs";

async function meanOf(text: string) {
  const { program, variables, quantity } = expectationProblem(text);
  const post = quantity.kind === "wpe" ? quantity.post : ZERO;
  return { program, post, mean: preExpectation(program, post, { variables, cost: "ticks" }) };
}

async function meanAt(program: string, post: string, values: Record<string, number> = {}) {
  const { mean } = await meanOf(`var u, w, a, c: real; var k, n: int; ${program}; find wpe(${post})`);
  const point = new Map(Object.entries(values).map(([name, given]) => [name, number(Q.fromNumber(given))]));
  return mean && approximate(substitute(mean, point));
}

const times = (count: number, statement: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => statement(index)).join("; ");

describe("the calculus", () => {
  it("agrees with a sum over the exact successors", async () => {
    const post = fc.tuple(value, condition, value).map(([a, test, b]) => `(${a}) * y + [${test}] * (${b})^2`);
    await fc.assert(
      fc.asyncProperty(
        loopFree,
        post,
        fc.array(state, { minLength: 3, maxLength: 3 }),
        async (body, wanted, states) => {
          const { program, post, mean } = await meanOf(`${DECLARATIONS} ${body}; find wpe(${wanted})`);
          fc.pre(mean !== undefined);
          for (const start of states) {
            const { successors, cost } = stepFrom(program, start)!;
            const expected = successors
              .map(({ state, probability }) => Q.multiply(probability, rationalValue(post, state)!))
              .reduce(Q.add, cost);
            expect(rationalValue(mean!, start)).toEqual(expected);
          }
        },
      ),
      { numRuns: 300 },
    );
  });

  it.each([
    ["u ~ uniform(a, c)", "u^2", { a: 1, c: 4 }, 7],
    ["u ~ normal(a, 3)", "u^4", { a: 2 }, 16 + 6 * 4 * 9 + 3 * 81],
    ["u ~ exponential(a)", "u^3", { a: 2 }, 6 / 8],
    ["u ~ uniform(0, 1); w ~ uniform(0, 1)", "[u + w < 1/2]", {}, 1 / 8],
    ["u ~ uniform(0, 1); w ~ uniform(0, 1)", "abs(u - w) + max(u, w)", {}, 1],
    ["u ~ uniform(0, 1)", "[u < a || u > 3/4]", { a: 0.25 }, 1 / 2],
    ["u ~ uniform(0, 1)", "[u < a || u > 3/4]", { a: 0.875 }, 1],
    ["u ~ uniform(0, 1)", "[u == 1/2] + 2 * [u != 1/4]", {}, 2],
    ["u ~ uniform(0, 1)", "[a * u < 1]", { a: 4 }, 1 / 4],
    ["u ~ uniform(0, 1)", "[a * u < 1]", { a: 0 }, 1],
    ["u ~ uniform(0, 1)", "[a * u < -1]", { a: -4 }, 3 / 4],
    ["u ~ uniform(0, a)", "[u < 1]", { a: 0 }, 1],
    ["u ~ uniform(0, u)", "[u > 1] * u", { u: 3 }, 4 / 3],
    ["u ~ exponential(2)", "[u > a] * u", { a: 1 }, 1.5 * Math.exp(-2)],
    ["u ~ exponential(2)", "min(u, 1)", {}, (1 - Math.exp(-2)) / 2],
    ["k ~ uniform_int(1, n)", "k^2", { n: 10 }, 38.5],
    ["k ~ uniform_int(1, n)", "[3 * k > a] * k", { n: 5, a: 9 }, 9 / 5],
    ["k ~ uniform_int(1, 1000000000)", "[k == 7] + [k < 3]", {}, 3e-9],
    ["k ~ uniform_int(1, 100)", "k % 2", {}, 1 / 2],
    ["{ u := 1 / a } [a] { u := 0 }", "u", { a: 0 }, 0],
    ["if (a != 0) { u := 1 / a } else { u := 5 }", "u", { a: 0 }, 5],
  ])("gives the mean after %s of %s", async (program, post, values, expected) => {
    expect(await meanAt(program, post, values)).toBeCloseTo(expected, 12);
  });

  it.each([
    ["u ~ normal(0, 1)", "[u^3 > u + 1]"],
    ["u ~ uniform(0, 1)", "1 / u"],
    ["u ~ uniform(0, 1)", "[u < cos(u)]"],
    ["k ~ poisson(2)", "k % 3"],
  ])("gives no value after %s for %s", async (program, post) => {
    expect(await meanAt(program, post)).toBeUndefined();
  });

  it.each([
    ["one counter", times(40, () => "{ z := z + 1 } [p] { skip }"), "z^2 + [z < 30]"],
    [
      "forty flags",
      `${times(40, (i) => `c${i} ~ bernoulli(1/2)`)}; z := ${times(40, (i) => `c${i}`).replaceAll(";", " +")}`,
      "z^2 + [z >= 20]",
    ],
    ["forty tests", times(40, (i) => `c${i} ~ bernoulli(p); if (c${i}) { z := z + 1 }`), "z^2"],
    ["tests of the first state", times(40, (i) => `if (c${i}) { z := z + 1 }`), "z"],
  ])("stays small over many flips with %s", async (_, body, post) => {
    const flags = times(40, (i) => `var c${i}: bool`);
    const { mean } = await meanOf(`var z: nat; var p: prob; ${flags}; ${body}; find wpe(${post})`);
    expect(nodesOf(mean!).length).toBeLessThan(10_000);
  });

  it("annotates each statement of a body", async () => {
    const problem = expectationProblem(
      `var n, x: nat; while (n > 0) { { x := x + 2 } [1/2] { skip }; n := n - 1 } prove wpe(x) == x + n`,
    );
    const annotations = annotateLoops(problem, { loops: [{ site: 0, invariant: problem.goal.bound }] });
    const valuesAt = annotations.map(({ value }) =>
      print(
        substitute(
          value,
          new Map([
            ["x", number(10)],
            ["n", number(5)],
          ]),
        ),
      ),
    );
    expect(valuesAt).toEqual(["15", "16", "14"]);
  });
});
