import { expect, test } from "vitest";
import { readExpressions } from "../../server/src/smtlib/s-expression";
import { answers } from "../support/smt";

const REALS = "(declare-const x Real) (declare-fun y () Real) (declare-const z Real)";
const named = (first, second, more = "") =>
  `${REALS} ${more} (assert (! ${first} :named A)) (assert (! ${second} :named B)) (check-sat) (get-interpolants A B)`;

/** Reads a printed interpolant back, and checks both of its conditions. */
async function expectInterpolant(term, first, second, declarations = "") {
  const check = (formula) => `(push) (assert ${formula}) (check-sat) (pop)`;
  const script = `${REALS} ${declarations} ${check(`(and ${first} (not ${term}))`)} ${check(`(and ${second} ${term})`)}`;
  expect(await answers(script)).toEqual(["unsat", "unsat"]);
}

const [FIRST, SECOND] = ["(and (>= y (+ (* z z) 1)) (= z x))", "(<= y (- (* x x)))"];

test("SMTInterpol's dialect prints a list, without the local variable", async () => {
  const [status, list] = await answers(named(FIRST, SECOND));
  expect(status).toBe("unsat");
  expect(list).toMatch(/^\(\(.*\)\)$/);
  expect(list).not.toContain("z");
  await expectInterpolant(list.slice(1, -1), FIRST, SECOND);
});

test("MathSAT's dialect sets the listed groups against all the rest", async () => {
  const [status, term] = await answers(
    `${REALS} (assert (! (>= y (+ (* z z) 1)) :interpolation-group g1)) (assert (! (= z x) :interpolation-group g2))
     (assert ${SECOND}) (check-sat) (get-interpolant (g1 g2))`,
  );
  expect(status).toBe("unsat");
  await expectInterpolant(term, FIRST, SECOND);
});

test.each([
  [":named", "(get-interpolants A B C)"],
  [":interpolation-group", "(get-interpolant (A)) (get-interpolant (A B))"],
])("each interpolant of a sequence marked %s follows from the one before", async (key, requests) => {
  const parts = { A: "(<= (* x x) 1)", B: "(= y (* 10 x))", C: "(>= y 100)" };
  const assertions = Object.entries(parts).map(([name, part]) => `(assert (! ${part} ${key} ${name}))`);
  const [status, ...outputs] = await answers(`${REALS} ${assertions.join("")} (check-sat) ${requests}`);
  const list = outputs.length > 1 ? `(${outputs.join(" ")})` : outputs[0];
  const [first, second] = [...readExpressions(list, 0)][0].items.map(({ span }) =>
    list.slice(span.start, span.end),
  );
  expect(status).toBe("unsat");
  await expectInterpolant(first, parts.A, `(and ${parts.B} ${parts.C})`);
  await expectInterpolant(second, `(and ${first} ${parts.B})`, parts.C);
});

test("cvc5's conjecture is the negation of the second formula", async () => {
  const [definition] = await answers(`${REALS} (assert ${FIRST}) (get-interpolant I (not ${SECOND}))`);
  await expectInterpolant(/^\(define-fun I \(\) Bool (.*)\)$/.exec(definition)[1], FIRST, SECOND);
  expect(await answers(`${REALS} (assert ${FIRST}) (get-interpolant I ${SECOND})`)).toEqual(["fail"]);
});

test.each([
  ["(and (= x y) (= y z))", "(distinct x z)"],
  ["(and (> x 0) (>= y 0))", "(or (<= x 0) (< y (- (abs z))))"],
])("in a linear logic, %s gets an interpolant without products", async (first, second) => {
  const [, list] = await answers(`(set-logic QF_LRA) ${named(first, second)}`);
  expect(list).not.toMatch(/\(\* [(xyz]/);
  await expectInterpolant(list.slice(1, -1), first, second);
});

test("an empty part gives true or false", async () => {
  expect(await answers(named("(< 1 x 0)", "(> x 0)"))).toEqual(["unsat", "(false)"]);
  expect(await answers(named("(> x 0)", "(< 1 x 0)"))).toEqual(["unsat", "(true)"]);
});

test("unnamed assertions are background for both parts", async () => {
  const [status, list] = await answers(named("(> x 1)", "(< y 0)", "(assert (= x y))"));
  expect(status).toBe("unsat");
  await expectInterpolant(list.slice(1, -1), "(and (= x y) (> x 1))", "(and (= x y) (< y 0))");
});

test("quoted symbols and Boolean constants come back as the script wrote them", async () => {
  const declarations = "(declare-const |x + y| Real) (declare-const __proto__ Bool)";
  for (const [first, second] of [
    ["(> |x + y| 1)", "(< |x + y| 0)"],
    ["__proto__", "(not __proto__)"],
  ]) {
    const [, list] = await answers(named(first, second, declarations));
    await expectInterpolant(list.slice(1, -1), first, second, declarations);
  }
});

test.each([
  ["an empty first part", "(< (* x x) 0)", "(> y 0)"],
  ["an empty second part", "(> y 0)", "(< (* x x) 0)"],
  ["constants", "true", "false"],
  ["ite", "(= y (ite (> x 0) x (- x)))", "(< y 0)"],
  ["a guarded division", "(and (> x 0) (= y (/ 1 x)))", "(< y 0)"],
  ["transcendental functions", "(>= y (exp x))", "(<= y (- (sin x) 2))"],
])("interpolates with %s", async (_, first, second) => {
  const [status, list] = await answers(named(first, second));
  expect(status).toBe("unsat");
  await expectInterpolant(list.slice(1, -1), first, second);
});

test("sat comes with a model, and no interpolant", async () => {
  const [status, refusal, model, values] = await answers(
    `${named("(<= x (- 0.5))", "(>= x (- 0.5))")} (get-model) (get-value (x))`,
  );
  expect([status, refusal]).toEqual(["sat", "error: There is no interpolant, since the answer is sat."]);
  expect(model).toContain("(define-fun x () Real (- (/ 1.0 2.0)))");
  expect(values).toBe("((x (- (/ 1.0 2.0))))");
});

test("a division by zero has some value, so it never makes a script unsat", async () => {
  expect((await answers(named("(and (= x 0) (= y (/ 1 x)))", "(> y 5)")))[0]).toBe("unknown");
  expect((await answers(named("(= y (/ 1 x))", "(= y 2)")))[0]).toBe("sat");
});

test("follows the assertion stack and the options", async () => {
  const script = `(declare-const x Real) (assert (> x 0)) (push 2) (declare-const y Real) (assert (< x 0)) (check-sat)
    (pop 2) (declare-const y Bool) (check-sat) (set-option :print-success true) (echo "a ""b""") (get-info :version)
    (get-proof) (exit) ) not read`;
  expect(await answers(script)).toEqual([
    "unsat",
    "sat",
    "success",
    '"a ""b"""',
    '(:version "1.2.3")',
    "error: Unsupported command get-proof.",
    "success",
  ]);
});

test("a Boolean constant that chooses between two ranges enters the interpolant", async () => {
  const [first, second] = ["(and (<= 0 z 1) (= x (ite p (+ z 5) (* z z))))", "(> (ite p (- x 5) x) 1.5)"];
  const [, list] = await answers(named(first, second, "(declare-const p Bool)"));
  await expectInterpolant(list.slice(1, -1), first, second, "(declare-const p Bool)");
});
