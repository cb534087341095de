/** Each forged proof lacks one side condition, and claims something false. */
import { expect, test } from "vitest";
import { gapOf } from "../../server/src/algebra/comparison";
import { number } from "../../server/src/algebra/expression";
import * as Q from "../../server/src/algebra/rational";
import { createContext } from "../../server/src/core/context";
import { checkSystem } from "../../server/src/kernel/systems/check";
import { interpolationProblem } from "../support/problem";

const DECLARATIONS = `var x, y: real in [-9, 9]; var m: int in [0, 1]; var n: int;
  input u: real in [-1, 1]; input free: real; input w: bool;`;
const problemOf = (body, query) =>
  interpolationProblem(`${DECLARATIONS} system S { ${body} } ${query} along S;`);
const condition = (text) =>
  interpolationProblem(`${DECLARATIONS} prove ${text} separates x > 0, x < 0;`).separator;
const pointOf = (values = {}) =>
  new Map(Object.entries(values).map(([name, value]) => [name, number(Q.fromDecimal(String(value)))]));

/** A barrier is its comparison, its multiplier if it has one, and what it assumes. */
function modeOf(barriers, values) {
  return {
    values: pointOf(values),
    barriers: barriers.map(([text, multiplier, ...assumes]) => {
      const rule = {
        multiplier: multiplier && condition(`${multiplier} > x`).left,
        assumes: assumes.map(condition),
      };
      return { comparison: condition(text), rules: new Map([0, 1].map((flow) => [flow, rule])) };
    }),
  };
}

const invariant = (barriers, more = {}) => ({
  kind: "invariant",
  modes: [modeOf(barriers, more.values)],
  staysInRanges: false,
  ...more,
});
const run = (start, ...moves) => ({
  kind: "run",
  start: pointOf(start),
  moves: moves.map(({ transition = 0, inputs, duration, until }) => ({
    transition,
    inputs: pointOf(inputs),
    duration: duration && Q.fromDecimal(String(duration)),
    until: until && gapOf(condition(until)),
  })),
});

async function isAccepted(body, query, proof) {
  const problem = problemOf(body, query);
  return (await checkSystem(problem, proof, createContext(problem.options), "quick")).kind === "theorem";
}

const FROM_0 = "interpolate x == 0, x >= 1";
const FROM_ORIGIN = "interpolate x == 0 && y == 0, x >= 1";
const BALL = "flow x' = y, y' = -2 when x >= 0; jump y' = -2 * y when x == 0 && y < 0;";
const DROP = { x: 1, y: 0 };

test.each([
  ["the boundary rule", "flow x' = -1;", FROM_0, invariant([["x <= 0"]])],
  ["a multiplier", "flow x' = x * y;", FROM_0, invariant([["x <= 0", "y"]])],
  [
    "a differential cut",
    "flow x' = y, y' = -y;",
    FROM_ORIGIN,
    invariant([
      ["y <= 0", "-1"],
      ["x <= 0", "0", "y <= 0"],
    ]),
  ],
  [
    "faces that lean on each other",
    "flow x' = y - 2 * x, y' = x - 2 * y;",
    FROM_ORIGIN,
    invariant([
      ["x <= 0.5", undefined, "y <= 0.5"],
      ["y <= 0.5", undefined, "x <= 0.5"],
    ]),
  ],
  ["staying in the ranges", "jump x' = x / 2;", FROM_0, invariant([["x <= 0"]], { staysInRanges: true })],
  [
    "a run with a bounce",
    BALL,
    "interpolate x == 1 && y == 0, x >= 3",
    run(DROP, { duration: 2, until: "x > 0" }, { transition: 1 }, { duration: 2 }),
  ],
  [
    "a run that touches the edge of its guard",
    "flow x' = 1, y' = 2 - 2 * x when y <= 1;",
    FROM_ORIGIN,
    run({ x: 0, y: 0 }, { duration: 2 }),
  ],
  ["a run with an input", "flow x' = u;", FROM_0, run({ x: 0 }, { duration: 2, inputs: { u: 1 } })],
])("accepts %s", async (_, body, query, proof) => {
  expect(await isAccepted(body, query, proof)).toBe(true);
});

test.each([
  ["false at the start", "flow x' = -1;", FROM_0, invariant([["x <= -1"]])],
  ["true on an unsafe state", "flow x' = -1;", FROM_0, invariant([["x <= 1"]])],
  ["tangent at the boundary", "flow x' = 1;", FROM_0, invariant([["x^3 <= 0"]])],
  ["solutions that are not unique", "flow x' = sqrt(abs(x));", FROM_0, invariant([["x <= 0"]])],
  [
    "a multiplier with a pole",
    "flow x' = sqrt(abs(x));",
    FROM_0,
    invariant([["x <= 0", "1 / sqrt(abs(x))"]]),
  ],
  [
    "a multiplier with an unbounded input",
    "flow x' = free * x;",
    "interpolate x == -1, x >= 0",
    invariant([["x < 0", "free"]]),
  ],
  ["an unbounded input at the boundary", "flow x' = free * x - 1;", FROM_0, invariant([["x <= 0"]])],
  ["an input between the extremes", "flow x' = 0.5 - u^2;", FROM_0, invariant([["x <= 0"]])],
  [
    "a guard that ties an input to an open set",
    "flow x' = u when x > 0 && u == 1 || x <= 0 && u == -1;",
    FROM_0,
    invariant([["x <= 0"]]),
  ],
  ["a barrier with a corner", "flow x' = 1;", FROM_0, invariant([["abs(x) <= 0", "0"]])],
  ["a barrier with a pole", "flow x' = 1;", "interpolate x == -1, x >= 1", invariant([["1 / x <= 0", "0"]])],
  [
    "an open barrier with the rule of a closed one",
    "flow x' = 1 when x <= 0;",
    "interpolate x == -1, x >= 0",
    invariant([["x < 0", "0"]]),
  ],
  ["an equation with the boundary rule", "flow x' = 1;", FROM_0, invariant([["x == 0"]])],
  ["an equation with an inequality's rate", "flow x' = 1;", FROM_0, invariant([["x == 0", "0"]])],
  ["a barrier that assumes itself", "flow x' = 1;", FROM_0, invariant([["x <= 0", "0", "x <= 0"]])],
  [
    "closed barriers that assume each other",
    "flow x' = 1;",
    FROM_0,
    invariant([
      ["x <= 0", "0", "2 * x <= 0"],
      ["2 * x <= 0", "0", "x <= 0"],
    ]),
  ],
  [
    "open barriers that assume each other",
    "flow x' = 1;",
    FROM_0,
    invariant([
      ["x < 1", undefined, "2 * x < 2"],
      ["2 * x < 2", undefined, "x < 1"],
    ]),
  ],
  ["an assumption that is no barrier", "flow x' = y;", FROM_0, invariant([["x <= 0", undefined, "y < 0"]])],
  ["a mode that a flow changes", "flow x' = 1;", FROM_0, invariant([["y < -10"]], { values: { x: 0 } })],
  ["a start outside the modes", "flow x' = m;", FROM_0, invariant([["x <= 0", "0"]], { values: { m: 0 } })],
  [
    "a jump out of the modes",
    "flow x' = m; jump m' = 1;",
    "interpolate x == 0 && m == 0, x >= 1",
    invariant([["x <= 0", "0"]], { values: { m: 0 } }),
  ],
  ["a jump out of a barrier", "jump x' = x + 1;", FROM_0, invariant([["x <= 0"]])],
  ["an input in the invariant", "jump x' = u;", FROM_0, invariant([["x - u / 2 < 0.5"], ["x < 1"]])],
  [
    "an input that the invariant takes to stay the same",
    "jump x' = x + w, y' = y + 1 - w;",
    "interpolate x == 0 && y == 0, x >= 1 && y >= 1",
    invariant([["w * y <= 0"], ["(1 - w) * x <= 0"]]),
  ],
  ["a field that is undefined", "flow x' = -1, y' = 1 / y;", FROM_0, invariant([["x <= 0"]])],
  ["a fraction for an integer", "jump n' = n / 2;", "interpolate n == 1, n > 1", invariant([["n <= 1"]])],
  ["a flow out of the ranges", "flow x' = -1;", FROM_0, invariant([["x <= 0"]], { staysInRanges: true })],
  ["a jump out of the ranges", "jump x' = x - 1;", FROM_0, invariant([["x <= 0"]], { staysInRanges: true })],
  [
    "an invariant that does not imply the claim",
    "flow x' = -1;",
    "prove x < 0 separates x == 0, x >= 1",
    invariant([["x <= 0"]]),
  ],
  [
    "a claim that holds on an unsafe state",
    "flow x' = -1;",
    "prove x < 2 separates x == 0, x >= 1",
    invariant([["x <= 0"]]),
  ],
  ["a run from elsewhere", "flow x' = 1;", FROM_0, run({ x: 0.5 }, { duration: 1 })],
  ["a run that stops short", "flow x' = 1;", FROM_0, run({ x: 0 }, { duration: 0.999999 })],
  ["a run backwards in time", "flow x' = -1;", FROM_0, run({ x: 0 }, { duration: -2 })],
  ["an input out of its range", "flow x' = u - 1;", FROM_0, run({ x: 0 }, { duration: 2, inputs: { u: 2 } })],
  [
    "a flow through a gap in its guard",
    "flow x' = 1 when x <= 0.5 || x >= 0.5001;",
    FROM_0,
    run({ x: 0 }, { duration: 2 }),
  ],
  [
    "a flow past its ranges and back",
    "flow x' = y, y' = -1;",
    "interpolate x == 0 && y == 5, y <= -4",
    run({ x: 0, y: 5 }, { duration: 9.5 }),
  ],
  [
    "a flow that ends on an open guard",
    "flow x' = 1 when x < 1;",
    FROM_0,
    run({ x: 0 }, { duration: 2, until: "x < 1" }),
  ],
  [
    "an event that is never reached",
    "flow x' = 1 - x;",
    FROM_0,
    run({ x: 0 }, { duration: 60, until: "x < 1" }),
  ],
  [
    "an event beyond the guard",
    "flow x' = 1 when x <= 0.5;",
    FROM_0,
    run({ x: 0 }, { duration: 2, until: "x < 1" }),
  ],
  [
    "a jump that is not enabled",
    BALL,
    "interpolate x == 1 && y == 0, x >= 3",
    run(DROP, { duration: 0.9999 }, { transition: 1 }, { duration: 2 }),
  ],
  ["a jump to a fraction for an integer", "jump n' = n / 2;", "interpolate n == 1, n < 1", run({ n: 1 }, {})],
  ["a jump that is never enabled", "jump x' = 1 when false;", FROM_0, run({ x: 0 }, {})],
  ["a jump to no value", "jump x' = 1 / x;", FROM_0, run({ x: 0 }, {})],
  ["a mode that is true at the start only", "flow x' = 1;", FROM_0, invariant([], { values: { x: 0 } })],
  [
    "a bound on an integer as its value",
    "jump n' = n;",
    "interpolate n >= 0, n >= 1",
    invariant([["n <= 0"]]),
  ],
  [
    "a mode whose value moves",
    "flow x' = 1;",
    FROM_ORIGIN,
    {
      ...invariant([]),
      modes: [{ ...modeOf([["y <= 0"]]), values: new Map([["y", condition("x > 0").left]]) }],
    },
  ],
  [
    "a flow through a gap where its guard has no value",
    "flow x' = 1 when sqrt((x - 0.5)^2 - 0.0001) > -1;",
    FROM_0,
    run({ x: 0 }, { duration: 2 }),
  ],
  [
    "an event that is taken for its linear part",
    "flow x' = 1;",
    FROM_0,
    run({ x: 0 }, { duration: 2, until: "x + x^2 < 1" }),
  ],
  [
    "an event that jumps past 0",
    "flow x' = 1;",
    "interpolate x == 0, floor(x) == 1/2",
    run({ x: 0 }, { duration: 2, until: "floor(x) < 1/2" }),
  ],

  [
    "a field that turns round at the edge of its guard",
    "flow x' = -atan2(1 - u - x * u, -1) when x > 0 && u == 1 || x <= 0 && u == 0;",
    FROM_0,
    invariant([["x <= 0"]]),
  ],
  [
    "an input as a mode",
    "flow x' = w, y' = 1 - w;",
    "interpolate x == 0 && y == 0, x >= 1 && y >= 1",
    {
      ...invariant([]),
      modes: ["x", "y"].map((name, value) => ({
        ...modeOf([[`${name} <= 0`, "0"]]),
        values: pointOf({ w: value }),
      })),
    },
  ],
  [
    "an event that lies behind the start",
    "flow x' = 1;",
    "interpolate x == 1, sin(x) - x == 1e-15 + sin(1) - 1",
    run({ x: 1 }, { duration: 1, until: "sin(x) - x > 1e-15 + sin(1) - 1" }),
  ],
  ...["y < 1", "y <= 0.999999", "y != 1", "y == 0", "y <= 0.1 || x >= 1.5", "y <= 1 + 1 / (x - 1)^2"].map(
    (guard) => [
      `a polynomial run that leaves ${guard} on its way`,
      `flow x' = 1, y' = 2 - 2 * x when ${guard};`,
      FROM_ORIGIN,
      run({ x: 0, y: 0 }, { duration: 2 }),
    ],
  ),
  [
    "a polynomial that only approximates the run",
    "flow x' = 1, y' = y;",
    "interpolate x == 0 && y == 1, x == 1 && y <= 2.7182",
    run({ x: 0, y: 1 }, { duration: 1 }),
  ],
  ...[
    ["no transition", { transition: 9 }],
    ["a false guard", { transition: 1 }],
    ["no value", { transition: 2 }],
    ["no duration", {}],
    ["no time", { duration: "0" }],
    ["a field with a corner", { transition: 3, duration: 1 }],
    ["an event that jumps", { duration: 1, until: "floor(x) < 3" }],
    ["an event that has passed", { duration: 1, until: "x < 0" }],
    ["an end beyond the ranges", { duration: 99 }],
  ].map(([fault, move]) => [
    `a last move with ${fault}`,
    "flow x' = 1; jump y' = 0 when x < 0; jump y' = 1 / y; flow y' = sqrt(abs(y));",
    FROM_ORIGIN,
    run({ x: 0, y: 0 }, { duration: 2 }, move),
  ]),
  ["a jump beyond the ranges", "jump x' = x + 10;", FROM_0, run({ x: 0 }, {})],
  [
    "a point that is not unsafe",
    "flow x' = -1;",
    "prove x <= 0 separates x == 0, x >= 1",
    { kind: "point", point: pointOf({ x: 0 }) },
  ],
  ["an unsafe point with no claim", "flow x' = -1;", FROM_0, { kind: "point", point: pointOf({ x: 2 }) }],
])("refuses %s", async (_, body, query, proof) => {
  expect(await isAccepted(body, query, proof)).toBe(false);
});

test("refuses a field that switches, which no file can hold", async () => {
  const problem = problemOf("flow x' = -1;", FROM_0);
  const equations = new Map([["x", condition("2 * [x > 0] - 1 > x").left]]);
  const system = { ...problem.system, transitions: [{ ...problem.system.transitions[0], equations }] };
  const outcome = await checkSystem(
    { ...problem, system },
    invariant([["x <= 0"]]),
    createContext(problem.options),
  );
  expect(outcome.condition.description).toMatch(/defined and continuous/);
});
