/**
 * Expressions as JavaScript over doubles, for the learners and samplers; never for a proof. An
 * undefined value is NaN. Only numerals and the caller's slots enter the code, never a user's name.
 */
import type { Condition } from "./condition";
import { constantOf, guardsOf, isTotal, naturalExponent, type Expression } from "./expression";
import { FUNCTION_NAMES, FUNCTIONS } from "./functions/table";
import * as Q from "./rational";

/** The JavaScript that reads a variable. */
export type SlotOf = (name: string) => string;

/** Reads variable number i at `point[offset + i]`. */
export type Compiled<T> = (point: ArrayLike<number>, offset?: number) => T;

export function compileExpression(expression: Expression, names: readonly string[]): Compiled<number> {
  return generate(`return (x, at = 0) => ${expressionCode(expression, arraySlots(names))};`);
}

export function compileCondition(condition: Condition, names: readonly string[]): Compiled<boolean> {
  return generate(`return (x, at = 0) => ${conditionCode(condition, arraySlots(names))};`);
}

/** The double nearest to an expression without variables, give or take rounding. */
export function approximate(constant: Expression): number {
  return constant.kind === "number" ? Q.toNumber(constant.value) : compileExpression(constant, [])([]);
}

/** Runs a function body made of the code below, with the given values in scope, and returns its result. */
export function generate<T>(body: string, scope: Readonly<Record<string, unknown>> = {}): T {
  const values = { ...RUNTIME, ...scope };
  return new Function(...Object.keys(values), `"use strict";${body}`)(...Object.values(values)) as T;
}

/** Slots of the form `x[at + i]`. */
export function arraySlots(names: readonly string[]): SlotOf {
  const slots = new Map(names.map((name, index) => [name, `x[at + ${index}]`]));
  return (name) => {
    const slot = slots.get(name);
    if (!slot) throw new Error(`no slot for ${name}`);
    return slot;
  };
}

export function expressionCode(expression: Expression, slotOf: SlotOf): string {
  const guards = guardsOf(expression).map((guard) => conditionCode(guard, slotOf));
  const term = termCode(expression, slotOf);
  return guards.length > 0 ? `(${guards.join(" && ")} ? ${term} : 0)` : term;
}

export function conditionCode(condition: Condition, slotOf: SlotOf): string {
  if (condition.kind === "truth") return String(condition.value);
  if (condition.kind !== "comparison") {
    const operands = condition.operands.map((operand) => conditionCode(operand, slotOf));
    return `(${operands.join(condition.kind === "and" ? " && " : " || ")})`;
  }
  const left = expressionCode(condition.left, slotOf);
  const right = expressionCode(condition.right, slotOf);
  const mayBeNaN = condition.relation === "!=" && !(isTotal(condition.left) && isTotal(condition.right));
  return mayBeNaN ? `(Math.abs(${left} - ${right}) > 0)` : `(${left} ${condition.relation} ${right})`;
}

/** A longer series counts as having no value. */
const MOST_TERMS = 1e5;
let indexCount = 0;

const RUNTIME = {
  quotient: (dividend: number, divisor: number): number => (divisor === 0 ? NaN : dividend / divisor),
  remainder: (dividend: number, divisor: number): number =>
    dividend - divisor * Math.floor(dividend / divisor),
  power: (base: number, exponent: number): number =>
    Number.isNaN(base) || (base === 0 && exponent < 0) ? NaN : base ** exponent,
  oddPower: (base: number, exponent: number): number =>
    (base < 0 ? -1 : 1) * RUNTIME.power(Math.abs(base), exponent),
  series: (isSum: boolean, low: number, high: number, term: (index: number) => number): number => {
    let total = !(high - low < MOST_TERMS) ? NaN : isSum ? 0 : 1;
    for (let step = 0; Math.ceil(low) + step <= high && step < MOST_TERMS && !Number.isNaN(total); step++)
      total = isSum ? total + term(Math.ceil(low) + step) : total * term(Math.ceil(low) + step);
    return total;
  },
  square: (base: number): number => base * base,
  cube: (base: number): number => base * base * base,
  ...Object.fromEntries(FUNCTION_NAMES.map((name) => [`$${name}`, FUNCTIONS[name].double])),
};

/** The code of a term whose guards all hold. */
function termCode(term: Expression, slotOf: SlotOf): string {
  const code = (operand: Expression): string => expressionCode(operand, slotOf);
  switch (term.kind) {
    case "number":
      return `(${Q.toNumber(term.value)})`;
    case "pi":
      return "Math.PI";
    case "variable":
      return slotOf(term.name);
    case "bracket":
      return "1";
    case "sum":
      return `(${term.terms.map(code).join(" + ")})`;
    case "product":
      return `(${term.factors.map((factor) => termCode(factor, slotOf)).join(" * ")})`;
    case "quotient":
      return `quotient(${termCode(term.dividend, slotOf)}, ${code(term.divisor)})`;
    case "remainder":
      return `remainder(${code(term.dividend)}, ${code(term.divisor)})`;
    case "power":
      return (
        powerCode(code(term.base), naturalExponent(term.exponent)) ??
        `${isOdd(term.exponent) ? "oddPower" : "power"}(${code(term.base)}, ${code(term.exponent)})`
      );
    case "series": {
      const index = `$${indexCount++}`;
      const body = expressionCode(term.term, (name) => (name === term.index ? index : slotOf(name)));
      return `series(${term.operator === "sum"}, ${code(term.low)}, ${code(term.high)}, (${index}) => ${body})`;
    }
    case "call":
      return `$${term.name}(${term.operands.map(code).join(", ")})`;
  }
}

/** Squares and cubes are many times faster than a general power. */
function powerCode(base: string, exponent: number | undefined): string | undefined {
  if (exponent === 1) return base;
  if (!exponent || exponent > 64) return undefined;
  if (exponent % 2 === 0) return powerCode(`square(${base})`, exponent / 2);
  return exponent % 3 === 0 ? powerCode(`cube(${base})`, exponent / 3) : undefined;
}

/** A double past 2^53 is even, whatever it stands for. */
function isOdd(exponent: Expression): boolean {
  const value = constantOf(exponent);
  return value !== undefined && Q.isInteger(value) && value.numerator % 2n !== 0n;
}
