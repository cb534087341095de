/** A state of a program, in the forms that its users need. */
import { all, compare, conjunctsOf, type Condition } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import { constantOf, number, variable, type Expression } from "../algebra/expression";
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

/** The variables that have one value in all the states. */
export function fixedValues(states: readonly Valuation[]): Map<string, Expression> {
  const fixed = [...(states[0] ?? [])].filter(([name, value]) =>
    states.every((state) => Q.equals(state.get(name)!, value)),
  );
  return new Map(fixed.map(([name, value]) => [name, number(value)]));
}

/** The values that the condition's own equations, such as `n == 10`, give to variables. */
export function pinnedValues(condition: Condition): Map<string, Expression> {
  return new Map(
    conjunctsOf(condition).flatMap((part) =>
      part.kind === "comparison" &&
      part.relation === "==" &&
      part.left.kind === "variable" &&
      constantOf(part.right)
        ? [[part.left.name, part.right] as const]
        : [],
    ),
  );
}
