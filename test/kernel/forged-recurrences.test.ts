/** True proofs by a linear recurrence, changed or offered for another program. */
import { expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { add, call, divide, number, PI, subtract, ZERO } from "../../server/src/algebra/expression";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { substitute } from "../../server/src/algebra/traverse";
import { INFINITY } from "../../server/src/core/quantity";
import { toPoint } from "../../server/src/core/variables";
import { solve } from "../../server/src/jobs/solve";
import { conditions } from "../../server/src/kernel/check";
import { singleMeasure } from "../../server/src/kernel/measures";
import { modesOf } from "../../server/src/kernel/recurrence/modes";
import { expressionOfFraction } from "../../server/src/kernel/recurrence/moments";
import { expectationProblem } from "../support/problem";
import { expression, failing, problemOf } from "./support";

const safety = { supports: new Map() };

/** What fails for the second query. The proof is tried on the first before, so that the kernel has seen it. */
async function misused(proved, asked, change = () => ({})) {
  const problem = problemOf(proved);
  const proof = { ...(await solve(problem)).proof, safety };
  expect(proof.value.kind).toBe("recurrence");
  expect(await failing(conditions(singleMeasure(problem), proof))).toBe("");
  const value = { ...proof.value, ...change(proof.value) };
  return failing(conditions(singleMeasure(problemOf(asked)), { ...proof, value }));
}

const limit = (body, when) => `while (true) { ${body} } find E(r) after infinity when ${when}`;
const after = (body) => `while (true) { ${body} } find E(r) after n`;
const HALVE = after("r := r / 2;");
const CUBIC = [["-1", "0", "0"].map(expression)];
const listing =
  (...values) =>
  () => ({ finite: new Map([["r", values.map(expression)]]) });
const solving =
  (change) =>
  ({ solution }) => ({ solution: { ...solution, ...change(solution) } });

test.each([
  [limit("r := r + u;", "u > 0"), limit("r := r + u;", "u >= 0"), undefined, /quantity grows/],
  [limit("r := r * u;", "0 < u < 1"), limit("r := r * u;", "0 < u <= 1"), undefined, /Each root/],
  [limit("r := r * u;", "-1 < u < 0"), limit("r := r * u;", "-1 <= u < 0"), undefined, /Each root/],
  [HALVE, after("r := r / 3;"), undefined, /closed under one iteration/],
  [HALVE, after("r := r / 2 [] r := r / 2;").replace("find", "find max"), undefined, /moments close/],
  [
    limit("r := r;", "true"),
    limit("r, u := u, r;", "true"),
    () => ({ factors: [[expression("-1"), ZERO]] }),
    /Each root/,
  ],
  [HALVE, limit("r := r / 2;", "true"), undefined, /moments close/],
  [limit("r := r / 2;", "true"), HALVE, undefined, /moments close/],
  [HALVE, after("r := 1;").replace("E(r)", "E(1 / r)"), undefined, /moments close/],
  [
    limit("r := r / 2;", "r > 0"),
    limit("r := r / 2;", "r > 0"),
    solving(() => ({ dominant: Q.of(1, 2) })),
    /closed under one iteration/,
  ],
  [
    HALVE,
    after("r, u := u, -r - u;"),
    () => ({
      factors: CUBIC,
      solution: { kind: "modes", factors: CUBIC, weights: ["r", "u"].map(expression) },
    }),
    /closed under one iteration/,
  ],
  [HALVE, HALVE, listing("r"), /moments close/],
  [HALVE, HALVE, listing("0", "u"), /moments close/],
  [HALVE, HALVE, listing("0", "1", "1"), /moments close/],
  [HALVE, HALVE, solving(() => ({ factors: [], weights: [] })), /closed under one iteration/],
  [
    HALVE,
    HALVE,
    solving(({ weights }) => ({ weights: [...weights, ...weights] })),
    /closed under one iteration/,
  ],
])("the proof of %s is refused for %s (%#)", async (proved, asked, change, failure) => {
  expect(await misused(proved, asked, change)).toMatch(failure);
});

test.each([
  ["another result", "find E(r)", { result: ZERO }],
  ["a claim", "prove E(r) <= 0", {}],
  ["a refutation", "find E(r)", { witness: new Map() }],
  ["a variable of that name", "find E(r)", {}, [[INFINITY.name, "real"]]],
])("an infinite limit does not give %s", async (_, query, change, more = []) => {
  const { proof } = await solve(problemOf(limit("r := r + 1;", "true")));
  const problem = singleMeasure(problemOf(`while (true) r := r + 1; ${query} after infinity`));
  const variables = new Map([...problem.variables, ...more]);
  expect(await failing(conditions({ ...problem, variables }, { ...proof, ...change }))).toMatch(
    /limit is finite/,
  );
});

test("the value after some steps is not their limit", async () => {
  const problem = singleMeasure(problemOf("r := 1; while (true) r := 0; prove E(r) <= 0 after infinity"));
  const state = new Map(
    [...problem.variables].map(([name, type]) => [name, type === "prob" ? Q.of(1, 2) : Q.ZERO]),
  );
  const proof = { safety, value: { kind: "unrolling", state, steps: 9 }, witness: toPoint(state) };
  expect(await failing(conditions(problem, proof))).toMatch(/not about their limit/);
});

const NEARLY_ONE = "-exp(1 / 10000)";

test.each([
  [[["0", "-1/2"]], ["1", "0"]],
  [[[NEARLY_ONE]], ["1"]],
  [
    [["-1"], [NEARLY_ONE], [NEARLY_ONE]],
    ["1", "1", "0"],
  ],
])("%j has a mode for each root, with the right start", (texts, firsts) => {
  const atoms = new Map();
  const modes = modesOf(
    texts.map((factor) => factor.map(expression)),
    expression("n"),
    atoms,
  );
  expect(modes.map(({ values }) => print(expressionOfFraction(values[0], atoms)))).toEqual(firsts);
});

test("the angle of a root does not read as a variable called pi", async () => {
  const text = "var pi, x, y: real; while (true) { x, y := x - y, x + y; } find E(x + pi) after n";
  const problem = expectationProblem(text);
  const { status, result, proof } = await solve(problem);
  const state = new Map(
    Object.entries({ pi: 7, x: 1, y: 0, n: 4 }).map(([name, own]) => [name, number(own)]),
  );
  const printed = expectationProblem(`var pi, x, y: real; var n: nat; find E(${print(result)})`).quantity
    .post;
  expect([status, approximate(substitute(printed, state))]).toEqual(["proved", expect.closeTo(3)]);
  const ambiguous = add(
    result,
    subtract(call("sin", [divide(PI, number(7))]), call("sin", [divide(PI, number(7))])),
  );
  expect(await failing(conditions(singleMeasure(problem), { ...proof, result: ambiguous }))).toMatch(
    /result equals/,
  );
});

test("the modes of a quadratic have values where both roots are 0", () => {
  const zeros = new Map(["r", "u", "n"].map((name) => [name, ZERO]));
  const modes = modesOf([["r", "u"].map(expression)], expression("n"), new Map());
  expect(modes.map(({ wave }) => approximate(substitute(wave, zeros)))).toEqual([1, 0]);
});
