/** Termination witnesses with a false premise, which the kernel must name. */
import { expect, test } from "vitest";
import { loopsOf } from "../../server/src/core/program";
import { wholeView } from "../../server/src/kernel/loop-view";
import { terminationConditions } from "../../server/src/kernel/termination/termination";
import { failing, problemOf, proofOf } from "./support";

function failures(program, sketch, strength = "almost-sure") {
  const problem = problemOf(`${program} find wpe(1)`);
  const view = wholeView({ variables: problem.variables, supports: new Map() }, loopsOf(problem.program)[0]);
  return failing(terminationConditions(proofOf(sketch, problem), strength, view));
}

const DOWN = "while (x > 0) x := x - 1;";
const UP = "while (x > 0) x := x + 1;";
const HALVE = "while (r > 0) r := r / 2;";
const WALK = "while (x > 0) { x := x - 1 [1/2] x := x + 1 }";
const RARER = "while (b == 0) { n := n + 1; b := 1 [1 / (n + 1)^2] skip }";
const JUMPS = "while (x > 0) { x := x - 2 * n - 4 [1/2] x := x + 2 * n; n := 2 * n }";

const variant = (value, stride = "1", floor = "0") => ({
  kind: "variant",
  variant: { value, stride },
  floor,
});
const exit = (more) => ({ kind: "chance-of-exit", iterations: 1, least: "1/2", ...more });
const ranking = (more) => ({
  kind: "ranking-supermartingale",
  rank: "x",
  floor: "0",
  drift: "1",
  steps: "1",
  ...more,
});
const variance = (more) => ({
  kind: "bounded-variance",
  rank: "x",
  floor: "0",
  drift: "1",
  variance: "1",
  ...more,
});
const recurrence = (more) => ({
  ...exit(),
  kind: "recurrence",
  rank: "x",
  floor: "0",
  stride: "1",
  steps: "1",
  ...more,
});
const nested = (more) => ({
  kind: "nested",
  rank: "x",
  deeper: ["y"],
  floor: "0",
  drift: "1",
  spread: "1",
  ...more,
});
const fading = (value, more) => ({
  kind: "fading-progress",
  variant: { value, stride: "1" },
  least: "1/2",
  ...more,
});
const SPLINE = "while (n > 0) n := 0 [1 / (n + 1)] n := n + 1;";
const FALLING = "while (x > 0) { x := x + y; y := y - 1 }";
const park = (invariant) => ({
  kind: "rule",
  invariant,
  direction: "upper",
  inner: [],
  rule: { name: "park-induction" },
});
const time = (invariant) => ({ kind: "running-time", time: park(invariant) });
const tail = (invariant, steps) => ({ kind: "running-time-tail", time: park(invariant), steps });

test.each([
  [DOWN, variant("x")],
  [DOWN, ranking()],
  [DOWN, variance()],
  [WALK, recurrence()],
  [FALLING, nested()],
  [SPLINE, fading("n")],
  [DOWN, time("max(x, 0)")],
  [DOWN, tail("max(x, 0)", "1")],
  ["while (b == 0) b := 1 [1/2] skip;", exit()],
])("%s ends by a true witness", async (program, witness) => {
  expect(await failures(program, witness)).toBe("");
});

test.each([
  [UP, variant("x"), /lowers x/],
  [UP, variant("-x"), /is at least 0/],
  [UP, variant("-x", "1", "by form"), /has a floor/],
  [UP, variant("-x", "1", "-x"), /no constant/],
  [UP, variant("-x", "1", "z"), /no constant/],
  ["while (x > 0) skip;", variant("x", "0"), /0 is positive/],
  ["while (x > 0) skip;", exit({ least: "by form" }), /is positive/],
  [UP, ranking({ rank: "-x" }), /is at least 0/],
  ["while (x > 0) skip;", exit({ variant: { value: "b", stride: "0", limit: "1" } }), /0 is positive/],
  [HALVE, variant("r", "r / 2"), /no constant/],
  [DOWN, variant("x + 1 / (x - 5)"), /has a value/],
  [DOWN, variant("x + z"), /no quantity/],
  [RARER, exit({ least: "by form" }), /finitely many values/],
  [RARER, exit({ least: "1 / (n + 2)^2" }), /no constant/],
  [UP, exit({ iterations: 0.5 }), /no closed form/],
  ["while (x > 0) { while (y > 0) { y := y - 1; x := x + 1 } }", exit({ iterations: 2 }), /no closed form/],
  ["while (r > 0) { u ~ normal(0, 1); r := sin(u^3) }", exit(), /no closed form/],
  [WALK, exit({ variant: { value: "x", stride: "1", limit: "by form" } }), /variant is bounded/],
  [DOWN, exit({ variant: { value: "x", stride: "1", limit: "x" } }), /no constant/],
  [UP, exit({ variant: { value: "-x", stride: "1", limit: "1" } }), /in magnitude/i],
  [DOWN, exit({ variant: { value: "1 / x", stride: "1", limit: "1" } }), /has a value/],
  [WALK, ranking(), /mean fall/],
  [JUMPS, ranking({ steps: "by form" }), /bounded amount/],
  [JUMPS, ranking({ steps: "2 * n + 4" }), /no constant/],
  ["while (x > 0) x := x - 1 [1/2] x := x + n;", ranking(), /at most 1/],
  ["while (x > 0) x := x - 1 - n;", ranking(), /at most 1/],
  [DOWN, ranking({ rank: "x + 0 / x" }), /has a value/],
  ["while (x > 0) { while (y > 0) { y := y - 1; x := x + 1 } }", ranking(), /no closed form/],
  [WALK, variance(), /mean fall/],
  [JUMPS, variance(), /squared step/],
  ["while (x > 0) { while (y > 0) skip; x := x - 1 }", variance(), /no closed form/],
  ["while (x > 0) { x := x - 1 [1/3] x := x + 1 }", recurrence({ least: "1/3" }), /mean fall/],
  [JUMPS, recurrence(), /at most 1/],
  ["while (x > 0) skip;", recurrence(), /the chance/i],
  ["while (x > 0) { x := x + y; y := y + 1 }", nested(), /mean fall of y/],
  ["while (x > 0) { x := x + y; y := y + 1 }", nested({ rank: "-x", deeper: ["-y"] }), /is at least 0/],
  ["while (x > 0) { x := x + 1; y := y - 1 }", nested(), /step of x is at most y/],
  [
    "while (x > 0) { x := x + y; y := y - 2 * n - 2 [1/2] y := y + 2 * n; n := 2 * n }",
    nested(),
    /fourth moment/,
  ],
  [JUMPS, nested({ deeper: [], spread: "(2 * n + 4)^4" }), /no constant/],
  ["while (x > 0) { x := x + y; y := y - 1; while (b == 0) b := 1 }", nested(), /no closed form/],
  [FALLING, nested({ deeper: ["y + 0 / x"] }), /has a value/],
  [RARER, fading("n"), /mean fall of n/],
  [UP, fading("-x - 1"), /is at least 0/],
  ["while (n > 0) skip;", fading("n"), /times the chance/],
  ["while (n > 0) skip;", fading("n", { least: "0" }), /0 is positive/],
  ["while (n > 0) skip;", fading("n", { variant: { value: "n", stride: "0" } }), /0 is positive/],
  [RARER, fading("0", { least: "1 / (n + 2)^2" }), /no constant/],
  [SPLINE, fading("n + 0 / n"), /has a value/],
  [UP, time("1"), /after one iteration/],
  [UP, tail("1"), /after one iteration/],
  ["while (x > 0) x := x - 1 [3/4] x := x + 1;", tail("2 * max(x, 0)"), /is bounded/],
  ["while (n > 0) n := 0 [1/2] n := n + k;", tail("[n > 0] * 2", "1"), /at most 1/],
  [DOWN, tail("x", "1"), /bound on the mean number of iterations is not negative/],
  [DOWN, { ...tail("max(x, 0)", "1"), time: { ...park("max(x, 0)"), direction: "lower" } }, /no upper value/],
  [
    UP,
    { ...tail("1", "1"), time: { kind: "cases", invariant: "1", direction: "upper", cases: [] } },
    /after one iteration/,
  ],
])("%s has a false witness (%#)", async (program, witness, premise) => {
  expect(await failures(program, witness)).toMatch(premise);
});

test.each(["assert", "observe"])("the runs that an %s stops give no exponential tail", async (stop) => {
  // From n, the chance of k more iterations is about (n / k)^2.
  const program = `while (b == 0) { ${stop}(false) [2 / (n + 3)] n := n + 1 }`;
  expect(await failures(program, time("[b == 0] * (n + 2)"))).toBe("");
  expect(await failures(program, tail("[b == 0] * (n + 2)", "1"))).toMatch(/may end inside/);
});

test("a witness shows no more than its strength", async () => {
  expect(await failures(WALK, recurrence(), "finite-mean")).toMatch(/strength finite-mean/);
});

test.each([
  ["b := -10^8 * (x + 1)^2; x := x + b", /mean fall/],
  ["x := x - 1 / (n - n)", /mean fall/],
  ["x := x - 10^8", /mean fall/],
])("the fall in dead code does not count: %s", async (deadCode, premise) => {
  const program = `while (x > 0) { x := x + 10^7 [1/2] { while (true) skip; ${deadCode} } }`;
  expect(await failures(program, ranking({ steps: "by form" }))).toMatch(premise);
});
