/** Small random programs that keep their types. Some end surely, some almost surely, and some may not end. */
import {
  assign,
  choice,
  conditional,
  finiteDraw,
  fraction,
  infiniteDraw,
  loop,
  sequence,
  skip,
  term,
  tick,
} from "./reference";

export const DECLARATIONS = "var p: prob; var f: bool; var n, z: nat; var x: int; var r, u: real;";

export function randomState(random) {
  return {
    p: fraction(random.pick([2, 3, 5]), 6),
    f: random.integer(0, 1),
    n: random.integer(0, 4),
    z: random.integer(0, 3),
    x: random.integer(-2, 5),
    r: random.integer(-4, 10) / 4,
    u: random.integer(-1, 2) / 2,
  };
}

/** Without a post, the query is about the running time. */
export function randomProblem(random) {
  const stock = random.next() < 0.4 ? WITH_REALS : INTEGERS;
  const post = random.next() < 0.25 ? undefined : random.pick(stock.posts);
  const parts = [randomLoop(random, stock, 1)];
  if (random.next() < 0.2) parts.unshift(randomEffect(random, stock, 1));
  if (random.next() < 0.2)
    parts.push(random.next() < 0.5 ? randomEffect(random, stock, 1) : randomLoop(random, stock, 0));
  if (random.next() < 0.1) parts.splice(random.integer(0, parts.length), 0, randomDeadCode(random));
  if (random.next() < 0.35) parts.unshift(...randomStart(random));
  return {
    program: sequence(...parts),
    post,
    hasReals: stock === WITH_REALS,
    when: random.next() < 0.3 ? random.pick(RESTRICTIONS) : undefined,
  };
}

/** Fixes most of the variables, so that few states are reachable. */
function randomStart(random) {
  const values = { f: 0, z: 0, n: random.pick([2, 5, 40]), x: random.pick([-3, 1, 2, 30]) };
  return Object.entries(values)
    .filter(() => random.next() < 0.8)
    .map(([name, value]) => assign(name, constant(value)));
}

const RESTRICTIONS = [
  term("p > 1/2", ({ p }) => p.gt(0.5)),
  term("p == 1/2", ({ p }) => p.equals(0.5)),
  term("0 <= x && x <= 3", ({ x }) => 0 <= x && x <= 3),
  term("n <= 2 && z == 0", ({ n, z }) => n <= 2 && z === 0),
];

const constant = (value) => term(`${value}`, () => value);
const step = (name, by) =>
  assign(
    name,
    term(`${name} + ${by}`, (state) => state[name] + by),
  );

const POSTS = [
  constant(1),
  term("z", ({ z }) => z),
  term("z + n", ({ z, n }) => z + n),
  term("z^2", ({ z }) => z * z),
  term("x^2", ({ x }) => x * x),
  term("[x >= 3]", ({ x }) => x >= 3),
  term("[z == 0]", ({ z }) => z === 0),
  term("f", ({ f }) => f),
  { ...term("x", ({ x }) => x), isSigned: true },
  { ...term("x * z", ({ x, z }) => x * z), isSigned: true },
];

const CHANCES = [
  term("p", ({ p }) => p),
  ...[
    [1, 2],
    [1, 2],
    [1, 3],
    [2, 3],
    [3, 4],
  ].map(([top, bottom]) => term(`${top}/${bottom}`, () => fraction(top, bottom))),
];

const TESTS = [
  term("x > 1", ({ x }) => x > 1),
  term("f == 1", ({ f }) => f === 1),
  term("n == 2", ({ n }) => n === 2),
  term("x < n", ({ x, n }) => x < n),
];

const EFFECTS = [
  skip,
  step("z", 1),
  step("z", 1),
  step("z", 2),
  step("x", 1),
  step("x", -1),
  assign("z", constant(0)),
  assign(
    "z",
    term("z + n", ({ z, n }) => z + n),
  ),
  assign(
    "z",
    term("2 * z", ({ z }) => 2 * z),
  ),
  assign(
    "x",
    term("-2 * x", ({ x }) => -2 * x),
  ),
  assign(
    "f",
    term("1 - f", ({ f }) => 1 - f),
  ),
  finiteDraw("x", "uniform_int(0, 3)", () => [0, 1, 2, 3].map((value) => [value, fraction(1, 4)])),
  finiteDraw("x", "uniform_int(0, n)", ({ n }) =>
    Array.from({ length: n + 1 }, (_, value) => [value, fraction(1, n + 1)]),
  ),
  finiteDraw("f", "bernoulli(p)", ({ p }) => [
    [1, p],
    [0, p.neg().add(1)],
  ]),
  finiteDraw("x", "{x - 1: 2/3, x + 2: 1/3}", ({ x }) => [
    [x - 1, fraction(2, 3)],
    [x + 2, fraction(1, 3)],
  ]),
  tick(constant(1)),
  tick(term("n", ({ n }) => n)),
];

/** Each guard, with a step towards its exit and steps that may lead away. */
const GUARDS = [
  [term("f == 0", ({ f }) => f === 0), assign("f", constant(1)), [skip]],
  [term("n > 0", ({ n }) => n > 0), step("n", -1), [skip, skip, step("n", 1), assign("n", constant(0))]],
  [term("x > 0", ({ x }) => x > 0), step("x", -1), [skip, step("x", 1), step("x", -2)]],
  [term("x != 0", ({ x }) => x !== 0), step("x", -1), [skip, step("x", -2), assign("x", constant(0))]],
  [term("0 < x && x < 4", ({ x }) => 0 < x && x < 4), step("x", -1), [step("x", 1), step("x", 2)]],
  [term("x < n", ({ x, n }) => x < n), step("x", 1), [skip, step("x", 2), step("n", 1)]],
  [term("f == 0 && n > 0", ({ f, n }) => f === 0 && n > 0), step("n", -1), [assign("f", constant(1))]],
];

const real = (text, at) => assign("r", term(text, at));

const gaussian = (next) => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next());

/** Each sets `u`. */
const REAL_DRAWS = [
  infiniteDraw("u", "uniform(0, 1)", (next) => next()),
  infiniteDraw("u", "uniform(-1, n + 2)", (next, { n }) => -1 + (n + 3) * next()),
  infiniteDraw("u", "normal(1, 2)", (next) => 1 + 2 * gaussian(next)),
  infiniteDraw("u", "normal(0, p)", (next, { p }) => p * gaussian(next)),
  infiniteDraw("u", "exponential(2)", (next) => -Math.log(next()) / 2),
  infiniteDraw("u", "exponential(1 / (z + 1))", (next, { z }) => -Math.log(next()) * (z + 1)),
];

const ADD_NOISE = REAL_DRAWS.map((draw) =>
  sequence(
    draw,
    real("r + u", ({ r, u }) => r + u),
  ),
);
const HALVE = real("r / 2", ({ r }) => r / 2);

const INTEGERS = { posts: POSTS, tests: TESTS, effects: EFFECTS, guards: GUARDS };

const WITH_REALS = {
  posts: [
    ...POSTS.slice(0, 2),
    term("r^2", ({ r }) => r * r),
    term("[r > 1]", ({ r }) => r > 1),
    term("abs(r)", ({ r }) => Math.abs(r)),
    { ...term("r", ({ r }) => r), isSigned: true },
    { ...term("r + u", ({ r, u }) => r + u), isSigned: true },
  ],
  tests: [TESTS[1], term("u > 1/2", ({ u }) => u > 0.5), term("r < 1", ({ r }) => r < 1)],
  effects: [
    ...EFFECTS.slice(0, 3),
    ...ADD_NOISE,
    HALVE,
    step("r", 0.5),
    real("-2 * r", ({ r }) => -2 * r),
    sequence(
      REAL_DRAWS[0],
      real("r * u", ({ r, u }) => r * u),
    ),
  ],
  guards: [
    ...GUARDS.slice(0, 2),
    ...GUARDS.slice(0, 2),
    [term("r > 0", ({ r }) => r > 0), step("r", -1), [skip, step("r", 0.5), HALVE]],
    [term("r > 1", ({ r }) => r > 1), HALVE, [skip, real("2 * r", ({ r }) => 2 * r)]],
    [term("r < 2", ({ r }) => r < 2), ADD_NOISE[0], [skip, ...ADD_NOISE]],
    [term("u <= 1/2", ({ u }) => u <= 0.5), REAL_DRAWS[0], [skip, ...REAL_DRAWS]],
  ],
};

/** Loops that some runs never leave, and the statements that would break a type if a run came past them. */
const DEAD_ENDS = [
  [
    loop(constant(true), skip),
    assign(
      "f",
      term("2 * f + 2", ({ f }) => 2 * f + 2),
    ),
  ],
  [
    loop(
      term("z >= 0", ({ z }) => z >= 0),
      step("z", 1),
    ),
    step("n", -5),
  ],
  [
    loop(
      term("x > 1", ({ x }) => x > 1),
      step("x", 1),
    ),
    conditional(TESTS[0], step("z", -7), skip),
  ],
  [
    loop(TESTS[2], skip),
    conditional(
      TESTS[2],
      assign(
        "f",
        term("f + z", ({ f, z }) => f + z),
      ),
      skip,
    ),
  ],
  [
    loop(
      term("x > 0", ({ x }) => x > 0),
      choice(step("x", -1), CHANCES[3], step("x", 1)),
    ),
    skip,
  ],
];

function randomDeadCode(random) {
  const deadEnd = sequence(...random.pick(DEAD_ENDS));
  const draw = random.next();
  if (draw < 0.4) return choice(deadEnd, random.pick(CHANCES), skip);
  return draw < 0.8 ? conditional(random.pick(TESTS), deadEnd, skip) : deadEnd;
}

function randomLoop(random, stock, depth) {
  const [guard, progress, others] = random.pick(stock.guards);
  const other = sequence(random.pick(others), randomEffect(random, stock, 0));
  const move = random.next() < 0.25 ? progress : choice(progress, random.pick(CHANCES), other);
  const draw = depth > 0 ? random.next() : 1;
  if (draw < 0.15) return loop(guard, sequence(randomDeadCode(random), move));
  const rest = draw < 0.25 ? randomLoop(random, stock, depth - 1) : randomEffect(random, stock, 1);
  return loop(guard, sequence(move, rest));
}

function randomEffect(random, stock, depth) {
  const draw = depth > 0 ? random.next() : 1;
  const part = () => randomEffect(random, stock, depth - 1);
  if (draw < 0.3) return choice(part(), random.pick(CHANCES), part());
  return draw < 0.4 ? conditional(random.pick(stock.tests), part(), part()) : random.pick(stock.effects);
}
