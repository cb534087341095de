import { renderToString } from "katex";
import { expect, test } from "vitest";
import { latex } from "../../server/src/report/latex";
import { markdownReport, withoutMarkdown } from "../../server/src/report/markdown";
import { typesetPhrase } from "../../server/src/report/typeset";
import { analyse } from "../../server/src/language/semantics/analyse";

function problemOf(condition) {
  const declarations = "var x, y, p1, max_n, α: real; var v[1..3]: real;";
  return analyse(`${declarations} prove ${condition} separates x > 0, x < 0;`, "pint").queries[0].problem;
}

test.each([
  ["1 + 4 * y - 4 * x^2 > 0", String.raw`1 + 4\,y - 4\,x^{2} > 0`],
  [
    "y + [x == 0] * (1 - p1) / p1 >= 1/3",
    String.raw`y + [x = 0] \cdot \frac{1 - p_{1}}{p_{1}} \ge \frac{1}{3}`,
  ],
  ["x - (y - α) != -(x + 1) / y", String.raw`x - (y - {\alpha}) \ne -\frac{x + 1}{y}`],
  [
    "3 * 2^x <= (1/2)^(y + 1) * (-2)^x",
    String.raw`3 \cdot 2^{x} \le \left(\frac{1}{2}\right)^{y + 1} \cdot (-2)^{x}`,
  ],
  ["(x^2)^y < 1e-12 * v[3]^2", String.raw`(x^{2})^{y} < 1 \cdot 10^{-12}\,{v}_{3}^{2}`],
  ["(x < 1 || y < 1) && max_n % 2 == 0", String.raw`(x < 1 \lor y < 1) \land \mathit{max\_n} \bmod 2 = 0`],
  [
    "sqrt(abs(x)) < floor(y) + min(x, pi)",
    String.raw`\sqrt{\left|x\right|} < \lfloor y\rfloor  + \min(x, \pi)`,
  ],
])("%s as LaTeX", (source, wanted) => {
  expect(latex(problemOf(source).separator)).toBe(wanted);
  expect(renderToString(wanted, { strict: true })).toContain("katex");
});

test("Markdown reads back as plain text", () => {
  const problem = problemOf("x * max_n > 0");
  const result = { status: "proved", result: problem.separator, reason: "a_b * [c]", ms: 1 };
  expect(withoutMarkdown(markdownReport(problem, result, "pint"))).toMatch(
    /^proved in 1 ms\n\nx \* max_n > 0\n\nGuarantee: .*Note: a_b \* \[c]$/s,
  );
});

test("words stay words in Markdown", () => {
  const result = { status: "unknown", reason: "__proto__ [a](b) <img> *x* `y`", ms: 1 };
  expect(markdownReport(problemOf("x > 0"), result, "pint")).toContain(
    String.raw`\_\_proto\_\_ \[a\](b) \<img\> \*x\* ` + "`y`",
  );
});

test("backticks mark code in the panel", () => {
  expect(typesetPhrase(["Give an `invariant`."])).toEqual(["Give an ", { source: "invariant" }, "."]);
});
