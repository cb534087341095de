/** States of a program, and sets of them, in the forms that their users need. */
import { all, compare, conjunctsOf, type Condition } from "../algebra/condition";
import type { Valuation } from "../algebra/evaluate";
import { constantOf, number, variable, type Expression } from "../algebra/expression";
import { mentionsAny } from "../algebra/queries";
import * as Q from "../algebra/rational";
import { variablesOf } from "../algebra/traverse";
import { toPoint, type Point, type Variables } from "../core/variables";

/** The states that satisfy a condition. */
export interface Region {
  readonly variables: Variables;
  readonly condition: Condition;
}

/** A state as the simulator takes it: doubles, in the order of declaration. */
export function toVector(state: Valuation, variables: Variables): Float64Array {
  return Float64Array.from(variables.keys(), (name) => Q.toNumber(state.get(name)!));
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
export function fixedValues(states: readonly Valuation[]): Point {
  const fixed = [...(states[0] ?? [])].filter(([name, value]) =>
    states.every((state) => Q.equals(state.get(name)!, value)),
  );
  return toPoint(new Map(fixed));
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

/** The named variables, those that the condition ties to them, and its part about them all. */
export function regionAround(names: Iterable<string>, { variables, condition }: Region): Region {
  const kept = new Set(names);
  for (;;) {
    const conjuncts = conjunctsOf(condition).filter(
      (part) => part.kind === "truth" || mentionsAny(part, kept),
    );
    const size = kept.size;
    for (const name of variablesOf(...conjuncts)) kept.add(name);
    if (kept.size > size) continue;
    return {
      variables: new Map([...variables].filter(([name]) => kept.has(name))),
      condition: all(conjuncts),
    };
  }
}
