import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluate } from "../../server/src/algebra/evaluate";
import { print } from "../../server/src/algebra/print";
import { analyse } from "../../server/src/language/semantics/analyse";
import { Parser } from "../../server/src/language/syntax/parser";
import { expressions, NAMES, valuations } from "../support/arbitraries";
import { problemsOf, show } from "./support";

const DECLARATIONS = "var x, y: nat; var n: int; var b: bool; var p: prob;\n";

const problem = (text, language = "prob") => problemsOf(DECLARATIONS + text, language)[0];
const expression = (text) => print(problem(`find wpe(${text})`).quantity.post);
const program = (text, language = "prob") => show(problem(`${text}\nfind ert`, language).program);
const interpolation = (text) => problemsOf(text, "pint")[0];

it("has a grammar that passes Chevrotain's validation", () => {
  expect(() => new Parser(true)).not.toThrow();
});

describe("expressions", () => {
  it.each([
    ["0.1 + .5 + 1e-2", "0.61"],
    ["-2^2", "-4"],
    ["2^3^2", "512"],
    ["2^-1", "1/2"],
    ["[x != 0] * 0 / x", "0 * [x != 0] / x"],
    ["12 / 2 / 3 * 5", "10"],
    ["7 - 2 - 1", "4"],
    ["2 * 7 % 4", "2"],
    ["-7 % 4", "1"],
    ["[0 <= x < y]", "[0 <= x && x < y]"],
    ["[x > 0 || y > 0 && !n == 1]", "[x > 0 || y > 0 && n != 1]"],
    ["[b] + [!b] + b", "[b == 1] + [b == 0] + b"],
    ["[b == true]", "[b == 1]"],
    ["[(x > 0) == b]", "[x > 0 && b == 1 || x <= 0 && b != 1]"],
    ["[1 > 2] / 0 + 1", "1"],
    ["sum(i in 1..3, prod(j in 1..i, j))", "9"],
    ["sum(x in 1..2, x) + x", "3 + x"],
    ["[all(i in 1..0, false)] + [any(i in 1..0, true)]", "1"],
  ])("reads %s as %s", (text, canonical) => {
    expect(expression(text)).toBe(canonical);
  });

  it.each([
    ["[x ≤ 1 ∧ y ≥ 2 ∨ ¬(n ≠ 3)]", "[x <= 1 && y >= 2 || !(n != 3)]"],
    ["[x = 1 & y > 2 or not b and n < 0]", "[x == 1 && y > 2 || !b && n < 0]"],
    ["2·x × y − x² + p⁻¹ + x ** 3", "2 * x * y - x^2 + p^-1 + x^3"],
    ["ln(p) + π + 1e−3", "log(p) + pi + 0.001"],
  ])("reads pasted %s", (pasted, typed) => {
    expect(expression(pasted)).toBe(expression(typed));
  });
});

it("reads a printed expression back with the same value everywhere", () => {
  fc.assert(
    fc.property(expressions, valuations, (original, point) => {
      const [{ quantity }] = problemsOf(
        `var ${NAMES.join(", ")}: real; find wpe(${print(original)})`,
        "prob",
      );
      const values = [evaluate(quantity.post, point), evaluate(original, point)];
      if (!values.includes("inexact")) expect(values[0]).toEqual(values[1]);
    }),
    { numRuns: 1000 },
  );
});

describe("statements", () => {
  it.each([
    ["x := y [p] x := 1 [1/2] skip", "{x := y} [p] {{x := 1} [1/2] {skip}}"],
    ["x := y[p]{x := 1}", "{x := y} [p] {x := 1}"],
    ["x := 1; [p] x := 2;", "{x := 1} [p] {x := 2}"],
    ["while (x > 0) do x ← x - 1\ny := 1", "while (x > 0) {x := x - 1}; y := 1"],
    ["while (x > 0) && b { tick(2) }", "while (x > 0 && b == 1) {tick(2)}"],
    [
      "if (b) x := 1; else if (x > 0) x := 2 else x := 3",
      "if (b == 1) {x := 1} else {if (x > 0) {x := 2} else {x := 3}}",
    ],
    ["if (b) if (x > 0) x := 1 else x := 2", "if (b == 1) {if (x > 0) {x := 1} else {x := 2}} else {skip}"],
    ["b := x > 1; b := !b; b := true", "b := [x > 1]; b := [b == 0]; b := 1"],
    ["x ~ {1: 1/3, y: 2/3}", "x ~ weighted(1: 1/3, y: 2/3)"],
    ["b ~ bernoulli(p) n ~ uniform_int(-1, x)", "b ~ bernoulli(p); n ~ uniform_int(-1, x)"],
    ["let next = x + 1; x := 0; y := next", "x := 0; y := x + 1"],
  ])("reads %s", (text, canonical) => {
    expect(program(text)).toBe(canonical);
  });

  it("places a loop at its header and numbers sites in source order", () => {
    const text = "var x: nat; while (x > 0) { x := 0; } [1/2] { tick(1) }";
    const { sites } = analyse(text, "prob");
    expect([...sites.values()].map(({ start, end }) => text.slice(start, end))).toEqual([
      "while (x > 0)",
      "{ x := 0; } [1/2] { tick(1) }",
      "x := 0",
      "tick(1)",
    ]);
  });
});

describe(".pgcl", () => {
  it.each([
    ["if (x = 1) { x := 1 } { x := 2 }", "if (x == 1) {x := 1} else {x := 2}"],
    ["if (x = 1) { x := 1 }; { x := 2 }", "if (x == 1) {x := 1} else {skip}; x := 2"],
    ["x := unif(1, 6)", "x ~ uniform_int(1, 6)"],
    ["x := x + 1 : 1 - p + (y) : p", "x ~ weighted(x + 1: 1 - p, y: p)"],
    ["const c := 3; x := x - c + y - 1", "x := max(max(x - 3, 0) + y - 1, 0)"],
    ["x := 2 - 3", "x := 0"],
    ["if (1 < (x - y) - 1) { skip }", "if (1 < max(max(x - y, 0) - 1, 0)) {skip} else {skip}"],
    ["n := n - 1; { skip } [1 - 0.25] { skip }", "n := n - 1; {skip} [3/4] {skip}"],
  ])("reads %s", (text, canonical) => {
    expect(program(text, "pgcl")).toBe(canonical);
  });

  it("subtracts in the ordinary way in queries", () => {
    const { quantity, initial } = problemsOf(
      "nat x [0, 10]; x := 1; find wpe(x - 5) when x - 1 < 0",
      "pgcl",
    )[0];
    expect([print(quantity.post), print(initial)]).toEqual(["x - 5", "0 <= x && x <= 10 && x - 1 < 0"]);
  });
});

describe("queries", () => {
  it("gives each query the whole program, every assumption and its own condition", () => {
    const [first, second] = problemsOf(
      "var x: nat; find ert when x < 9; assume x > 2; tick(x); bound Pr(x > 3)",
      "prob",
    );
    expect([print(first.initial), print(second.initial)]).toEqual(["x > 2 && x < 9", "x > 2"]);
    expect([first.quantity, show(first.program)]).toEqual([{ kind: "ert", counts: "ticks" }, "tick(x)"]);
    expect([second.goal.kind, print(second.quantity.post)]).toEqual(["bound", "[x > 3]"]);
  });

  it("turns a claim around", () => {
    const { goal } = problem("prove x + 1 <= wpe(x)");
    expect([goal.relation, print(goal.bound)]).toEqual([">=", "x + 1"]);
  });

  it("reads options, which win over the defaults", () => {
    const text = `${DECLARATIONS}find ert with invariant = [b] * x, features = [[b], 1 / p], seed = 7, sample_up_to = 5`;
    const { options } = analyse(text, "prob", { defaults: { seed: 2, timeout: 3 } }).queries[0].problem;
    expect(options).toMatchObject({ seed: 7, timeout: 3, sampleUpTo: 5, runs: 500 });
    expect([options.invariant, ...options.features].map(print)).toEqual([
      "[b == 1] * x",
      "[b == 1]",
      "1 / p",
    ]);
  });

  it("joins a formula with the range of each variable that it mentions, even where that cancels", () => {
    const { phi, psi } = interpolation(
      "var u: real in [0, 1]; var x[2..3], v: real; let z = 0 * u; let a = x[3] + x[2] + z > 0; interpolate a, v < 0",
    );
    expect([phi.name, phi.variables, print(phi.condition)]).toEqual([
      "a",
      ["u", "x[2]", "x[3]"],
      "x[3] + x[2] > 0 && 0 <= u && u <= 1",
    ]);
    expect([psi.name, psi.variables]).toEqual(["psi", ["v"]]);
  });

  it("reserves no function, option or query word", () => {
    const words = [
      "find",
      "prove",
      "bound",
      "when",
      "with",
      "ert",
      "wpe",
      "exp",
      "tick",
      "seed",
      "pi",
      "nat",
      "assume",
      "end",
    ];
    const text = `var ${words.join(", ")}: nat\n${words.map((word) => `${word} := ${word} + 1`).join("\n")}\nfind wpe(${words.join(" + ")}) when when > 0 with seed = 1`;
    const [{ program, quantity }] = problemsOf(text, "prob");
    expect([program.statements.length, print(quantity.post)]).toEqual([words.length, words.join(" + ")]);
  });

  it("reads extra queries as if they ended the file, and places their errors in them", () => {
    const ask = (...extraQueries) => analyse("var x: nat; find ert // own", "prob", { extraQueries });
    expect(
      ask("find  wpe(x);").queries.map(({ text, extraQuery, problem }) => [
        text,
        extraQuery,
        problem.quantity.kind,
      ]),
    ).toEqual([
      ["find ert", undefined, "ert"],
      ["find wpe(x)", 0, "wpe"],
    ]);
    const broken = ask("find wpe(y)", "x := 1", "");
    expect(broken.diagnostics.map(({ extraQuery, code, span }) => [extraQuery, code, span.start])).toEqual([
      [0, "undeclared", 9],
      [1, "query", 0],
      [2, "query", 0],
    ]);
    expect(broken.queries.map(({ problem }) => problem)).toEqual([undefined, undefined]);
  });
});

it("never calls a formula by the name of another", () => {
  const [{ phi, psi }] = problemsOf("var x: real; let psi = x > 0; interpolate psi, x < 1", "pint");
  expect([phi.name, psi.name]).toEqual(["psi", "formula 2"]);
});
