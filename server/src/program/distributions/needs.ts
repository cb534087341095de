/** What several families need of their parameters. */
import { and, compare, type Condition } from "../../algebra/condition";
import { call, ONE, ZERO, type Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import type { Need } from "./family";

export function positive(noun: string, parameter: Expression): Need {
  return { goal: compare(parameter, ">", ZERO), inWords: `a ${noun} ${print(parameter)} that is positive` };
}

export function notNegative(noun: string, parameter: Expression): Need {
  return {
    goal: compare(parameter, ">=", ZERO),
    inWords: `a ${noun} ${print(parameter)} that is not negative`,
  };
}

export function isInteger(value: Expression): Condition {
  return compare(call("floor", [value]), "==", value);
}

export function isProbability(value: Expression): Condition {
  return and(compare(value, ">=", ZERO), compare(value, "<=", ONE));
}
