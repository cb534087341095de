/** The few ways in which a loop can behave while one distance runs down. */
import { all } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { bracket, constantOf, variable, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { nodesOf, variablesOf } from "../../../algebra/traverse";
import { mentionsAny } from "../../calculus/syntax";
import { distinct } from "../features";
import type { Distance } from "./distances";
import type { Pieces } from "./pieces";
import type { Subject } from "./subject";
import { axesOf, placeOn, type Axis } from "./tables";

export interface Mode {
  readonly indicator: Expression;
  /** A state of the mode, as far from the guard's boundaries as the samples have one. */
  readonly state: Valuation;
}

/** Modes differ in the tested variables that have few values and, if they stay few, in what else is compared. */
export function modesOf(
  subject: Subject,
  pieces: Pieces,
  distance: Distance,
  states: readonly Valuation[],
): Mode[] {
  const { varying, tested, changed, task } = subject;
  const valueCount = (name: string): number =>
    new Set(states.map((state) => Q.toString(state.get(name)!))).size;
  const few = [...varying].filter(
    (name) => tested.has(name) && changed.has(name) && valueCount(name) <= MOST_VALUES,
  );
  const taken = new Set([...few, ...variablesOf(distance.gap, task.loop.guard)]);
  const remainders = nodesOf(...pieces.visible, ...pieces.visibleTerms).filter(
    (node): node is Expression => node.kind === "remainder" && constantOf(node.divisor) !== undefined,
  );
  const basic = [...few.map((name) => variable(name)), ...distinct(remainders)].map((measure) => ({
    measure,
  }));
  const compared = axesOf(pieces.visible).filter(({ measure }) => !mentionsAny(measure, taken));
  const far = pieces.distances.filter((other) => other === distance || other.isInGuard);
  const depthOf = (state: Valuation): number =>
    far.reduce((total, { units }) => {
      const left = Q.toNumber(rationalValue(units, state) ?? Q.ZERO);
      return total + Math.log(Math.min(DEEP_INSIDE, Math.max(0.01, left)));
    }, 0);
  const deepestFirst = states
    .map((state) => ({ state, depth: depthOf(state) }))
    .sort((a, b) => b.depth - a.depth);
  const along = (axes: readonly Axis[]): Mode[] | undefined => {
    const modes = new Map<string, Mode>();
    for (const { state } of deepestFirst) {
      const indicator = bracket(all(axes.map((axis) => placeOn(axis, state))));
      if (!modes.has(print(indicator))) modes.set(print(indicator), { indicator, state });
      if (modes.size > MOST_MODES) return undefined;
    }
    return [...modes.values()];
  };
  return along([...basic, ...compared]) ?? along(basic) ?? [];
}

const MOST_VALUES = 4;
const MOST_MODES = 8;
const DEEP_INSIDE = 12;
