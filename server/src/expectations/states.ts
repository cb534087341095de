/** A state of a program, in the forms that its users need. */
import { all, compare, type Condition } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import { constantOf, number, variable } from "../algebra/expression";
import * as Q from "../algebra/rational";
import type { Point, Variables } from "../core/variables";

/** A state as the simulator takes it: doubles, in the order of declaration. */
export function toVector(state: Valuation, variables: Variables): Float64Array {
  return Float64Array.from(variables.keys(), (name) => Q.toNumber(state.get(name)!));
}

export function toPoint(state: Valuation): Point {
  return new Map([...state].map(([name, value]) => [name, number(value)]));
}

/** The point as a state, if its values are rational. */
export function valuationOf(point: Point): Valuation | undefined {
  const entries = [...point].map(([name, value]) => [name, constantOf(value)] as const);
  return entries.every(([, value]) => value) ? (new Map(entries) as Valuation) : undefined;
}

/** Equal for equal states with the same order of variables. */
export function stateKey(state: Valuation): string {
  return [...state.values()].map(Q.toString).join();
}

/** Holds just where the variables of the state have its values. */
export function isAt(state: Valuation): Condition {
  return all([...state].map(([name, value]) => compare(variable(name), "==", number(value))));
}
