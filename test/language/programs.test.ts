import { describe, expect, it } from "vitest";
import { print } from "../../server/src/algebra/print";
import { asArithmetic } from "../../server/src/core/quantity";
import { check, checkOne } from "../support/check";
import { POLAR, problemsOf, show } from "./support";

const DECLARATIONS = "var x, y, n: nat; var b: bool; var p: prob; var r: real;\n";
const problem = (text, language = "prob") => problemsOf(DECLARATIONS + text, language)[0];

describe("lowers to what a person would write by hand", () => {
  it.each([
    ["x += bernoulli(p)", "{x := x + 1} [p] {skip}"],
    ["if (bernoulli(p)) { x := 1 } else { y := 1 }", "{x := 1} [p] {y := 1}"],
    ["r += normal(0, 1)", "draw$ ~ normal(0, 1); r := r + draw$"],
    ["x, y := y, x", "old$ := x; x := y; y := old$"],
    ["x, y := 0, x", "y := x; x := 0"],
    ["x := b ? 1 : 2", "if (b == 1) {x := 1} else {x := 2}"],
    ["for (i in 1..n) { x += i }", "i := 1; while (i <= n) {x := x + i; i := i + 1}"],
    ["for (i in 1..n) { n += 1 }", "last$ := n; i := 1; while (i <= last$) {n := n + 1; i := i + 1}"],
    [
      "for (i in 1..n) { if (b) break; x += 1 }",
      "i := 1; while (i <= n) {if (b == 1) {i := n} else {x := x + 1}; i := i + 1}",
    ],
    ["while (x > 0) { if (b) continue; x -= 1 }", "while (x > 0) {if (b == 1) {skip} else {x := x - 1}}"],
    [
      "var a[1..2]: nat := [5, 7]; for (i in 1..2) { x += a[i] }",
      "a[1] := 5; a[2] := 7; x := x + a[1]; x := x + a[2]",
    ],
    ["proc add(k: nat) { x += k; } add(2); add(y)", "x := x + 2; x := x + y"],
    ["x := choose(1, n) [] assert(b)", "{x := choose(1, n)} [] {assert(b == 1)}"],
  ])("%s", (text, core) => {
    expect(show(problem(`${text}\nbound E(x)`).program)).toBe(core);
  });

  it("but keeps a short loop whose iterations count", () => {
    expect(show(problem("for (i in 1..2) { x += 1 } find ert").program)).toContain("while");
  });
});

it.each([
  ["find E[x | b]", "E(x | b == 1)"],
  ["find Var(x) / P(b)", "Var(x) / Pr(b == 1)"],
  ["find Var(x | b)", "E(x^2 | b == 1) - E(x | b == 1)^2"],
  ["find Pr(3 < ert)", "Pr(ert > 3)"],
  ["find Pr(!fails)", "1 - Pr(fails)"],
  ["var accepted: bool; find Pr(accepted)", "Pr(accepted == 1)"],
  ["prove 2 * n > Cov(x, y)", "Cov(x, y) < 2 * n"],
  ["prove safe", "Pr(fails) == 0"],
  ["prove ert < ∞", "ert < infinity"],
  ["let f(m) = sum(n in 1..m, n * m); prove ert <= f(n)", "ert <= sum(n_2 in 1..n, n_2 * n)"],
  ["find E(log2(8) * (b ? r : 1 / r))", "wpe(3 * ([b == 1] * r + [b == 0] * 1 / r))"],
])("reads the query %s", (text, meant) => {
  const { quantity, goal } = problem(text);
  const claim = goal.kind === "prove" ? ` ${goal.relation} ${print(goal.bound)}` : "";
  expect(print(asArithmetic(quantity).formula) + claim).toBe(meant);
});

it("gives a new name after `after` to its own query only, and to no local", () => {
  const [first, second] = problemsOf(
    "var x: nat; while (true) { var k: nat := 1; x += k; } find E(x) after k; find E(x)",
    "prob",
  );
  expect([[...first.variables.keys()], [...second.variables.keys()]]).toEqual([
    ["x", "k_2", "k"],
    ["x", "k_2"],
  ]);
});

it("reserves none of the new words", () => {
  const words =
    "for do break continue return proc observe assert elif xor choose after from below max E P Var inf infinity fails safe".split(
      " ",
    );
  const text = `var ${words.join(", ")}: nat\n${words.map((word) => `${word} := ${word} + 1`).join("\n")}\nfind wpe(${words.join(" + ")})`;
  const [{ program, quantity }] = problemsOf(text, "prob");
  expect([program.statements.length, print(quantity.post)]).toEqual([words.length, words.join(" + ")]);
});

it("reads a .pgcl file that observes, draws, and uses a const before its definition", () => {
  const text =
    "nat x; const big := small + 1; x := geometric(rate); observe(x = big); const rate := 1/2; const small := 2; find E(x)";
  expect(show(problemsOf(text, "pgcl")[0].program)).toBe("x ~ geometric(1/2); observe(x == 3)");
});

it("names only the user's unknowns in a witness and a fault", async () => {
  const loop = "var n: nat; var a[1..3]: nat := 0; for (i in 1..n) { a[i] += uniform_int(1, 2); }";
  const { witness } = await checkOne(`${loop} prove E(a[1]) <= 1 when n <= 3;`);
  expect(Object.keys(witness)).toEqual(["n"]);
  const { diagnostics } = await check(`${loop} find E(a[1]);`);
  expect(diagnostics).toMatchObject([
    {
      code: "bad-index",
      message: expect.stringMatching(/^The index i can lie outside a\[1\.\.3]\. A run from n = \d+ shows/),
    },
  ]);
});

it.each([
  "x := 1 / r > 0 ? 1 : 2;",
  "let f(v) = 1 / v > 0 ? 1 : 2; x := f(r);",
  "var a[1..2]: nat; let own = a[n]; x := own;",
])("finds the fault in %s", async (text) => {
  expect((await check(`${DECLARATIONS}${text} find E(x);`)).diagnostics).toMatchObject([
    { code: "undefined-value" },
  ]);
});

describe("a file for Polar", () => {
  it("is read with its variances, its symbols and what its draws need", () => {
    const [{ program, initial, variables }] = problemsOf(`${POLAR}find E(x) after n`, "prob");
    expect(show(program)).toMatch(
      /^x := x0; q := 1 - p; coin := 0; while \(coin != 1\).*x \+ x0: 1\/3, x\^2: 1\/3, 0: 1\/3.*normal\(0, 2\)/,
    );
    expect(print(initial)).toContain("1 - p >= 0 && 1 - p <= 1");
    expect([variables.get("coin"), variables.get("x")]).toEqual(["bool", "real"]);
  });

  it("is answered", async () => {
    const { result } = await checkOne("x = 0\nwhile true:\n  x = x + 1 {p} x\nend\n", {
      extraQueries: ["find E(x) after n"],
    });
    expect(["n * p", "p * n"]).toContain(result);
  });

  it("has its types checked", async () => {
    const { diagnostics } = await check(
      "types\n x : Finite(0, 1, 2)\nend\nx = 0\nwhile true:\n  x = x + 1\nend\nfind E(x) after n",
    );
    expect(diagnostics).toMatchObject([{ code: "leaves-type", line: 6 }]);
  });
});

it("takes a power for an integer only where its exponent is not negative", async () => {
  const from = (first) =>
    `var n: nat; var x: nat := 0; for (i in ${first}..n) { x += 2^(i - 1); } prove terminates;`;
  expect((await checkOne(from(1))).status).toBe("proved");
  expect((await check(from(0))).diagnostics).toMatchObject([{ code: "leaves-type" }]);
});

it("proves a walk safe whose exits are tested before a break", async () => {
  const walk = "while (true) { { x += 1; } [1/2] { x -= 1; } if (x == 0 || x == n) { break; } }";
  expect((await checkOne(`var x, n: nat; assume 0 < x && x < n; ${walk} find Pr(x == n);`)).result).toBe(
    "x / n",
  );
});
