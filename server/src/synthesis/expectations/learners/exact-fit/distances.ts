/** How far a state is from the boundary of a linear comparison, and in what steps the loop moves it. */
import { gapOf } from "../../../../algebra/comparison";
import type { Comparison } from "../../../../algebra/condition";
import { expand, expressionOf, polynomialOf, type Atoms } from "../../../../algebra/expand";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import * as F from "../../../../algebra/fraction";
import * as P from "../../../../algebra/polynomial";
import { print, withoutMinus } from "../../../../algebra/print";
import { mentions, mentionsAny } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import { shortest } from "../../../../algebra/readable-fraction";
import { substitute, variablesOf } from "../../../../algebra/traverse";
import { statementsOf } from "../../../../core/program";
import { isIntegerValued } from "../../../../program/form/evident";
import { distanceOf } from "../../distances";
import type { Subject } from "./subject";

export interface Distance {
  /** The difference of the two sides. For a comparison of the guard, it is positive where that holds. */
  readonly gap: Expression;
  /** Every step is a whole multiple of this. */
  readonly unit: Expression;
  /** The longest step, in units. */
  readonly longest: number;
  /** How many units must be covered to cross the boundary. */
  readonly units: Expression;
  readonly isInGuard: boolean;
}

/** One for each linear comparison that the loop moves by whole multiples of something. */
export function distancesOf(comparisons: readonly Comparison[], subject: Subject): Distance[] {
  const distances = comparisons.flatMap((comparison) => pacedDistanceOf(comparison, subject) ?? []);
  return [...new Map(distances.map((distance) => [print(distance.gap), distance])).values()].slice(
    0,
    MOST_DISTANCES,
  );
}

/** Whether some assignment multiplies what the gap is made of, so that it follows no linear recurrence. */
export function isScaled({ gap }: Distance, subject: Subject): boolean {
  const moving = [...variablesOf(gap)].filter((name) => subject.changed.has(name));
  return gapsAfterUpdates(gap, subject).some((after) => {
    const step = plain(E.subtract(after, gap));
    return polynomialOf(step) && moving.some((name) => mentions(step, name) && mentions(plain(after), name));
  });
}

/** The values of the gap after each assignment that moves it. */
export function gapsAfterUpdates(gap: Expression, { task }: Subject): Expression[] {
  return statementsOf(task.loop).flatMap((part) => {
    if (!("target" in part) || !mentions(gap, part.target)) return [];
    const value = part.kind === "assign" ? withoutFloorAtZero(part.value) : E.variable("#drawn");
    return [substitute(gap, new Map([[part.target, value]]))];
  });
}

/** Multiplied out, so that terms cancel, with the positive ones first. */
export function plain(expression: Expression): Expression {
  const atoms: Atoms = new Map();
  const terms = E.termsOf(expressionOf(expand(expression, atoms), atoms)).toReversed();
  return E.sum([...terms.filter((term) => !withoutMinus(term)), ...terms.filter(withoutMinus)]);
}

/** The quotient, where it is a number. */
export function ratioOf(dividend: Expression, divisor: Expression): Q.Rational | undefined {
  const { numerator, denominator } = F.fromExpression(E.divide(dividend, divisor), new Map());
  return P.constantOf(denominator) && P.constantOf(numerator);
}

const MOST_DISTANCES = 4;

function pacedDistanceOf(comparison: Comparison, subject: Subject): Distance | undefined {
  const { variables, loop } = subject.task;
  const { relation } = comparison;
  const difference = plain(gapOf(comparison));
  const polynomial = polynomialOf(difference);
  const names = [...variablesOf(difference)];
  if (!polynomial || P.degree(polynomial) !== 1 || !mentionsAny(difference, subject.changed))
    return undefined;
  if (names.every((name) => variables.get(name) === "bool" || subject.labels.has(name))) return undefined;
  const isWhole = isIntegerValued(difference, variables);
  const pace = paceOf(difference, subject) ?? (isWhole ? { unit: E.ONE, longest: 2 } : undefined);
  if (!pace) return undefined;
  const isInGuard = names.every((name) => mentions(loop.guard, name));
  const includesZero = isInGuard && (relation === "<=" || relation === ">=");
  const gap = isInGuard ? plain(distanceOf(comparison, variables)) : difference;
  const scaled = E.divide(gap, pace.unit);
  const floorOf = (dividend: Expression): Expression =>
    E.call("floor", [E.divide(plain(dividend), pace.unit)]);
  const countsWhole = isWhole && isIntegerValued(pace.unit, variables);
  const asFloors = countsWhole ? [floorOf(E.add(gap, pace.unit, E.number(-1)))] : [];
  const rounded = includesZero && !isWhole ? floorOf(gap) : shortest([E.call("ceil", [scaled]), ...asFloors]);
  return { gap, ...pace, units: isIntegerValued(scaled, variables) ? scaled : rounded, isInGuard };
}

/** Nothing unless the steps are rational multiples of one another, and the same in every iteration. */
function paceOf(gap: Expression, subject: Subject): Pick<Distance, "unit" | "longest"> | undefined {
  const steps = gapsAfterUpdates(gap, subject)
    .map((after) => plain(E.subtract(after, gap)))
    .filter((step) => print(step) !== "0");
  const isSteady = (step: Expression): boolean =>
    [...variablesOf(step)].every((name) => subject.task.variables.has(name) && !subject.changed.has(name));
  if (steps.length === 0 || !steps.every(isSteady)) return undefined;
  const first = withoutMinus(steps[0]!) ?? steps[0]!;
  const multiples = steps.map((step) => ratioOf(step, first));
  if (!multiples.every((multiple) => multiple !== undefined)) return undefined;
  const common = Q.content(multiples);
  const longest = Math.max(...multiples.map((multiple) => Q.toNumber(Q.abs(Q.divide(multiple, common)))));
  return { unit: E.multiply(E.number(common), first), longest };
}

function withoutFloorAtZero(value: Expression): Expression {
  const isFloored = value.kind === "call" && value.name === "max";
  return (isFloored && value.operands.find((operand) => !E.constantOf(operand))) || value;
}
