/** The value of an expression at a state, modulo the prime. */
import { evaluate, holds, rationalValue, type Valuation } from "../../../../algebra/evaluate";
import { guardsOf, isGuarded, type Expression } from "../../../../algebra/expression";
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
