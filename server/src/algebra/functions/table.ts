/**
 * The built-in functions. Every reader, evaluator, printer and prover takes them from here. The entries and
 * expression.ts import each other, so an entry may build expressions only when it is called.
 */
import * as I from "../interval";
import type { BuiltIn } from "./built-in";
import { COUNTING } from "./counting";
import { EXPONENTIAL } from "./exponential";
import { PIECEWISE } from "./piecewise";
import { SIGMOID } from "./sigmoid";
import { TRIGONOMETRIC } from "./trigonometric";

const ENTRIES = { ...TRIGONOMETRIC, ...EXPONENTIAL, ...PIECEWISE, ...SIGMOID, ...COUNTING };

export type FunctionName = keyof typeof ENTRIES;
export const FUNCTIONS: Readonly<Record<FunctionName, BuiltIn>> = ENTRIES;
export const FUNCTION_NAMES = Object.keys(ENTRIES) as readonly FunctionName[];

/** Holds the function's value at every choice of operands where it is defined. */
export function rangeOfCall(name: FunctionName, operands: readonly I.Interval[]): I.Interval {
  return operands.some(I.isEmpty) ? I.EMPTY : FUNCTIONS[name].range(...operands);
}

/** Holds every value of the function. */
export function valuesOf(name: FunctionName): I.Interval {
  return FUNCTIONS[name].range(...FUNCTIONS[name].parameters.map(() => I.REALS));
}
