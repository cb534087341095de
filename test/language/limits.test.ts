import { expect, it } from "vitest";
import { LIMITS } from "../../server/src/core/limits";
import { analyse } from "../../server/src/language/semantics/analyse";
import { format } from "../../server/src/language/syntax/format/format";

const repeated = (count, piece, separator = "\n") =>
  Array.from({ length: count }, (_, index) => piece(index)).join(separator);
const letChain = (count, first, next) =>
  `let a0 = ${first};\n${repeated(count, (index) => `let a${index + 1} = ${next(`a${index}`)};`)}`;
const elseIfs = (count) => repeated(count, (index) => `if (x == ${index}) { x := 1; }`, " else ");

it.each([
  ["a long file", "fileCharacters", " ".repeat(2_000_001)],
  ["5,000 parentheses", "nesting", `let a = ${"(".repeat(5000)}1${")".repeat(5000)};`],
  ["5,000 blocks", "nesting", "{".repeat(5000)],
  ["5,000 loops without braces", "nesting", `${"while (x > 0) ".repeat(5000)}skip`],
  ["5,000 signs", "nesting", `let a = ${"-".repeat(5000)}1;`],
  ["5,000 powers", "nesting", `let a = ${"x^".repeat(5000)}1;`],
  ["5,000 else ifs", "branches", elseIfs(5000)],
  ["5,000 choices", "branches", repeated(5000, () => "{ skip }", " [1/2] ")],
  ["a let that doubles 60 times", "expressionSize", letChain(60, "x", (last) => `${last} + ${last}`)],
  ["a billion terms", "expressionSize", "let a = sum(i in 1..1000000000, i * x);"],
  ["a sum whose terms grow", "expressionSize", "let a = sum(i in 1..1000, sum(j in 1..i^2, x));"],
  ["a deep chain of lets", "depth", letChain(1000, "x", (last) => `sin(${last})`)],
  ["a long chain of divisions", "depth", `let a = ${"x / ".repeat(20_000)}x;`],
  ["a product of long numbers", "digits", "let a = 10^9000 * 7^9000;"],
  ["a huge numeral", "digits", "let a = 1e999999999;"],
  ["a number squared 60 times", "digits", letChain(60, "3", (last) => `${last} * ${last}`)],
  ["a huge factorial", "digits", "let a = prod(i in 1..50000, i);"],
  ["many long numbers", "fileOperations", "let a = sum(i in 1..10000, 9^9000 * i);"],
  [
    "procedures that double 40 times",
    "statements",
    `proc f0() { x := 1; } ${repeated(40, (index) => `proc f${index + 1}() { f${index}(); f${index}(); }`)}`,
  ],
  [
    "a deep chain of calls",
    "nesting",
    `let f0(a) = a; ${repeated(1000, (index) => `let f${index + 1}(a) = f${index}(a);`)} x := f1000(x);`,
  ],
  [
    "functions that double 40 times",
    "expressionSize",
    `let f0(a) = a + a; ${repeated(40, (index) => `let f${index + 1}(a) = f${index}(f${index}(a));`)} x := f40(x);`,
  ],
  ["a computed index into a long array", "indexedElements", "var a[1..5000]: nat; a[floor(x)] := 1;"],
  ["2,000 breaks", "jumps", `while (true) { ${"if (x == 3) { break; } x += 1; ".repeat(2000)} }`],
  ["5,000 conditionals", "nesting", `x := ${"x > 0 ? 1 : ".repeat(5000)}2;`],
  ["a billion runs", "simulatedRuns", "find ert with states = 100000, runs = 100000;"],
  ["a year's timeout", "timeout", "find ert with timeout = 3e7;"],
  ["a long list", "templateSize", `find ert with features = [${"x, ".repeat(2000)}x];`],
])("refuses %s by name", (_, limit, text) => {
  expect(analyse(`var x: real;\n${text}`, "prob").diagnostics).toMatchObject([
    { code: "limit", message: expect.stringContaining(LIMITS[limit].what) },
  ]);
});

it("refuses a billion variables, and takes as many as the limit", () => {
  expect(analyse("var x[1..1000000000]: real;", "pint").diagnostics[0].message).toContain(
    LIMITS.variables.what,
  );
  const text =
    "var x[1..10000]: real in [-1, 1]; interpolate sum(i in 1..10000, (x[i] - 0.5)^2) < 1, x[1] < 0;";
  expect(analyse(text, "pint").queries[0].problem.phi.variables).toHaveLength(10_000);
});

it("has the stack for every kind of nesting at its limit at once", () => {
  const term = `${"[x > 0 || x > 1 && 1 < 1 + 2 * ".repeat(97)}x${"]".repeat(97)}`;
  const text = `var x: nat; ${elseIfs(200)} else x := ${term};`;
  expect(analyse(text, "prob").diagnostics.filter(({ code }) => code !== "limit")).toEqual([]);
  expect(format(text, "prob").diagnostics).toEqual([]);
});

it("shows at most a hundred errors", () => {
  expect(analyse("@ ;".repeat(10_000), "prob").diagnostics).toHaveLength(100);
  expect(
    analyse(
      repeated(10_000, (index) => `a${index} := 1`),
      "prob",
    ).diagnostics,
  ).toHaveLength(100);
});
