/** The initial state at which a program is explored, and the states that differ from it in one variable. */
import { compileExpression } from "../algebra/compile";
import { and } from "../algebra/condition";
import { holds, type Valuation } from "../algebra/evaluate";
import { number } from "../algebra/expression";
import * as Q from "../algebra/rational";
import type { ProgramProblem } from "../core/problem";
import type { Random } from "../core/random";
import { isIntegerType, probabilitiesIn, typeBounds, type Variables } from "../core/variables";
import { compileRun } from "../synthesis/expectations/simulation/compile-run";
import { sampleStates } from "../synthesis/expectations/simulation/sample-states";
import { isAt } from "../program/states";
import { thinned } from "../report/plot";
import type { Input, Slider } from "./exploration";
import { vectorOf } from "./simulator";

const HALF = Q.of(1, 2);
const NUMERAL = /^\s*(-?)\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)\s*(?:\/\s*(0*[1-9]\d*)\s*)?$/i;
const REACH = 12;
const MOST_STATES_ON_A_LINE = 16;

/** The variables that have an initial value. */
export function inputsOf({ variables, locals }: ProgramProblem): Variables {
  return locals?.size ? new Map([...variables].filter(([name]) => !locals.has(name))) : variables;
}

/** A small allowed state from which the loop runs for a while, with fair coins where they are allowed. */
export function typicalState(problem: ProgramProblem, random: Random): Valuation | undefined {
  const [variables, { initial, horizon }] = [inputsOf(problem), problem];
  const fairCoins = isAt(new Map([...probabilitiesIn(variables)].map((name) => [name, HALF])));
  const fair = sampleStates({ variables, condition: and(initial, fairCoins), upTo: 8 }, 150, random);
  const states =
    fair.length > 0 ? fair : sampleStates({ variables, condition: initial, upTo: 8 }, 150, random);
  const run = compileRun({ ...problem, quantity: { kind: "ert", counts: "iterations" } }, random);
  const liveliness = (state: Valuation): number => {
    const start = vectorOf(state, problem.variables);
    const iterations = Array.from({ length: 20 }, () => run(start, 12).iterations).reduce((a, b) => a + b);
    const size = start.reduce((total, value) => total + Math.abs(value), 0);
    const steps =
      typeof horizon === "object" ? compileExpression(horizon, [...problem.variables.keys()])(start) : 1;
    return iterations === 0 || steps < 1 ? -1e9 - size : iterations / 20 - size / 4 + Math.min(steps - 1, 5);
  };
  return states.map((state) => ({ state, score: liveliness(state) })).sort((a, b) => b.score - a.score)[0]
    ?.state;
}

/** The state that the user typed, or a sentence that says what is wrong with it. */
export function readState(problem: ProgramProblem, inputs: readonly Input[]): Valuation | string {
  const typed = new Map(inputs.map(({ name, value }) => [name, value]));
  const state = new Map<string, Q.Rational>();
  for (const [name, type] of inputsOf(problem)) {
    const [, minus, numeral, divisor = "1"] = NUMERAL.exec(asNumeral(typed.get(name) ?? "")) ?? [];
    if (numeral === undefined) {
      return `Give ${name} ${type === "bool" ? "true or false" : "a number, such as 2, 0.25 or 1/3"}.`;
    }
    const value = Q.divide(Q.fromDecimal(numeral.toLowerCase()), Q.of(BigInt(`${minus}${divisor}`)));
    const fits =
      holds(typeBounds(number(value), type), state) && (Q.isInteger(value) || !isIntegerType(type));
    if (!fits) return `${name} is a ${type}, so it cannot be ${typed.get(name)}.`;
    state.set(name, value);
  }
  return holds(problem.initial, state) === false
    ? "The query's ranges, assume or when rule this initial state out."
    : state;
}

function asNumeral(typed: string): string {
  return typed
    .replace(/^\s*false\s*$/i, "0")
    .replace(/^\s*true\s*$/i, "1")
    .replace("−", "-");
}

/** Allowed states in order along the axis, the given one among them. */
export function statesAlong(
  axis: string,
  state: Valuation,
  problem: ProgramProblem,
  random: Random,
): Valuation[] {
  const [variables, { initial }] = [inputsOf(problem), problem];
  const others = isAt(new Map([...state].filter(([name]) => name !== axis)));
  const upTo = Math.min(Math.max(REACH, Math.abs(Q.toNumber(state.get(axis)!))), Number.MAX_SAFE_INTEGER);
  const ordered = (states: readonly Valuation[]): Valuation[] =>
    [...new Map(states.map((one) => [Q.toString(one.get(axis)!), one])).values()].sort((a, b) =>
      Q.compare(a.get(axis)!, b.get(axis)!),
    );
  const sampled = sampleStates({ variables, condition: and(initial, others), upTo }, 120, random);
  // Near a probability of 0 or 1, many values are so large that they would flatten the rest of the plot.
  const moderate = sampled.filter((one) => Math.abs(Q.toNumber(one.get(axis)!) - 0.5) <= 0.4);
  const shown = variables.get(axis) === "prob" && moderate.length > sampled.length / 2 ? moderate : sampled;
  return ordered([...thinned(ordered(shown), MOST_STATES_ON_A_LINE), state]);
}

/** A slider for each variable, over its allowed values near this state. */
export function slidersAt(state: Valuation, problem: ProgramProblem, random: Random): Slider[] {
  return [...state.keys()].slice(0, MOST_SLIDERS).flatMap((name) => {
    const type = problem.variables.get(name)!;
    const values = statesAlong(name, state, problem, random).map((one) => Q.toNumber(one.get(name)!));
    const [low, high] = [values[0]!, values.at(-1)!];
    const step = isIntegerType(type) ? 1 : 10 ** Math.floor(Math.log10((high - low) / 40));
    const onGrid = (value: number, round: (x: number) => number): number =>
      Number((round(value / step) * step).toPrecision(12));
    return high > low ? { name, min: onGrid(low, Math.ceil), max: onGrid(high, Math.floor), step } : [];
  });
}

const MOST_SLIDERS = 24;
