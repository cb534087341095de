import { expect, it } from "vitest";
import { analyse } from "../../server/src/language/semantics/analyse";
import { applyEdits } from "../../server/src/language/syntax/source";

const PREAMBLES = { prob: "var x, y, steps: nat; var p: prob;\n", pint: "var x, y, z[1..3]: real;\n" };

/** The text has one diagnostic, between « and ». Its first fix gives `fixed`, which has no error. */
function check(language, marked, code, words, fixed?) {
  const whole = PREAMBLES[language] + marked;
  const text = whole.replace(/[«»]/g, "");
  const { diagnostics } = analyse(text, language);
  const span = { start: whole.indexOf("«"), end: whole.indexOf("»") - 1 };
  expect(diagnostics).toMatchObject([{ span, code, message: expect.stringContaining(words) }]);
  if (fixed === undefined) return;
  const repaired = applyEdits(text, diagnostics[0].fixes[0].edits);
  expect(repaired).toBe(PREAMBLES[language] + fixed);
  expect(analyse(repaired, language).diagnostics).toEqual([]);
}

it.each([
  ["x := «2x»;", "missing-operator", "write `*`", "x := 2 * x;"],
  ["x := «x»(y + 1);", "missing-operator", "not a function", "x := x * (y + 1);"],
  ["x := «xy»;", "undeclared", "x * y", "x := x * y;"],
  ["x := «stepps»;", "undeclared", "Did you mean `steps`?", "x := steps;"],
  ["x ~ «bernouli»(p)", "undeclared", "no function or distribution", "x ~ bernoulli(p)"],
  ["«z» := 1; var z: nat", "undeclared", "before it is declared"],
  ["var «x»: int", "redeclared", "already"],
  ["x := 1 «+»\ny := 2", "syntax", "Expected an expression after `+`."],
  ["x := (1 + 2«;» y := 1", "syntax", "Expected `)`, but found `;`.", "x := (1 + 2); y := 1"],
  ["while (x > 0 «{» skip }", "syntax", "Expected `)`", "while (x > 0) { skip }"],
  ["while (x > 0) «{» skip", "syntax", "no closing", "while (x > 0) { skip\n}\n"],
  ["skip «}»", "syntax", "closes no", "skip "],
  ["«whle» (x > 0) { skip }", "syntax", "Did you mean `while`?", "while (x > 0) { skip }"],
  ["x «==» 1", "syntax", "`:=`", "x := 1"],
  ["var z «=» 3", "syntax", "needs a type", "var z: int = 3"],
  ["if (y > 0) «break»;", "misplaced", "inside a loop"],
  ["proc f() { «continue»; } while (x > 0) { f(); }", "misplaced", "inside a loop"],
  ["«return 1»;", "misplaced", "`proc`"],
  ["proc f() { «f»(); }", "unsupported", "recursion"],
  ["let f(a) = «f»(a)", "unsupported", "recursion"],
  ["proc «f»(): nat { if (x > 0) { return 1; } }", "type", "without a `return`"],
  ["proc f() { skip; } x := «f()»", "type", "no value"],
  ["proc f(a: nat) { skip; } «f(1, 2)»", "arguments", "takes 1 operand"],
  ["proc f(): nat { return 1; } find E(«f()»)", "misplaced", "Only a statement"],
  ["«def» f", "syntax", "`proc`"],
  ["let f(a) = a + a; x := f(«bernoulli(p)»)", "misplaced", "no argument"],
  ["let f(a) = a + 1; x := «f(x > 0)»", "type", "In `f`"],
  ["let d = «uniform_int(1, 6)»", "misplaced", "Only a statement"],
  ["x := 1 + «choose(1, 2)»", "misplaced", "whole right side"],
  ["for (i in 1..x) { «i» := 1; }", "type", "cannot be assigned"],
  ["for (i in 1..x) { skip; } find E(«i»)", "undeclared", "local"],
  ["for «(»x = 0; x < 3; x++) { skip; }", "syntax", "for (i in 1..n)"],
  ["x, «x» := 1, 2", "type", "twice"],
  ["«x, y := 1»", "arguments", "as many values"],
  ["var a[1..3]: nat; a[«4»] := 1", "range", "outside `a[1..3]`"],
  ["var z: nat := 0; find E(x) when «z > 0»", "late-assume", "Pr(a | b)"],
  ["x := choose(0, 1); «find E(x)»", "query", "adversary", "x := choose(0, 1); find max E(x)"],
  ["x := choose(0, 1); observe(x > 0); «bound E(x)»", "unsupported", "no agreed meaning"],
  ["prove «max» E(x) >= 1", "query", "every adversary"],
  ["find E(«E(x)»)", "misplaced", "inside no other"],
  ["find E(x + «infinity»)", "misplaced", "a quantity only"],
  ["find E(x) after «n»", "query", "last loop"],
  ["while (true) { x += 1; } find E(x) after «x»", "query", "changes `x`"],
  ["while (true) { x += 1; } find E(x) after «p»", "type", "`nat`"],
  ["var safe: bool; prove «safe»", "query", "declares `safe`"],
  ["skip; «/*» x := 1", "syntax", "no closing"],
  ["var z: nat := 9; prove «E(x) <= z»", "late-assume", "`let`"],
  ["var a[«3»]: nat", "syntax", "`0..2`", "var a[0..2]: nat"],
  ["for i in «range(x)» { skip; }", "syntax", "last index", "for i in 0..x - 1 { skip; }"],
  ["var a[1..3]: nat := «[1, 2]»", "range", "2 values"],
  ["proc f(«a») { x := a; }", "syntax", "needs a type", "proc f(a: int) { x := a; }"],
  ["for («x» in 1..3) { y += x; }", "shadowed", "local"],
  ["«x» < 1", "syntax", "Expected `:=` or `~`"],
  ["x := y «mod» 2", "syntax", "a % b"],
  ["«wpe»(x)", "query", "starts with", "find wpe(x)"],
  ["x ~ «uniform»(1, 6)", "type", "real number", "x ~ uniform_int(1, 6)"],
  ["«count» := count + 1; find wpe(count)", "undeclared", "var count: int;"],
  [
    "while x > 0 do\n  y := 1;\n  «x := 0»;\n  skip;\ny := 2",
    "indentation",
    "one statement only",
    "while x > 0 do {\n  y := 1;\n  x := 0;\n  skip;\n}\ny := 2",
  ],
  ["if (x > 0) { skip } else if (y > 0)\n\tskip\n\t«x := 0»", "indentation", "`if`"],
  ["x := 1; «find wpe(x)»; x := 2; find wpe(x)", "early-query", "whole program"],
  ["if (x > 0) { x := 1 } «{» x := 2 }", "missing-else", "`else`"],
  ["«let start = x»; x := 1", "alias", "changes with it"],
  ["x := y «// 2;»", "commented-divisor", "floor"],
  ["while (x > 0) do x := 0 «od»", "syntax", "`{` and `}`"],
  ["var «in»: nat", "syntax", "reserved word"],
  ["x ~ {1: 1/2, 2 «}» y := 1", "syntax", "`:` and a probability"],
  ["x := 0«,»5", "syntax", "decimal point"],
  ["x := «|»y|", "character", "abs(x)"],
  ["x := «😀»", "character", "U+1F600"],
  ["«x»[1] := 2", "type", "not an array"],
  ["x := «y»[1];", "type", "not an array"],
  ["if (x > 0) { «var z: nat» }", "misplaced", "top level"],
  ["x := «x > 1»", "type", "Expected a number", "x := [x > 1]"],
  ["find Pr(«x»)", "type", "Expected a condition", "find Pr(x > 0)"],
  ["x ~ «3»", "type", "Expected a distribution", "x := 3"],
  ["x ~ «sum(1)»", "type", "Expected a distribution"],
  ["let k = 1; «k» := 2", "type", "not a variable"],
  ["var z: «Nat»", "type", "Expected a type", "var z: nat"],
  ["x ~ «normal(1)»", "arguments", "takes 2 operands, but has 1"],
  ["x ~ {«1: 1/2, 2: 1/3»}", "range", "5/6"],
  ["«find» wpe(x) <= 1", "query", "`prove`", "prove wpe(x) <= 1"],
  ["prove «wpe(x) != 1»", "query", "`<=`"],
  ["«find x»", "query", "find E(x)"],
  ["«interpolate x > 0, x < 0»", "query", ".pint"],
  ["find ert with «stats» = 3", "option", "not an option", "find ert with states = 3"],
  ["find ert with method = «soft_tre»", "option", "must be", "find ert with method = soft_tree"],
  ["find ert with runs = «0.5»", "option", "positive integer"],
  ["find ert with seed = 1, «seed» = 2", "option", "twice"],
  ["x := 1; «assume x > 0»", "late-assume", "initial state"],
])("in a program, reports %j", (...row) => check("prob", ...row));

it.each([
  ["«phi» = x > 0", "syntax", "`let`", "let phi = x > 0"],
  ["let a = x > 0 «=>» y > 0", "syntax", "implication"],
  ["interpolate x «∈» [0, 1], x < 0", "syntax", "0 <= x <= 1"],
  ["interpolate«(»x, y)", "syntax", "Leave out"],
  ["let a = «cot»(x)", "undeclared", "`sin` and `cos`"],
  ["let a = x^«{»2}", "syntax", "parentheses"],
  ["«(declare-fun» x () Real)\n(assert (> x 0))", "syntax", "pinvar smt"],
  ["let a = «sin x» > 0", "syntax", "sin(x)"],
  ["let a = «e»^x", "undeclared", "exp(1)", "let a = exp(1)^x"],
  ["let a = 2 * «[x + 1]»", "type", "parentheses", "let a = 2 * (x + 1)"],
  ["let a = «z» + 1", "type", "z[1]"],
  ["let a = «pi»[1]", "type", "not an array"],
  ["let a = sum(i in 1..4, z[«i»])", "range", "The index 4 is outside `z[1..3]`."],
  ["let a = z[«x»]", "not-constant", "constant integer"],
  ["var w: real in [0, «x»]", "not-constant", "constant"],
  ["var w: real in «[1, -1]»", "range", "empty"],
  ["var n: «prob»", "type", "`real`", "var n: real"],
  ["«skip»", "misplaced", ".prob"],
  ["«interpolate x > 0»", "query", "two formulas"],
  ["interpolate x > 0, x < 0 with epsilon = «1»", "option", "between 0 and 1"],
  ["interpolate x > 0, x < 0 with template = [1, «y»]", "option", "do not share `y`"],
  ["interpolate x > 0, x < 0 with template = [«[x > 0]»]", "option", "no brackets"],
  ["prove «y > 0» separates x > 0, x < 0", "unshared", "`y`"],
  ["let a = «;» let b = a + 1; interpolate b > 0, a < 0", "syntax", "Expected an expression"],
  ["system s {\n  «x»' = y\n}", "syntax", "follow `flow`", "system s {\n  flow x' = y\n}"],
  ["system s { flow x' = y; «flow» y' = -x; }", "system", "take turns"],
  ["interpolate x > 1, x < 0 after «3»", "query", ".prob"],
  ["system s { flow x' = 1 } «interpolate» x > 1, x < 0 along s from below", "query", "Only `bound`"],
])("in formulas, reports %j", (...row) => check("pint", ...row));

it.each([
  ["x := 1 [50%«]» x := 2", "syntax", "`0.5`"],
  ["x := 5«!»", "syntax", "factorial"],
  ["«-»- a note", "syntax", "`//`"],
  ["«`»``prob", "character", "Markdown"],
  ["var f: «float»", "type", "`real`", "var f: real"],
  ["var g[1..2]«[»1..2]: nat", "syntax", "one index"],
  ["proc f() «->» nat { return 1 }", "syntax", "colon", "proc f() : nat { return 1 }"],
  ["for (i in «10..1») { x += 1 }", "range", "only counts up"],
  ["find E(x), «E(y)»", "query", "one quantity"],
])("names the habit of another language in %j", (...row) => check("prob", ...row));

it("reads on after each error, inside blocks and without semicolons", () => {
  const text = "var x: nat\nwhile (x > ) {\n  x := * 2\n  y := 1\n}\nx := (1\nfind wpe(z)\n";
  const { diagnostics, queries } = analyse(text, "prob");
  expect(diagnostics.map(({ span }) => text.slice(span.start, span.end))).toEqual([")", "*", "y", "1", "z"]);
  expect(queries.map(({ text, problem }) => [text, problem])).toEqual([["find wpe(z)", undefined]]);
});

it("keeps the problems of a file with warnings only, and never lets warnings hide an error", () => {
  const text = `var x: nat; ${Array.from({ length: 150 }, (_, index) => `let a${index} = x;`).join("")} x := 1; find ert;`;
  expect(analyse(text, "prob").queries[0].problem).toBeDefined();
  const broken = analyse(`${text} x := 1 > 0 + (x > 0);`, "prob");
  expect([broken.diagnostics.at(-1).severity, broken.queries[0].problem]).toEqual(["error", undefined]);
});

it.each([
  "while (x > 0)\n  x := 0\ny := 1",
  "while (x > 0) { if (y > 0) x := 0;\n  y := 1 }",
  "while (x > 0) { x := 0 }\n  y := 1",
  "find ert; x := 1; y := 2 // the second\nfind wpe(x); // 1",
  "let total = x + y; x := 1",
  "𝑥 := 1; assume 𝑦 > 0 /\\ y < 3 \\/ y == 7",
])("accepts %j", (text) => {
  expect(analyse(PREAMBLES.prob + text, "prob").diagnostics).toEqual([]);
});

it.each(["", " \n", "// nothing"])("finds nothing wrong with %j", (text) => {
  expect(analyse(text, "pint")).toMatchObject({ diagnostics: [], queries: [] });
});
