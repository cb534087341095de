import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { Registry } from "vscode-textmate";
import { analyse } from "../../server/src/language/semantics/analyse";
import { DISTRIBUTIONS, FOLDS, FUNCTIONS, TYPES } from "../../server/src/language/semantics/builtins";
import { optionRules } from "../../server/src/language/semantics/options";
import { format } from "../../server/src/language/syntax/format/format";

const readJson = (name) => JSON.parse(readFileSync(`syntaxes/${name}.json`, "utf8"));

const registry = new Registry({
  onigLib: loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm")).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: async (scope) => readJson(`${scope.slice(-4)}.tmLanguage`),
});

/** The scope of the token that starts at the $, which must be the whole of `token`. */
async function scopeOf(language, marked, token) {
  const line = marked.replace("$", token);
  const { tokens } = (await registry.loadGrammar(`source.pinvar-${language}`)).tokenizeLine(line, null);
  const start = marked.indexOf("$");
  return tokens
    .find(({ startIndex, endIndex }) => startIndex === start && endIndex === start + token.length)
    ?.scopes.at(-1);
}

it.each([
  ["pint", "$ phi, psi;", "interpolate", "keyword.control.query"],
  ["pint", "var x[$..9]: real;", "1", "constant.numeric"],
  ["pint", "let a = $ ≤ 1;", "größe2", "variable.other"],
  ["pint", "let a = x $ 1;", "≤", "keyword.operator.comparison"],
  ["pint", "let a = x$;", "²", "constant.numeric"],
  ["pint", "let a = $;", "1e-12", "constant.numeric"],
  ["prob", "  $ ert;", "bound", "keyword.control.query"],
  ["prob", "  $ := 1;", "bound", "variable.other"],
  ["prob", "x := $ + 1;", "exp", "variable.other"],
  ["prob", "$ (x > 0) {", "while", "keyword.control"],
  ["prob", "skip; $", "// while", "comment.line.double-slash"],
  ["prob", "if (b) { $; }", "break", "keyword.control"],
  ["prob", "  $ += 1;", "continue", "variable.other"],
  ["prob", "x $ 1;", "+=", "keyword.operator.assignment"],
  ["prob", "proc $() {", "roll", "entity.name.function"],
  ["prob", "find $ E(x);", "max", "keyword.control.query"],
  ["prob", "find $[x];", "E", "support.function.quantity"],
  ["prob", "skip; /*$*/", " while ", "comment.block"],
  ["pint", "let a = b $ c;", "==>", "keyword.operator.logical"],
  ["pgcl", "$ x [0, 1];", "nat", "support.type"],
  ["pgcl", "skip $", "# while", "comment.line.number-sign"],
])("colours in %s %j the token %s", async (language, line, token, scope) => {
  expect(await scopeOf(language, line, token)).toBe(`${scope}.pinvar`);
});

it("knows every built-in word", async () => {
  for (const name of [...FUNCTIONS.keys(), ...FOLDS.keys(), ...DISTRIBUTIONS.keys()]) {
    expect(await scopeOf("prob", "x := $(1);", name)).toMatch(/^support.function/);
  }
  for (const type of TYPES.keys()) expect(await scopeOf("prob", "var x: $;", type)).toMatch(/^support.type/);
  for (const language of ["pint", "prob"]) {
    for (const [name, { words = new Map() }] of optionRules(language)) {
      expect(await scopeOf(language, "prove a with $ = 1;", name)).toMatch(/^variable.parameter/);
      for (const word of words.keys())
        expect(await scopeOf(language, `prove a with ${name} = $;`, word)).toMatch(/^support.constant/);
    }
  }
});

it.each(["pint", "prob"])(
  "has %s snippets that are formatted, the first of them a whole file",
  (language) => {
    const texts = Object.values(readJson(`${language}.code-snippets`)).map(({ body }) =>
      `${body.join("\n")}\n`
        .replace(/\$\{\d:([^}]*)\}|\$\{\d\|([^,]*),[^}]*\}/g, "$1$2")
        .replaceAll("\\}", "}")
        .replaceAll("\t", "  "),
    );
    for (const text of texts) expect(format(text, language)).toEqual({ text, diagnostics: [] });
    expect(analyse(texts[0], language).queries[0].problem).toBeDefined();
  },
);
