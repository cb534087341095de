import fc from "fast-check";
import { expect, it } from "vitest";
import { analyse } from "../../server/src/language/semantics/analyse";
import { format } from "../../server/src/language/syntax/format/format";
import { applyEdits } from "../../server/src/language/syntax/source";

const FORMULA = "var x, y, x1, x2, x₁, phi, speed: real;\nlet a = ";
const PROGRAM = "var x, y, n: nat;\n";

/** Every text without errors that fixes lead to, but for those that declare a name. */
function readings(text, language, depth = 0): string[] {
  const [first] = analyse(text, language).diagnostics;
  if (!first || depth > 12) return first ? [] : [text];
  const fixes = (first.fixes ?? []).filter(({ title }) => !title.startsWith("Declare"));
  return [...new Set(fixes.flatMap(({ edits }) => readings(applyEdits(text, edits), language, depth + 1)))];
}

it.each([
  ["2x₁x2", "2 * x₁ * x2"],
  ["sin(πx)", "sin(π * x)"],
  ["xcos(x)", "x * cos(x)"],
  ["x1x2", "x1 * x2"],
  ["e^xy", "exp(1)^x * y", "exp(1)^(x * y)"],
  ["e^-2x", "exp(1)^-2 * x", "exp(1)^(-2 * x)"],
  ["1/xy", "1/x * y", "1/(x * y)"],
  ["1/2x + y", "1/2 * x + y", "1/(2 * x) + y"],
  ["1/x(y + 1)", "1/x * (y + 1)", "1/(x * (y + 1))"],
  ["1/x²y", "1/x² * y", "1/(x² * y)"],
  ["xy^2", "x * y^2"],
  ["x₃"],
  ["xz"],
  ["speedt"],
  ["x_1", "x1"],
  ["pih", "phi"],
  ["sinx", "sin(x)"],
  ["|x - y|", "abs(x - y)"],
  ["2|x|", "2 * abs(x)"],
  ["|x - |y||x"],
  ["|x| + |y|", "abs(x) + abs(y)"],
  ["√x", "sqrt(x)"],
  ["y√(x + 1)", "y * sqrt(x + 1)"],
  ["√2x", "sqrt(2 * x)", "sqrt(2) * x"],
  ["x^{2}", "x^2"],
  ["x^{y + 1}", "x^(y + 1)"],
  ["sin x", "sin(x)"],
  ["sin x cos y", "sin(x) * cos(y)"],
  ["sin x/2", "sin(x)/2", "sin(x/2)"],
  ["sin²(x)", "sin(x)^2"],
  ["sin^2 x", "sin(x)^2"],
  ["sin⁻¹(x)"],
  ["½x", "1/2 * x"],
  ["x^½", "x^(1/2)"],
  ["2½", "(2 + 1/2)", "(2 * 1/2)"],
  ["y > 0 && x + 1 ∈ [0, min(1, y))", "y > 0 && 0 <= x + 1 < min(1, y)"],
  ["x > 0 | y > 0", "x > 0 || y > 0"],
])("reads the formula %s", (written, ...meant) => {
  expect(readings(FORMULA + written, "pint").map((text) => text.slice(FORMULA.length))).toEqual(meant);
});

it.each([
  ["x := y + 2 * n // 2;", "x := y + floor(2 * n / 2);", "x := y + 2 * n; // 2;"],
  ["x := (x + y) // n + 1", "x := floor((x + y) / n) + 1", "x := (x + y); // n + 1"],
  [
    "if (x > 0) { x := 1 } { x := 2 }",
    "if (x > 0) { x := 1 } else { x := 2 }",
    "if (x > 0) { x := 1 } else { skip; } { x := 2 }",
  ],
  [
    "y := 0;\nx := 1;\nassume x > 0;\n",
    "y := 0;\nassume x > 0;\nx := 1;\n",
    "y := 0;\nx := 1;\nobserve(x > 0);\n",
    "y := 0;\nx := 1;\nassert(x > 0);\n",
  ],
  [
    "x := 1;\nfind ert;\nx := 2; find ert",
    "x := 1;\nx := 2;\nfind ert; find ert",
    "x := 1;\nfind ert;\n/// x := 2;\n find ert",
  ],
  ["find Pr((x > 0 | y > 0))"],
])("refuses the program %j, with a fix for each reading", (written, ...meant) => {
  expect(analyse(PROGRAM + written, "prob").diagnostics).toMatchObject([{ severity: "error" }]);
  expect(readings(PROGRAM + written, "prob").map((text) => text.slice(PROGRAM.length))).toEqual(meant);
});

it("never tells a conditional probability to use ||", () => {
  expect(analyse(`${PROGRAM}find Pr((x > 0 | y > 0))`, "prob").diagnostics[0].message).not.toContain("||");
});

it("does not let the formatter hide a commented divisor behind a semicolon", () => {
  expect(format(`${PROGRAM}x := n // 2`, "prob").diagnostics).toMatchObject([{ code: "commented-divisor" }]);
});

it("keeps every factor of a pasted product, in order, whichever fixes are taken", () => {
  const factor = fc.constantFrom(..."x y x1 x2 x₁ x₃ z π speed cos(x) √y |x| (x+y) y² 7".split(" "));
  const atoms = (text) => text.match(/speed|x[12₁₃]|[xyzπ7²]|cos/g);
  fc.assert(
    fc.property(
      fc.constantFrom("", "1/", "2^", "sin "),
      fc.array(factor, { minLength: 2, maxLength: 4 }),
      fc.constantFrom("", " "),
      (lead, factors, gap) => {
        const written = lead + factors.join(gap);
        for (const text of readings(FORMULA + written, "pint"))
          expect(atoms(text.slice(FORMULA.length).replace(/sqrt|abs/g, ""))).toEqual(atoms(written));
      },
    ),
    { numRuns: 400 },
  );
});

it("declares a whole program with one fix, each name with the type that its uses suggest", () => {
  const text =
    "x = 0; while (!done && x < n) { x += flip(p); done = x > 3; r += normal(0, 1); s = r; } find E(x) after k;";
  const { edits } = analyse(text, "prob").diagnostics[0].fixes.at(-1);
  expect(edits[0].text).toBe("var x: int;\nvar done: bool;\nvar n: nat;\nvar p: prob;\nvar r, s: real;\n");
  expect(analyse(applyEdits(text, edits), "prob").diagnostics).toEqual([]);
});
