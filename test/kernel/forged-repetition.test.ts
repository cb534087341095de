/** Loops that are not quite repetitions of one independent step. The formula of the rule is false for each. */
import { expect, test } from "vitest";
import { TRUE } from "../../server/src/algebra/condition";
import { approximate } from "../../server/src/algebra/compile";
import { number, variable, ZERO } from "../../server/src/algebra/expression";
import { substitute } from "../../server/src/algebra/traverse";
import { loopsOf } from "../../server/src/core/program";
import { loopConditions } from "../../server/src/kernel/loop-proof";
import { LEVEL, repeatedValue, withLevel } from "../../server/src/kernel/repetition";
import { expression, failing, problemOf } from "./support";

const adding = (family, ...parameters) => ({
  kind: "addition",
  offset: ZERO,
  scale: expression("1"),
  distribution: { family, parameters: parameters.map(expression) },
});
const greatest = (stays, limit) => ({
  kind: "max",
  stays: substitute(expression(stays), new Map([["z", variable(LEVEL)]])),
  limit: limit && expression(limit),
});
const [COIN, DIE] = [adding("bernoulli", "1/2"), greatest("(z + 1) / 4", "3")];
const counted = (body, post = "[k == 2]") => `while (n > 0) { ${body} n := n - 1; } find wpe(${post})`;
const TOSS = "k := k + 1 [1/2] skip;";
const ROLL = "y ~ uniform_int(0, 3); k := max(k, y);";

function failures(text, step, { count = "n", cost = "none", invariant } = {}) {
  const { program, variables, quantity } = problemOf(text);
  const setting = { variables, supports: new Map() };
  const question = { loop: loopsOf(program)[0], post: quantity.post, cost, support: TRUE, setting };
  const repetition = { name: "k", count: expression(count), step };
  const value = invariant ? expression(invariant) : (repeatedValue(question, repetition) ?? ZERO);
  return failing(
    loopConditions(question, "exact", {
      kind: "repetition",
      direction: "exact",
      invariant: value,
      ...repetition,
    }),
  );
}

test.each([
  [counted(TOSS), COIN],
  [counted(ROLL, "k"), DIE],
])("%s is a repetition", async (text, step) => expect(await failures(text, step)).toBe(""));

test.each([
  [counted("k := k + 1 [1/3] skip;"), COIN, {}, /generating function/],
  [counted("if (b) k := k + 1; b := 1 - b;"), COIN, {}, /generating function/],
  [counted("k := k + 2 [1/4] skip;"), COIN, {}, /generating function/],
  [counted("k := k + 1 [1 / (n + 1)] skip;"), adding("bernoulli", "1 / (n + 1)"), {}, /no repetition/],
  [counted(`${TOSS} x := x + 1;`, "[k == x]"), COIN, {}, /no repetition/],
  [counted(`${TOSS} x := x + 1;`, "k * x"), COIN, {}, /no repetition/],
  [counted(TOSS, "[k == 2] * n"), COIN, {}, /no repetition/],
  [counted(`${ROLL} assert(y < 3);`, "k"), DIE, {}, /no repetition/],
  [counted(TOSS), COIN, { cost: "iterations" }, /no repetition/],
  [counted(TOSS), COIN, { count: "n + z", invariant: "0" }, /no repetition/],
  [counted(TOSS), COIN, { count: "n + r / 2" }, /no repetition/],
  [counted(TOSS), adding("bernoulli", "z"), { invariant: "0" }, /no repetition/],
  [counted(TOSS, "k"), adding("poisson", "r"), {}, /parameters are valid/],
  [counted(ROLL, "k"), { ...DIE, limit: variable(LEVEL) }, { invariant: "0" }, /no repetition/],
  [counted(ROLL, "k"), greatest("1 - exp(-z)"), {}, /no repetition/],
  [counted(TOSS), adding("geometric", "1/2"), {}, /no repetition/],
  [counted(ROLL, "k"), greatest("(z + 1) / (n + 3)", "3"), {}, /no repetition/],
  [counted(TOSS), COIN, { count: "n + 1" }, /no pass is left/],
  [counted(TOSS), COIN, { count: "n - 1" }, /a pass is left/],
  [counted(`${TOSS} n := 1 [1/2] skip;`), COIN, {}, /lowers n by 1/],
  [counted(TOSS), COIN, { invariant: "[k == 2]" }, /invariant is the mean/],
  [counted(ROLL, "k"), greatest("(z + 1) / 5", "3"), {}, /depends on the level alone/],
  [counted(ROLL, "k"), greatest("(z + 1) / 4", "2"), {}, /not past its limit/],
  [counted("k ~ uniform_int(0, 3);", "k"), DIE, {}, /one way only/],
  [counted("k := k;", "k"), greatest("1", "floor(1 / y)"), {}, /has a value/],
])("%s is refused (%#)", async (text, step, options, condition) => {
  expect(await failures(text, step, options)).toMatch(condition);
});

test.each([
  ["r", "max"],
  ["k", "addition"],
])("the claims about %s and %s are for every real level", (name, kind) => {
  expect(withLevel(problemOf("find wpe(1)").variables, { name, step: { kind } }).get(LEVEL)).toBe("real");
});

/** The mean of the greatest of two draws and 0, if the rule gives it. */
function greatestOfTwo(step, post = "r") {
  const { program, variables, quantity } = problemOf(counted("r := r + 1;", post));
  const question = {
    loop: loopsOf(program)[0],
    post: quantity.post,
    cost: "none",
    support: TRUE,
    setting: { variables, supports: new Map() },
  };
  const value = repeatedValue(question, { name: "r", count: expression("n"), step });
  return (
    value &&
    approximate(
      substitute(
        value,
        new Map([
          ["n", number(2)],
          ["r", ZERO],
          ["u", number(-1)],
        ]),
      ),
    )
  );
}

test("only an exponential function is taken for one", () => {
  expect(greatestOfTwo(greatest("1 - exp(-z)"))).toBeCloseTo(3 / 2);
  expect(greatestOfTwo(greatest("1 - sin(z)"))).toBeUndefined();
  expect(greatestOfTwo({ ...greatest("1 - exp(-z)"), kind: "min" })).toBeUndefined();
  for (const post of ["r^2", "sin(r)"]) expect(greatestOfTwo(greatest("1 - exp(-z)"), post)).toBeUndefined();
  expect(greatestOfTwo(greatest("sin(z)", "1")) ?? 0.7273).toBeCloseTo(0.7273);
});

test("a power of the level is integrated only where its exponent is known to allow it", () => {
  expect(greatestOfTwo(greatest("z", "1"))).toBeCloseTo(2 / 3);
  for (const stays of ["z^u", "u^z", "exp(-u * z^2)"])
    expect(greatestOfTwo(greatest(stays, "1")), stays).toBeUndefined();
});
