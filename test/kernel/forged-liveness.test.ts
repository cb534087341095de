/** False claims about termination, infinity and horizons. Each has a proof that fails only by the side condition that its row names. */
import { describe, expect, test } from "vitest";
import { add, multiply, ONE, variable } from "../../server/src/algebra/expression";
import { contains, loopsOf, statementsOf } from "../../server/src/core/program";
import { INFINITY } from "../../server/src/core/quantity";
import { conditions } from "../../server/src/kernel/check";
import {
  claimsFinite,
  finitePart,
  livenessConditions,
  splitAtInfinity,
} from "../../server/src/kernel/liveness/check";
import { restAfter } from "../../server/src/kernel/integrability";
import { condition, expression, failing, isAccepted, problemOf, proofOf } from "./support";

const SAFETY = { supports: [] };
const STATE = { p: "1/2", q: "1/2", b: "0", c: "0", n: "5", k: "5", x: "5", y: "0", r: "1", u: "0" };

/** A sketch may depend on the site of the first loop and of the first choice of an adversary. */
async function failures(text, sketchFor) {
  const problem = problemOf(text);
  const choice = statementsOf(problem.program).find(({ kind }) => kind === "adversary");
  const sketch =
    typeof sketchFor === "function" ? sketchFor(loopsOf(problem.program)[0].site, choice?.site) : sketchFor;
  const proof = proofOf({ safety: SAFETY, ...sketch }, problem);
  const failed = await failing(("kind" in proof ? livenessConditions : conditions)(problem, proof));
  return failed.split("\n").filter(Boolean);
}

function refuses(rows) {
  test.each(rows)("%s (%#)", async (text, sketch, premise) => {
    const failed = await failures(text, sketch);
    if (!premise) return expect(failed).toEqual([]);
    expect(failed).not.toEqual([]);
    for (const description of failed) expect(description).toMatch(premise);
  });
}

const walk = (up, guard = "x > 0", more = "") =>
  `while (${guard}) { x := x + 1 [${up}] x := x - 1; ${more} }`;
const [FAIR, AWAY, TOWARDS] = ["1/2", "2/3", "1/3"].map((up) => walk(up));
const STUCK = "while (x > 0) skip;";
const DOWN = "while (x > 0) x := x - 1;";
const NESTED = "while (x > 0) { while (false) skip }";
const coin = (otherwise) => `while (b == 0) { b := 1 [1/2] { ${otherwise} } }`;
/** The calculus cancels the terms that have no value where y is 0. */
const PARTIAL = "x + 1 / y - 1 / y";
const EXIT = { kind: "chance-of-exit", iterations: 1, least: "1/2" };

describe("terminates", () => {
  const ends = (...loops) => ({ kind: "loops-end", loops });
  const oscillation = (more) =>
    ends({ kind: "oscillation", rank: "x", floor: "0", least: "1", kurtosis: "1", ...more });
  const logarithmic = (more) =>
    ends({
      ...EXIT,
      least: "1/3",
      kind: "logarithmic-drift",
      rank: "x",
      threshold: "100",
      variant: { value: "x", stride: "1" },
      margin: "0",
      ...more,
    });
  const lexicographic = (...ranks) => ends({ kind: "lexicographic", ranks });
  const RARE_JUMPS =
    "while (x > 0) { { x := x + n + 1 [1/2] x := x - n - 1 } [1 / (n + 1)^2] skip; n := n + 1 }";
  const claims = [
    [FAIR, oscillation(), undefined],
    [walk("1/2", "true"), oscillation(), /is at least 0/],
    [AWAY, oscillation(), /mean step of x is not positive/],
    [STUCK, oscillation(), /mean squared step/],
    [STUCK, oscillation({ least: "0" }), /0 is positive/],
    [RARE_JUMPS, oscillation(), /kurtosis/],
    [RARE_JUMPS, oscillation({ kurtosis: "(n + 1)^2" }), /no constant/],
    [NESTED, ends(...oscillation().loops, EXIT), /no closed form/],
    [FAIR, oscillation({ rank: "x + z" }), /\bz\b|initial state/],
    [
      "while (x > 0) { x := x - 1; while (false) skip }",
      ends(...logarithmic().loops, EXIT),
      /no closed form/,
    ],
    [FAIR, logarithmic({ rank: "x + z" }), /\bz\b|initial state/],
    [`k := k - 1; ${FAIR}`, oscillation(), /\bk\b/],
    [FAIR, oscillation({ rank: PARTIAL, floor: "by form" }), /has a value|has a floor/],
    [FAIR, logarithmic({ rank: PARTIAL }), /has a value|variant is at most/],
    [
      "while (x > 0) { while (false) x := x + 1 }",
      ends(...lexicographic("max(x, 0)").loops, EXIT),
      /no closed form/,
    ],
    [FAIR, logarithmic(), undefined],
    [AWAY, logarithmic(), /logarithm/],
    [AWAY, logarithmic({ threshold: "x + 1" }), /no constant/],
    [AWAY, logarithmic({ rank: "0" }), /variant is at most/],
    [AWAY, logarithmic({ rank: "0", margin: "x" }), /no constant/],
    [walk("0", "true"), logarithmic(), /is at least 0/],
    [STUCK, logarithmic(), /chance/],
    [DOWN, lexicographic("max(x, 0)"), undefined],
    [AWAY, lexicographic("-x"), /not negative/],
    [STUCK, lexicographic("max(x, 0)"), /One rank falls/],
    [
      STUCK,
      ends({ kind: "lexicographic", ranks: [], last: { where: "x > 0", termination: EXIT } }),
      /chance/,
    ],
    ["while (true) b := 1 - b;", lexicographic("b", "1 - b"), /One rank falls/],
    ["while (b == 0) { b := 1 [] skip }", lexicographic("1 - b"), /One rank falls/],
    ["while (b == 0) { c ~ bernoulli(1/2); b := c [] b := 1 - c }", lexicographic("1 - b"), /One rank falls/],
    [`while (b == 0) { ${STUCK} b := 1 }`, ends(EXIT), /needs a termination witness/],
  ];
  refuses(claims.map(([program, ...rest]) => [`${program} prove terminates`, ...rest]));
});

const scene = (site, within = "true", policy = new Map()) => ({
  site,
  within,
  policy,
  entry: { kind: "calculus", iterations: 0, loops: [] },
});
const TRAP = { kind: "trap" };

describe("does not terminate", () => {
  const escape = (argument, within, state) => (site) => ({
    kind: "escape",
    ...scene(site, within),
    escape: argument,
    witness: { ...STATE, ...state },
  });
  const transience = (more) => escape({ kind: "transience", rank: "x", threshold: "4", least: "1", ...more });
  const parkOf = (invariant) => ({
    kind: "rule",
    invariant,
    direction: "upper",
    inner: [],
    rule: { name: "park-induction" },
  });
  const neverReachesEnd = {
    kind: "chance-of-ending",
    proof: {
      safety: SAFETY,
      value: {
        kind: "invariants",
        direction: "upper",
        loops: [parkOf("[x <= 0]")],
        integrability: { kind: "sign", sign: ">=" },
      },
      witness: STATE,
    },
  };
  const FAILS = "while (x > 0) assert(false);";
  const claims = [
    [STUCK, escape(TRAP, "x > 0"), undefined],
    [DOWN, escape(TRAP, "x > 0"), /Each iteration keeps/],
    [DOWN, escape(TRAP), /guard holds/],
    [FAILS, escape(TRAP, "x > 0"), /may end inside/],
    [`x := 0; ${STUCK}`, escape(TRAP, "x > 0"), /initial state/],
    [`observe(x < 0); ${STUCK}`, escape(TRAP, "x > 0"), /initial state/],
    [AWAY, transience(), undefined],
    [walk("1/2 + 1 / (8 * x)"), transience(), /upward drift/],
    [walk("2/3", "x > 0 && x < 10"), transience(), /guard holds at the loop's head/],
    ["while (x > 0) { x := 0 [1 / (10^9)] x := x + floor(x / 4) + 1 }", transience(), /light tails/],
    [
      "while (x > 0) { x := 0 [1 / (10^9)] skip }",
      transience({ rank: "5", least: "0" }),
      /0 is positive|guard holds at the loop's head/,
    ],
    [
      FAIR,
      escape({ kind: "optional-stopping", rank: "x", change: { measure: "squared", limit: "1" } }),
      /does not answer/,
    ],
    [`k := k - 1; ${STUCK}`, escape(TRAP, "x > 0"), /\bk\b/],
    [DOWN, () => escape(TRAP)(-2), /does not answer/],
    [AWAY, transience({ rank: "x + z" }), /\bz\b|initial state/],
    [
      walk("2/3", "x > 0 && y != 0", "y := 0"),
      escape({ kind: "transience", rank: PARTIAL, threshold: "4", least: "1" }, "true", { y: "1" }),
      /has a value/,
    ],
    [AWAY, transience({ least: "0" }), /0 is positive/],
    [STUCK, escape(TRAP, "x > 0 && z > 0"), /./],
    [AWAY, transience({ threshold: "max(x, 4)" }), /no constant/],
    [
      "while (x > 0) { if (x == 4) x := 0 else { x := x + 1 [2/3] x := x - 1 } }",
      transience(),
      /upward drift|light tails/,
    ],
    [NESTED, transience(), /no closed form/],
    [
      `x := 0; ${STUCK}`,
      (site) => ({
        ...escape(TRAP, "x > 0")(site),
        entry: { kind: "unrolling", state: new Map(), steps: 9 },
      }),
      /Exact execution/,
    ],
    [DOWN, neverReachesEnd, /invariant/],
    [STUCK, neverReachesEnd, undefined],
    [FAILS, neverReachesEnd, /does not answer/],
  ];
  refuses([
    [`${STUCK} prove ert < infinity`, neverReachesEnd, /does not answer/],
    [`${STUCK} tick(1); prove ert < infinity`, escape(TRAP, "x > 0"), /does not answer/],
  ]);
  refuses(claims.map(([program, ...rest]) => [`${program} prove terminates`, ...rest]));
});

describe("is finite", () => {
  const ends = (...loops) => ({ kind: "loops-end", loops });
  const FALLS = { kind: "variant", variant: { value: "x", stride: "1" }, floor: "0" };
  const claims = [
    [
      STUCK,
      { kind: "bounded", proof: { safety: SAFETY, result: "0", value: { kind: "assertions", ...SAFETY } } },
      /chance of a failure/,
    ],
    [coin("tick(1)"), ends(EXIT), undefined],
    [`${coin("x := 4 * x")} ${DOWN}`, ends(EXIT, FALLS), /strength bounded/],
    [coin("k := 4 * k; tick(k)"), ends(EXIT), /bounded cost/],
    [`${coin("k := 4 * k")} tick(k);`, ends(EXIT), /bounded cost/],
    [`k ~ geometric(1/2); x := 4^k; ${DOWN}`, ends(FALLS), /finitely many states/],
  ];
  refuses(claims.map(([program, ...rest]) => [`${program} prove ert < infinity`, ...rest]));
  refuses([
    [`${DOWN} prove ert < 1`, ends(FALLS), /does not answer/],
    [`${DOWN} prove ert >= infinity`, ends(FALLS), /does not answer/],
    [`${coin("k := 4 * k")} prove wpe(k) < infinity`, ends(EXIT), /bounded cost/],
  ]);

  test.each([
    [DOWN, true],
    [STUCK, false],
  ])("the kernel checks a proof about %s before it gives a theorem", async (program, isTrue) => {
    const problem = problemOf(`${program} prove terminates`);
    expect(await isAccepted(problem, proofOf({ safety: SAFETY, ...ends(FALLS) }, problem))).toBe(isTrue);
  });
});

describe("is infinite", () => {
  const infinite =
    (growth, more = {}) =>
    (site, choice) => ({
      kind: "infinite-at",
      divergence: {
        ...scene(site, more.within, new Map(more.isPicked ? [[choice, 0]] : [])),
        growth,
        later: [],
      },
      witness: STATE,
    });
  const stopping = (more) => ({
    kind: "optional-stopping",
    rank: "x",
    change: { measure: "squared", limit: "1" },
    ...more,
  });
  const cost = (time, more) => infinite({ kind: "cost", time, least: "1" }, more);
  const RECURS = { kind: "oscillation", rank: "x", floor: "0", least: "1", kurtosis: "1" };
  const gain = infinite({ kind: "gain", time: stopping(), least: "1/2", ends: RECURS });
  const weight = (more) => infinite({ kind: "weight", weight: "k", share: "1/2", inner: [], ...more });
  const [ERT, MEAN] = ["prove ert < infinity", "prove wpe(k) < infinity"];
  const DEMONIC = "while (x > 0) { { x := x + 1 [1/2] x := x - 1 } [] x := x - 1 }";
  const pieces = (where, more) => (site, choice) => ({
    kind: "infinite",
    where,
    finite: "0",
    divergences: [cost(stopping(), more)(site, choice).divergence],
  });
  refuses([
    [`${FAIR} ${ERT}`, cost(stopping()), undefined],
    [`${TOWARDS} ${ERT}`, cost(stopping()), /mean step of x is not negative/],
    [`while (x > 0) { x := 2 * x [1/2] x := 0 } ${ERT}`, cost(stopping()), /mean squared change/],
    [`${walk("1/2", "x > 0 && x < 10")} ${ERT}`, cost(stopping()), /not positive where the guard fails/],
    [`${FAIR} tick(1); ${ERT}`, cost(stopping()), /mean cost/],
    [`while (true) { tick(1); while (true) skip } ${ERT}`, cost(TRAP), /inner loop/],
    [`${DEMONIC} ${ERT}`, cost(stopping(), { isPicked: true }), undefined],
    [`${walk("1/2", "x > 0", "k := k + 1")} ${MEAN}`, gain, undefined],
    [`${walk("2/3", "x > 0", "k := k + 1")} ${MEAN}`, gain, /mean step of x is not positive/],
    [`${FAIR} ${MEAN}`, gain, /mean gain/],
    [
      `while (x > 0) { { x := x + 1; k := k + 2 } [1/2] { x := x - 1; k := max(k - 1, 0) }; if (x == 0) k := 0 } ${MEAN}`,
      gain,
      /lowers k|mean gain/,
    ],
    [`${coin("k := 2 * k")} ${MEAN}`, weight(), undefined],
    [`${coin("k := k + 1")} ${MEAN}`, weight(), /does not fall/],
    [`${coin("k := 2 * k")} ${MEAN}`, weight({ weight: "k - 1" }), undefined],
    [`${coin("k := 2 * k")} ${MEAN}`, weight({ weight: "-k" }), /initial state/],
    [`${coin("k := 2 * k")} prove wpe(n) < infinity`, weight(), /pays a share/],
    [`${coin("k := 2 * k")} prove wpe(n) < infinity`, weight({ share: "0" }), /0 is positive/],
    [`${coin("k := 2 * k")} prove wpe(1) < infinity`, weight({ share: "1 / (2 * k + 2)" }), /no constant/],
    [
      `${coin("x := -2 * x; k := 2 * k")} prove wpe([b == 1] * k + x) < infinity`,
      weight({ share: "1/4" }),
      /post is at least 0|pays a share/,
    ],
    [`k := k - 1; ${FAIR} ${ERT}`, cost(stopping()), /\bk\b/],
    [`x := 0; ${FAIR} ${ERT}`, cost(stopping()), /initial state/],
    [`${FAIR} ${ERT}`, cost(stopping({ rank: "0" })), /initial state/],
    [`${FAIR} prove terminates`, cost(stopping()), /does not answer/],
    [`${FAIR} ${ERT}`, cost(stopping({ rank: "x + z" })), /\bz\b|initial state/],
    [`${FAIR} ${MEAN}`, weight({ weight: "0" }), /initial state/],
    [`${walk("1/2", "x > 0", "k := k + 1")} prove wpe(k - 1) < infinity`, gain, /post is at least 0/],
    [`${walk("1/2", "x > 0", "k := k + 2 [1/2] k := max(k - 1, 0)")} ${MEAN}`, gain, /lowers k/],
    [`k := k - 1; ${FAIR} find ert when x > 0`, pieces("x > 0"), /\bk\b/],
    [`${FAIR} prove ert >= infinity`, pieces("true"), /runs can come/],
    [`while (true) { r ~ normal(0, 1); tick(exp(-exp(exp(r)))) } ${ERT}`, cost(TRAP), /no closed form/],
    [`${FAIR} prove ert <= 0`, pieces("true"), /does not answer/],
    [
      `${FAIR} find ert`,
      (site) => ({
        ...pieces("x > 5")(site),
        rest: { safety: SAFETY, result: "0", value: { kind: "assertions", ...SAFETY } },
      }),
      /chance of a failure/,
    ],
    [`${FAIR} find ert when x > 0`, pieces("x > 0"), undefined],
    [`${FAIR} find ert`, pieces("true"), /runs can come/],
    [`${FAIR} find ert`, pieces("x > 5"), /No other initial state/],
    [
      `${DEMONIC} find min ert when x > 0`,
      pieces("x > 0", { isPicked: true }),
      /one adversary only|runs can come/,
    ],
  ]);

  const atLeast = (value, more) => (site) => ({
    result: value,
    value: { ...cost(stopping())(site).divergence, kind: "divergence", atLeast: value, ...more },
  });
  refuses([
    [`${FAIR} bound ert from below when x > 0`, atLeast("y", { isEverywhere: true }), undefined],
    [`${FAIR} bound ert from below`, atLeast("1", { isEverywhere: true }), /every allowed initial state/],
    [
      `${FAIR} bound ert from below when x > 0`,
      atLeast("1 / y", { isEverywhere: true }),
      /every allowed initial state/,
    ],
  ]);

  test("a value that is infinite somewhere is not so everywhere", async () => {
    const problem = problemOf(`${FAIR} find ert`);
    const proof = proofOf({ safety: SAFETY, ...atLeast("0")(loopsOf(problem.program)[0].site) }, problem);
    const forged = { ...proof, result: INFINITY, value: { ...proof.value, atLeast: INFINITY } };
    expect(await failing(conditions(problem, forged))).toMatch(/no result of the kind/);
  });

  test.each([
    [`${FAIR} ${ERT}`, cost(stopping({ rank: PARTIAL }))],
    [`${FAIR} prove terminates`, { kind: "loops-end", loops: [{ ...RECURS, rank: PARTIAL }] }],
    [
      `${FAIR} prove terminates`,
      {
        kind: "loops-end",
        loops: [
          {
            ...EXIT,
            kind: "logarithmic-drift",
            rank: PARTIAL,
            threshold: "9",
            variant: { value: "x", stride: "1" },
            margin: "0",
          },
        ],
      },
    ],
  ])("a quantity in the proof of %s needs a value (%#)", async (text, sketch) => {
    expect((await failures(text, sketch)).join()).toMatch(/has a value/);
  });

  const withRest =
    (change, rest = {}) =>
    (site) => ({
      ...pieces("x > 0")(site),
      rest: {
        safety: SAFETY,
        result: "0",
        value: {
          kind: "invariants",
          direction: "exact",
          integrability: { kind: "sign", sign: ">=" },
          loops: [
            { kind: "rule", invariant: "0", direction: "exact", inner: [], rule: { name: "non-negative" } },
          ],
        },
        ...rest,
      },
      ...change,
    });
  const NO_ITERATION = { safety: { supports: ["x <= 0"] } };
  refuses([
    [`${FAIR} find ert`, withRest({}, NO_ITERATION), undefined],
    [`${FAIR} find ert`, withRest({ finite: "1" }, NO_ITERATION), /it is the finite term/],
    [`${FAIR} find ert`, withRest({ finite: "[x > 0] / (x - 1)" }, NO_ITERATION), /finite term has a value/],
    [`${FAIR} find ert when x > 0`, (site) => ({ ...pieces("x > 0")(site), finite: "z" }), /does not answer/],
    [
      `${FAIR} prove ert == [x > 0] * infinity + 1`,
      withRest({}, { ...NO_ITERATION, witness: { ...STATE, x: "0" } }),
      /does not answer/,
    ],
  ]);

  test("a policy does not decide an `if`", async () => {
    const text = `skip [] skip; if (x < 0) skip else x := 0; ${FAIR} ${ERT}`;
    const branch = statementsOf(problemOf(text).program).find(({ kind }) => kind === "if").site;
    const sketch = (site) => cost(stopping(), { isPicked: true })(site, branch);
    expect((await failures(text, sketch)).join()).toMatch(/initial state/);
  });

  test("the other branch does not follow a loop", () => {
    const { program } = problemOf(`if (b) { ${FAIR} } else tick(1); ${ERT}`);
    expect(contains(restAfter(loopsOf(program)[0], program), "tick")).toBe(false);
  });

  test("a variable may have the name of infinity", async () => {
    const problem = problemOf(`${FAIR} ${ERT}`);
    expect(claimsFinite(problem)).toBe(true);
    const variables = new Map(problem.variables).set(INFINITY.name, "real");
    expect(claimsFinite({ ...problem, variables })).toBe(false);
    const asked = { ...problemOf(`${FAIR} find ert when x > 0`), variables };
    const proof = proofOf({ safety: SAFETY, ...pieces("x > 0")(loopsOf(asked.program)[0].site) }, asked);
    expect(await failing(livenessConditions(asked, proof))).toMatch(/does not answer/);
  });

  test("only brackets may stand before infinity, and they say where it is claimed", () => {
    const problem = problemOf(`${FAIR} prove ert <= [x > 5] * infinity`);
    const { bound } = problem.goal;
    expect(finitePart(problem, splitAtInfinity(bound, problem).where)).toBeDefined();
    expect(finitePart(problem, condition("x > 0"))).toBeUndefined();
    expect(splitAtInfinity(multiply(expression("-1"), bound), problem)).toBeUndefined();
  });
});

describe("rules and bounds", () => {
  const ofLoop = (loop) => ({
    result: loop.invariant,
    value: {
      kind: "invariants",
      direction: loop.direction,
      loops: [loop],
      integrability: { kind: "sign", sign: ">=" },
    },
  });
  const rule = (invariant, direction, use, termination) => ({
    kind: "rule",
    invariant,
    direction,
    inner: [],
    rule: use,
    termination,
  });
  const costly = (invariant, direction = "lower") =>
    ofLoop(
      rule(invariant, direction, {
        name: "costly-iterations",
        least: "1",
        changes: { measure: "absolute", limit: "2" },
      }),
    );
  const NATURAL = "while (n > 0) { n := n + 1 [1/2] n := n - 1 }";
  const FLAT = { kind: "oscillation", rank: "n", floor: "0", least: "1", kurtosis: "1" };
  const bounded = (invariant, ends) =>
    rule(invariant, "exact", { name: "bounded-invariant", limit: "by form", sign: ">=" }, ends);
  const underCeiling = (invariant, quantity, proof) =>
    ofLoop({ kind: "ceiling", invariant, direction: "exact", quantity, proof });
  const TWO = { kind: "ceiling", invariant: "2", direction: "exact", proof: bounded("2", EXIT) };
  const stationary = (bound, potential, first = "0") => ({
    result: bound,
    value: { kind: "stationary", safety: SAFETY, start: { k: first }, potential, bound },
  });
  const counted = (body, first = "0") => `k := ${first}; while (n > 0) { ${body}; n := n - 1 } bound wpe(k)`;
  const NO_CHAIN = /no chain with a clock|result equals/;
  const QUEUE = "k := k + 1 [1/3] k := max(k - 1, 0)";
  const POTENTIAL = "3 * k * (k + 1) / 2";
  const byCase = (condition, bound, result = bound) => ({
    condition,
    bound,
    proof: {
      safety: SAFETY,
      result,
      value: {
        kind: "invariants",
        direction: "exact",
        loops: [],
        integrability: { kind: "sign", sign: ">=" },
      },
    },
  });
  test("costly iterations need a post that is not negative", async () => {
    const failed = await failures(`${NATURAL} prove wpe(-1) >= -1`, costly("-1"));
    expect(failed.join()).toMatch(/post is not negative/);
  });
  test("costly iterations need a known cost", async () => {
    const failed = await failures(`while (n > 0) { n := n - 1; ${STUCK} } prove ert >= 0`, costly("0"));
    expect(failed.join()).toMatch(/no closed form for the mean cost/);
  });
  const split = (bound, ...cases) => ({ result: bound, value: { kind: "case-split", cases } });
  refuses([
    [`${NATURAL} prove ert >= n`, costly("n"), undefined],
    [`${NATURAL} prove wpe(n) >= n`, costly("n"), /mean cost/],
    [`${coin("k := 2 * k")} prove ert >= [b == 0] * k`, costly("[b == 0] * k"), /mean absolute change/],
    ["while (x < 0) x := x - 1; find ert", costly("[x < 0] * x", "exact"), /invariant is not negative/],
    [`${NATURAL} find wpe(n)`, underCeiling("n", "n", bounded("n", FLAT)), /No iteration raises/],
    [`${coin("skip")} find wpe(1)`, underCeiling("1", "n", bounded("1", EXIT)), undefined],
    [`${coin("skip")} find wpe(1)`, underCeiling("2", "n", bounded("1", EXIT)), /another invariant/],
    [`${coin("skip")} find wpe(1)`, underCeiling("2", "n", bounded("2", EXIT)), /equals the post/],
    [
      "while (b == 0) { b := 1; n := 1 } find wpe(1)",
      underCeiling("[b == 0 || n > 0]", "[b == 1] * (1 / n - 1)", bounded("[b == 0 || n > 0]", EXIT)),
      /has a value/,
    ],
    [
      `${coin("skip")} find wpe(1)`,
      ofLoop({ ...TWO, quantity: "n", proof: { ...TWO, quantity: add(variable("'ceiling"), ONE) } }),
      /another invariant/,
    ],
    [
      "k := 0; while (b == 0) { { k := k + 1; b := 1 } [1/3] k := max(k - 1, 0) } bound wpe(k)",
      stationary("1", POTENTIAL),
      NO_CHAIN,
    ],
    [counted("k := k + [n == 1]"), stationary("1", POTENTIAL), NO_CHAIN],
    [counted("r ~ normal(0, 1); k := k + [sin(r^3) > 0]"), stationary("0", "k"), /no closed form/],
    [counted(QUEUE), stationary("1", POTENTIAL), undefined],
    [counted(QUEUE), stationary("1/2", POTENTIAL), /drift/],
    [counted(QUEUE, "9"), stationary("1", POTENTIAL), /one first state/],
    [counted(QUEUE, "9"), stationary("1", POTENTIAL, "9"), /first step lowers/],
    [counted("k := k + 1"), stationary("1", "-k^2"), /potential is not negative/],
    [counted("k := [k == 0]"), stationary("1/2", "[k == 1] / 2 + [k > 1] * k"), /in order/],
    [
      counted("k := min(k + 1, 2)").replace("wpe(k)", "Pr(k == 1)"),
      stationary("0", "[k < 2]"),
      /post is monotone/,
    ],
    [`k := 0; while (k < 9) { ${QUEUE} } bound wpe(k)`, stationary("1", POTENTIAL), NO_CHAIN],
    [counted(QUEUE), { ...stationary("z", POTENTIAL), result: "1" }, /must be constants|the result/],
    ["prove wpe(n) <= 3", split("3", byCase("true", "z")), /bound is z|result mentions|claim follows/],
    [
      "prove wpe(1) <= 3",
      split("3", byCase("z > 0", "3", "1"), byCase("z <= 0", "3", "1")),
      /cases holds|Where z|result|claim follows/,
    ],
    [counted("k := k + 1"), stationary("k", "0"), /must be constants/],
    [counted("k := k + 1").replace("k := 0;", ""), stationary("1", POTENTIAL, "k"), /must be constants/],
    [counted(QUEUE).replace("wpe(k)", "wpe(k - 1)"), stationary("0", POTENTIAL), /post is not negative/],
    [counted("skip [] k := k + 1"), stationary("1", POTENTIAL), NO_CHAIN],
    [counted(`${QUEUE}; assert(k < 9)`), stationary("1", POTENTIAL), NO_CHAIN],
    [`${STUCK} ${counted(QUEUE)}`, stationary("1", POTENTIAL), NO_CHAIN],
    [
      counted("k := k + 1"),
      { result: "0", value: { ...stationary("0", "0").value, safety: { supports: ["k < 0"] } } },
      /holds whenever its loop/,
    ],
    ["prove wpe(n) <= 3", split("3", byCase("n < 3", "3", "n")), /One of the cases/],
    ["find wpe(1)", split("0"), /cases prove no claim|result equals/],
    [
      "prove wpe(n) <= 3",
      split("3", { ...byCase("true", "3"), proof: { ...byCase("true", "n").proof, witness: STATE } }),
      /cases prove no claim|result equals/,
    ],
    ["r := choose(0, 1/2); find max E(r)", byCase("true", "1/2").proof, undefined],
    ["r := choose(0, 1); find max E(r - r^2 + 1)", byCase("true", "1").proof, /result equals/],
    ["prove wpe(n) <= 3", split("3", byCase("true", "n")), /claim's bound is/],
    ["prove wpe(n) <= 3", split("3", byCase("true", "3", "n")), /claim follows/],
  ]);
});
