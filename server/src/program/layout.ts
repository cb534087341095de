/** States as short arrays of exact values, and expressions as functions of them. */
import { signSatisfies, type Condition } from "../algebra/condition";
import { holds, rationalValue, type Valuation } from "../algebra/evaluate";
import { constantOf, type Expression } from "../algebra/expression";
import { namesIn } from "../algebra/queries";
import * as Q from "../algebra/rational";
import type { Node } from "../algebra/traverse";

/** A number where it is a safe integer, and otherwise a fraction. */
export type Value = number | Q.Rational;

/** A value that is not known, undefined or irrational is left out, and so is whatever is computed from it. */
export type State = readonly (Value | undefined)[];

export type Reading<T> = (state: State) => T | undefined;

type Quick = (state: State) => number;

export function toValue(rational: Q.Rational): Value {
  const nearest = rational.denominator === 1n ? Number(rational.numerator) : NaN;
  return Number.isSafeInteger(nearest) ? nearest : rational;
}

export function toRational(value: Value): Q.Rational {
  return typeof value === "number" ? Q.of(value) : value;
}

/** Equal just for states that agree in these slots. */
export function keyOf(state: State, slots: readonly number[]): string {
  let key = "";
  for (const slot of slots) {
    const value = state[slot];
    key += `${typeof value === "object" ? Q.toString(value) : value},`;
  }
  return key;
}

/** Like `keyOf`, but a small integer where the values are small, which a table finds much sooner than a text. */
export function shortKeyOf(state: State, slots: readonly number[]): number | string {
  const base = 1 << Math.floor(30 / Math.max(slots.length, 1));
  let key = 0;
  for (const slot of slots) {
    const value = state[slot];
    const digit = typeof value === "number" ? value + (base >> 2) : -1;
    if (digit < 0 || digit >= base) return keyOf(state, slots);
    key = key * base + digit;
  }
  return key;
}

/** The bits of the longest fraction in a state. */
export function sizeOf(state: State): number {
  let size = 0;
  for (const value of state) if (typeof value === "object") size = Math.max(size, Q.size(value));
  return size;
}

/** Gives each of some variables a slot. The values of all others are unknown. */
export class Layout {
  readonly names: readonly string[];
  readonly slots: ReadonlyMap<string, number>;

  constructor(names: Iterable<string>) {
    this.names = [...new Set(names)];
    this.slots = new Map(this.names.map((name, slot) => [name, slot]));
  }

  stateOf(valuation: Valuation): State {
    return this.names.map((name) => (valuation.has(name) ? toValue(valuation.get(name)!) : undefined));
  }

  /** The known values among those of the names. */
  valuationOf(state: State, names: Iterable<string> = this.names): Map<string, Q.Rational> {
    const valuation = new Map<string, Q.Rational>();
    for (const name of names) {
      const value = state[this.slots.get(name) ?? -1];
      if (value !== undefined) valuation.set(name, toRational(value));
    }
    return valuation;
  }

  value(expression: Expression): Reading<Value> {
    const constant = constantOf(expression);
    if (constant) {
      const value = toValue(constant);
      return () => value;
    }
    const [quick, exact] = [this.integer(expression), this.inFractions(expression, rationalValue)];
    return (state) => {
      const integer = quick(state);
      if (!Number.isNaN(integer)) return integer + 0;
      const rational = exact(state);
      return rational && toValue(rational);
    };
  }

  test(condition: Condition): Reading<boolean> {
    if (condition.kind === "truth") return () => condition.value;
    if (condition.kind === "comparison") {
      const [left, right] = [this.integer(condition.left), this.integer(condition.right)];
      const exact = this.inFractions(condition, holds);
      const [below, level, above] = [-1, 0, 1].map((sign) => signSatisfies(sign, condition.relation));
      return (state) => {
        const difference = left(state) - right(state);
        return difference < 0 ? below : difference > 0 ? above : difference === 0 ? level : exact(state);
      };
    }
    const operands = condition.operands.map((operand) => this.test(operand));
    const decisive = condition.kind === "or";
    return (state) => {
      let outcome: boolean | undefined = !decisive;
      for (const operand of operands) {
        const own = operand(state);
        if (own === decisive) return decisive;
        if (own === undefined) outcome = undefined;
      }
      return outcome;
    };
  }

  private inFractions<N extends Node, T>(node: N, read: (node: N, point: Valuation) => T): Reading<T> {
    return (state) => {
      const names = namesIn(node);
      const point = this.valuationOf(state, names);
      return point.size === names.size ? read(node, point) : undefined;
    };
  }

  /** The value where every step of its computation gives a safe integer, which doubles do exactly; else NaN. */
  private integer(expression: Expression): Quick {
    const folded = (parts: readonly Expression[], combine: (a: number, b: number) => number): Quick =>
      parts
        .map((part) => this.integer(part))
        .reduce((first, second) => (state) => {
          const result = combine(first(state), second(state));
          return Number.isSafeInteger(result) ? result : NaN;
        });
    switch (expression.kind) {
      case "number": {
        const value = toValue(expression.value);
        return () => (typeof value === "number" ? value : NaN);
      }
      case "variable": {
        const slot = this.slots.get(expression.name) ?? -1;
        return (state) => (typeof state[slot] === "number" ? state[slot] : NaN);
      }
      case "sum":
        return folded(expression.terms, (a, b) => a + b);
      case "product":
        return folded(expression.factors, (a, b) => a * b);
      case "remainder":
        return folded([expression.dividend, expression.divisor], flooredRemainder);
      case "bracket": {
        const test = this.test(expression.condition);
        return (state) => Number(test(state));
      }
      case "call":
        if (expression.name === "min") return folded(expression.operands, Math.min);
        return expression.name === "max" ? folded(expression.operands, Math.max) : () => NaN;
      default:
        return () => NaN;
    }
  }
}

function flooredRemainder(dividend: number, divisor: number): number {
  const truncated = dividend % divisor;
  return truncated * divisor < 0 ? truncated + divisor : truncated;
}
