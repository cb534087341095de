/** Quantities that a loop keeps as they are, which an invariant may divide by. */
import type { Valuation } from "../../../../algebra/evaluate";
import { multiply, number, sum, variable, type Expression } from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import {
  Elimination,
  RATIONALS,
  RIGHT_SIDE,
  type Equation,
} from "../../../../provers/linear-systems/elimination";
import { stepFrom } from "../../../../program/successors";
import type { Subject } from "./subject";
import { controlNames } from "./templates";

/** The unchanged control variables, and one sum of the others, such as `a + b + c`, that no sampled step changes. */
export function conservedQuantities(subject: Subject, states: readonly Valuation[]): Expression[] {
  const names = controlNames(subject);
  const moving = names.filter((name) => subject.changed.has(name));
  const unchanged = names.filter((name) => !moving.includes(name)).map((name) => variable(name));
  if (moving.length < 2) return unchanged;
  const changes = states
    .slice(0, STATES)
    .flatMap((state) =>
      (stepFrom(subject.task.loop.body, state, MOST_SUCCESSORS)?.successors ?? []).map((successor) =>
        moving.map((name) => Q.subtract(successor.state.get(name)!, state.get(name)!)),
      ),
    );
  for (const first of changes.length > 0 ? moving.keys() : []) {
    const elimination = new Elimination(RATIONALS, Infinity);
    const equations: Equation<Q.Rational>[] = [
      new Map([
        [first, Q.ONE],
        [RIGHT_SIDE, Q.ONE],
      ]),
      ...changes.map((change) => new Map(change.entries())),
    ];
    if (!equations.every((equation) => elimination.add(equation))) continue;
    const weights = elimination.solution();
    return [
      ...unchanged,
      sum(moving.map((name, at) => multiply(number(weights.get(at) ?? Q.ZERO), variable(name)))),
    ];
  }
  return unchanged;
}

const STATES = 16;
const MOST_SUCCESSORS = 40;
