/** The `// want:` comment after a corpus query, and whether a printed result meets it. */
import { approximate } from "../../server/src/algebra/compile";
import { conjunctsOf } from "../../server/src/algebra/condition";
import { holds, rationalValue } from "../../server/src/algebra/evaluate";
import * as Q from "../../server/src/algebra/rational";
import { substitute } from "../../server/src/algebra/traverse";
import { Random } from "../../server/src/core/random";
import { pointText, toPoint } from "../../server/src/core/variables";
import { analyse } from "../../server/src/language/semantics/analyse";

const WANT =
  /\/\/ want: (?<statuses>[a-z|]+)(?: = (?<value>.*)|, (?<samples>\d+) samples|, with a (?<witness>witness)|, at most (?<most>.*)|, at least (?<least>.*))?$/;

export function wantOf(text: string, line: number) {
  const { statuses, ...rest } = WANT.exec(text.split("\n")[line - 1].trimEnd()).groups;
  return { ...rest, statuses: statuses.split("|") };
}

/** The sampled initial states at which a printed result is false, or much looser than the wanted bound. */
export function disagreements(text: string, problem, { query, result }, { value, most, least }) {
  const wanted = value ?? most ?? least;
  const read = (formula) => readFormula(text, /\bafter (\w+)/.exec(query)?.[1], formula);
  const [ours, theirs] = [read(result), read(wanted)];
  const isBelow = /\bfrom below\b/.test(query);
  const isAcceptable = (found, target) => {
    const excess = found === target ? 0 : isBelow ? target - found : found - target;
    const rounding = Number.isFinite(target) ? 1e-9 * (1 + Math.abs(target)) : 0;
    if (!value) return excess <= Math.abs(target) / 100 + (query.includes("Pr(") ? 0 : 10);
    return query.startsWith("find") ? Math.abs(excess) <= rounding : excess >= -rounding;
  };
  return initialStates(problem, text)
    .filter((state) => !isAcceptable(valueAt(ours, state), valueAt(theirs, state)))
    .map((state) => pointText(toPoint(state)));
}

const INFINITY = "1e300";

/** Through the product's own reader, so a result that cannot be read back fails. */
function readFormula(text, horizon, formula) {
  const after = horizon && horizon !== "infinity" ? ` after ${horizon}` : "";
  const claim = `prove wpe(0) <= ${formula.replace(/\binf(inity)?\b/g, INFINITY)}${after}`;
  const { queries, diagnostics } = analyse(text, "prob", { extraQueries: [claim] });
  const { problem } = queries.at(-1);
  if (!problem) throw new Error(`${formula}: ${JSON.stringify(diagnostics)}`);
  return problem.goal.bound;
}

function valueAt(expression, state) {
  const exact = rationalValue(expression, state);
  const value = exact ? Q.toNumber(exact) : approximate(substitute(expression, toPoint(state)));
  return Math.abs(value) > 1e250 ? value * Infinity : value;
}

/** Small values and the neighbours of the text's own numbers, with each `x == e` of the condition imposed. */
function initialStates({ variables, initial }, text) {
  const random = new Random(1);
  const numbers = [0, ...(text.replace(/\/\/.*/g, "").match(/\b\d{1,3}\b/g) ?? []).map(Number)];
  const integer = () =>
    random.pick([
      random.integer(-2, 2),
      random.integer(-25, 25),
      random.pick(numbers) + random.integer(-1, 1),
    ]);
  const draw = {
    bool: () => Q.of(random.integer(0, 1)),
    nat: () => Q.of(Math.abs(integer())),
    int: () => Q.of(integer()),
    real: () => Q.of(4 * integer() + random.integer(0, 3), 4),
    prob: () => Q.of(random.integer(1, 96), 97),
  };
  const equations = conjunctsOf(initial).filter(
    ({ relation, left }) => relation === "==" && left.kind === "variable",
  );
  const states = [];
  for (let tries = 0; tries < 20_000 && states.length < 60; tries++) {
    const state = new Map([...variables].map(([name, type]) => [name, draw[type]()]));
    for (const { left, right } of equations) state.set(left.name, rationalValue(right, state));
    if (holds(initial, state)) states.push(state);
  }
  if (states.length === 0) throw new Error("No sampled state is allowed.");
  return states;
}
