/**
 * A second meaning for programs, which shares no code with the product: each piece of a program is its
 * text together with its effect on a distribution of states, in mathjs fractions. Loops are unrolled.
 */
import { create, fractionDependencies } from "mathjs";

export const { fraction } = create({ fractionDependencies });
const [ZERO, ONE] = [fraction(0), fraction(1)];

export const term = (text, at) => ({ text, at });

export const skip = { text: "skip;", run: (states) => states };

export const assign = (name, value) => ({
  text: `${name} := ${value.text};`,
  run: (states) =>
    merge(states.map(({ state, mass }) => ({ state: { ...state, [name]: value.at(state) }, mass }))),
});

export const uniformInt = (name, low, high) => ({
  text: `${name} ~ uniform_int(${low}, ${high});`,
  run: (states) =>
    merge(
      states.flatMap(({ state, mass }) =>
        Array.from({ length: high - low + 1 }, (_, offset) => ({
          state: { ...state, [name]: low + offset },
          mass: mass.div(high - low + 1),
        })),
      ),
    ),
});

export const tick = (cost) => ({
  text: `tick(${cost.text});`,
  run: (states, tally) => {
    tally.ticks = tally.ticks.add(expectation(states, cost));
    return states;
  },
});

export const sequence = (...parts) => ({
  text: parts.map((part) => part.text).join(" "),
  run: (states, tally) => parts.reduce((reached, part) => part.run(reached, tally), states),
});

export const choice = (left, chance, right) => ({
  text: `{ ${left.text} } [${chance.text}] { ${right.text} }`,
  run: (states, tally) => branch(states, tally, chance, left, right),
});

export const conditional = (guard, left, right) => ({
  text: `if (${guard.text}) { ${left.text} } else { ${right.text} }`,
  run: (states, tally) => branch(states, tally, guard, left, right),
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
        Object.values(state).every((value) => Math.abs(Number(value)) < 1e6);
      running = inside.filter(isKept);
      tally.isExact &&= running.length === inside.length;
      tally.iterations = running.reduce((total, { mass }) => total.add(mass), tally.iterations);
      running = body.run(running, tally);
    }
    return ended;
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
  return { value: post ? expectation(ended, post) : cost, isExact: tally.isExact, endedMass };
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
  return typeof value === "object" ? value : fraction(Number(value));
}

function merge(states) {
  const merged = new Map();
  for (const { state, mass } of states) {
    const key = Object.values(state).join();
    merged.set(key, { state, mass: mass.add(merged.get(key)?.mass ?? 0) });
  }
  return [...merged.values()];
}
