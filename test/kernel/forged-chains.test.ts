/** Each side condition of the proofs by exact execution, with a false answer that only it stands against. */
import { expect, test } from "vitest";
import * as Q from "../../server/src/algebra/rational";
import { createContext } from "../../server/src/core/context";
import { loopsOf } from "../../server/src/core/program";

import { enclosedValue, truncated } from "../../server/src/kernel/chains/enclosure";
import { modelOf } from "../../server/src/kernel/chains/model";
import { unroll } from "../../server/src/kernel/chains/unrolling";
import { conditions, isProvedBound } from "../../server/src/kernel/check";
import { condition, expression, failing, problemOf } from "./support";

const safety = { supports: new Map() };
const ANYWHERE = { starts: [new Map()], usesCounters: false };

/** The number for each state of the whole chain, from what it is and the values that matter there. */
function byState(problem, numberAt, start = ANYWHERE, expanded = 1000) {
  const { chain } = modelOf(problem, start);
  return Array.from({ length: chain.explore(expanded) }, (_, index) => {
    const values = [...chain.valuationOf(index)].map(([name, value]) => [name, Q.toNumber(value)]);
    return numberAt({ ...Object.fromEntries(values), isEnd: chain.isEnd(index), index });
  });
}

const always = (problem, option, start = ANYWHERE) =>
  new Map(byState(problem, ({ index }) => [index, option], start));
const failures = (problem, value, result) =>
  failing(conditions(problem, { safety, value, result: expression(result) }));

const IDLE = "n := 0; while (n == 0) { { n := 1; } [] { skip; } }";

test.each([
  ["another option is better", "{ n := 1; } [] { n := 2; } find max E(n)", 0, ({ n }) => n ?? 1, "1"],
  ["another option is better", "{ n := 1; } [] { n := 2; } find min E(n)", 1, ({ n }) => n ?? 2, "2"],
  ["idling for ever is better", `${IDLE} find min E(n)`, 0, () => 1, "1"],
  ["idling for ever is better", `${IDLE} find max E(-n)`, 0, () => -1, "-1"],
  ["the values are no policy's", `${IDLE} find max E(n)`, 1, () => 1, "1"],
  [
    "an option pays for ever only under that policy",
    "{ tick(5); } [] { b := 0; while (b == 0) { { tick(1); } [] { b := 1; } } } find min ert",
    0,
    ({ index }) => (index <= 1 ? 5 : 0),
    "5",
  ],
  ["an option pays for ever", "{ skip; } [] { while (true) { tick(1); } } find max ert", 0, () => 0, "0"],
])("a policy is refused where %s: %s", async (_, text, option, numberAt, result) => {
  const problem = problemOf(text);
  const numerators = [byState(problem, numberAt).map(BigInt)];
  const value = { kind: "chain", ...ANYWHERE, policy: always(problem, option), numerators, denominator: 1n };
  expect(await failures(problem, value, result)).toMatch(/Exact execution/);
});

test("the right values of a policy are refused where another option is better", async () => {
  const text = "{ n := 1; } [] { n := 2; } find max E(n)";
  const value = {
    kind: "chain",
    ...ANYWHERE,
    policy: new Map(),
    numerators: [[1n, 1n, 2n, 1n, 2n]],
    denominator: 1n,
  };
  expect(await failures(problemOf(text.replace("max", "min")), value, "1")).toBe("");
  expect(await failures(problemOf(text), value, "1")).toMatch(/Exact execution/);
  const forAll = problemOf(text.replace("find max E(n)", "prove E(n) == 1"));
  expect(await failures(forAll, value, "1")).toMatch(/Exact execution/);
  const negated = { ...value, numerators: [value.numerators[0].map((own) => -own)], denominator: -1n };
  expect(await failures(problemOf(text), negated, "1")).toMatch(/those of all states/);
});

test("exact execution does not add up the options of an adversary", () => {
  const value = { kind: "unrolling", state: new Map(), steps: 100 };
  expect(unroll(problemOf("n := 1 [] n := 2; find max E(n)"), value)).toEqual({
    value: Q.ZERO,
    isComplete: false,
  });
});

test("exact execution adds up what the runs collect", () => {
  const value = { kind: "unrolling", state: new Map(), steps: 100 };
  expect(unroll(problemOf("n := 1 [1/2] n := 2; find E(n)"), value)).toEqual({
    value: Q.of(3, 2),
    isComplete: true,
  });
});

test.each([
  ["b := 1", /^$/],
  ["b := 1 [] skip", /Exact execution/],
])("a counter needs a mean under every adversary: %s", async (exit, premise) => {
  // By the coins that it has seen, the second adversary can give k an infinite mean. Then k * x has none.
  const loop = `while (b == 0) { k += 1; c ~ bernoulli(1/2); if (c) { ${exit} } }`;
  const problem = problemOf(`k := 0; b := 0; ${loop} x := 1 [1/2] x := -1; find max E(k * x)`);
  const start = { ...ANYWHERE, usesCounters: true };
  const numerators = [byState(problem, ({ x = 0 }) => x, start), byState(problem, () => 0, start)];
  const value = {
    kind: "chain",
    ...start,
    policy: new Map(),
    numerators: numerators.map((own) => own.map(BigInt)),
    denominator: 1n,
  };
  expect(await failures(problem, value, "0")).toMatch(premise);
});

const WALK = "n := 1; while (n > 0) { { n := n + 1; } [2/3] { n := n - 1; } }";
const constant = (bound) => ({ kind: "constant", bound: Q.of(bound) });

test.each([
  [
    "a step passes it",
    `${WALK} bound Pr(n == 0)`,
    "upper",
    constant(1),
    ({ isEnd }) => (isEnd ? 2 : 0.25),
    /Exact execution/,
  ],
  [
    "the frontier has no bound",
    `${WALK} bound E(1) from below`,
    "lower",
    undefined,
    () => 0,
    /Exact execution/,
  ],
  [
    "the post passes the frontier's",
    `${WALK} bound E(5)`,
    "upper",
    constant(1),
    ({ index }) => 100 - index,
    /at most 1/,
  ],
  [
    "a cost has no bound",
    `${WALK} bound ert`,
    "upper",
    constant(1),
    ({ n = 0 }) => 1000 - 10 * n,
    /Exact execution/,
  ],
  [
    "runs may not end",
    `${WALK} bound E(1) from below`,
    "lower",
    constant(1),
    ({ index }) => index / 1000,
    /Exact execution/,
  ],
  [
    "an option passes it",
    "{ n := 1; } [] { n := 2; } bound E(n)",
    "upper",
    undefined,
    ({ n = 1, isEnd }) => n + (isEnd ? 0.1 : 0.2),
    /Exact execution/,
  ],
  [
    "an adversary can idle",
    `${IDLE} bound E(n) from below`,
    "lower",
    undefined,
    ({ n, isEnd }) => (isEnd ? 0.9 : n === 1 ? 0.8 : 0.5),
    /Exact execution/,
  ],
  [
    "only rounding makes it hold",
    "n ~ bernoulli(1/3); bound E(n)",
    "upper",
    undefined,
    ({ n }) => n ?? 1 / 3,
    /Exact execution/,
  ],
])("an enclosure is refused where %s", async (_, text, direction, rest, numberAt, premise) => {
  const problem = problemOf(text);
  const bounds = Float64Array.from(byState(problem, numberAt, ANYWHERE, 20));
  const value = {
    kind: "enclosure",
    ...ANYWHERE,
    direction,
    rest,
    expanded: 20,
    isLocal: false,
    policy: new Map(),
    bounds,
  };
  expect(await failures(problem, value, direction === "upper" ? "1000" : "0")).toMatch(premise);
});

const enclosure = (bounds, more) => ({
  kind: "enclosure",
  ...ANYWHERE,
  direction: "upper",
  expanded: 20,
  isLocal: false,
  policy: new Map(),
  bounds: Float64Array.from(bounds),
  ...more,
});
const AT_ZERO = { starts: [new Map([["n", Q.ZERO]])] };
const EITHER = "{ n := 1; } [] { n := 2; } bound E(n)";

test.each([
  [EITHER, enclosure([2.5, 1.2, 2.2, 1.1, 2.1]), "3", /^$/],
  [EITHER, enclosure([1.5, 1.2, 2.2, 1.1, 2.1]), "3/2", /Exact execution/],
  [EITHER, enclosure([]), "0", /those of all states/],
  ["n := n + 1; bound E(n)", enclosure([1.5, 1.25], AT_ZERO), "3/2", /Every allowed initial state/],
])("an enclosure needs every option, state and start: %s (%#)", async (text, value, result, premise) => {
  expect(await failures(problemOf(text), value, result)).toMatch(premise);
});

test.each([
  ["n := 1; bound E(n)", {}, "2", true],
  ["n := 1; bound E(n)", {}, "1/2", false],
  ["k := k - 1; n := 1; bound E(n)", {}, "2", false],
  ["n := n + 1; bound E(n)", { ...AT_ZERO, isLocal: true }, "2", false],
])("a bound beside an answer is checked: %s (%#)", async (text, more, result, isTrue) => {
  const proof = { safety, value: enclosure([1.5, 1.25], more), result: expression(result) };
  expect(await isProvedBound(problemOf(text), proof, createContext({ seed: 1 }))).toBe(isTrue);
});

const COUNTED = "k := 0; b := 0; while (b == 0) { k := k + 1; b ~ bernoulli(1/2); }";

test.each([
  [`${COUNTED} bound E(k)`, 20, true],
  [`${COUNTED} bound E(k)`, 1, false],
  [`${COUNTED} bound E(k^2)`, 20, false],
  [`${COUNTED} c ~ bernoulli(1/2); assert(c == 0); bound E(k)`, 20, false],
  [`${COUNTED} c ~ bernoulli(1/2); while (c == 0) skip; bound E(k)`, 20, false],
  [`${COUNTED} r ~ uniform(0, 1); assert(r < 1/2); bound E(k)`, 20, false],
  ["k := 0; n := 1; while (n > 0) { k := k + 1; n := n + 1 [2/3] n := n - 1; } bound E(k)", 20, false],
])("a counter is a reward only where every run collects it: %s (%#)", (text, expanded, isReward) => {
  const problem = problemOf(text);
  const truncation = enclosure([], { usesCounters: true, expanded });
  if (expanded === 1) truncated(problem, { ...truncation, expanded: 20 }, safety.supports);
  expect(truncated(problem, truncation, safety.supports) !== undefined).toBe(isReward);
});

test.each([
  [1, false],
  [0, true],
])("runs may still fail after the frontier (%#)", (bound, isUnknown) => {
  const problem = problemOf(`${WALK} assert(false); bound Pr(fails)`);
  const { rewards } = truncated(problem, enclosure([], { rest: constant(bound) }), safety.supports);
  expect(rewards.some(Number.isNaN)).toBe(isUnknown);
});

test.each(["", "tick(1);"])("no number bounds the cost after the frontier (%#)", (rest) => {
  const { rewards } = truncated(
    problemOf(`${WALK} ${rest} bound ert`),
    enclosure([], { rest: constant(9) }),
    safety.supports,
  );
  expect(rewards.some(Number.isNaN)).toBe(true);
});

test("invariants at the frontier need an integrable post", async () => {
  const problem = problemOf(`x := -1; ${WALK} bound E(x)`);
  const rest = { kind: "invariants", loops: new Map(), integrability: { kind: "sign", sign: ">=" } };
  const chain = truncated(problem, enclosure([], { rest }), safety.supports);
  expect(await failing(chain.conditions)).toMatch(/post is at least 0/);
});

test("an invariant bounds a state of the frontier only if that gives it a value", () => {
  const problem = problemOf(`${WALK} bound Pr(n == 0)`);
  const isKnown = (text) => {
    const proof = {
      kind: "rule",
      invariant: expression(text),
      direction: "upper",
      inner: new Map(),
      rule: { name: "park-induction" },
    };
    const loops = new Map([[loopsOf(problem.program)[0].site, proof]]);
    const rest = { kind: "invariants", loops, integrability: { kind: "sign", sign: ">=" } };
    return !truncated(problem, enclosure([], { rest }), safety.supports).rewards.some(Number.isNaN);
  };
  expect(["1", "1 + k"].map(isKnown)).toEqual([true, false]);
});

test("an enclosure is checked again for other supports", async () => {
  const problem = problemOf(`k := 0; ${WALK.replace("n := n - 1;", "n := n - 1; k := 2;")} bound E(k)`);
  const proof = enclosure(
    byState(problem, () => 0, ANYWHERE, 20),
    { rest: constant(1) },
  );
  const narrow = new Map([[loopsOf(problem.program)[0].site, condition("k <= 1")]]);
  expect(await failing(enclosedValue(problem, proof, narrow).conditions)).not.toMatch(/post is at most/);
  expect(await failing(enclosedValue(problem, proof, new Map()).conditions)).toMatch(/post is at most/);
});

test.each([
  ["they are not those of the chain", "n ~ bernoulli(1/2); find E(n * x)", ({ n }) => (n === 0 ? 0 : 1)],
  ["the post reads a value that was not listed", "r ~ uniform(0, 1); find E(r)", () => 1],
])("visits are refused where %s", async (_, text, numberAt) => {
  const problem = problemOf(text);
  const visits = [{ numerators: byState(problem, numberAt).map(BigInt), denominator: 1n }];
  expect(await failures(problem, { kind: "visits", starts: ANYWHERE.starts, visits }, "x")).toMatch(
    /Exact execution/,
  );
});

const visited = (numerators, denominator = 1n) => ({ numerators, denominator });

test.each([
  ["n := 1", ANYWHERE, [visited([1n, 1n])], "1", /^$/],
  ["n := 1", ANYWHERE, [visited([0n, 0n], 0n)], "0", /all states/],
  ["n := 1", ANYWHERE, [visited([1n])], "0", /all states/],
  ["n := 1", ANYWHERE, [visited([1n, 1n]), visited([0n, 0n])], "1", /all states/],
  [
    "n := 1; n := n + 1 [1/2] r ~ uniform(0, 1); assert(r < 1/2)",
    ANYWHERE,
    [visited([1n])],
    "0",
    /all states/,
  ],
  ["n := n + 1", AT_ZERO, [visited([1n, 1n])], "1", /Every allowed initial state/],
  [
    "n := 1",
    { starts: [...ANYWHERE.starts, ...AT_ZERO.starts] },
    [visited([1n, 1n]), visited([1n, 1n])],
    "1 + [n == 0]",
    /disjoint/,
  ],
])("visits need every state and start: %s (%#)", async (program, { starts }, visits, result, premise) => {
  const problem = problemOf(`${program}; find E(n)`);
  expect(await failures(problem, { kind: "visits", starts, visits }, result)).toMatch(premise);
});

test.each([
  ["{ n := 1; } [] { n := 2; } find max E(n)", "3"],
  ["tick(1); find ert", "0"],
])("visits do not give the value of %s", async (text, result) => {
  const problem = problemOf(text);
  const visits = [visited(byState(problem, () => 1n))];
  expect(await failures(problem, { kind: "visits", ...ANYWHERE, visits }, result)).toMatch(/all states/);
});

test.each([
  ["assert(n > 0); prove safe", /assertion n > 0/],
  ["b := 1; if (b == 1) assert(n > 0); prove safe when b == 0", /assertion n > 0/],
  ["assert(true); prove ert <= 0", /chance of a failure/],
])("%s does not follow from no invariant", async (text, premise) => {
  expect(await failures(problemOf(text), { kind: "assertions", ...safety }, "0")).toMatch(premise);
});

const turn = (branch, value) => ({ branch, value: value === undefined ? undefined : Q.fromNumber(value) });

test.each([
  ["assert(n == 0)", [turn(1)], 0.001, /Each step/],
  ["{ n := 1; } [n] { skip; } assert(n == 0)", [turn(0), turn(0), turn(1)], 0.001, /Each step/],
  ["n ~ {1: k, 0: 1 - k}; assert(n == 0)", [turn(0), turn(1)], 0.001, /Each step/],
  ["r ~ uniform(0, 1); assert(r != 0.5)", [turn(0, 0.5), turn(1)], 0.001, /Each step/],
  ["r ~ uniform(0, 1); assert(r != 0.5)", [turn(0, 0.5), turn(1)], 0, /ends at an assertion/],
  ["r ~ uniform(0, 1); assert(r <= 1)", [turn(0, 2), turn(1)], 0.001, /Each step/],
  ["r ~ poisson(1); assert(r != 0.5)", [turn(0, 0.5), turn(1)], 0.001, /Each step/],
  ["n := choose(0, 1); assert(n != 0.5)", [turn(0, 0.5), turn(1)], 0.001, /Each step/],
  ["n := choose(0, 1); assert(n != 2)", [turn(0, 2), turn(1)], 0.001, /Each step/],
  ["assert(n == 0)", [turn(0)], 0.001, /ends at an assertion/],
  ["assert(n == 0)", [turn(2)], 0.001, /one of the program/],
])("no run refutes that %s is safe (%#)", async (text, turns, radius, premise) => {
  const problem = problemOf(`${text}; prove safe`);
  const state = new Map(
    [...problem.variables].map(([name, type]) => [name, type === "prob" ? Q.of(1, 2) : Q.ZERO]),
  );
  const witness = new Map([...state].map(([name, own]) => [name, expression(Q.toString(own))]));
  const value = { kind: "run", state, turns, radius: Q.fromNumber(radius) };
  expect(await failing(conditions(problem, { safety, value, witness }))).toMatch(premise);
});

test.each([
  ["is rejected", "observe(n > 0); assert(true); prove safe", /ends at an assertion/],
  ["reads a variable with no value", "assert(k > 0); prove safe", /Each step/],
  ["is offered for a cost", "assert(n > 0); prove ert <= 0", /chance of a failure/],
  ["one adversary avoids", "assert(n > 0); skip [] skip; prove Pr(fails) >= 1", /no result of the kind/],
])("a run that %s shows nothing", async (_, text, premise) => {
  const value = { kind: "run", state: new Map([["n", Q.ZERO]]), turns: [turn(1)], radius: Q.ONE };
  expect(await failures(problemOf(text), value, "0")).toMatch(premise);
});
