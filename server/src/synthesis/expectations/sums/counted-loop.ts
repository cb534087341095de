/** A loop seen as a counter that runs down to 0, and data. */
import { cancelled, coefficientsOf } from "../../../algebra/calculus/integrand";
import { entryOf } from "../../../algebra/collections";
import {
  all,
  and,
  compare,
  conjunctsOf,
  TRUE,
  type Comparison,
  type Condition,
} from "../../../algebra/condition";
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { print } from "../../../algebra/print";
import { mentions, mentionsAny, namesIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf, substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import {
  allOperandsOf,
  changedBy,
  partsOf,
  withParts,
  type Loop,
  type Statement,
} from "../../../core/program";
import { Random } from "../../../core/random";
import type { Variables } from "../../../core/variables";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { neverMoves, updatesOf } from "../../../program/form/changes";
import { isIntegerValued } from "../../../program/form/evident";
import { pinnedValues } from "../../../program/states";
import { decideByArithmetic } from "../../../provers/arithmetic/decide";
import { distanceOf } from "../distances";
import { sampleAtScales } from "../simulation/sample-states";
import type { LoopTask } from "../task";
import { INDEX, K } from "./field";

export interface Counter {
  readonly name: string;
  /** The conjunct of the guard that limits it. */
  readonly test: Condition;
  /** How many more moves it has. The index of a recurrence stands for this. */
  readonly left: Expression;
  /** The counter in terms of the index. */
  readonly value: Expression;
  readonly alwaysMoves: boolean;
}

export interface CountedLoop {
  readonly task: LoopTask;
  readonly context: Context;
  readonly counter?: Counter;
  /** The rest of the guard. */
  readonly goesOn: Condition;
  /** The other variables that change. */
  readonly data: ReadonlySet<string>;
  /** The index, and a name for what a sum of data keeps as the counter moves. */
  readonly madeUp: ReadonlySet<string>;
  readonly variables: Variables;
  /** Some variables of a running state in terms of those names, and the reverse. */
  readonly values: ReadonlyMap<string, Expression>;
  readonly meanings: ReadonlyMap<string, Expression>;
  /** Running states where a condition holds. Both may mention the made-up names. */
  readonly statesWhere: (condition: Condition) => Valuation[];
  /** Whether a condition is proved for all running states, or for those where another holds. */
  readonly isSure: (goal: Condition, where?: Condition) => boolean;
}

/** An integer that a conjunct of the guard limits, and that moves only towards its limit. */
export function counterOf(loop: Loop, variables: Variables): Counter | undefined {
  const changed = changedBy(loop);
  for (const test of conjunctsOf(loop.guard)) {
    const [name, ...others] = [...namesIn(test)].filter((own) => changed.has(own));
    if (!name || others.length > 0 || test.kind !== "comparison" || variables.get(name) === "bool") continue;
    const relations =
      test.relation === "!=" ? (["<", ">"] as const) : test.relation === "==" ? [] : [test.relation];
    for (const relation of relations) {
      const left = simplify(distanceOf({ ...test, relation } as Comparison, variables));
      const [offset, slope] = coefficientsOf(left, name, 1) ?? [];
      const side = slope && ({ "1": 1, "-1": -1 } as const)[print(slope)];
      if (!side || !isIntegerValued(left, variables) || !neverMoves(loop.body, name, side, variables))
        continue;
      const [update, ...more] = updatesOf(loop.body).filter(({ target }) => target === name);
      const step = update?.kind === "assign" && print(simplify(E.subtract(E.variable(name), update.value)));
      const isTop =
        loop.body === update || (loop.body.kind === "sequence" && partsOf(loop.body).includes(update!));
      const value = simplify(E.multiply(slope, E.subtract(K, offset!)));
      return { name, test, left, value, alwaysMoves: more.length === 0 && isTop && step === String(side) };
    }
  }
  return undefined;
}

const KEPT = "'kept";
const JUMPED = "'jumped";

/** A `break` sets the counter to its limit. For a post that does not read the counter, a flag does the same. */
function withJumpsAsFlag(task: LoopTask): LoopTask {
  const { loop, post } = task;
  const changed = changedBy(loop);
  const isJump = (part: Statement): boolean =>
    part.kind === "assign" &&
    task.variables.get(part.target) !== "bool" &&
    mentions(loop.guard, part.target) &&
    !mentions(post, part.target) &&
    !mentionsAny(part.value, changed);
  if (!updatesOf(loop).some(isJump)) return task;
  const flagged = (part: Statement): Statement =>
    part.kind === "assign" && isJump(part)
      ? { ...part, target: JUMPED, value: E.ONE }
      : withParts(part, flagged);
  const variables = new Map(task.variables).set(JUMPED, "bool");
  const guard = and(loop.guard, compare(E.variable(JUMPED), "==", E.ZERO));
  return {
    ...task,
    variables,
    setting: { ...task.setting, variables },
    loop: { ...loop, guard, body: flagged(loop.body) },
  };
}

/** Nothing for a loop that has no counter, and is not ended by flags alone either. */
export function countedLoop(given: LoopTask, context: Context): CountedLoop | undefined {
  const task = withJumpsAsFlag(given);
  const { loop, support } = task;
  const counter = counterOf(loop, task.variables);
  const data = new Set([...changedBy(loop)].filter((name) => name !== counter?.name));
  if (
    !counter &&
    [...namesIn(loop.guard)].some((name) => data.has(name) && task.variables.get(name) !== "bool")
  )
    return undefined;
  const running = and(support, loop.guard);
  const values = new Map([...pinnedValues(running)].filter(([name]) => data.has(name)));
  const meanings = new Map<string, Expression>();
  if (counter) {
    values.set(counter.name, counter.value);
    meanings.set(INDEX, counter.left);
    const kept = keptDivisor(task, counter, data);
    if (kept) values.set(kept.name, substitute(kept.value, values));
    if (kept) meanings.set(KEPT, kept.meaning);
  }
  const variables = new Map(task.variables);
  for (const [name, meaning] of meanings)
    variables.set(name, isIntegerValued(meaning, task.variables) ? "int" : "real");
  const samples = new Map<string, Valuation[]>();
  const statesWhere = (condition: Condition): Valuation[] =>
    entryOf(samples, print(condition), () => {
      const region = { variables: task.variables, condition: and(running, substitute(condition, meanings)) };
      return sampleAtScales(region, [3, 12], 8, new Random(1)).map(
        (state) =>
          new Map([
            ...state,
            ...[...meanings].map(
              ([name, meaning]) => [name, rationalValue(meaning, state) ?? Q.ZERO] as const,
            ),
          ]),
      );
    });
  const verdicts = new Map<string, boolean>();
  const isSure = (goal: Condition, where = TRUE): boolean =>
    entryOf(verdicts, `${print(goal)} where ${print(where)}`, () => {
      if (statesWhere(where).some((state) => holds(goal, state) === false)) return false;
      const claim = {
        variables: task.variables,
        assumption: and(running, substitute(where, meanings)),
        goal: substitute(goal, meanings),
      };
      return decideByArithmetic(claim, context, "quick").kind === "valid";
    });
  const goesOn = all(conjunctsOf(loop.guard).filter((test) => test !== counter?.test));
  return {
    task,
    context,
    counter,
    goesOn,
    data,
    madeUp: new Set(meanings.keys()),
    variables,
    values,
    meanings,
    statesWhere,
    isSure,
  };
}

/** A divisor such as the number of balls in an urn, which grows in step with the counter, replaces one of its variables. */
function keptDivisor(
  { loop, variables }: LoopTask,
  counter: Counter,
  data: ReadonlySet<string>,
): { name: string; value: Expression; meaning: Expression } | undefined {
  const ranges = updatesOf(loop.body).flatMap((update) =>
    update.kind === "draw" ? update.distribution.parameters.slice(-1) : [],
  );
  const divisors = nodesOf(...allOperandsOf(loop.body)).flatMap((node) =>
    node.kind === "quotient" ? [node.divisor] : [],
  );
  for (const divisor of [...divisors, ...ranges].filter((own) => mentionsAny(own, data))) {
    const polynomial = polynomialOf(divisor);
    const name =
      polynomial &&
      [...P.indeterminatesOf(polynomial)].findLast((own) => data.has(own) && P.linearIn(polynomial, own));
    const after =
      name && P.degree(polynomial) === 1 && preExpectation(loop.body, divisor, { variables, cost: "none" });
    const drift = after && polynomialOf(cancelled(E.subtract(after, divisor)));
    if (!drift || [...P.indeterminatesOf(drift)].some((own) => data.has(own) || own === counter.name))
      continue;
    const meaning = simplify(E.add(divisor, E.multiply(expressionOf(drift), counter.left)));
    const [rest, slope] = coefficientsOf(meaning, name, 1)!;
    return { name, meaning, value: E.divide(E.subtract(E.variable(KEPT), rest!), slope!) };
  }
  return undefined;
}
