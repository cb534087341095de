/** Guesses which variables have only a few values at a loop's head, one variable at a time. */
import { conjunctsOf, isTruth, not, type Condition } from "../../../algebra/condition";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import { number, subtract, ZERO, type Expression } from "../../../algebra/expression";
import { indeterminatesOf, linearIn, scale } from "../../../algebra/polynomial";
import { distinct, mentionsAny } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute, variablesOf } from "../../../algebra/traverse";
import type { Cut, ExpectationProblem } from "../../../core/problem";
import { changedBy, partsOf, sequence, type Statement } from "../../../core/program";
import { Random } from "../../../core/random";
import type { FiniteValues } from "../../../kernel/recurrence/moments";
import { outcomesOf } from "../../../program/distributions/table";
import { sliceOf } from "../../../program/slice";
import { toVector } from "../../../program/states";
import { samplesOf } from "../rules/establish";
import { compileRun } from "../simulation/compile-run";

const MOST_VALUES = 24;

/** `p3 = 1 - p1 - p2`, from the equations that the initial states put on variables that never change. */
export function solvedParameters(initial: Condition, changed: ReadonlySet<string>): FiniteValues {
  const solved = new Map<string, Expression[]>();
  for (const part of conjunctsOf(initial)) {
    if (part.kind !== "comparison" || part.relation !== "==" || mentionsAny(part, changed)) continue;
    const gap = polynomialOf(subtract(part.left, part.right));
    const name = gap && [...indeterminatesOf(gap)].findLast((own) => !solved.has(own) && linearIn(gap, own));
    const line = name && linearIn(gap, name);
    if (line) solved.set(name, [expressionOf(scale(line.rest, Q.negate(Q.reciprocal(line.slope))))]);
  }
  return solved;
}

/** It follows only the statements that the needed variables depend on. */
export function finiteValues({ prefix, loop }: Cut, needed: Set<string>): FiniteValues {
  const body = sliceOf(loop.body, needed, "none").statement;
  const changed = new Set([...changedBy(prefix), ...changedBy(loop)]);
  const valuesOf = (value: Expression, known: FiniteValues): Expression[] | undefined => {
    let values = [value];
    for (const name of [...variablesOf(value)].filter((own) => changed.has(own))) {
      const list = known.get(name);
      if (!list || list.length * values.length > 10 * MOST_VALUES) return undefined;
      values = distinct(values.flatMap((own) => list.map((at) => substitute(own, new Map([[name, at]])))));
    }
    return values;
  };
  const after = (statement: Statement, known: FiniteValues): FiniteValues => {
    if (statement.kind === "sequence")
      return statement.statements.reduce((at, part) => after(part, at), known);
    if (statement.kind === "if") {
      const { condition, consequent, alternative } = statement;
      return joined(
        after(consequent, given(condition, known)),
        after(alternative, given(not(condition), known)),
      );
    }
    if (!("target" in statement)) {
      const parts = partsOf(statement).map((part) => after(part, known));
      return parts.length > 0 ? parts.reduce(joined) : known;
    }
    const outcomes =
      statement.kind === "draw"
        ? outcomesOf(statement.distribution, MOST_VALUES)
        : "value" in statement && [statement];
    const lists = (outcomes || undefined)?.map(({ value }) => valuesOf(value, known));
    const result = new Map(known);
    if (lists?.every((list) => list !== undefined))
      return result.set(statement.target, distinct(lists.flat()));
    result.delete(statement.target);
    return result;
  };
  const size = (known: FiniteValues): string => `${known.size} ${[...known.values()].flat().length}`;
  let known = after(sliceOf(prefix, needed, "none").statement, new Map());
  for (let before = ""; before !== size(known); known = joined(known, after(body, given(loop.guard, known))))
    before = size(known);
  return new Map([...known].filter(([, list]) => isUsable(list) && !mentionsAny(list[0]!, changed)));
}

/** The integers that simulated runs meet, for loops in which one variable's values depend on another's. */
export function observedValues({
  variables,
  initial,
  cut,
}: ExpectationProblem & { readonly cut: Cut }): FiniteValues {
  const names = [...variables.keys()];
  const seen = names.map(() => new Set<number>());
  const random = new Random(1);
  const subject = {
    variables,
    program: sequence(cut.prefix, cut.loop),
    quantity: { kind: "wpe", post: ZERO },
  } as const;
  const run = compileRun(subject, random, (state) => state.forEach((value, slot) => seen[slot]!.add(value)));
  for (const state of samplesOf({ variables, condition: initial }))
    run(toVector(state, variables), OBSERVED_ITERATIONS).state.forEach((value, slot) =>
      seen[slot]!.add(value),
    );
  const changed = changedBy(cut.loop);
  return new Map(
    names.flatMap((name, slot) => {
      const values = [...seen[slot]!].sort((a, b) => a - b);
      const isFew = values.length > 0 && values.length <= MOST_VALUES && values.every(Number.isSafeInteger);
      return isFew && changed.has(name) ? [[name, values.map((value) => number(value))] as const] : [];
    }),
  );
}

const OBSERVED_ITERATIONS = 300;

/** Without the values that fail the condition whatever the other variables are. */
function given(condition: Condition, known: FiniteValues): FiniteValues {
  const result = new Map(known);
  for (const name of variablesOf(condition)) {
    const isPossible = (value: Expression): boolean =>
      !isTruth(substitute(condition, new Map([[name, value]])), false);
    if (known.has(name)) result.set(name, known.get(name)!.filter(isPossible));
  }
  return result;
}

function joined(first: FiniteValues, second: FiniteValues): FiniteValues {
  return new Map(
    [...first].flatMap(([name, list]) => {
      const other = second.get(name);
      const both = other === list ? list : other && distinct([...list, ...other]);
      return both && isUsable(both) ? [[name, both] as const] : [];
    }),
  );
}

function isUsable(list: readonly Expression[]): boolean {
  const isShort = (own: Expression): boolean => own.kind === "number" && Q.size(own.value) < 64;
  return list.length === 1 || (list.length <= MOST_VALUES && list.every(isShort));
}
