import fs from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { scriptOf } from "../../server/src/provers/smt/claim-script";
import { askZ3, decideByZ3 } from "../../server/src/provers/smt/z3";
import { claimOf, newContext } from "./claims";

test.each([
  ["x: real", "true", "x / x == 1", "counterexample"],
  ["x: real", "true", "0 / x == 0", "counterexample"],
  ["x: real", "true", "[x != 0] * x / x == [x != 0]", "valid"],
  ["x: real", "1 / x != 5", "x != 0", "valid"],
  ["x: real", "true", "sqrt(x) >= 0", "counterexample"],
  ["x: real", "x >= 0", "x^(3/2) == x * sqrt(x)", "valid"],
  ["n: int", "true", "-3 < n % -3 <= 0 <= n % 3 < 3", "valid"],
  ["n: int", "true", "n % -3 >= 0", "counterexample"],
  ["x: real", "true", "x - 1 < floor(x) <= x <= ceil(x) < x + 1", "valid"],
  ["x, y: real", "true", "max(x, y) - min(x, y) == abs(x - y)", "valid"],
  ["n: int", "true", "n^2 >= n", "valid"],
  ["n: nat", "true", "n / 2 == floor(n / 2)", "counterexample"],
  ["n: nat; p: prob", "true", "0 < p^(n + 1) < p^n <= 1", "valid"],
  ["n: int; x: real", "true", "x^(n + 1) == x * x^n", "counterexample"],
  ["x: real", "true", "sin(x)^2 + cos(x)^2 == 1 && 3.14 < pi", "valid"],
])("Z3 on %s with %s: %s", async (declarations, assumption, goal, kind) => {
  expect((await decideByZ3(claimOf(declarations, assumption, goal), newContext().deadline)).kind).toBe(kind);
});

test("a model of a term that is only bounded refutes nothing", async () => {
  const claim = claimOf("x: real", "3.2 <= x <= 3.3", "sin(x) < 0");
  expect(scriptOf(claim).approximated).toEqual(["sin(x)"]);
  expect((await decideByZ3(claim, newContext().deadline)).kind).toBe("unknown");
});

test("every name is a variable of its own", async () => {
  const claim = claimOf(
    "α, β, ite, t0, x_1_, x[1..1], __proto__: real",
    "true",
    "α + β + ite + t0 + x_1_ + x[1] + __proto__ > 0",
  );
  const { symbols } = scriptOf(claim);
  expect(new Set(symbols.values()).size).toBe(7);
  expect((await decideByZ3(claim, newContext().deadline)).point.size).toBe(7);
});

test("what Z3 prints stays off standard output", async () => {
  const write = vi.spyOn(fs, "writeSync");
  onTestFinished(() => write.mockRestore());
  const script = '(set-option :regular-output-channel "stdout") (echo "chatter") (assert false)';
  expect(await askZ3(script, newContext().deadline, 1000)).toBe("unsat");
  expect(write.mock.calls.filter(([descriptor]) => descriptor === 1)).toEqual([]);
});

test("Z3 stops after a number of steps, however much time is left", async () => {
  const claim = claimOf("x, y, z: real", "x^2 + y^2 + z^2 <= 1", "x * y * z < 1/5");
  const kindAfter = async (steps) => (await decideByZ3(claim, newContext().deadline, steps)).kind;
  expect([await kindAfter(100), await kindAfter(3_000_000)]).toEqual(["unknown", "valid"]);
});
