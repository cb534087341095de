/** Templates with one piece for each of a few kinds of state. */
import { all, compare, type Comparison, type Condition } from "../../../algebra/condition";
import { rationalValue, type Valuation } from "../../../algebra/evaluate";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import { number, ONE, subtract, variable, type Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { signedContent } from "../../../algebra/polynomial-division";
import { print } from "../../../algebra/print";
import * as Q from "../../../algebra/rational";
import { distinct } from "../features";
import { regionShape } from "./families";
import { plain } from "./pieces";
import type { Subject } from "./subject";
import { controlNames, type Family } from "./templates";

/** A kind is one valuation of the control; or else of what the loop compares, with all far values as one. */
export function tableFamilies(
  subject: Subject,
  comparisons: readonly Comparison[],
  states: readonly Valuation[],
): Family[] {
  const names = controlNames(subject).filter((name) => subject.task.variables.get(name) !== "bool");
  const tables = [
    { axes: names.map((name) => ({ measure: variable(name) })), highestDegree: 0 },
    { axes: axesOf(comparisons), highestDegree: 1 },
  ];
  for (const { axes, highestDegree } of tables) {
    const rows = distinct(states.map((state) => all(axes.map((axis) => placeOn(axis, state)))));
    if (rows.length < 2 || rows.length > Math.min(MOST_ROWS, states.length / STATES_PER_ROW)) continue;
    rows.sort((a, b) => print(a).localeCompare(print(b), "en", { numeric: true }));
    return [{ shapes: rows.map(regionShape), divisors: [ONE], highestDegree }];
  }
  return [];
}

const MOST_ROWS = 40;
const STATES_PER_ROW = 3;

interface Axis {
  readonly measure: Expression;
  /** Values above this one count as one. */
  readonly ceiling?: Q.Rational;
}

function axesOf(comparisons: readonly Comparison[]): Axis[] {
  const axes = new Map<string, Required<Axis>>();
  for (const { left, right } of comparisons) {
    const difference = polynomialOf(subtract(left, right));
    if (!difference || P.degree(difference) !== 1) continue;
    const offset = P.coefficientOf(difference, []);
    const varying = P.subtract(difference, P.constant(offset));
    const scale = Q.reciprocal(signedContent(varying));
    const measure = plain(expressionOf(P.scale(varying, scale)));
    const threshold = Q.negate(Q.multiply(offset, scale));
    axes.set(print(measure), {
      measure,
      ceiling: Q.max(threshold, axes.get(print(measure))?.ceiling ?? threshold),
    });
  }
  return [...axes.values()];
}

function placeOn({ measure, ceiling }: Axis, state: Valuation): Condition {
  const value = rationalValue(measure, state)!;
  return ceiling && Q.compare(value, ceiling) > 0
    ? compare(measure, ">", number(ceiling))
    : compare(measure, "==", number(value));
}
