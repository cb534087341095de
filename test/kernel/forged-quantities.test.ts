/** True proofs about measures and policies, put to uses that they do not support. */
import { expect, test } from "vitest";
import { FALSE, TRUE } from "../../server/src/algebra/condition";
import { print } from "../../server/src/algebra/print";
import { sequence, statementsOf } from "../../server/src/core/program";
import { INFINITY } from "../../server/src/core/quantity";
import { solve } from "../../server/src/jobs/solve";
import { arithmeticConditions, conclusion, isAlone, optimumOfPart } from "../../server/src/kernel/arithmetic";
import { conditions } from "../../server/src/kernel/check";
import { decompose, singleMeasure } from "../../server/src/kernel/measures";
import { condition, expression, failing, isAccepted, problemOf } from "./support";

/** What fails when the proof of one query, changed, is offered for another. */
async function misused(program, proved, asked, change = (proof) => proof) {
  const { proof } = await solve(problemOf(`${program} ${proved}`));
  expect(await failing(arithmeticConditions(problemOf(`${program} ${proved}`), proof))).toBe("");
  return failing(arithmeticConditions(problemOf(`${program} ${asked}`), change(proof)));
}

const COIN = "b ~ bernoulli(1/2);";
const PICK = "x := choose(1, 2);";
const SOME = "k ~ uniform_int(0, n); observe(k == 1);";
const NO_ANSWER = /no answer of the kind/;
const withFields = (fields) => (proof) => ({ ...proof, ...fields });
const onlyPart = (index) => (proof) => ({ ...proof, parts: [proof.parts[index]] });
const withGoals = (goal) => (proof) => ({ ...proof, parts: proof.parts.map((part) => ({ ...part, goal })) });

test.each([
  [
    "another result",
    COIN,
    "find Var(b)",
    "find Var(b)",
    withFields({ result: expression("1/2") }),
    /the result equals/,
  ],
  ["a missing measure", COIN, "find Var(b)", "find Var(b)", onlyPart(0), /Each measure/],
  ["another program", "b ~ bernoulli(1/2);", "find Var(b)", "b := 1; find Var(b)", undefined, /For wpe/],
  ["bounds for a value", COIN, "find Var(b)", "find Var(b)", withGoals({ kind: "bound" }), NO_ANSWER],
  [
    "a hidden exception",
    SOME,
    "find E(k)",
    "find E(k)",
    withFields({ undefinedWhere: undefined }),
    /No divisor/,
  ],
  [
    "too wide an exception",
    SOME,
    "find E(k)",
    "find E(k)",
    withFields({ undefinedWhere: condition("n < 5") }),
    /has no value where/,
  ],
  ["a strict claim", COIN, "prove Var(b) <= 1/4", "prove Var(b) < 1/4", undefined, /follows from/],
  [
    "a true claim as refuted",
    COIN,
    "prove Var(b) < 1/4",
    "prove Var(b) <= 1/4",
    undefined,
    /the claim fails there/,
  ],
  [
    "a witness beside a value",
    COIN,
    "find Var(b)",
    "find Var(b)",
    withFields({ witness: new Map() }),
    NO_ANSWER,
  ],
  [
    "a result beside a claim",
    COIN,
    "prove Var(b) <= 1/4",
    "prove Var(b) <= 1/4",
    withFields({ result: expression("0") }),
    NO_ANSWER,
  ],
  [
    "a result beside a refutation",
    COIN,
    "prove E(b) < 1/4",
    "prove E(b) < 1/4",
    withFields({ result: expression("0") }),
    NO_ANSWER,
  ],
  [
    "a refutation at another state",
    COIN,
    "prove E(b) < 1/4",
    "prove E(b) < 1/4",
    withFields({ witness: new Map() }),
    NO_ANSWER,
  ],
  [
    "a value with no result",
    COIN,
    "find 2 * E(b)",
    "find 2 * E(b)",
    withFields({ result: undefined }),
    NO_ANSWER,
  ],
  ["a witness for find", COIN, "prove Var(b) < 1/4", "find Var(b)", undefined, NO_ANSWER],
  ["the refutation of another bound", COIN, "prove E(b) < 1/4", "prove E(b) < 3/4", undefined, NO_ANSWER],
  ["the refutation of the other side", COIN, "prove E(b) < 1/4", "prove E(b) > 1/4", undefined, NO_ANSWER],
  ["the refutation of a part", COIN, "prove E(b) < 1/4", "prove E(b) / 4 < 1/4", undefined, NO_ANSWER],
  [
    "a maximum for every adversary",
    PICK,
    "find max 2 * E(x)",
    "prove 2 * E(x) >= 4",
    withFields({ result: undefined }),
    NO_ANSWER,
  ],
  ["a maximum for the minimum", PICK, "find max 2 * E(x)", "find min 2 * E(x)", undefined, NO_ANSWER],
  ["a maximum under a minus sign", PICK, "find max 2 * E(x)", "find max 6 - E(x)", undefined, NO_ANSWER],
  [
    "a maximum under a square",
    PICK,
    "find max 2 * E(x)",
    "find max 5 * E(x) - E(x)^2 - 4",
    withFields({ result: expression("2") }),
    NO_ANSWER,
  ],
  [
    "bounds for a refutation",
    PICK,
    "prove 2 * E(x) <= 4",
    "prove 2 * E(x) <= 4",
    withFields({ witness: new Map() }),
    NO_ANSWER,
  ],
  ["one bound in arithmetic", PICK, "prove 2 * E(x) <= 4", "prove 2 * E(x) <= 4", onlyPart(0), NO_ANSWER],
])("%s is refused", async (_, program, proved, asked, change, failure) => {
  expect(await misused(program, proved, asked, change)).toMatch(failure);
});

test("the kernel checks arithmetic before it gives a theorem", async () => {
  const problem = problemOf(`${COIN} find Var(b)`);
  const { proof } = await solve(problem);
  expect(await isAccepted(problem, proof)).toBe(true);
  expect(await isAccepted(problem, { ...proof, result: expression("1") })).toBe(false);
  expect(await isAccepted({ ...problem, horizon: expression("n") }, proof)).toBe(false);
});

test.each([
  ["holds at a witness only", { result: expression("0"), witness: new Map() }],
  ["is infinite", { result: INFINITY }],
])("no arithmetic is done on a value that %s", async (_, proof) => {
  const problem = problemOf("find 2 * E(n)");
  const whole = decompose(problem);
  const parts = [...whole.parts.keys()].map((name) => ({ name, goal: { kind: "find" }, proof }));
  expect(await failing(conclusion(problem, whole, { parts, result: expression("0") }))).toMatch(NO_ANSWER);
});

test("a claim does not hold because another one is refuted", async () => {
  const problem = problemOf(`${COIN} prove E(b) < 1/2`);
  const whole = decompose(problem);
  const part = (bound, proof) => ({
    name: whole.formula.name,
    goal: { kind: "prove", relation: "<=", bound: expression(bound) },
    proof,
  });
  const parts = [part("1/2", { result: expression("1/2") }), part("0", { witness: new Map() })];
  expect(await failing(conclusion(problem, whole, { parts }))).toMatch(NO_ANSWER);
});

test("a quotient of limits that are 0 is not said to have no limit", async () => {
  const problem = problemOf("while (true) r := r / 2; find E(r) / E(2 * r) after infinity");
  const whole = decompose(problem);
  const parts = [...whole.parts.keys()].map((name) => ({
    name,
    goal: { kind: "find" },
    proof: { result: expression("0") },
  }));
  const proof = { parts, result: expression("0"), undefinedWhere: TRUE };
  expect(await failing(conclusion(problem, whole, proof))).toMatch(NO_ANSWER);
});

test("a witness gives no value to infinity", async () => {
  const { proof } = await solve(problemOf(`${COIN} prove Var(b) <= 0`));
  const witness = new Map(proof.witness).set(INFINITY.name, expression("0"));
  const problem = problemOf(`${COIN} prove Var(b) <= 0`);
  expect(await isAccepted(problem, { ...proof, witness })).toBe(true);
  expect(
    await isAccepted({ ...problem, goal: { ...problem.goal, bound: INFINITY } }, { ...proof, witness }),
  ).toBe(false);
});

test.each([
  ["observe(b); find Pr(ert > 1)", {}, /tail of `ert`/],
  ["while (b) skip; find Pr(ert > 1)", { horizon: "infinity" }, /tail of `ert`/],
  ["while (b) tick(r); find Pr(ert >= 1)", {}, /not whole/],
  ["find distribution(n)", { quantity: { kind: "wpe", post: expression("r") } }, /are integers/],
  ["find distribution(n)", { quantity: { kind: "ert", counts: "ticks" } }, /are integers/],
  [
    "observe(b); find E(n)",
    { program: sequence(...["observe(b);", PICK].map((own) => problemOf(`${own} bound E(n)`).program)) },
    /no agreed meaning/,
  ],
])("%s has no meaning here (%#)", (text, change, reason) => {
  expect(decompose({ ...problemOf(text), ...change })).toMatch(reason);
});

test.each([
  ["<", "0"],
  ["<=", "1/2"],
  ["==", "1/2"],
  ["!=", "1/2"],
  [">=", "1"],
  [">", "1/2"],
])("the chance that a cost is %s its least value is %s", async (relation, chance) => {
  const { result } = await solve(problemOf(`tick(1) [1/2] tick(2); find Pr(ert ${relation} 1)`));
  expect(print(result)).toBe(chance);
});

test("a variable of the program is not a measure", () => {
  const whole = decompose(problemOf("prove E(n) < 1"));
  expect(isAlone(whole)).toBe(true);
  expect(isAlone({ ...whole, formula: expression("n") })).toBe(false);
  expect(isAlone({ ...whole, parts: new Map([["another", {}], ...whole.parts]) })).toBe(false);
});

test.each(["abs(E(x))", "[E(x) > 0]", "2^E(x)"])(
  "the limit of %s is not taken from that of the mean",
  (text) => {
    const problem = problemOf(`while (true) x := 0; find ${text} after n`);
    expect(decompose({ ...problem, horizon: "infinity" })).toMatch(/A limit is found only/);
  },
);

test.each([
  ["x := choose(0, 1);", "E(x) - E(y)", 1],
  ["while (b == 0) { x := 4 * x; y := x; b := 1 [1/2] { skip [] skip } }", "E(x) - E(y)", 2],
  ["k ~ geometric(1/2); x := 4^k; y := x [] skip;", "E(x) - E(y)", 2],
  ["x := choose(0, 1);", "E(1 / x) - E(1 / x + y)", 2],
  ["x := choose(0, 1);", "E(x) - E(y) + 1 / n - 1 / n", 2],
  ["tick(1) [] tick(2);", "Pr(ert > 1) - Pr(ert > 2)", 2],
  ["tick(1) [] tick(2);", "ert - E(x)", 2],
])("means that may have no value do not cancel: %s %s", (program, quantity, size) => {
  expect(decompose(problemOf(`${program} find max ${quantity}`)).parts.size).toBe(size);
});

test.each([`${PICK} prove E(x) + E(y) + 1 <= 2`, "prove wpe(x) <= wpe(y)"])(
  "%s is no claim about one mean",
  (text) => {
    expect(singleMeasure(problemOf(text))).toBeUndefined();
  },
);

test.each([
  ["E(x) + 1 / (E(x) - 3/2) - 1 / (E(x) - 3/2)", "max"],
  ["E(x) + 9 * sin(E(x))", "max"],
  ["ert + E(x)", "max"],
  ["2 * E(x)", undefined],
])("no extreme of one mean gives %s under the aim %s", (quantity, optimum) => {
  const problem = { ...problemOf(`${PICK} find max ${quantity}`), goal: { kind: "find", optimum } };
  expect(optimumOfPart(problem, decompose(problem))).toBeUndefined();
});

const STEPS = "while (n > 0) { x := choose(0, 1); n := n - x; }";

async function withPolicy(query, change) {
  const { proof } = await solve(problemOf(`${STEPS} find max wpe(1)`));
  const problem = problemOf(`${STEPS} ${query}`);
  const [[site, loop]] = proof.value.loops;
  expect(loop.kind).toBe("policy");
  const choice = statementsOf(problem.program).find(({ kind }) => kind === "choose").site;
  const policy = (...decision) => ({ policy: new Map([[choice, decision]]) });
  const loops = new Map([[site, { ...loop, ...change(loop, policy) }]]);
  return failing(conditions(problem, { ...proof, value: { ...proof.value, loops } }));
}

const taking = (option, where = TRUE) => ({ where, index: 0, option: expression(option) });

test("a policy proves a maximum that not every adversary reaches", async () => {
  expect(await withPolicy("find max wpe(1)", () => ({}))).toBe("");
});

test.each([
  ["a value above the range", (_, policy) => policy(taking("2")), /choice that the adversary has/],
  [
    "a value below the range",
    (_, policy) => policy(taking("-1", condition("n > 5")), taking("1")),
    /choice that the adversary has/,
  ],
  ["a value outside the type", (_, policy) => policy(taking("1/2")), /choice that the adversary has/],
  [
    "a bad last resort",
    (_, policy) => policy(taking("1", FALSE), taking("2", FALSE)),
    /choice that the adversary has/,
  ],
  [
    "a test with no value",
    (_, policy) => policy(taking("1", condition("1 / y > 0")), taking("1")),
    /choice that the adversary has/,
  ],
  ["a policy that never ends", (_, policy) => policy(taking("0")), /lowers n/],
  ["a value that the state does not give", (_, policy) => policy(taking("z")), /must meet/],
  ["another invariant", () => ({ invariant: expression("2") }), /must meet/],
  ["no bound for the other adversaries", (loop) => ({ bound: loop.attained }), /lowers n/],
])("%s is no policy proof", async (_, change, failure) => {
  expect(await withPolicy("find max wpe(1)", change)).toMatch(failure);
});

test("a policy that reaches the maximum says nothing of the minimum", async () => {
  expect(await withPolicy("find min wpe(1)", () => ({}))).toMatch(/no lower value/);
});

test("a policy says nothing of all adversaries", async () => {
  expect(await withPolicy("prove wpe(1) == 1", () => ({}))).toMatch(/must meet/);
});
