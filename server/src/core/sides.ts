/** The two formulas of a problem. */
import type { Condition } from "../algebra/condition";
import { variablesOf } from "../algebra/traverse";
import type { Formula, InterpolationProblem } from "./problem";
import type { Variables } from "./variables";

export const SIDES = ["phi", "psi"] as const;

export type Side = (typeof SIDES)[number];

export type BySide<T> = Readonly<Record<Side, T>>;

export function bySide<T>(valueOf: (side: Side) => T): BySide<T> {
  return { phi: valueOf("phi"), psi: valueOf("psi") };
}

export function sharedVariables({ phi, psi }: InterpolationProblem): string[] {
  const ofPsi = new Set(psi.variables);
  return phi.variables.filter((name) => ofPsi.has(name));
}

export function allVariables({ phi, psi }: InterpolationProblem): string[] {
  return [...new Set([...phi.variables, ...psi.variables])];
}

/** Shares of an overlap are of volume in one space, so they mean nothing unless this holds. */
export function haveSameVariables(problem: InterpolationProblem): boolean {
  const { length } = sharedVariables(problem);
  return SIDES.every((side) => problem[side].variables.length === length);
}

export function typedVariables(...formulas: Formula[]): Variables {
  return new Map(
    formulas.flatMap(({ variables, integers }) =>
      variables.map((name) => [name, integers?.get(name) ?? "real"] as const),
    ),
  );
}

export function hasIntegers(problem: InterpolationProblem): boolean {
  return SIDES.some((side) => problem[side].integers?.size);
}

/** A condition with those of the variables that it mentions. */
export function formulaOver(name: string, condition: Condition, types: Variables): Formula {
  const mentioned = variablesOf(condition);
  const own = [...types].filter(([variable]) => mentioned.has(variable));
  const integers = new Map(own.filter(([, type]) => type !== "real"));
  return { name, condition, variables: own.map(([variable]) => variable), integers };
}
