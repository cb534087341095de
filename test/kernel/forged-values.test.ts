/** Proofs of a program's value with a false premise, which the kernel must name. */
import { expect, test } from "vitest";
import { approximate } from "../../server/src/algebra/compile";
import { print } from "../../server/src/algebra/print";
import * as Q from "../../server/src/algebra/rational";
import { loopsOf } from "../../server/src/core/program";
import { preExpectation } from "../../server/src/kernel/calculus/pre-expectation";
import { conditions } from "../../server/src/kernel/check";
import { loopConditions } from "../../server/src/kernel/loop-proof";
import { wholeView } from "../../server/src/kernel/loop-view";
import { safetyConditions } from "../../server/src/kernel/safety";
import { claimed } from "../../server/src/kernel/verification-condition";
import { condition, expression, failing, isAccepted, problemOf, proofOf } from "./support";

function failures(text, sketch) {
  const problem = problemOf(text);
  return failing(conditions(problem, proofOf({ safety: { supports: [] }, ...sketch }, problem)));
}

const SHAPE = { kind: "shape", short: [] };
const EXIT = { kind: "chance-of-exit", iterations: 1, least: "1/2" };
const byLoops = (direction, loops, integrability = SHAPE) => ({
  kind: "invariants",
  direction,
  loops,
  integrability,
});
const ofLoop = (loop) => ({ result: loop.invariant, value: byLoops(loop.direction, [loop]) });
const rule = (name, invariant, direction, constants = {}, inner = []) => ({
  kind: "rule",
  invariant,
  direction,
  inner,
  rule: { name, ...constants },
  termination: EXIT,
});

const coin = (otherwise) => `while (b == 0) { b := 1 [1/2] { ${otherwise} } }`;
const COUNT = coin("n := n + 1");
const MEAN = "n + [b == 0]";
/** The true value is 1, and `1 + [b == 0] * k` is a fixed point too. */
const DOUBLE = `${coin("k := 2 * k")} find wpe(1)`;
const DOUBLED = "1 + [b == 0] * k";
/** The true value is `[b == 1]`, and every constant is a fixed point. */
const STUCK = "while (b == 0) skip;";
const SIGNED = `${coin("x := -4 * x")} prove wpe(x) >= 0`;

const TRUE_PROOF = rule("exponential-tail", MEAN, "exact");
const SURE = { measure: "sure", limit: "1" };
const shrinking = (more) => ({
  sign: ">=",
  terms: [{ term: "k", factor: "1/2", slack: "0", inner: [], ...more }],
});
const cases = (invariant, ...parts) => ({
  kind: "cases",
  invariant,
  direction: "exact",
  cases: parts.map(([condition, proof]) => ({ condition, proof })),
});
const general = (invariant, more) => ({
  kind: "generalised",
  invariant,
  direction: "exact",
  constants: { z: "7" },
  assumption: "true",
  proof: TRUE_PROOF,
  ...more,
});

test.each([[TRUE_PROOF], [cases(MEAN, ["k == 0", TRUE_PROOF], ["k > 0", TRUE_PROOF])], [general(MEAN)]])(
  "a true proof passes (%#)",
  async (loop) => {
    expect(await failures(`${COUNT} find wpe(n)`, ofLoop(loop))).toBe("");
  },
);

test.each([
  [`${STUCK} find wpe(1)`, rule("park-induction", "1", "exact"), /only upper bounds/],
  [`${STUCK} bound wpe(1)`, rule("park-induction", "2 * b - 1", "upper"), /invariant is not negative/],
  [`${STUCK} bound wpe(-1)`, rule("park-induction", "0", "upper"), /post is not negative/],
  [`${STUCK} prove wpe(1) >= 1`, rule("non-negative", "1", "lower"), /invariant is not positive/],
  [`${STUCK} find wpe(1)`, rule("non-negative", "2 * b - 1", "exact"), /invariant is not negative/],
  [SIGNED, rule("non-negative", "b * x", "lower"), /post is not negative/],
  [DOUBLE, rule("exponential-tail", DOUBLED, "exact"), /is bounded/],
  [DOUBLE, rule("polynomial-moments", DOUBLED, "exact", { innerTails: [] }), /is bounded/],
  [
    `${coin("u ~ normal(0, 1); r := r + u")} find wpe(r)`,
    rule("exponential-tail", "r", "exact"),
    /is bounded/,
  ],
  [`${coin("while (c == 0) n := n + 1")} find wpe(n)`, rule("exponential-tail", "n", "exact"), /is bounded/],
  [SIGNED, rule("exponential-tail", "0", "lower", { sign: ">=" }), /post is not negative/],
  [SIGNED, rule("exponential-tail", "0", "lower"), /one sign/],
  [`${COUNT} bound ert`, rule("bounded-invariant", "2", "upper", { limit: "2", sign: "<=" }), /one sign/],
  [DOUBLE, rule("bounded-invariant", DOUBLED, "exact", { limit: "9", sign: ">=" }), /invariant is at most 9/],
  [SIGNED, rule("bounded-invariant", "b * x", "lower", { limit: "9", postLimit: "9" }), /post is at most 9/],
  [SIGNED, rule("bounded-invariant", "b * x", "lower", { limit: "9", sign: ">=" }), /post is not negative/],
  [DOUBLE, rule("bounded-differences", DOUBLED, "exact", { changes: SURE }), /at most 1/],
  [DOUBLE, rule("bounded-differences", DOUBLED, "exact", { changes: [SURE] }), /changes k by/],
  [DOUBLE, rule("bounded-differences", DOUBLED, "exact", { changes: [] }), /Each unbounded term/],
  [SIGNED, rule("bounded-differences", "0", "lower", { changes: SURE, postChanges: SURE }), /changes x by/],
  [SIGNED, rule("bounded-differences", "0", "lower", { changes: SURE, sign: ">=" }), /post is not negative/],
  [
    `${coin("while (c == 0) n := n + 1")} find wpe(n)`,
    rule("bounded-differences", "n", "exact", { changes: { measure: "absolute", limit: "1" } }),
    /no closed form for the mean absolute/,
  ],
  [DOUBLE, rule("contraction", DOUBLED, "exact", shrinking()), /shrinks/],
  [DOUBLE, rule("contraction", DOUBLED, "exact", shrinking({ factor: "1" })), /shrinks/],
  [DOUBLE, rule("contraction", DOUBLED, "exact", shrinking({ slack: "k" })), /no constant/],
  [DOUBLE, rule("contraction", DOUBLED, "exact", { sign: ">=", terms: [] }), /must shrink/],
  [SIGNED, rule("contraction", "0", "lower", { sign: ">=", terms: [] }), /post is not negative/],
  [
    `${STUCK} find wpe(1)`,
    rule("vanishing-invariant", "1", "exact", { limit: "1", share: "1" }),
    /squared step/,
  ],
  [
    `${COUNT} find ert`,
    rule("vanishing-invariant", "2 - 2 * b", "exact", { limit: "2", share: "1/4" }),
    /not known exactly/,
  ],
  [
    `${coin("while (c == 0) skip")} find wpe(1)`,
    rule("vanishing-invariant", "b", "exact", { limit: "1", share: "1" }),
    /not known exactly/,
  ],
  [
    SIGNED,
    rule("vanishing-invariant", "0", "lower", { limit: "1", share: "1", sign: ">=" }),
    /post is not negative/,
  ],
  [`${STUCK} find wpe(1)`, rule("exponential-tail", "1", "exact"), /the chance that the loop ends/i],
  [
    DOUBLE,
    rule("bounded-differences", DOUBLED, "exact", { changes: { measure: "squared", limit: "9" } }),
    /at most 9/,
  ],
  [
    `${coin("while (c == 0) n := n + 1")} find wpe(n)`,
    rule("polynomial-moments", "n", "exact", { innerTails: [] }),
    /needs a termination witness/,
  ],
  [
    DOUBLE,
    rule("vanishing-invariant", DOUBLED, "exact", { limit: "9", share: "1/9" }),
    /invariant is at most 9/,
  ],
  [
    `${STUCK} find wpe(1)`,
    rule("vanishing-invariant", "1", "exact", { limit: "1", share: "0" }),
    /0 is positive/,
  ],
  ...[
    [`${STUCK} prove wpe(1) >= 1`, "1", "lower", "b", /another invariant/],
    [`${STUCK} prove wpe(1) >= 1`, "1", "lower", "1", /fails, the invariant equals the post/],
    [`${STUCK} find wpe(1)`, "2 * b - 1", "exact", "2 * b - 1", /invariant is not negative/],
    [SIGNED, "b * x", "lower", "b * x", /post is not negative/],
  ].map(([text, invariant, direction, own, premise]) => [
    text,
    rule("stopped-at-zero", invariant, direction, {
      runsOn: "false",
      stopped: rule("exponential-tail", own, "exact"),
    }),
    premise,
  ]),
  [`${COUNT} find wpe(n)`, cases(MEAN, ["k == 0", TRUE_PROOF]), /One of the cases/],
  [`${COUNT} find wpe(n)`, cases(MEAN, ["n == 0", TRUE_PROOF], ["n > 0", TRUE_PROOF]), /keeps n == 0/],
  [`${COUNT} find wpe(n)`, cases("n", ["true", TRUE_PROOF]), /that of the case/],
  [
    `${COUNT} find wpe(n)`,
    cases("n", ["true", rule("exponential-tail", "n", "exact")]),
    /after one iteration/,
  ],
  [
    `${COUNT} find wpe(n)`,
    cases("n + 9", ["true", rule("park-induction", "n + 9", "upper")]),
    /no exact value/,
  ],
  [`${COUNT} find wpe(n)`, general("n"), /no instance/],
  [`${COUNT} find wpe(n)`, general(MEAN, { assumption: "false" }), /no instance/],
  [`${COUNT} find wpe(n)`, general(MEAN, { constants: { k: "7" } }), /no instance/],
  [
    `${COUNT} find wpe(n)`,
    general("n", { proof: rule("exponential-tail", "n", "exact") }),
    /after one iteration/,
  ],
  [`${coin("while (c == 0) c := 1")} find wpe(n)`, general(MEAN), /no instance/],
  [`${COUNT} find wpe(n)`, { ...TRUE_PROOF, invariant: `${MEAN} + z - z` }, /invariant mentions a variable/],
])("%s is not shown by a false proof (%#)", async (text, loop, premise) => {
  expect(await failures(text, ofLoop(loop))).toMatch(premise);
});

const TRUE_VALUE = byLoops("exact", [TRUE_PROOF]);
const UPPER = byLoops("upper", [rule("park-induction", "n + 2 - 2 * b", "upper")]);
const at = (values) => ({
  p: "1/2",
  q: "1/2",
  b: "0",
  c: "0",
  n: "0",
  k: "0",
  x: "0",
  y: "0",
  r: "0",
  u: "0",
  ...values,
});
const unrolled = (values) => ({
  kind: "unrolling",
  state: new Map(Object.entries(values).map(([name, value]) => [name, Q.of(value)])),
  steps: 20,
});

test.each([
  ["find wpe(n)", { value: byLoops("exact", []), result: "0" }, /has no proof/],
  ["find wpe(n)", { value: UPPER, result: "n + 2 - 2 * b" }, /no result of the kind/],
  ["find wpe(n)", { value: TRUE_VALUE }, /no result of the kind/],
  ["find wpe(n)", { value: TRUE_VALUE, result: `${MEAN} + z - z` }, /result mentions a variable/],
  ["find wpe(n)", { value: TRUE_VALUE, result: `${MEAN} + (1 - p)^500` }, /value at the program's start/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, result: MEAN }, /claim follows/],
  ["find wpe(n)", { value: TRUE_VALUE, witness: at() }, /refutes nothing/],
  ["prove wpe(n) <= n + 1", { value: UPPER, witness: at() }, /refutes nothing/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, witness: { b: "0" } }, /is no state/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, witness: at({ k: "n" }) }, /is no state/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, witness: at({ b: "1" }) }, /claim fails there/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, witness: at({ n: "-1" }) }, /claim fails there/],
  ["prove wpe(n) <= n", { value: TRUE_VALUE, witness: at({ n: "1/2" }) }, /claim fails there/],
  ["prove wpe(n) <= n when k > 0", { value: TRUE_VALUE, witness: at() }, /claim fails there/],
  ["prove wpe(n) <= n", { value: unrolled({ b: 0, n: 9 }), witness: at({ b: "1" }) }, /claim fails there/],
  ["prove wpe(3 - n) <= 2", { value: unrolled({ b: 0, n: 0 }), witness: at() }, /post is at least 0/],
])("the step from the value to the answer of %s is checked (%#)", async (query, sketch, premise) => {
  expect(await failures(`${COUNT} ${query}`, sketch)).toMatch(premise);
});

const SIGN = "x := 1 [1/2] x := -1;";
const BRIEF = { kind: "variant", variant: { value: "n", stride: "1" }, floor: "0" };

test.each([
  [`${coin("k := 4 * k")} ${SIGN} find wpe(x * k)`, SHAPE, /integrable/],
  [`${coin("k := 4 * k")} ${SIGN} find wpe(x * k)`, { kind: "shape", short: [BRIEF] }, /lowers n/],
  [`${coin("k := 4 * k")} while (c == 0) c := 1; find wpe(x * k)`, SHAPE, /integrable/],
  [`if (c == 0) { ${coin("k := 4 * k")} ${SIGN} } find wpe(x * k)`, SHAPE, /integrable/],
  [
    `if (c == 0) { ${coin("skip")} } else { ${coin("k := 4 * k")} ${SIGN} } find wpe(x * k)`,
    SHAPE,
    /integrable/,
  ],
  [`u ~ normal(0, 1); ${coin("skip")} r := u; find wpe(r)`, SHAPE, /integrable/],
  [`if (c == 0) { ${coin("skip")} } else r ~ normal(0, 1); find wpe(r)`, SHAPE, /integrable/],
  [`${coin("u ~ normal(0, 1); r := exp(u^4)")} find wpe(r)`, SHAPE, /integrable/],
  [
    `${coin("u ~ normal(0, 1); r := u; while (n > 0) n := n - 1")} find wpe(r)`,
    { kind: "shape", short: [undefined, BRIEF] },
    /integrable/,
  ],
  [
    `while (n > 0) { n := n - 1; ${coin("k := 4 * k")} } find wpe(x * k)`,
    { kind: "shape", short: [BRIEF] },
    /integrable/,
  ],
  [
    `while (n > 0) { n := n - 1; r ~ normal(0, r^2) } find wpe(r)`,
    { kind: "shape", short: [BRIEF] },
    /integrable/,
  ],
  [`u ~ normal(0, 1); ${SIGN} find wpe(x * exp(u^4))`, SHAPE, /integrable/],
  [`${coin("k := 4 * k")} ${SIGN} find wpe(x * k)`, { kind: "sign", sign: ">=" }, /post is at least 0/],
  [
    `${coin("k := 4 * k")} ${SIGN} find wpe(x * k)`,
    { kind: "magnitude", measure: "squared", loops: [] },
    /has no proof/,
  ],
])("the post of %s is not shown to have a mean (%#)", async (text, integrability, premise) => {
  expect(await failures(text, { value: byLoops("exact", [], integrability), result: "0" })).toMatch(premise);
});

const start = (b) => new Map([["b", Q.of(b)]]);
const chain = (starts, ...values) => ({
  kind: "chain",
  starts,
  usesCounters: true,
  policy: new Map(),
  numerators: [values.map(BigInt)],
  denominator: 1n,
});

test.each([
  [
    "while (b == 0) b := 1 [1/2] skip; find wpe(1)",
    (size) => chain([start(0), start(1)], ...Array(size).fill(2)),
    /Exact execution/,
  ],
  [
    "while (b == 0) b := 1 [1/2] skip; find wpe(1)",
    (size) => chain([start(0)], ...Array(size).fill(1)),
    /Every allowed initial state/,
  ],
  [
    "while (b == 0) b := 1 [1/2] skip; find wpe(1)",
    (size) => chain([start(0), start(1), start(1)], ...Array(size).fill(1)),
    /disjoint/,
  ],
  [
    "while (b == 0) { tick(1); b := 0 [1/2] skip } find ert when b == 0",
    (size) => chain([start(0)], ...Array(size).fill(0)),
    /Exact execution/,
  ],
])("%s is not shown by a false chain (%#)", async (text, chainOfSize, premise) => {
  const problem = problemOf(text);
  const outcomes = [];
  for (const size of [1, 2, 3, 4, 5, 6])
    outcomes.push(
      await failing(
        conditions(problem, {
          safety: { supports: new Map() },
          value: chainOfSize(size),
          result: expression("1"),
        }),
      ),
    );
  const fitting = outcomes.filter((outcome) => !outcome.includes("those of all states"));
  expect(fitting).toEqual([expect.stringMatching(premise)]);
});

test.each([
  ["x := 0 [x / 2] skip; find wpe(1) when x <= 2", /lies in \[0, 1\]/],
  ["if (0 < 1 / x) skip; find wpe(1)", /has a value/],
  ["r ~ uniform_int(0, u); find wpe(1) when u >= 0", /The draw has/],
  ["p ~ uniform(0, 2); find wpe(1)", /of type prob/],
  ["x := choose(1/4, 1/2); bound wpe(1)", /holds a value for x/],
  ["x := 2^y; find wpe(1)", /of type int/],
  ["x := y / 2; find wpe(1)", /of type int/],
  ["p ~ uniform(u, u); find wpe(1) when u == 0", /of type prob/],
])("%s is not safe", async (text, premise) => {
  expect(await failures(text, { value: byLoops("exact", []), result: "1" })).toMatch(premise);
});

test("a list of reachable values shows only what holds of them", async () => {
  const safety = {
    supports: new Map(),
    listed: { requirements: [0, 1, 2, 3, 4, 5], followed: ["n"], work: 99 },
  };
  const proof = { safety, value: { kind: "unrolling", state: new Map(), steps: 9 } };
  expect(await failing(conditions(problemOf("n := 0; n := n - 1; find wpe(1)"), proof))).toMatch(
    /Exact execution lists/,
  );
});

test("the conditions of a proof are derived afresh for another question", async () => {
  const problem = problemOf(`${COUNT} ${coin("n := n + 2")} find wpe(n)`);
  const [loop, other] = loopsOf(problem.program);
  const setting = { variables: problem.variables, supports: new Map() };
  const question = { setting, loop, support: condition("k == 0"), post: expression("n"), cost: "none" };
  const proof = proofOf({ ...TRUE_PROOF, invariant: `${MEAN} + k` }, problem);
  const changes = [
    { loop: other },
    { support: condition("true") },
    { post: expression("2 * n") },
    { cost: "iterations" },
  ];
  for (const change of changes) {
    expect(await failing(loopConditions(question, "exact", proof))).toBe("");
    expect(await failing(loopConditions({ ...question, ...change }, "exact", proof))).not.toBe("");
  }
  for (const change of [
    { variables: new Map(setting.variables) },
    { supports: new Map() },
    { optimum: "min" },
  ]) {
    const again = loopConditions(question, "exact", proof);
    expect(loopConditions({ ...question, setting: { ...setting, ...change } }, "exact", proof)).not.toBe(
      again,
    );
  }
});

test.each([
  ["r ~ uniform(0, 2); find wpe([r > 1])", "1/2", "1"],
  ["r ~ uniform(0, 2); find wpe(abs(r - 1))", "1/2", "0"],
  ["n := 1 [1/4] n := 0; find wpe(n)", "1/4", "3/4"],
])("%s is %s, and not %s", async (text, right, wrong) => {
  const problem = problemOf(text);
  const accepts = (result) =>
    isAccepted(problem, proofOf({ safety: { supports: [] }, value: byLoops("exact", []), result }, problem));
  expect([await accepts(right), await accepts(wrong)]).toEqual([true, false]);
});

test("the ticks in a loop are not free", async () => {
  expect(await failures(`${coin("tick(1)")} find ert`, { value: byLoops("exact", []), result: "0" })).toMatch(
    /has no proof/,
  );
});

test("the calculus keeps its results for different costs apart", () => {
  const { program, variables } = problemOf("tick(3); find ert");
  const post = expression("n");
  const values = ["none", "ticks"].map((cost) => print(preExpectation(program, post, { variables, cost })));
  expect(values).toEqual(["n", expect.stringMatching(/3/)]);
});

test.each(["[r > 1]", "tan(r) + r"])(
  "the mean of %s over a normal draw is not taken for a moment",
  (post) => {
    const { program, variables } = problemOf("r ~ normal(0, 1); find wpe(1)");
    const mean = preExpectation(program, expression(post), { variables, cost: "none" });
    expect(post.startsWith("[") ? [undefined, "0.159"] : [undefined]).toContain(
      mean && approximate(mean).toFixed(3),
    );
  },
);

test("a continuous draw does not fit a Boolean", async () => {
  const problem = problemOf("r ~ uniform(0, 1); find wpe(1)");
  const retyped = { ...problem, variables: new Map(problem.variables).set("r", "bool") };
  expect(await failing(safetyConditions(retyped, { supports: new Map() }))).toMatch(/of type bool/);
});

test.each(["1 / x == 1 / x", "x < x", "z^2 >= 0"])("%s does not hold of every integer x", async (text) => {
  const claim = { variables: new Map([["x", "int"]]), assumption: condition("true"), goal: condition(text) };
  expect(await failing([claimed("Itself.", claim)])).toBe("Itself.");
});

test("a loop's view is made afresh for other supports", () => {
  const { program, variables } = problemOf(`${COUNT} find wpe(n)`);
  for (const supports of [new Map(), new Map()])
    expect(wholeView({ variables, supports }, loopsOf(program)[0]).setting.supports).toBe(supports);
});
