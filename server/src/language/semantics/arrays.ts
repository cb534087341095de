/** Elements of arrays. A computed index becomes a case for each element. */
import { and, any, compare, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import {
  bracket,
  constantOf,
  divide,
  multiply,
  number,
  subtract,
  sum,
  ZERO,
  type Expression,
} from "../../algebra/expression";
import { print } from "../../algebra/print";
import * as Q from "../../algebra/rational";
import { enforceLimit } from "../../core/limits";
import { isIntegerValued, isNonNegative } from "../../program/form/evident";
import { fail } from "../syntax/diagnostic";
import type { Span } from "../syntax/source";
import type { Emitter } from "./emitter";
import { grow, type ArrayBinding, type Environment, type Variable } from "./environment";
import { booleanValued, conditionOf } from "./values";

export interface Case {
  readonly place: Expression;
  readonly element: Variable;
}

/** The elements that an index may pick. In a statement, it is a fault of the program if it picks none. */
export function casesOf(
  array: ArrayBinding,
  index: Expression,
  span: Span,
  environment: Environment,
): Case[] {
  const { low, elements } = array;
  const { emitter } = environment;
  const constant = constantOf(index);
  if (constant) {
    const element = Q.isInteger(constant) && elements[Number(constant.numerator - low)];
    if (element) return [{ place: index, element }];
    // The copy of a statement that has been written out may never run.
    if (!emitter || environment.expansions === 0)
      fail(span, "range", `The index ${print(index)} is outside \`${rangeText(array)}\`.`);
    checkIndex(array, index, span, emitter);
    return [{ place: index, element: elements[0]! }];
  }
  if (environment.language === "pint") fail(span, "not-constant", "An index must be a constant integer.");
  enforceLimit("indexedElements", elements.length);
  grow(environment, 4 * elements.length);
  if (emitter) checkIndex(array, index, span, emitter);
  return elements.map((element, offset) => ({ place: number(low + BigInt(offset)), element }));
}

export function elementAt(index: Expression, cases: readonly Case[], environment: Environment): Expression {
  for (const { element } of cases) environment.extent.variables.add(element.name);
  if (constantOf(index)) return cases[0]!.element;
  const picks = cases.map(({ place }) => compare(index, "==", place));
  const terms = cases.map(({ element }, offset) => multiply(bracket(picks[offset]!), element));
  const value = sum([...terms, environment.emitter ? ZERO : undefinedUnless(any(picks))]);
  const truths = cases.map(({ element }) => conditionOf(element, environment));
  if (!truths[0]) return value;
  if (!environment.emitter) return booleanValued(value, compare(value, "==", number(1)));
  return booleanValued(value, any(truths.map((truth, offset) => and(picks[offset]!, truth!))));
}

/** 0 where the condition holds, and without a value elsewhere. */
export function undefinedUnless(condition: Condition): Expression {
  return divide(bracket(complement(condition)), ZERO);
}

/** Its distance from each end must be a `nat`. */
function checkIndex(array: ArrayBinding, index: Expression, span: Span, emitter: Emitter): void {
  const { variables } = emitter.environment;
  const [subject, whole] = [`The index ${print(index)}`, rangeText(array)];
  const check = {
    code: "bad-index",
    inWords: `${subject} lies within ${whole}.`,
    failure: `${subject} can lie outside ${whole}.`,
  } as const;
  const distances = [subtract(index, number(array.low)), subtract(number(highOf(array)), index)];
  const open = distances.filter(
    (value) => !isNonNegative(value, variables) || !isIntegerValued(value, variables),
  );
  if (open.length === 0) return;
  const target = emitter.scratch();
  for (const value of open) emitter.emit({ kind: "assign", site: emitter.site(span), target, value, check });
}

function highOf({ low, elements }: ArrayBinding): bigint {
  return low + BigInt(elements.length - 1);
}

function rangeText(array: ArrayBinding): string {
  return `${array.name}[${array.low}..${highOf(array)}]`;
}
