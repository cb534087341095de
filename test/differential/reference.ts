/**
 * A second meaning for programs, which shares no code with the product: each piece of a program is its
 * text, its effect on a distribution of states in mathjs fractions (`run`, which unrolls loops), and its
 * effect on one state by chance (`sample`). A draw with infinitely many values has only the last.
 */
import { create, fractionDependencies } from "mathjs";

export const { fraction } = create({ fractionDependencies });
const [ZERO, ONE] = [fraction(0), fraction(1)];
const LONGEST_RUN = 200;
const LARGEST_DENOMINATOR = 2n ** 300n;

export const term = (text, at) => ({ text, at });

export const skip = { text: "skip;", run: (states) => states, sample: () => undefined };

export const assign = (name, value) => ({
  text: `${name} := ${value.text};`,
  run: (states) =>
    merge(states.map(({ state, mass }) => ({ state: { ...state, [name]: value.at(state) }, mass }))),
  sample: (state) => void (state[name] = value.at(state)),
});

/** `outcomesAt` gives each value with its probability. */
export const finiteDraw = (name, text, outcomesAt) => ({
  text: `${name} ~ ${text};`,
  run: (states) =>
    merge(
      states.flatMap(({ state, mass }) =>
        outcomesAt(state).map(([value, chance]) => ({
          state: { ...state, [name]: value },
          mass: mass.mul(chance),
        })),
      ),
    ),
  sample: (state, { random }) => {
    let rest = random.next();
    const outcomes = outcomesAt(state);
    state[name] = (outcomes.find(([, chance]) => (rest -= chance.valueOf()) < 0) ?? outcomes[0])[0];
  },
});

/** `valueAt` turns uniform numbers from (0, 1] into a value. */
export const infiniteDraw = (name, text, valueAt) => ({
  text: `${name} ~ ${text};`,
  run: (states, tally) => {
    tally.needsSampling ||= states.length > 0;
    return [];
  },
  sample: (state, { random }) => void (state[name] = valueAt(() => 1 - random.next(), state)),
});

export const tick = (cost) => ({
  text: `tick(${cost.text});`,
  run: (states, tally) => {
    tally.ticks = tally.ticks.add(expectation(states, cost));
    return states;
  },
  sample: (state, tally) => void (tally.ticks += cost.at(state)),
});

export const sequence = (...parts) => ({
  text: parts.map((part) => part.text).join(" "),
  run: (states, tally) => parts.reduce((reached, part) => part.run(reached, tally), states),
  sample: (state, tally) => parts.forEach((part) => tally.isCut || part.sample(state, tally)),
});

export const choice = (left, chance, right) => ({
  text: `{ ${left.text} } [${chance.text}] { ${right.text} }`,
  run: (states, tally) => branch(states, tally, chance, left, right),
  sample: (state, tally) =>
    (tally.random.next() < Number(chance.at(state)) ? left : right).sample(state, tally),
});

export const conditional = (guard, left, right) => ({
  text: `if (${guard.text}) { ${left.text} } else { ${right.text} }`,
  run: (states, tally) => branch(states, tally, guard, left, right),
  sample: (state, tally) => (guard.at(state) ? left : right).sample(state, tally),
});

export const loop = (guard, body) => ({
  text: `while (${guard.text}) { ${body.text} }`,
  run: (states, tally) => {
    let [running, ended] = [states, []];
    for (let round = 0; running.length > 0; round++) {
      ended = merge([...ended, ...running.filter(({ state }) => !guard.at(state))]);
      const inside = running.filter(({ state }) => guard.at(state));
      const isKept = ({ state, mass }) =>
        round < tally.depth &&
        tally.work-- > 0 &&
        mass.valueOf() > 1e-14 &&
        mass.d < LARGEST_DENOMINATOR &&
        isModest(state);
      running = inside.filter(isKept);
      tally.isExact &&= running.length === inside.length;
      tally.iterations = running.reduce((total, { mass }) => total.add(mass), tally.iterations);
      running = body.run(running, tally);
    }
    return ended;
  },
  sample: (state, tally) => {
    while (!tally.isCut && guard.at(state)) {
      tally.isCut = ++tally.iterations > LONGEST_RUN || !isModest(state);
      if (!tally.isCut) body.sample(state, tally);
    }
  },
});

/**
 * The value of `wpe(post)`, or of `ert` if there is no post, over the runs that the unrolling follows.
 * `isExact` says that it followed them all, and `endedMass` is the chance that a run ended in time.
 */
export function unroll(program, post, state, depth = 150) {
  const tally = { ticks: ZERO, iterations: ZERO, isExact: true, depth, work: 20 * depth };
  const ended = program.run([{ state, mass: ONE }], tally);
  const cost = program.text.includes("tick") ? tally.ticks : tally.iterations;
  const endedMass = expectation(ended, { at: () => 1 }).valueOf();
  const { isExact, needsSampling } = tally;
  return { value: post ? expectation(ended, post) : cost, isExact, needsSampling, endedMass };
}

/** The same value from runs by chance, with its standard error. `isTame` says that all ended, and none weighs much. */
export function simulate(program, post, start, random, runs = 2000) {
  let isTame = true;
  const values = Array.from({ length: runs }, () => {
    const [state, tally] = [{ ...start }, { ticks: 0, iterations: 0, isCut: false, random }];
    program.sample(state, tally);
    isTame &&= !tally.isCut;
    if (post) return tally.isCut ? 0 : Number(post.at(state));
    return program.text.includes("tick") ? tally.ticks : tally.iterations - Number(tally.isCut);
  });
  const mean = values.reduce((total, value) => total + value, 0) / runs;
  const squares = values.map((value) => (value - mean) ** 2);
  const spread = squares.reduce((total, square) => total + square, 0);
  return { mean, error: Math.sqrt(spread) / runs, isTame: isTame && Math.max(...squares) <= spread / 25 };
}

/** Exact for an integer, and otherwise within 2^-40. */
export function fractionNear(value) {
  return Number.isInteger(value)
    ? fraction(BigInt(value))
    : fraction(BigInt(Math.round(value * 2 ** 40)), 2n ** 40n);
}

function isModest(state) {
  return Object.values(state).every((value) => Math.abs(Number(value)) < 1e6);
}

function branch(states, tally, chance, left, right) {
  const weighted = (weigh) =>
    states
      .map(({ state, mass }) => ({ state, mass: mass.mul(weigh(valueOf(chance, state))) }))
      .filter(({ mass }) => !mass.equals(0));
  const [toLeft, toRight] = [weighted((p) => p), weighted((p) => ONE.sub(p))];
  return merge([...left.run(toLeft, tally), ...right.run(toRight, tally)]);
}

function expectation(states, quantity) {
  return states.reduce((total, { state, mass }) => total.add(mass.mul(valueOf(quantity, state))), ZERO);
}

function valueOf({ at }, state) {
  const value = at(state);
  return typeof value === "object" ? value : fractionNear(Number(value));
}

function merge(states) {
  const merged = new Map();
  for (const { state, mass } of states) {
    const key = Object.values(state).join();
    merged.set(key, { state, mass: mass.add(merged.get(key)?.mass ?? 0) });
  }
  return [...merged.values()];
}
