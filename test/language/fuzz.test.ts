import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { analyse } from "../../server/src/language/semantics/analyse";
import { EXAMPLES, mutants, problemsOf } from "./support";

it("answers any mutation of an example with diagnostics that lie inside it", () => {
  fc.assert(
    fc.property(mutants, ({ text, language }) => {
      const { diagnostics, queries, sites } = analyse(text, language);
      const fixes = diagnostics.flatMap(({ fixes = [] }) => fixes.flatMap(({ edits }) => edits));
      const spans = [...[...diagnostics, ...queries, ...fixes].map(({ span }) => span), ...sites.values()];
      expect(spans.filter(({ start, end }) => !(0 <= start && start <= end && end <= text.length))).toEqual(
        [],
      );
      expect(
        diagnostics.filter(({ isConsequence, message }) => isConsequence || /undefined|``/.test(message)),
      ).toEqual([]);
      const hasError = diagnostics.some(({ severity }) => severity === "error");
      expect(queries.filter(({ problem }) => (problem === undefined) !== hasError)).toEqual([]);
    }),
    { numRuns: 1500 },
  );
});

describe.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["tabs", (text) => text.replaceAll(" ", "\t")],
  ["non-breaking spaces", (text) => text.replaceAll(" ", "\u00a0")],
  ["zero-width spaces", (text) => text.replaceAll(" ", " \u200b")],
  ["no semicolons", (text) => text.replaceAll(";", " ")],
  ["# comments", (text) => text.replaceAll("//", "#")],
  [
    "pasted symbols",
    (text) =>
      text.replace(
        /<=|>=|&&|:=|-|\*|\^2\b/g,
        (typed) => ({ "<=": "≤", ">=": "≥", "&&": "∧", ":=": "←", "-": "−", "*": "·", "^2": "²" })[typed],
      ),
  ],
])("with %s", (_, vary) => {
  it("gives every example the same problems", () => {
    for (const { text, language } of EXAMPLES)
      expect(problemsOf(vary(text), language)).toEqual(problemsOf(text, language));
  });
});

it.each([
  "constructor",
  "__proto__",
  "Math",
  "toString",
  "größe",
  "λ₁",
  "变量",
  "𝐱",
  "order",
  "index",
  "notes",
])("takes %s as an ordinary name", (name) => {
  const [{ variables, program }] = problemsOf(
    `var ${name}: nat; ${name} := ${name} + 1; find wpe(${name})`,
    "prob",
  );
  expect([[...variables.keys()], program.target]).toEqual([[name], name]);
  expect(
    analyse(`var v: nat; v := ${name}; v := ${name}(1); find ert with ${name} = 1`, "prob").diagnostics,
  ).toHaveLength(3);
});

it("takes an accent as the same whether or not it is composed with its letter", () => {
  expect([
    ...problemsOf("var caf\u00e9: nat; cafe\u0301 := 1; find ert", "prob")[0].variables.keys(),
  ]).toEqual(["caf\u00e9"]);
});
