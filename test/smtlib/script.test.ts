import fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { analyse } from "../../server/src/language/semantics/analyse";
import { ScriptError } from "../../server/src/smtlib/s-expression";
import { readScript } from "../../server/src/smtlib/script";
import { toPint } from "../../server/src/smtlib/to-pint";

const REALS = "(declare-const x Real) (declare-const y Real)";

test("converts a script to a .pint file", () => {
  const script = `(declare-const x Real) (declare-const |var| Real) (declare-const |x@1| Real) ; a comment
    (define-fun square ((x Real)) Real (* x x))
    (assert (! (let ((x |var|) (old x)) (=> (> old 0) (< 0 x (square old)))) :named A))
    (assert (! (distinct |x@1| 0.5) :named B))
    (get-interpolants A B)`;
  expect(toPint(script)).toBe(`// var_1 stands for |var|.
// x_1 stands for |x@1|.
var x, var_1, x_1: real;

let phi = x <= 0 || 0 < var_1 && var_1 < x^2;
let psi = x_1 != 1/2;

interpolate phi, psi;
`);
});

test("any symbol becomes a name that a .pint file accepts", () => {
  const words =
    "var let in if else while skip true_ and or not pi phi psi sin ln sum all any real const with when tick assume observe interpolate __proto__ α 1x".split(
      " ",
    );
  const declarations = words.map((word) => `(declare-const |${word}| Real)`).join("");
  const pint = toPint(
    `${declarations} (assert (> (+ ${words.map((word) => `|${word}|`).join(" ")}) 0)) (get-interpolant I false)`,
  );
  const { diagnostics, queries } = analyse(pint, "pint");
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(queries[0].problem.phi.variables).toHaveLength(words.length);
});

test("a random formula means the same after conversion as under direct evaluation", () => {
  const node = (name, meaning, ...parts) =>
    fc.tuple(...parts).map((operands) => ({
      text: `(${name} ${operands.map(({ text }) => text).join(" ")})`,
      at: (point) => meaning(...operands.map(({ at }) => at(point))),
    }));
  const leaf = fc
    .constantFrom("x", "y", "0", "1", "2.0")
    .map((text) => ({ text, at: (point) => point[text] ?? Number(text) }));
  const real = (depth) => {
    if (depth === 0) return leaf;
    const part = real(depth - 1);
    return fc.oneof(
      leaf,
      node("-", (a, b, c) => a - b - c, part, part, part),
      node("*", (a, b) => a * b, part, part),
      node("ite", (a, b, c) => (a ? b : c), bool(depth - 1), part, part),
    );
  };
  const bool = (depth) => {
    const term = real(depth);
    const atom = fc.oneof(
      node("<", (a, b, c) => a < b && b < c, term, term, leaf),
      node("=", (a, b) => a === b, term, term),
      node("distinct", (a, b, c) => a !== b && b !== c && a !== c, term, leaf, leaf),
    );
    if (depth === 0) return atom;
    const part = bool(depth - 1);
    return fc.oneof(
      atom,
      node("not", (a) => !a, part),
      node("=>", (a, b, c) => !a || !b || c, part, part, part),
      node("xor", (a, b, c) => (a !== b) !== c, part, part, part),
      node("=", (a, b) => a === b, part, part),
      node("ite", (a, b, c) => (a ? b : c), part, part, part),
    );
  };
  const coordinate = fc.integer({ min: -2, max: 2 });
  fc.assert(
    fc.property(bool(2), coordinate, coordinate, ({ text, at }, x, y) => {
      const { phi, psi } = analyse(toPint(`${REALS} (assert ${text}) (get-interpolant I ${text})`), "pint")
        .queries[0].problem;
      const point = new Map([
        ["x", Q.of(x)],
        ["y", Q.of(y)],
      ]);
      expect([holds(phi.condition, point), holds(psi.condition, point)]).toEqual([
        at({ x, y }),
        !at({ x, y }),
      ]);
    }),
  );
});

test("reads thousands of nested lets", () => {
  const term = `${"(let ((x (+ x 1))) ".repeat(5000)}(> x 0)${")".repeat(5000)}`;
  expect(toPint(`${REALS} (assert ${term}) (get-interpolant I false)`)).toContain("x + 5000 > 0");
});

test.each([
  ["(declare-const s String)", "String", /Unsupported sort String/],
  ["(assert (= (mod x 2) 0))", "x", /sort Int/],
  ["(declare-fun a () (Array Int Real))", "(Array Int Real)", /Unsupported sort \(Array Int Real\)/],
  ["(declare-fun f (Real) Real)", "f", /uninterpreted function f/],
  ["(declare-datatypes () ())", "declare-datatypes", /Unsupported command declare-datatypes/],
  ["(assert (forall ((z Real)) (> (* z z) x)))", "forall", /quantifier forall/],
  ["(assert (> (select x) 0))", "select", /function select/],
  ["(assert (> w 0))", "w", /not declared/],
  ["(assert (> x 1e-3))", "1e-3", /no SMT-LIB number/],
  ["(assert (+ x 1))", "(+ x 1)", /sort Bool/],
  ["(assert (not))", "(not)", /not takes 1 argument, not 0/],
  ["(declare-const x Real)", "x", /already declared/],
  ["(define-fun f ((a Real)) Real (f a))", "f", /function f/],
  ["(assert (! true :named A)) (get-interpolants A B)", "B", /No assertion is marked :named B/],
  ["(assert (! true :named A)) (get-interpolants A (A))", "(A)", /ends with its root/],
  ["(assert (> x 0)", "(", /never closed/],
  ["(assert |x)", "|", /never closed/],
  ["(pop)", "(pop)", /more levels/],
])("refuses %s", (command, place, message) => {
  const script = `${REALS} ${command}`;
  const error = errorOf(script);
  expect(error.message).toMatch(message);
  expect(script.slice(error.span.start, error.span.end)).toBe(place);
});

test.each([
  ["deep nesting", `(assert ${"(not ".repeat(5000)}true${")".repeat(5000)})`],
  ["deep nesting through let", `(assert ${"(let ((x (sin x))) ".repeat(5000)}(> x 0)${")".repeat(5000)})`],
  ["a doubling let", `(assert ${"(let ((x (+ x (sin x)))) ".repeat(60)}(> x 0)${")".repeat(60)})`],
  [
    "a squaring constant",
    `(assert (let ((x 3)) ${"(let ((x (* x x))) ".repeat(60)}(> x 0)${")".repeat(61)})`,
  ],
  [
    "a sum that grows in each let",
    `(assert ${"(let ((x (+ x y))) ".repeat(5000)}(> x 0)${")".repeat(5000)})`,
  ],
  ["a tower of powers", "(assert (> x (^ 10 (^ 10 10))))"],
  ["many ites", `(assert (> (+ ${"(ite (> (/ 1 x) 0) x y) ".repeat(60)}) 0))`],
  ["a huge push", "(push 1000000000000)"],
])("refuses %s at a limit", (_, command) => {
  expect(errorOf(`${REALS} ${command}`).code).toBe("limit");
});

test("a named term has no bound variable", () => {
  expect(errorOf(`${REALS} (assert (exists ((a Real)) (! (> a x) :named N)))`).message).toMatch(/:named/);
  expect(errorOf(`${REALS} (assert (! (exists ((a Real)) (< x a y)) :named N))`)).toBeUndefined();
});

test("a damaged script is read or refused at a place inside it", () => {
  const script = `${REALS} (define-fun f ((a Real)) Real (/ a 2)) (push 1) (assert (! (let ((z (f x))) (ite (> z 0) (= y z) false)) :named A))
    (assert (! (< y (- 1.5)) :interpolation-group g :named B)) (check-sat) (get-interpolants A B) (get-interpolant (g)) (pop 1)`;
  const tokens = script.match(/[()]|[^\s()]+/g);
  const edit = fc.tuple(fc.nat(tokens.length - 1), fc.constantFrom("", "()", '"s"', "|", ...tokens));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const damaged = Object.assign([...tokens], Object.fromEntries(edits)).join(" ");
      expect(errorOf(damaged)?.span.end ?? 0).toBeLessThanOrEqual(damaged.length);
    }),
    { numRuns: 1000 },
  );
});

function errorOf(script) {
  try {
    readScript(script);
  } catch (error) {
    if (error instanceof ScriptError) return error;
    throw error;
  }
}
