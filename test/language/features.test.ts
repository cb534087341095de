import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { completions } from "../../server/src/lsp/features/completion";
import { foldingRanges } from "../../server/src/lsp/features/folding";
import { formattingEdits } from "../../server/src/lsp/features/formatting";
import { languageHover } from "../../server/src/lsp/features/hover";
import { definition, highlights, references } from "../../server/src/lsp/features/navigation";
import { DISTRIBUTIONS } from "../../server/src/language/semantics/builtins";
import { quickFixes } from "../../server/src/lsp/features/quick-fixes";
import { prepareRename, rename } from "../../server/src/lsp/features/rename";
import { semanticTokens, TOKEN_LEGEND } from "../../server/src/lsp/features/semantic-tokens";
import { signatureHelp } from "../../server/src/lsp/features/signature-help";
import { documentSymbols } from "../../server/src/lsp/features/symbols";
import { analyse } from "../../server/src/language/semantics/analyse";
import { mutants } from "./support";

/** A document, and the offset of the $ that marks the cursor in it. */
function open(marked, language = "prob") {
  const source = marked.replace("$", "");
  const text = TextDocument.create("file:///a", language, 1, source);
  return [{ text, language, analysis: analyse(source, language) }, marked.indexOf("$")] as const;
}

const edited = ({ text }, edit) => TextDocument.applyEdits(text, edit.changes[text.uri]);
const marked = ({ text }, ranges) =>
  TextDocument.applyEdits(
    text,
    ranges.map((range) => ({ range, newText: `«${text.getText(range)}»` })),
  );

function fixesAt(document, offset) {
  const position = document.text.positionAt(offset);
  const actions = quickFixes(document, {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
  return actions.map(({ title, edit }) => [title, edited(document, edit)]);
}

describe("completion", () => {
  const labels = (text, language = "prob", snippets = false) =>
    completions(...open(text, language), { offersSnippets: snippets }).map(({ label }) => label);

  it.each([
    ["prob", "var x: $", ["bool", "nat", "int", "real", "prob"]],
    ["pint", "var x: re$", ["bool", "nat", "int", "real"]],
    ["prob", "var x: nat $", ["in"]],
    ["prob", "var x: nat; x ~ $", [...DISTRIBUTIONS.keys()]],
    ["prob", "find $", ["wpe", "E", "Var", "Cov", "distribution", "Pr", "ert"]],
    ["prob", "find ert $", ["after", "when", "with"]],
    ["prob", "bound ert $", ["from", "after", "when", "with"]],
    ["prob", "bound ert from $", ["below"]],
    ["prob", "bound ert after 3 $", ["from", "when", "with"]],
    [
      "prob",
      "find ert\n  with seed = 1, features = [1, 2], runs = 2,\n  s$",
      ["invariant", "states", "sample_up_to", "method", "timeout"],
    ],
    ["prob", "find ert with method = $", ["auto", "model_tree", "soft_tree"]],
    ["pint", "interpolate a, b with method = sc$", ["auto", "scenario"]],
    ["pint", "prove x > 0 $", ["separates", "with"]],
    [
      "pint",
      "var x: real\nlet a = x > 0\n$",
      ["var", "input", "system", "let", "interpolate", "prove", "bound"],
    ],
    ["pint", "var x: real; system s { $ }", ["flow", "jump"]],
    ["pint", "var x: real; system s { flow x' = 1 $ }", ["when"]],
    ["pint", "var x: real; system s { flow x' = 1; } interpolate x > 0, x < 0 $", ["along", "with"]],
    [
      "prob",
      "var x: nat; let k = 1; while (x > 0) { $ }",
      ["x", "var", "skip", "tick", "if", "while", "do", "for", "break", "continue", "observe", "assert"],
    ],
    ["prob", "var x: nat; // x := $", []],
    ["prob", "var x: nat; x := 1$", []],
    ["prob", "var x: nat; let n$", []],
  ])("in %s after %j", (language, text, expected) => {
    expect(labels(text, language)).toEqual(expected);
  });

  it.each([
    ["var x: nat; while (x > 0) $", "invariant", "find"],
    ["var x: nat; if (x > 0) { skip; } $", "else", "break"],
    ["var x: nat; while (x > 0) { skip; } $", "find", "else"],
    ["var x: nat; proc f(a: nat): nat { $ }", "return", "find"],
    ["var x: nat; for (i in 1..x) { var y: nat := 0; x := $ }", "i", "E"],
    ["var x: nat; for (i in 1..x) { var y: nat := 0; } x := $", "bernoulli", "y"],
    ["var x: nat; prove $", "terminates", "distribution"],
    ["var x: nat; find Pr($", "fails", "bernoulli"],
  ])("after %j has %s and lacks %s", (text, present, absent) => {
    expect(labels(text)).toContain(present);
    expect(labels(text)).not.toContain(absent);
  });

  it("opens unasked only for options and their words", () => {
    const unasked = (text) => completions(...open(text), { isUnasked: true }).map(({ label }) => label);
    expect(unasked("find ert with $")).toContain("seed");
    expect(unasked("find ert with seed = 1, $")).toContain("runs");
    expect(unasked("find ert with method =$")).toContain("auto");
    expect(["find ert $", "var x: nat; x := $", "find ert with seed = $", "  $"].flatMap(unasked)).toEqual(
      [],
    );
  });

  it("offers the names in scope, the innermost index among them", () => {
    const offered = labels(
      "var x: real; let a = 1; let b = sum(j in 1..2, j) + sum(i in 1..3, x * $\nlet c = 2",
      "pint",
    );
    expect(offered.slice(0, 4)).toEqual(["i", "x", "a", "sin"]);
  });

  it("offers snippets only to editors that ask for them", () => {
    expect([labels("$", "prob", true).includes("choice"), labels("$").includes("choice")]).toEqual([
      true,
      false,
    ]);
  });
});

it.each([
  ["x ~ normal(min(1, 2), $", "normal(mean, sd)", "sd"],
  ["x := max(1, 2, (3 + $", "max(a, b, …)", "b"],
  ["let a = sum(i in 1..$, i)", "sum(i in low..high, term)", "i in low..high"],
  ["find wpe([x > $", "wpe(e)", "e"],
  ["x := sin(1) + $", undefined, undefined],
])("gives the signature at %j", (text, label, parameter) => {
  const help = signatureHelp(...open(text));
  const signature = help?.signatures[0];
  expect([
    signature?.label,
    signature?.label.slice(...signature.parameters[help.activeParameter].label),
  ]).toEqual([label, parameter]);
});

describe("navigation", () => {
  it("tells a variable from an index of the same name, past CRLF and astral characters", () => {
    const [document, offset] = open("// 😀\r\nvar 𝐱, i: nat;\r\ni := 𝐱 + sum(i in 1..2, i); find wpe($i)");
    expect(marked(document, [definition(document, offset).range])).toContain("var 𝐱, «i»: nat");
    const uses = references(document, offset, false).map(({ range }) => range);
    expect(marked(document, uses)).toBe(
      "// 😀\r\nvar 𝐱, i: nat;\r\n«i» := 𝐱 + sum(i in 1..2, i); find wpe(«i»)",
    );
    expect(highlights(document, offset).map(({ kind }) => kind)).toEqual([3, 3, 2]);
  });

  it("works in a file with errors", () => {
    const [document, offset] = open("var x: nat; while (x > ) { x$ := 1 }");
    expect(definition(document, offset).range.start.character).toBe(4);
  });
});

describe("rename", () => {
  it("changes the uses, and no function, option or comment that is spelt the same", () => {
    const [document, offset] = open(
      "var $seed, exp: nat; seed := exp(seed); // seed\nfind wpe(seed) with seed = 1, invariant = seed",
    );
    expect(edited(document, rename(document, offset, "größe"))).toBe(
      "var größe, exp: nat; größe := exp(größe); // seed\nfind wpe(größe) with seed = 1, invariant = größe",
    );
  });

  it.each(["y", "i", "pi", "while", "2x", "a b", ""])("refuses %j", (name) => {
    expect(
      rename(...open("var $x, y: real; let a = sum(i in 1..2, x * i) + pi", "pint"), name),
    ).toBeInstanceOf(Error);
  });

  it("keeps a parameter, a local and a variable of one name apart, and follows a procedure to its calls", () => {
    const text = "var k: nat; proc f(k: nat) { k += 1; } for (i in 1..k) { var k: nat := i; f(k); }";
    const renamed = (marked) => edited(open(marked)[0], rename(...open(marked), "z"));
    expect(renamed(text.replace("f(k:", "f($k:"))).toBe(text.replace("k: nat) { k", "z: nat) { z"));
    expect(renamed(text.replace("1..k", "1..$k"))).toBe(
      text.replace("var k", "var z").replace("1..k", "1..z"),
    );
    expect(renamed(text.replace("f(k)", "$f(k)"))).toBe(text.replaceAll("f(", "z("));
  });

  it("refuses while a syntax error hides a use, and is not offered on a function", () => {
    expect(rename(...open("var $x: nat; x := (x"), "z").message).toContain("syntax errors");
    expect(prepareRename(...open("let a = s$in(1)"))).toBeUndefined();
  });
});

describe("hover", () => {
  const PROGRAM =
    "var p: prob; var n, z: nat in [0, 9]; let k = 2; let m = k * n; z := 0; while (n > 0) { n := n - 1 }";

  it.each([
    [
      "prob",
      PROGRAM.replace("n - 1", "$n - 1"),
      ["var n: nat in [0, 9]", "initial value only", "The loop changes it."],
    ],
    ["prob", PROGRAM.replace("z :=", "$z :="), ["no loop does"]],
    ["prob", PROGRAM.replace("p:", "$p:"), ["strictly between 0 and 1", "never changes"]],
    ["prob", PROGRAM.replace("m =", "$m ="), ["let m = k * n", "2 * n"]],
    ["prob", "find ert with ru$ns = 3", ["simulated", "`500`"]],
    ["prob", "find e$rt", ["tick costs"]],
    ["prob", "var x: real; x ~ nor$mal(0, 1)", ["normal(mean, sd)"]],
    ["pint", "interpolate true, false with method = scen$ario", ["no rounding"]],
    [
      "pint",
      "var x, y: real; let $a = x^2 + y^2 <= 2 || x == 3 && y == 0 || x^2 < -1",
      ["2 variables and 3 disjuncts, of which 1 cannot hold", "`x`: [-1.415, 3]", "`y`: [-1.415, 1.415]"],
    ],
    [
      "pint",
      "var x[1..99]: real in [0, 1]; var y, z: real; let $a = sum(i in 1..99, x[i]) < y && z^3 != y",
      ["`x[1]` to `x[99]`: [0, 1]", "`y`: [0, ∞)", "`z`: no bound found"],
    ],
    ["pint", "var x: real in [0, 1]; let $a = x > 2", ["No point satisfies it."]],
    ["pint", "var x[1..99]: real; let $a = all(i in 1..99, x[i] < 0 || x[i] > 1)", ["over 10^15 disjuncts"]],
  ])("in %s %j", (language, text, phrases) => {
    const { value } = languageHover(...open(text, language)).contents;
    for (const phrase of phrases) expect(value).toContain(phrase);
  });

  it("says nothing on a comment or an operator", () => {
    expect([
      languageHover(...open("// s$in(x)\nfind ert")),
      languageHover(...open("let a = 1 $+ sin(1)")),
    ]).toEqual([undefined, undefined]);
  });
});

it.each([
  [
    "prob",
    "// c\r\nvar count: nat;\r\nco$nt := 1",
    [
      ["Change to count", "// c\r\nvar count: nat;\r\ncount := 1"],
      ["Declare cont", "// c\r\nvar cont: int;\r\nvar count: nat;\r\ncont := 1"],
    ],
  ],
  ["pint", "var x: real in [0, 1]; let a = 2$x", [["Insert *", "var x: real in [0, 1]; let a = 2 * x"]]],
  [
    "pint",
    "var x: real; var y: real; inter$polate x > 0, x < 0",
    [["Add a range to x", "var x: real in [-10, 10]; var y: real; interpolate x > 0, x < 0"]],
  ],
  ["pgcl", "nat $n;", [["Add a range to n", "nat n [0, 10];"]]],
  ["prob", "var $b: bool;", []],
])("offers quick fixes in %s %j", (language, text, expected) => {
  expect(fixesAt(...open(text, language))).toEqual(expected);
});

const NESTED =
  "// one\n// two\nvar n: nat; // three\nlet k = 1\n  + 2;\nwhile (n > 0) {\n  if (n > k) {\n    while (n > 1) { skip }\n  }\n}\nfind ert;";

it("outlines names, loops and queries", () => {
  const outline = ({ name, detail, children = [] }) => [name, ...(detail ? [detail] : children.map(outline))];
  expect(documentSymbols(open(NESTED)[0]).map(outline)).toEqual([
    ["n", "nat"],
    ["k", "1 + 2"],
    ["while (n > 0)", ["while (n > 1)"]],
    ["find ert"],
  ]);
});

it("folds comments, long statements and blocks", () => {
  expect(foldingRanges(open(NESTED)[0]).map(({ startLine, endLine }) => [startLine, endLine])).toEqual([
    [0, 1],
    [3, 4],
    [5, 8],
    [6, 7],
  ]);
});

it("colours a name by what it means", () => {
  const { data } = semanticTokens(open("var exp: nat;\nlet k = exp(exp); find wpe(k) with method = auto")[0]);
  const tokens = Array.from({ length: data.length / 5 }, (_, index) => data.slice(5 * index, 5 * index + 5));
  expect(tokens.map(([, , , type]) => TOKEN_LEGEND.tokenTypes[type]).join(" ")).toBe(
    "variable type variable function variable function variable property enumMember",
  );
  expect(tokens[2]).toEqual([1, 4, 1, 0, 0b11]);
});

it("formats a document, and leaves a tidy or a broken one alone", () => {
  const [document] = open("var x:nat\r\nx←1");
  expect(TextDocument.applyEdits(document.text, formattingEdits(document))).toBe(
    "var x: nat;\r\nx := 1;\r\n",
  );
  expect([formattingEdits(open("skip;\n")[0]), formattingEdits(open("x:=(")[0])]).toEqual([[], []]);
});

it("answers every request anywhere in a broken file", () => {
  fc.assert(
    fc.property(mutants, fc.nat(), ({ text, language }, place) => {
      const [document] = open(text, language);
      const offset = place % (text.length + 1);
      for (const feature of [completions, signatureHelp, languageHover, highlights, fixesAt, foldingRanges])
        feature(document, offset);
      rename(document, offset, "renamed");
      expect(semanticTokens(document).data.filter((field) => !(field >= 0))).toEqual([]);
      for (const { name, range, selectionRange } of documentSymbols(document)) {
        const ends = [range.start, selectionRange.start, selectionRange.end, range.end].map((end) =>
          document.text.offsetAt(end),
        );
        expect([name === "", ends]).toEqual([false, ends.toSorted((a, b) => a - b)]);
      }
    }),
    { numRuns: 400 },
  );
});
