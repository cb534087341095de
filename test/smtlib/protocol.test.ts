import { expect, test } from "vitest";
import { Lines } from "../../server/src/library/lines";
import { ScriptReader } from "../../server/src/smtlib/script";
import { answers } from "../support/smt";

const declared = (sort, names) =>
  names
    .split(" ")
    .map((name) => `(declare-const ${name} ${sort})`)
    .join(" ");
const INTEGERS = declared("Int", "i j k n");
const named = (...parts) => parts.map((part, place) => `(assert (! ${part} :named p${place}))`).join(" ");

test.each([
  ["QF_LIA", INTEGERS, "(and (> i 0) (= k i))", "(< k 1)", "(>= k 1)"],
  ["QF_LIA", INTEGERS, "(= n (+ i i))", "(= n (+ (* 2 j) 1))", "(= (mod n 2) 0)"],
  [
    "QF_LIA",
    INTEGERS,
    "(and ((_ divisible 6) i) (= n (+ i 1)))",
    "(= (* 3 j) n)",
    /^\((=|distinct|>=|<=) \(mod n [36]\) \d\)$/,
  ],
  ["QF_LIA", INTEGERS, "(<= (- 99) (- n (* 200 i)) 0)", "(<= 1 (- n (* 200 j)) 100)", /div|mod/],
  [
    "QF_NIA",
    INTEGERS,
    "(and (= k (* n n)) (>= i 0))",
    "(and (= j (- k (* n n))) (distinct j 0))",
    "(= k (* n n))",
  ],
  [
    "QF_LRA",
    declared("Real", "x y a b"),
    "(and (= x (+ a 1)) (= y (+ a a 2)))",
    "(and (= b (- y x x)) (distinct b 0))",
    "(= y (* 2.0 x))",
  ],
  ["QF_UF", declared("Bool", "p q r"), "(and p (=> p q))", "(and (=> q r) (not r))", "q"],
  [
    "LIA",
    INTEGERS,
    "(exists ((h Int)) (= n (* 3 h)))",
    "(forall ((h Int)) (distinct n (* 3 h)))",
    "(= (mod n 3) 0)",
  ],
])("in %s, the interpolant is plain (%#)", async (logic, declarations, first, second, wanted) => {
  const [status, list] = await answers(
    `(set-logic ${logic}) ${declarations} ${named(first, second)} (check-sat) (get-interpolants p0 p1)`,
  );
  expect([status, list.slice(1, -1)]).toEqual([
    "unsat",
    typeof wanted === "string" ? wanted : expect.stringMatching(wanted),
  ]);
});

test("div and mod are Euclidean, whatever the signs", async () => {
  const pairs = ["7 2", "(- 7) 2", "7 (- 2)", "(- 7) (- 2)", "i j"];
  const terms = pairs.flatMap((pair) => [`(div ${pair})`, `(mod ${pair})`]);
  const values = ["3", "1", "(- 4)", "1", "(- 3)", "1", "4", "1", "4", "1"];
  const [, output] = await answers(
    `${INTEGERS} (assert (and (= i (- 7)) (= j (- 2)))) (check-sat) (get-value (${terms.join(" ")}))`,
  );
  expect(output).toBe(`(${terms.map((term, place) => `(${term} ${values[place]})`).join(" ")})`);
});

test("a tree has an interpolant for each node but the root, and Princess needs no names", async () => {
  const parts = ["(<= i 1)", "(<= j 2)", "(= k (+ i j))", "(> k 3)"];
  expect(
    await answers(`${INTEGERS} ${named(...parts)} (get-interpolants p0 (p1) (and (and p2)) p3)`),
  ).toEqual([expect.stringMatching(/^\(\(<= i 1\) \(<= j 2\) \(<= k 3\)\)$/)]);
  expect(
    await answers(`${INTEGERS} (assert (> i 1)) (assert (= j i)) (assert (< j 0)) (get-interpolants)`),
  ).toEqual(["((>= i 0) (>= j 0))"]);
});

test("get-interpolant-next gives other terms until it has none", async () => {
  const outputs = await answers(
    `${INTEGERS} (assert (> i 5)) (get-interpolant I (> i 0)) ${"(get-interpolant-next)".repeat(4)}`,
  );
  expect(outputs.slice(0, 2)).toEqual(["(define-fun I () Bool (>= i 1))", "(define-fun I () Bool (> i 5))"]);
  expect([new Set(outputs).size, outputs.at(-1)]).toEqual([5, "fail"]);
});

test("cores and assumptions leave out what is not needed", async () => {
  const script = `${INTEGERS} ${declared("Bool", "a b")} ${named("(> i 0)", "(> j 0)", "(=> a (< i 0))", "(< k n)")}
    (check-sat-assuming ((not b) a)) (get-unsat-core) (get-unsat-assumptions) (check-sat) (get-unsat-core)`;
  expect(await answers(script)).toEqual([
    "unsat",
    "(p0 p2)",
    "(a)",
    "sat",
    "error: There is no core, since the answer is sat.",
  ]);
});

test("options, logics and sorts are known or said not to be", async () => {
  const script = `(set-option :produce-interpolants 1) (set-option :verbosity 3) (set-logic QF_BV) (set-logic AUFLIRA)
    (set-option :timeout 2500) (get-option :timeout) (get-option :produce-proofs) (get-info :error-behavior)
    (define-sort Same (T) T) (define-sort Count () (Same Int)) (declare-const c Count) (assert (< 0 c 1)) (check-sat)`;
  expect(await answers(script)).toEqual([
    "unsupported",
    "unsupported",
    "2500",
    "unsupported",
    "(:error-behavior continued-execution)",
    "unsat",
  ]);
  expect(new ScriptReader().read(script, true).at(-1).options).toEqual({ timeout: 2.5 });
});

test("after a refused assertion the script goes on, and says sat again only once that is popped", async () => {
  const script = `${INTEGERS} (push) (assert (bvult i j)) (check-sat) (assert (< i i)) (check-sat) (pop) (check-sat)`;
  expect(await answers(script)).toEqual([
    expect.stringMatching(/^error: .*bvult/),
    "unknown",
    "unsat",
    "sat",
  ]);
});

test.each([
  ["(get-interpolant I true ((S Bool)) ((S Bool (true))))", /grammar/],
  ["(get-interpolant (> i 0) (< i 0))", /two formulas/],
  ["(compute-interpolant a b)", /compute-interpolant/],
  ["(check-sat-assuming-model (i) (1))", /check-sat-assuming-model/],
  ["(declare-sort U 0) (declare-const u U)", /sort U/],
  ["(declare-rel inv (Int))", /declare-rel/],
  ["(assert (! (> i 0) :side A))", /:side/],
])("%s is refused by name", async (command, message) => {
  expect(await answers(`${INTEGERS} ${command}`)).toEqual([expect.stringMatching(message)]);
});

test("a model has algebraic numbers", async () => {
  const script =
    "(declare-const x Real) (assert (= (+ (* x x x) x) 1)) (check-sat) (get-value (x (+ (* x x x) x) (> x 0.5)))";
  expect(await answers(script)).toEqual([
    "sat",
    "((x (root-obj (+ (^ x 3) x (- 1)) 1)) ((+ (* x x x) x) 1.0) ((> x 0.5) true))",
  ]);
});

test("thirty choices in a row need no disjunctive form", async () => {
  const steps = Array.from(
    { length: 30 },
    (_, at) =>
      `(or ${[1, 2].map((by) => `(and (= x${at + 1} (+ x${at} ${by})) (= y${at + 1} (+ y${at} ${2 * by})))`).join(" ")})`,
  );
  const names = Array.from({ length: 31 }, (_, at) => `x${at} y${at}`).join(" ");
  const parts = named(
    `(and (= x0 y0 0) ${steps.slice(0, 15).join(" ")})`,
    `(and ${steps.slice(15).join(" ")} (> y30 (* 2 x30)))`,
  );
  expect(await answers(`${declared("Int", names)} ${parts} (check-sat) (get-interpolants p0 p1)`)).toEqual([
    "unsat",
    "((<= y15 (* 2 x15)))",
  ]);
});

test("a long dialogue meets no limit, and its errors keep their lines", () => {
  const [reader, lines] = [new ScriptReader(), new Lines("")];
  const call = `(push 1) ${INTEGERS} (assert (> (+ ${"i j ".repeat(50)}) 0)) (check-sat) (pop 1) ; ${"-".repeat(400)}\r\n`;
  const steps = [...Array(4000).fill(call), "(assert\r", "\n  oops)"].flatMap(
    (piece) => (lines.follow(piece), reader.read(piece, false)),
  );
  expect(steps.filter(({ kind }) => kind === "check-sat")).toHaveLength(4000);
  expect(lines.position(steps.at(-1).error.span.start)).toEqual({ line: 4002, column: 3 });
});
