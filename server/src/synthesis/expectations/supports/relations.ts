/** Further guesses of facts at a loop, for a program whose safety the plain ones do not show. */
import { pairsOf } from "../../../algebra/collections";
import { compare, or, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { polynomialOf } from "../../../algebra/expand";
import {
  add,
  multiply,
  number,
  remainder,
  subtract,
  variable,
  type Expression,
} from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { comparisonsIn, mentions, mentionsAny, mentionsOnly } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { allOperandsOf, changedBy, type Loop } from "../../../core/program";
import { isIntegerType, type Variables } from "../../../core/variables";
import { extremesOf, updatesOf } from "../../../program/form/changes";

/**
 * The conditions that safety wants; that a variable stays within the values that the loop gives it; that
 * a variable keeps its residue; and that a pair of variables,
 * weighted by the sizes of their steps, stays on one side of where it starts.
 */
export function relations(
  loop: Loop,
  facts: readonly Condition[],
  wanted: readonly Condition[],
  variables: Variables,
): Condition[] {
  const changed = changedBy(loop);
  const starts = firstValues(facts, changed);
  const names = [...starts.keys()].slice(0, MOST_VARIABLES);
  const steps = new Map(names.map((name) => [name, stepsOf(name, loop)]));
  const pairs = pairsOf(names).flatMap(([first, second]) => {
    const ratios = steps.get(first)!.flatMap((a) => steps.get(second)!.map((b) => Q.abs(Q.divide(a, b))));
    return [Q.ONE, ...ratios]
      .flatMap((ratio) => [ratio, Q.negate(ratio)])
      .map((weight) => add(variable(first), multiply(number(weight), variable(second))));
  });
  const residues = names
    .filter((name) => isIntegerType(variables.get(name)!))
    .flatMap((name) =>
      steps
        .get(name)!
        .filter((step) => Q.compare(Q.abs(step), Q.ONE) > 0)
        .map((step) => remainder(variable(name), number(Q.abs(step)))),
    );
  const limits = updatesOf(loop).flatMap((update) =>
    ([1, -1] as const).flatMap((side) =>
      (extremesOf(update, side) ?? [])
        .filter((end) => !mentionsAny(end, changed))
        .map((end) => compare(variable(update.target), side > 0 ? "<=" : ">=", end)),
    ),
  );
  return [
    ...limits,
    ...wanted.filter((goal) => mentionsOnly(goal, variables)).flatMap(withSides),
    // What the body needs often holds only as long as the loop goes on.
    ...wanted
      .filter((goal) => mentionsOnly(goal, variables))
      .flatMap(withSides)
      .map((goal) => or(complement(loop.guard), goal)),
    ...pairs.flatMap((form) => [
      compare(form, "<=", substitute(form, starts)),
      compare(form, ">=", substitute(form, starts)),
    ]),
    ...residues.map((residue) => compare(residue, "==", substitute(residue, starts))),
  ];
}

/** What an integer draw is compared with often stays within its range, where the chance has one formula. */
export function drawLimits(loop: Loop): Condition[] {
  const changed = changedBy(loop);
  const tests = comparisonsIn(...allOperandsOf(loop.body));
  return updatesOf(loop).flatMap((draw) => {
    if (draw.kind !== "draw" || draw.distribution.family !== "uniform_int") return [];
    const [low, high] = draw.distribution.parameters as [Expression, Expression];
    return tests
      .flatMap(({ left, right }) =>
        print(left) === draw.target ? right : print(right) === draw.target ? left : [],
      )
      .filter((level) => mentionsAny(level, changed))
      .flatMap((level) => [
        ...[-1, 0].map((offset) => compare(level, "<=", add(high, number(offset)))),
        compare(level, ">=", add(low, number(-1))),
      ]);
  });
}

/** A variable that is scaled often keeps its sign, and a running extreme stays beyond the variable that it follows. */
export function keptByUpdates(loop: Loop): Condition[] {
  return updatesOf(loop).flatMap((update) => {
    if (update.kind !== "assign") return [];
    const { value } = update;
    const own = variable(update.target);
    const isOwn = (part: Expression): boolean => print(part) === update.target;
    if (value.kind === "product") return value.factors.some(isOwn) ? compare(own, ">=", number(0)) : [];
    if (
      value.kind !== "call" ||
      (value.name !== "max" && value.name !== "min") ||
      !value.operands.some(isOwn)
    )
      return [];
    return value.operands
      .filter((operand) => operand.kind === "variable" && !isOwn(operand))
      .map((operand) => compare(own, value.name === "max" ? ">=" : "<=", operand));
  });
}

/** What is wanted of a loop's limit at its end may be true of its counter all along: `r == 2^n` gives `r == 2^i`. */
export function partway(goal: Condition, loop: Loop): Condition[] {
  const changed = changedBy(loop);
  return comparisonsIn(loop.guard).flatMap(({ left, right }) =>
    [
      [left, right],
      [right, left],
    ].flatMap(([limit, counter]) =>
      limit!.kind === "variable" && !changed.has(limit!.name) && mentions(goal, limit!.name)
        ? [0, 1, -1].map((offset) =>
            substitute(goal, new Map([[limit!.name, add(counter!, number(offset))]])),
          )
        : [],
    ),
  );
}

const MOST_VARIABLES = 6;
const MOST_STEPS = 2;

function firstValues(facts: readonly Condition[], changed: ReadonlySet<string>): Map<string, Expression> {
  const values = new Map<string, Expression>();
  for (const fact of facts) {
    if (fact.kind !== "comparison" || fact.relation !== "==" || fact.left.kind !== "variable") continue;
    if (changed.has(fact.left.name) && !mentionsAny(fact.right, changed))
      values.set(fact.left.name, fact.right);
  }
  return values;
}

/** Some of the numbers other than 0 that the loop adds to a variable. */
function stepsOf(name: string, loop: Loop): Q.Rational[] {
  return updatesOf(loop)
    .flatMap((update) => (update.target === name ? (extremesOf(update, 1) ?? []) : []))
    .flatMap((value) => {
      const shift = polynomialOf(subtract(value, variable(name)));
      return (shift && shift.size > 0 && P.constantOf(shift)) || [];
    })
    .slice(0, MOST_STEPS);
}

function withSides(goal: Condition): Condition[] {
  if (goal.kind !== "comparison" || goal.relation !== "!=") return [goal];
  return [goal, { ...goal, relation: "<" }, { ...goal, relation: ">" }];
}
