/** Small random programs that keep their types. Some end surely, some almost surely, and some may not end. */
import {
  assign,
  choice,
  conditional,
  fraction,
  loop,
  sequence,
  skip,
  term,
  tick,
  uniformInt,
} from "./reference";

export const DECLARATIONS = "var p: prob; var f: bool; var n, z: nat; var x: int;";

export function randomState(random) {
  return {
    p: fraction(random.pick([2, 3, 5]), 6),
    f: random.integer(0, 1),
    n: random.integer(0, 4),
    z: random.integer(0, 3),
    x: random.integer(-2, 5),
  };
}

/** Without a post, the query is about the running time. */
export function randomProblem(random) {
  const post = random.next() < 0.25 ? undefined : random.pick(POSTS);
  const parts = [randomLoop(random, 1)];
  if (random.next() < 0.2) parts.unshift(randomEffect(random, 1));
  if (random.next() < 0.2) parts.push(random.next() < 0.5 ? randomEffect(random, 1) : randomLoop(random, 0));
  if (random.next() < 0.35) parts.unshift(...randomStart(random));
  return {
    program: sequence(...parts),
    post,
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
  uniformInt("x", 0, 3),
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

function randomLoop(random, depth) {
  const [guard, progress, others] = random.pick(GUARDS);
  const other = sequence(random.pick(others), randomEffect(random, 0));
  const move = random.next() < 0.25 ? progress : choice(progress, random.pick(CHANCES), other);
  const rest = depth > 0 && random.next() < 0.1 ? randomLoop(random, depth - 1) : randomEffect(random, 1);
  return loop(guard, sequence(move, rest));
}

function randomEffect(random, depth) {
  const draw = depth > 0 ? random.next() : 1;
  const part = () => randomEffect(random, depth - 1);
  if (draw < 0.3) return choice(part(), random.pick(CHANCES), part());
  return draw < 0.4 ? conditional(random.pick(TESTS), part(), part()) : random.pick(EFFECTS);
}
