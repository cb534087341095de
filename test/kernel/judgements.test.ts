/** What the kernel must not read off a form. Each row has a near neighbour that it may. */
import { expect, test } from "vitest";
import { loopsOf } from "../../server/src/core/program";
import { wholeView } from "../../server/src/kernel/loop-view";
import { neverMoves } from "../../server/src/program/form/changes";
import { isBoundedOn } from "../../server/src/program/form/boundedness";
import { isEvident, isIntegerValued, isStrictProbability } from "../../server/src/program/form/evident";
import { polynomialGrowth } from "../../server/src/program/form/growth";
import { hasBoundedSteps } from "../../server/src/program/form/ranges";
import { condition, expression, problemOf } from "./support";

const { variables } = problemOf("find wpe(1)");

function viewOf(body, guard = "true") {
  const { program } = problemOf(`while (${guard}) { ${body} } find wpe(1)`);
  return wholeView({ variables, supports: new Map() }, loopsOf(program)[0]);
}

const WILD = "n := 2 * n; x := -2 * x; r := -r / 2; q := q / 2; b := 1 - b";
const inBody = (judge) => (body) => judge(viewOf(body));

const JUDGEMENTS = {
  evident: (text) => isEvident(condition(text), variables),
  integer: (text) => isIntegerValued(expression(text), variables),
  probability: (text) => isStrictProbability(expression(text), variables),
  "bounded above": (text) => isBoundedOn(1, expression(text), viewOf(WILD).running.bounds),
  "bounded below": (text) => isBoundedOn(-1, expression(text), viewOf(WILD).running.bounds),
  steady: (text) => hasBoundedSteps(expression(text), viewOf("n := n + 1; x := 2 * x; y := y + 1").ranges),
  "never raising n": inBody(({ loop }) => neverMoves(loop, "n", 1, variables)),
  "never raising b": inBody(({ loop }) => neverMoves(loop, "b", 1, variables)),
  "never raising r": inBody(({ loop }) => neverMoves(loop, "r", 1, variables)),
  "never lowering n": inBody(({ loop }) => neverMoves(loop, "n", -1, variables)),
  "moving x steadily": inBody(({ ranges }) => hasBoundedSteps(expression("x"), ranges)),
  "confining x": inBody(({ ranges }) => ranges.confined.has("x")),
  "leaving x a ceiling": inBody(({ ranges }) => isBoundedOn(1, expression("x"), ranges.afterBody)),
  "growing r gently": inBody(
    (view) => polynomialGrowth([expression("r")], view.loop.body, view.throughout) !== undefined,
  ),
};

test.each([
  ["evident", "n >= 0", "n > 0"],
  ["evident", "n >= 0 && b <= 1", "n >= 0 && x <= 1"],
  ["evident", "n^2 >= 0", "(1 / n)^2 >= 0"],
  ["evident", "n >= 0", "-(1 / n)^2 <= 0"],
  ["evident", "0 <= n^2", "0 <= (1 / n)^2"],
  ["bounded above", "sum(i in 1..k, i)", "sum(i in 1..n, i)"],
  ["integer", "2^n", "2^x"],
  ["integer", "x^n", "r^n"],
  ["integer", "abs(x)", "abs(r)"],
  ["integer", "floor(r)", "sin(x)"],
  ["integer", "x + 1", "x / y"],
  ["probability", "1 - p", "1 + p"],
  ["probability", "p", "-p"],
  ["probability", "p * q", "p * b"],
  ["probability", "p / 2", "p / 2 + 0 / x"],
  ["bounded below", "n * b", "x * n"],
  ["bounded above", "-b * n", "-n * x"],
  ["bounded above", "-p * n", "-y * n"],
  ["bounded above", "b / n", "n / (b + 1)"],
  ["bounded above", "1 / (2 * n)", "1 / (n * r)"],
  ["bounded above", "n % 3", "3 % x"],
  ["bounded above", "b^2", "x^2"],
  ["bounded above", "p^n", "p^x"],
  ["bounded above", "p^n", "k^n"],
  ["bounded above", "p^k", "q^y"],
  ["bounded above", "(-1)^n", "(-2)^n"],
  ["bounded above", "2^(-n)", "2^n"],
  ["bounded above", "2^(-n)", "(1/2)^(-n)"],
  ["bounded above", "(-1)^n", "(-1/2)^(-n)"],
  ["bounded above", "min(x, 1) * b", "min(x, 1) * n"],
  ["bounded above", "min(n, 1)", "min(n, x)"],
  ["bounded below", "floor(n)", "floor(x)"],
  ["steady", "n + y", "n + x"],
  ["steady", "k * n", "y * n"],
  ["steady", "2 * n", "2 * x"],
  ["steady", "n / k", "x / k"],
  ["steady", "n / k", "n / (y + 1/2)"],
  ["steady", "abs(n)", "abs(x)"],
  ["steady", "abs(n)", "exp(n)"],
  ["steady", "n", "n^2"],
  ["never raising n", "n := n - 1", "n := n + 1"],
  ["never raising n", "n := max(n - 1, n)", "n := max(n, k)"],
  ["never raising n", "n := min(n, k)", "n := min(n + 1, k)"],
  ["never raising n", "n := floor(n / 2)", "n := floor(2 * n)"],
  ["never raising n", "n := p * n", "n := p * n * k"],
  ["never raising n", "n := p * n", "n := p * k"],
  ["never raising r", "r := r - 1", "r := p * r"],
  ["never raising r", "r := r - 1", "r := 0"],
  ["never raising b", "b := 0", "b := 1"],
  ["never lowering n", "n := n + 1", "n := p * n"],
  ["moving x steadily", "x := x + 1", "x := x + n; n := n + 1"],
  ["moving x steadily", "x := max(x - 1, x + 1)", "x := max(x, n); n := 2 * n"],
  ["moving x steadily", "x := x + 1", "while (b == 0) x := x + 1"],
  ["confining x", "x := 1", "x := x + 1"],
  ["confining x", "x := 1", "n := n + 1; x := n; x := 0"],
  ["confining x", "x := 1", "n := n + 1; x := n [1/2] skip"],
  ["leaving x a ceiling", "x := x - 1", "n := n + 1; x := n; x := x - 1"],
  ["leaving x a ceiling", "while (b == 0) x := x - 1", "while (b == 0) x := x + 1"],
  ["growing r gently", "r ~ normal(r, 1)", "r ~ normal(2 * r, 1)"],
  ["growing r gently", "r := r + n^2; n := n + 1", "r := r^2"],
  ["growing r gently", "r := r + n^2; n := n + 1", "r := r + 2^n; n := n + 1"],
  ["growing r gently", "r := b * r", "r := n * r; n := n + 1"],
])("%s: %s, but not %s", (judgement, yes, no) => {
  expect([yes, no].map(JUDGEMENTS[judgement])).toEqual([true, false]);
});

test("only an integer is plainly its own floor", () => {
  const [x, y] = ["x", "y"].map(expression);
  const tests = [
    ["floor", x, "=="],
    ["floor", x, "<"],
    ["floor", y, "=="],
    ["abs", x, "=="],
  ];
  const isShown = ([name, operand, relation]) =>
    isEvident(
      { kind: "comparison", left: { kind: "call", name, operands: [operand] }, relation, right: x },
      variables,
    );
  expect(tests.map(isShown)).toEqual([true, false, false, false]);
});
