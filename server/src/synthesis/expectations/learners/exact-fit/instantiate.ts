/** An expression near one state, as a rational function of the variables that stay symbolic. */
import { truth } from "../../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../../algebra/evaluate";
import type { Atoms } from "../../../../algebra/expand";
import { number, power, type Expression } from "../../../../algebra/expression";
import * as F from "../../../../algebra/fraction";
import { isPiecewiseLinear } from "../../../../algebra/piecewise";
import * as P from "../../../../algebra/polynomial";
import * as Q from "../../../../algebra/rational";
import { rewrite } from "../../../../algebra/traverse";
import { OutOfWork } from "../../../../core/budget";

/** The state decides every comparison and exponent, and gives the `concrete` variables their values. */
export function instantiate(
  expression: Expression,
  state: Valuation,
  concrete: ReadonlySet<string>,
  atoms: Atoms,
): F.Fraction {
  const local = rewrite(expression, {
    condition: (condition) => truth(holds(condition, state) === true),
    expression: (node) =>
      node.kind === "variable" && concrete.has(node.name)
        ? number(state.get(node.name)!)
        : decided(node, state),
  });
  return F.fromExpression(local, atoms);
}

/** With each `min` and `max` replaced by the operand that it takes at the state. */
export function branchAt(expression: Expression, state: Valuation): Expression {
  return rewrite(expression, { expression: (node) => takenOperand(node, state) ?? node });
}

/** The coefficient of each monomial in the names, by its key. The denominator must be free of them. */
export function byMonomials(
  { numerator, denominator }: F.Fraction,
  isCollected: (name: string) => boolean,
): Map<string, { monomial: P.Monomial; coefficient: F.Fraction }> {
  const groups = P.collect(numerator.values(), isCollected);
  return new Map(
    [...groups].map(([key, { monomial, coefficient }]) => [
      key,
      { monomial, coefficient: F.of(coefficient, denominator) },
    ]),
  );
}

const HIGHEST_EXPONENT = 64;

function decided(node: Expression, state: Valuation): Expression {
  if (node.kind === "power") {
    const exponent = rationalValue(node.exponent, state);
    if (exponent && Math.abs(Q.toNumber(exponent)) > HIGHEST_EXPONENT) throw new OutOfWork();
    return exponent ? power(node.base, number(exponent)) : node;
  }
  if (node.kind !== "remainder" && node.kind !== "call") return node;
  if (node.kind === "call" && !isPiecewiseLinear(node.name)) return node;
  const value = rationalValue(node, state);
  return takenOperand(node, state) ?? (value ? number(value) : node);
}

function takenOperand(node: Expression, state: Valuation): Expression | undefined {
  if (node.kind !== "call" || (node.name !== "min" && node.name !== "max")) return undefined;
  const value = rationalValue(node, state);
  return value && node.operands.find((operand) => Q.equals(rationalValue(operand, state)!, value));
}
