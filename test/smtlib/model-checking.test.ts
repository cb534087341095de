/** McMillan's interpolation-based model checking (CAV 2003), in a dialogue with `pinvar smt -`. */
import { afterAll, expect, test } from "vitest";
import { Dialogue } from "../support/dialogue";

const dialogue = new Dialogue();
afterAll(() => dialogue.close());

const MOST_STEPS = 6;
const MOST_IMAGES = 25;

/** In the texts of a system, `x` is a state variable and `x'` its next value. */
async function modelCheck({ logic, variables, init, next, bad }) {
  const names = Object.keys(variables);
  const at = (text, step) =>
    text.replace(/[a-z]\w*'?/g, (word) =>
      names.includes(word.replace("'", "")) ? `${word.replace("'", "")}.${step + word.endsWith("'")}` : word,
    );
  const ask = async (steps, commands, answers) => {
    const declarations = Array.from({ length: steps + 1 }, (_, step) =>
      names.map((name) => `(declare-const ${name}.${step} ${variables[name]})`),
    );
    return dialogue.ask(`(push 1) ${declarations.flat().join(" ")} ${commands} (pop 1)`, answers);
  };
  const isEmpty = async (formula) =>
    (await ask(0, `(assert ${at(formula, 0)}) (check-sat)`, 1))[0] === "unsat";
  await dialogue.ask(`(reset) (set-logic ${logic})`, 0);
  if (!(await isEmpty(`(and ${init} ${bad})`))) return "unsafe";
  for (let steps = 1; steps <= MOST_STEPS; steps++) {
    let failure = at(bad, steps);
    for (let step = steps - 1; step > 0; step--)
      failure = `(or ${at(bad, step)} (and ${at(next, step)} ${failure}))`;
    for (let [reached, images] = [init, 0]; images < MOST_IMAGES; images++) {
      const parts = `(assert (! (and ${at(reached, 0)} ${at(next, 0)}) :named A)) (assert (! ${failure} :named B))`;
      const [verdict, list] = await ask(steps, `${parts} (check-sat) (get-interpolants A B)`, 2);
      if (verdict === "sat" && images === 0) return "unsafe";
      if (verdict === "sat") break;
      expect(list).not.toMatch(/^\(error/);
      const image = list.slice(1, -1).replace(/([a-z]\w*)\.1/g, "$1");
      if (await isEmpty(`(and ${image} (not ${reached}))`)) return "safe";
      reached = `(or ${reached} ${image})`;
    }
  }
  return "undecided";
}

const all = (sort, names) => Object.fromEntries(names.split(" ").map((name) => [name, sort]));

const SAFE = {
  "two counters in step": {
    logic: "QF_LRA",
    variables: all("Real", "x y"),
    init: "(= x y 0)",
    next: "(or (and (= x' (+ x 1)) (= y' (+ y 2))) (and (= x' (+ x 2)) (= y' (+ y 4))))",
    bad: "(distinct y (* 2 x))",
  },
  "a thermostat": {
    logic: "QF_LRA",
    variables: { t: "Real", on: "Bool" },
    init: "(and (<= 19 t 21) (not on))",
    next: "(and (= t' (+ (* 0.9 t) (ite on 3 1))) (= on' (ite (< t' 19) true (ite (> t' 21) false on))))",
    bad: "(or (< t 17) (> t 23))",
  },
  "a tank with a valve": {
    logic: "QF_LRA",
    variables: all("Real", "level"),
    init: "(= level 5)",
    next: "(ite (< level 8) (<= level level' (+ level 1.5)) (<= (- level 2) level' (- level 1)))",
    bad: "(> level 10)",
  },
  "an even counter": {
    logic: "QF_LIA",
    variables: all("Int", "n"),
    init: "(= n 0)",
    next: "(or (= n' (+ n 2)) (= n' (- n 6)))",
    bad: "(= (mod n 2) 1)",
  },
  "a bounded buffer": {
    logic: "QF_LIA",
    variables: all("Int", "used free"),
    init: "(and (= used 0) (= free 100))",
    next: "(or (and (> free 0) (= used' (+ used 1)) (= free' (- free 1))) (and (> used 0) (= used' (- used 1)) (= free' (+ free 1))))",
    bad: "(or (< free 0) (> (+ used free) 100))",
  },
  "a lock for two processes": {
    logic: "QF_LIA",
    variables: { ...all("Int", "p q"), held: "Bool" },
    init: "(and (= p q 0) (not held))",
    next: `(or ${["p q", "q p"]
      .map((pair) => {
        const [own, other] = pair.split(" ");
        return `(and (= ${other}' ${other}) (or (and (= ${own} 0) (= ${own}' 1) (= held' held))
        (and (= ${own} 1) (not held) (= ${own}' 2) held') (and (= ${own} 2) (= ${own}' 0) (not held'))))`;
      })
      .join(" ")})`,
    bad: "(= p q 2)",
  },
  "a counter modulo six": {
    logic: "QF_UF",
    variables: all("Bool", "a b c"),
    init: "(not (or a b c))",
    next: "(ite (and a c) (not (or a' b' c')) (and (= a' (not a)) (= b' (xor a b)) (= c' (xor c (and a b)))))",
    bad: "(and b c)",
  },
  "a token ring": {
    logic: "QF_UF",
    variables: all("Bool", "a b c d"),
    init: "(and a (not (or b c d)))",
    next: "(and (= b' a) (= c' b) (= d' c) (= a' d))",
    bad: "(and a c)",
  },
  "the sum of odd numbers": {
    logic: "QF_NIA",
    variables: all("Int", "n s"),
    init: "(= n s 0)",
    next: "(and (= n' (+ n 1)) (= s' (+ s (* 2 n) 1)))",
    bad: "(distinct s (* n n))",
  },
  "the logistic map": {
    logic: "QF_NRA",
    variables: all("Real", "x"),
    init: "(<= 0.4 x 0.6)",
    next: "(= x' (* 3.2 x (- 1 x)))",
    bad: "(or (< x 0.3) (> x 0.9))",
  },
  "a damped rotation": {
    logic: "QF_NRA",
    variables: all("Real", "x y"),
    init: "(<= (+ (* x x) (* y y)) 1)",
    next: "(and (= x' (- (* 0.7 x) (* 0.6 y))) (= y' (+ (* 0.6 x) (* 0.7 y))))",
    bad: "(> (+ (* x x) (* y y)) 2)",
  },
};

test.each(Object.entries(SAFE))("%s is safe", async (_, system) => {
  expect(await modelCheck(system)).toBe("safe");
});

test.each([
  { ...SAFE["a counter modulo six"], bad: "(and a c)" },
  { ...SAFE["the sum of odd numbers"], bad: "(= s 9)" },
])("a system that reaches $bad is unsafe", async (system) => {
  expect(await modelCheck(system)).toBe("unsafe");
});
