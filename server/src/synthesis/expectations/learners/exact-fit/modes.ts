/** The few ways in which a loop can behave while one distance runs down. */
import { all, type Condition } from "../../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { constantOf, variable, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { distinct, mentions, mentionsAny } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import { nodesOf, variablesOf } from "../../../../algebra/traverse";
import { pinnedValues } from "../../../../program/states";
import { axesOf, type Axis } from "../../boundaries";
import { placesOn } from "./axes";
import type { Distance } from "./distances";
import type { Pieces } from "./pieces";
import type { Subject } from "./subject";

export interface Mode {
  readonly condition: Condition;
  /** The variables to which the condition leaves one value. */
  readonly pinned: readonly string[];
  /** A state of the mode, as far from the boundaries as the samples have one. */
  readonly state: Valuation;
}

/**
 * Modes differ in the tested variables that have few values and, if they stay few, in what else is compared.
 * `side` is the sign of the distance in their states.
 */
export function modesOf(
  subject: Subject,
  pieces: Pieces,
  distance: Distance,
  side: number,
  states: readonly Valuation[],
): Mode[] {
  const { varying, tested, changed, task } = subject;
  const valueCount = (name: string): number =>
    new Set(states.map((state) => Q.toString(state.get(name)!))).size;
  const withAtMost = (count: number): string[] =>
    [...varying].filter(
      (name) =>
        tested.has(name) && changed.has(name) && !mentions(distance.gap, name) && valueCount(name) <= count,
    );
  const remainders = nodesOf(...pieces.visible, ...pieces.visibleTerms).filter(
    (node): node is Expression => node.kind === "remainder" && constantOf(node.divisor) !== undefined,
  );
  const basic = (count: number): Axis[] =>
    [...withAtMost(count).map((name) => variable(name)), ...distinct(remainders)].map((form) => ({
      form,
      thresholds: [],
    }));
  const taken = new Set([...withAtMost(MOST_MODES), ...variablesOf(distance.gap, task.loop.guard)]);
  const compared = axesOf(pieces.visible).filter(({ form }) => !mentionsAny(form, taken));
  const depthOf = (state: Valuation): number =>
    pieces.distances.reduce((total, other) => {
      const left = Q.toNumber(rationalValue(other.units, state) ?? Q.ZERO);
      const clearance = other === distance ? side * left : Math.abs(left);
      return (
        total + (other === distance ? 2 : 1) * Math.log(Math.min(DEEP_INSIDE, Math.max(0.01, clearance)))
      );
    }, 0);
  const deepestFirst = states
    .map((state) => ({ state, depth: depthOf(state) }))
    .sort((a, b) => b.depth - a.depth);
  const along = (axes: readonly Axis[]): Mode[] | undefined => {
    const modes = new Map<string, Mode>();
    for (const { state } of deepestFirst) {
      const condition = all(axes.map((axis) => placesOn(axis)(state)));
      if (!modes.has(print(condition)))
        modes.set(print(condition), { condition, pinned: [...pinnedValues(condition).keys()], state });
      if (modes.size > MOST_MODES) return undefined;
    }
    return [...modes.values()];
  };
  return along([...basic(MOST_MODES), ...compared]) ?? along(basic(MOST_MODES)) ?? along(basic(2)) ?? [];
}

const MOST_MODES = 10;
const DEEP_INSIDE = 6;
