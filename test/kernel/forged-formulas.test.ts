/** Proofs about formulas: a true one, and false ones beside it. */
import { expect, test } from "vitest";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { createContext } from "../../server/src/core/context";
import { checkFormula, formulaConditions } from "../../server/src/kernel/interpolation/formulas";
import { separationConditions } from "../../server/src/kernel/interpolation/separation";
import { interpolationProblem } from "../support/problem";
import { failing } from "./support";

const goalOf = (query) => interpolationProblem(`var x, y, z: real; var n: int; ${query}`).goal;
const sequence = (...texts) => ({
  kind: "interpolants",
  sequence: texts.map((text) => goalOf(`prove ${text}`).claim),
});
const point = (values) =>
  new Map(Object.entries(values).map(([name, value]) => [name, number(Q.fromDecimal(value))]));
const exact = (values) => ({ kind: "witness", witness: point(values) });
const near = (values, witnessRadius = 1e-9) => ({ ...exact(values), witnessRadius });
const bound = (value, witness) => ({ kind: "bound", bound: Q.of(value), witness: witness && point(witness) });

const STEPS = "interpolate x == 0, y == x + 1, y > 2";
const ROOT = "1.41421356237";

test.each([
  ["prove x^2 >= 0", { kind: "valid" }, true],
  ["prove x^2 > 0", { kind: "valid" }, false],
  ["prove x^2 >= 0", bound(0), false],
  ["bound x when x <= 2", { kind: "valid" }, false],
  ["bound x when x <= 2", exact({ x: "0" }), false],
  ["prove x^2 >= 0", sequence(), false],
  [STEPS, { kind: "valid" }, false],
  [STEPS, bound(0), false],
  ["bound x when x <= 2", bound(2, { x: "2" }), true],
  ["bound x when x <= 2", bound(1), false],
  ["bound x when x <= 2", bound(2, { x: "3" }), false],
  ["bound x from below when 0 <= x <= 2", bound(2), false],
  [STEPS, sequence("x <= 0", "y <= 1"), true],
  [STEPS, sequence("x <= 1", "y <= 1"), false],
  [STEPS, sequence("x < 0", "y <= 1"), false],
  [STEPS, sequence("x <= 0", "y <= 3"), false],
  [STEPS, sequence("x <= 0", "y <= 1 && x <= 0"), false],
  ["interpolate x == 0, y == x + 1, y > 0", sequence("x <= 0", "y <= 1", "y <= 1"), false],
  ["interpolate x == 0, y == x + 1, y > 0", sequence("x <= 0", "y <= 1", "0 < 1"), false],
  [STEPS, exact({ x: "0", y: "1" }), false],
  ["prove n != 1/2", exact({ n: "0.5" }), false],
  ["prove x^2 != 2", near({ x: ROOT }), true],
  ["prove x^2 != 2", exact({ x: ROOT }), false],
  ["prove x^2 != 2", near({ x: "1.414213" }), false],
  ["prove x^2 != 2", near({ x: ROOT }, 1e-13), false],
  ["prove x^2 + 1e-30 != 0", near({ x: "0" }), false],
  ["prove x^2 + 1e-30 != 0", near({ x: "0.00000000001" }), false],
  ["prove x^2 != 2 when x < 1.414213562372", near({ x: ROOT }), false],
  ["prove x^2 != 2 when x^3 == 2.828427124746", near({ x: ROOT }), false],
  ["prove n^2 != 2", near({ n: ROOT }), false],
  ["prove x^2 != 2 when n > 0", near({ x: ROOT, n: "0.5" }), false],
  ["prove x^2 != 2 when y == 1", near({ x: ROOT, y: "1.0000000000001" }), false],
  ["prove x + floor(x) != 2 - 1e-13", near({ x: "1" }), false],
  ["prove x + 1e-12 * [x > 0] != 5e-13", near({ x: "0" }), false],
  ["prove x + 0 * sqrt(-x - 1e-12) != 0", near({ x: "0" }), false],
])("%s (%#)", async (query, proof, isTrue) => {
  expect((await failing(formulaConditions(goalOf(query), proof))) === "").toBe(isTrue);
});

test("the kernel checks a proof about a formula before it gives a theorem", async () => {
  const outcome = await checkFormula(
    { goal: goalOf("prove x^2 > 0") },
    { kind: "valid" },
    createContext({ seed: 1 }),
  );
  expect(outcome.kind).toBe("failure");
});

test("an interpolant mentions only shared variables", async () => {
  const problem = interpolationProblem("var x, y: real; interpolate x > 0 && y > 0, x < 0");
  const proof = { kind: "interpolant", interpolant: goalOf("prove x > 0 && y^2 >= 0").claim };
  expect(await failing(separationConditions(problem, proof))).toMatch(/do not share y/);
});
