/** Quadratic Lyapunov functions of the linearisation at an equilibrium. They reach dimensions that samples do not. */
import { and, compare } from "../../algebra/condition";
import { multiply, number, subtract, sum, variable, ZERO, type Expression } from "../../algebra/expression";
import * as I from "../../algebra/interval";
import * as Q from "../../algebra/rational";
import { substitute } from "../../algebra/traverse";
import type { Transition } from "../../core/system";
import { scaleOf } from "../../provers/linear-program";
import * as D from "../../provers/positivstellensatz/matrices";
import { shortestNumberBetween } from "../interpolants/learning/rounding";
import type { Falsifier } from "./falsification";
import type { StateSpace } from "./state-space";

const DOUBLINGS = 40;
/** An entry is rounded to one part in so many of the least entry on the diagonal. */
const GRIDS = [1, 2, 5, 10, 100, 1000];

/** For the first transition that has a stable equilibrium: the squared distance if that falls, and a solution of Lyapunov's equation. */
export function lyapunovFunctions(space: StateSpace, falsifier: Falsifier): Expression[] {
  const size = space.names.length;
  for (const mode of new Set(falsifier.origins.map((origin) => origin.mode))) {
    for (const transition of space.transitionsIn(space.modes[mode]!)) {
      const centre = equilibriumOf(space, falsifier, mode, transition);
      const step = centre && linearStep(space, falsifier, mode, transition, centre);
      const solution = step && lyapunovSolution(step, size);
      if (!solution) continue;
      const falls = (form: Float64Array): boolean =>
        D.factorInPlace(D.addScaled(form, congruent(form, step, size), -1), size);
      const least = Math.min(...space.names.map((_, place) => solution[place * size + place]!));
      const rounded = GRIDS.map((grid) => solution.map((entry) => Math.round((grid * entry) / least)));
      return [D.identity(size), ...rounded]
        .filter(falls)
        .filter((_, at, forms) => at === 0 || at === Math.min(2, forms.length - 1))
        .map((form) => quadratic(form, centre, space));
    }
  }
  return [];
}

/** With the inputs in the middle of their ranges, and near the end of a simulated run. */
function equilibriumOf(
  space: StateSpace,
  { reached }: Falsifier,
  mode: number,
  { kind, equations, guard }: Transition,
): Float64Array | undefined {
  const { names, withInputs, box } = space;
  const middle = box.map((side) => (I.isBounded(side) ? I.midpoint(side) : 0));
  const inputs = new Map(
    withInputs.flatMap((name, place) =>
      place < names.length ? [] : [[name, number(Q.fromNumber(middle[place]!))] as const],
    ),
  );
  const rests = names.map((name) => {
    const still = kind === "flow" ? ZERO : variable(name);
    return compare(equations.get(name) ?? still, "==", still);
  });
  const [finder] = space.finders(substitute(and(guard, ...rests), inputs), space.modes[mode]!);
  const point = reached[mode]!.at(-1)!.slice();
  return finder?.project(point)
    ? Float64Array.from(middle, (value, place) => point[place] ?? value)
    : undefined;
}

/** The Jacobian of the jump, or of a very short step of the flow. */
function linearStep(
  { names, frames, system }: StateSpace,
  { simulator }: Falsifier,
  mode: number,
  transition: Transition,
  centre: Float64Array,
): Float64Array {
  const size = names.length;
  const jacobian = new Float64Array(size * size);
  names.forEach((name, column) => {
    for (const nudge of [1e-6, -1e-6].map((share) => share * frames.get(name)!.unit)) {
      const state = simulator.stateOf(centre, mode);
      state.set(centre.with(column, centre[column]! + nudge));
      const values = simulator.valuesOf(system.transitions.indexOf(transition), state);
      for (let row = 0; row < size; row++) jacobian[row * size + column]! += values[row]! / nudge / 2;
    }
  });
  return transition.kind === "jump"
    ? jacobian
    : D.addScaled(D.identity(size), jacobian, 1e-4 / scaleOf(jacobian));
}

/** The sum of the squared distances over all steps, by Smith's doubling. Nothing, unless they tend to 0. */
function lyapunovSolution(step: Float64Array, size: number): Float64Array | undefined {
  let [form, power] = [D.identity(size), step];
  for (let round = 0; round < DOUBLINGS; round++) {
    form = D.addScaled(form, congruent(form, power, size), 1);
    power = D.multiply(power, power, size);
    if (power.every((entry) => Math.abs(entry) < 1e-6)) return form;
  }
  return undefined;
}

/** The form of a state after the step. */
function congruent(form: Float64Array, step: Float64Array, size: number): Float64Array {
  const transposed = step.map((_, at) => step[(at % size) * size + Math.floor(at / size)]!);
  return D.multiply(transposed, D.multiply(form, step, size), size);
}

function quadratic(form: Float64Array, centre: Float64Array, { names, scales }: StateSpace): Expression {
  const offsets = names.map((name, place) => {
    const room = 1e-3 * scales.get(name)!;
    return subtract(
      variable(name),
      number(shortestNumberBetween(centre[place]! - room, centre[place]! + room)),
    );
  });
  return sum(
    offsets.flatMap((first, row) =>
      offsets.slice(0, row + 1).map((second, column) => {
        const entry = (row === column ? 1 : 2) * form[row * names.length + column]!;
        return multiply(number(Q.fromNumber(entry)), multiply(first, second));
      }),
    ),
  );
}
