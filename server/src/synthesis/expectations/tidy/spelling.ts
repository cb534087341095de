/** Other ways to write a comparison, which mean the same for variables of their types. */
import {
  compare,
  conjunctsOf,
  MIRRORED,
  not,
  type Comparison,
  type Condition,
} from "../../../algebra/condition";
import { definedWhere } from "../../../algebra/definedness";
import { holds } from "../../../algebra/evaluate";
import { expand, expressionOf, type Atoms } from "../../../algebra/expand";
import {
  bracket,
  constantOf,
  divide,
  isTotal,
  number,
  ONE,
  power,
  product,
  subtract,
  ZERO,
  type Expression,
} from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { comparisonsIn, mentionsAny } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { overOneLine } from "../../../algebra/readable-fraction";
import { rewrite, type Node, type SameSort } from "../../../algebra/traverse";
import { allOperandsOf, type Statement } from "../../../core/program";
import type { Variables } from "../../../core/variables";
import { isEvident, isIntegerValued } from "../../../program/form/evident";
import { simplifyCondition } from "../../../algebra/guarded-sum";

/** Each comparison as the programs write it, with `flag == 1` for `flag != 0` and `n == 0` for a natural `n <= 0`. */
export function respelled<T extends Node>(
  expression: T,
  variables: Variables,
  programs: readonly Statement[],
): SameSort<T> {
  if (comparisonsIn(expression).length === 0) return expression as Node as SameSort<T>;
  const keyOf = (comparison: Condition): string => print(simplifyCondition(comparison));
  const written = comparisonsIn(...programs.flatMap(allOperandsOf));
  const spellings = new Map([...written.map(not), ...written].map((own) => [keyOf(own), own as Comparison]));
  return rewrite(expression, {
    condition: (node) =>
      node.kind === "comparison"
        ? asEquation(spellings.get(keyOf(node)) ?? withoutDivisors(node, variables), variables)
        : node,
  });
}

/** With each wanted `flag` in the place of `[flag == 1]` and of its own powers; nothing if there is none. */
export function withFlagsAsFactors(
  expression: Expression,
  variables: Variables,
  wanted: ReadonlySet<string>,
): Expression | undefined {
  const factorFor = (guard: Condition): Expression =>
    mentionsAny(guard, wanted) && flagValues(guard, variables)?.map(print).join() === "1"
      ? (guard as Comparison).left
      : bracket(guard);
  if (!comparisonsIn(expression).some((guard) => factorFor(guard).kind === "variable")) return undefined;
  const atoms: Atoms = new Map();
  const replaced = rewrite(expression, {
    expression: (node) =>
      node.kind === "bracket" ? product(conjunctsOf(node.condition).map(factorFor)) : node,
  });
  const terms = [...expand(replaced, atoms).values()].map(({ monomial, coefficient }) => ({
    monomial: monomial.map(
      ([name, exponent]) => [name, variables.get(name) === "bool" ? 1 : exponent] as const,
    ),
    coefficient,
  }));
  return expressionOf(P.fromTerms(terms), atoms);
}

/** With `1 / 2^n` in the place of `(1/2)^n`. */
export function withWholeBases(expression: Expression): Expression {
  return rewrite(expression, {
    expression: (node) => {
      const reciprocal = wholeReciprocal(node);
      return reciprocal ? divide(ONE, reciprocal) : node;
    },
  });
}

/** With `x / 2^n` in the place of `x * (1/2)^n`, in products that have no other divisor. */
export function dividedByWholeBases(expression: Expression): Expression {
  return rewrite(expression, {
    expression: (node) => {
      if (node.kind !== "product" || !Q.isInteger(constantOf(node.factors[0]!) ?? Q.ONE)) return node;
      const divisors = node.factors.flatMap((factor) => wholeReciprocal(factor) ?? []);
      const others = node.factors.filter((factor) => !wholeReciprocal(factor));
      return divisors.length > 0 ? divide(product(others), product(divisors)) : node;
    },
  });
}

/** With `2 / x` in the place of `2 * 1 / x`. */
export function withoutUnitDividends(expression: Expression): Expression {
  const isUnit = (factor: Expression): boolean =>
    factor.kind === "quotient" && print(factor.dividend) === "1";
  return rewrite(expression, {
    expression: (node) =>
      node.kind === "product" && node.factors.some(isUnit) ? overOneLine(node.factors) : node,
  });
}

/** Multiplied by its divisors, where the types show that they are positive. */
function withoutDivisors(comparison: Comparison, variables: Variables): Comparison {
  const difference = subtract(comparison.left, comparison.right);
  if (isTotal(difference) || !isEvident(definedWhere(difference), variables)) return comparison;
  const atoms: Atoms = new Map();
  const { numerator, denominator } = F.fromExpression(difference, atoms);
  const [top, bottom] = [expressionOf(numerator, atoms), expressionOf(denominator, atoms)];
  const cleared =
    isEvident(compare(bottom, ">", ZERO), variables) &&
    simplifyCondition(compare(top, comparison.relation, ZERO));
  return cleared && cleared.kind === "comparison" && print(cleared).length < print(comparison).length
    ? cleared
    : comparison;
}

function wholeReciprocal(node: Expression): Expression | undefined {
  if (node.kind !== "power") return undefined;
  const base = constantOf(node.base);
  return base?.numerator === 1n && base.denominator > 1n
    ? power(number(base.denominator), node.exponent)
    : undefined;
}

function asEquation(comparison: Comparison, variables: Variables): Condition {
  const { left, relation, right } = comparison;
  if (constantOf(left) && right.kind === "variable" && relation !== "<" && relation !== "<=") {
    return asEquation({ ...comparison, left: right, relation: MIRRORED[relation], right: left }, variables);
  }
  if (
    left.kind === "remainder" &&
    print(left.divisor) === "2" &&
    isIntegerValued(left, variables) &&
    relation === "!="
  ) {
    const other = new Map([
      ["0", ONE],
      ["1", ZERO],
    ]).get(print(right));
    if (other) return compare(left, "==", other);
  }
  const isNatural = left.kind === "variable" && variables.get(left.name) === "nat";
  if (isNatural && ["<= 0", "< 1"].includes(`${relation} ${print(right)}`)) return compare(left, "==", ZERO);
  const values = flagValues(comparison, variables);
  return values?.length === 1 ? compare(left, "==", values[0]!) : comparison;
}

/** For a comparison of a `bool` with a number, the values of the `bool` that satisfy it. */
function flagValues(condition: Condition, variables: Variables): Expression[] | undefined {
  if (condition.kind !== "comparison") return undefined;
  const { left, relation, right } = condition;
  if (left.kind !== "variable" || variables.get(left.name) !== "bool" || !constantOf(right)) return undefined;
  return [ZERO, ONE].filter((value) => holds(compare(value, relation, right), new Map()));
}
