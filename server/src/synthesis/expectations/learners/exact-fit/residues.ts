/** The value of an expression at a state, modulo the prime. */
import { entryOf } from "../../../../algebra/collections";
import { evaluate, holds, rationalValue, type Valuation } from "../../../../algebra/evaluate";
import {
  factorsOf,
  guardsOf,
  isGuarded,
  naturalExponent,
  termsOf,
  type Expression,
} from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import * as Q from "../../../../algebra/rational";
import { substitute } from "../../../../algebra/traverse";
import { toPoint } from "../../../../core/variables";
import { inverse, raise, reduce, residueOf } from "../../../../provers/linear-systems/modular";

/** NaN where it has no value. An irrational number gets an arbitrary residue, as an indeterminate would. */
export function residueAt(expression: Expression, state: Valuation): number {
  const isCancelled = isGuarded(expression) && !guardsOf(expression).every((guard) => holds(guard, state));
  return isCancelled ? 0 : termAt(expression, state);
}

/** The same at many states. The terms of templates share most of their factors, so each is evaluated once. */
export function residuesAt(states: readonly Valuation[]): (expression: Expression) => Float64Array {
  const known = new Map<string, Float64Array>();
  const ofFactor = (factor: Expression): Float64Array =>
    entryOf(known, print(factor), () => {
      const times =
        factor.kind === "power" && factor.base.kind === "variable" && naturalExponent(factor.exponent);
      if (times) return ofFactor(factor.base).map((base) => raise(base, BigInt(times)));
      return factor.kind === "sum"
        ? of(factor)
        : new Float64Array(states.map((state) => residueAt(factor, state)));
    });
  const of = (expression: Expression): Float64Array => {
    const total = new Float64Array(states.length);
    for (const term of termsOf(expression)) {
      const factors = factorsOf(term);
      // A false bracket cancels a factor that has no value.
      const values = [...factors.filter(isGuarded), ...factors.filter((factor) => !isGuarded(factor))].map(
        ofFactor,
      );
      addProduct(total, values);
    }
    return total;
  };
  return of;
}

function addProduct(total: Float64Array, factors: readonly Float64Array[]): void {
  for (let place = 0; place < total.length; place++) {
    let value = 1;
    for (let index = 0; index < factors.length && value !== 0; index++)
      value = reduce(value * factors[index]![place]!);
    total[place] = reduce(total[place]! + value);
  }
}

function termAt(term: Expression, state: Valuation): number {
  switch (term.kind) {
    case "number":
      return residueOf(term.value);
    case "variable":
      return residueOf(state.get(term.name)!);
    case "bracket":
      return 1;
    case "sum":
      return reduce(term.terms.reduce((total, part) => total + residueAt(part, state), 0));
    case "product":
      return term.factors.reduce((total, part) => reduce(total * termAt(part, state)), 1);
    case "quotient":
      return reduce(termAt(term.dividend, state) * inverse(residueAt(term.divisor, state)));
    case "power": {
      const exponent = rationalValue(term.exponent, state);
      if (exponent && Q.isInteger(exponent)) return raise(residueAt(term.base, state), exponent.numerator);
    }
  }
  const value = evaluate(term, state);
  if (value === "inexact") return hashOf(print(substitute(term, toPoint(state))));
  return value === "undefined" ? NaN : residueOf(value);
}

function hashOf(text: string): number {
  return [...text].reduce((hash, character) => reduce(hash * 65_599 + character.codePointAt(0)!), 1);
}
