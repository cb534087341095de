/** The exact distribution of states after a statement without loops or continuous draws. */
import type { Condition } from "../algebra/condition";
import { holds, rationalValue, type Valuation } from "../algebra/evaluate";
import { number, type Expression } from "../algebra/expression";
import * as Q from "../algebra/rational";
import type { Distribution, Statement } from "../core/program";
import { outcomesOf } from "./distributions/table";
import { stateKey } from "./states";

export interface Successor {
  readonly state: Valuation;
  /** Positive. */
  readonly probability: Q.Rational;
}

export interface Step {
  /** Each state comes once. */
  readonly successors: readonly Successor[];
  /** The expected sum of the `tick` costs. */
  readonly cost: Q.Rational;
}

/**
 * One exact step, or nothing where a run meets a loop, a continuous draw, a value that is undefined or
 * irrational, or a bad probability, or where there are more than `most` states at once.
 */
export function stepFrom(statement: Statement, state: Valuation, most = 4096): Step | undefined {
  const walk = { cost: Q.ZERO, most };
  try {
    return { successors: advance(statement, [{ state, probability: Q.ONE }], walk), cost: walk.cost };
  } catch (error) {
    if (error === NOT_ENUMERABLE) return undefined;
    throw error;
  }
}

/** Each state once, with the sum of its probabilities. */
export function merged(successors: readonly Successor[]): readonly Successor[] {
  if (successors.length < 2) return successors;
  const byState = new Map<string, Successor>();
  for (const { state, probability } of successors) {
    const key = stateKey(state);
    byState.set(key, { state, probability: Q.add(probability, byState.get(key)?.probability ?? Q.ZERO) });
  }
  return [...byState.values()];
}

const NOT_ENUMERABLE = new Error("the successors cannot be listed");

interface Walk {
  cost: Q.Rational;
  readonly most: number;
}

function advance(statement: Statement, from: readonly Successor[], walk: Walk): readonly Successor[] {
  if (from.length === 0) return from;
  switch (statement.kind) {
    case "sequence":
      return statement.statements.reduce((reached, part) => advance(part, reached, walk), from);
    case "assign":
      return merge(
        from.map((start) => assigned(start, statement.target, valueAt(statement.value, start.state))),
        walk,
      );
    case "draw":
      return merge(
        from.flatMap((start) =>
          outcomesAt(statement.distribution, start.state, walk.most / from.length).flatMap(
            ([value, chance]) => weighted(assigned(start, statement.target, value), chance),
          ),
        ),
        walk,
      );
    case "tick":
      for (const { state, probability } of from) {
        walk.cost = Q.add(walk.cost, Q.multiply(probability, valueAt(statement.cost, state)));
      }
      return from;
    case "choice":
      return branch(
        from,
        (state) => valueAt(statement.probability, state),
        statement.left,
        statement.right,
        walk,
      );
    case "if":
      return branch(
        from,
        (state) => indicator(statement.condition, state),
        statement.consequent,
        statement.alternative,
        walk,
      );
    case "while":
      throw NOT_ENUMERABLE;
  }
}

function branch(
  from: readonly Successor[],
  chanceAt: (state: Valuation) => Q.Rational,
  left: Statement,
  right: Statement,
  walk: Walk,
): readonly Successor[] {
  const chances = from.map(({ state }) => chanceAt(state));
  const goLeft = from.flatMap((start, index) => weighted(start, chances[index]!));
  const goRight = from.flatMap((start, index) => weighted(start, Q.subtract(Q.ONE, chances[index]!)));
  return merge([...advance(left, goLeft, walk), ...advance(right, goRight, walk)], walk);
}

function outcomesAt(
  distribution: Distribution,
  state: Valuation,
  most: number,
): [value: Q.Rational, chance: Q.Rational][] {
  const parameters = (): Expression[] => distribution.parameters.map((own) => number(valueAt(own, state)));
  const outcomes =
    outcomesOf(distribution, 0) ?? outcomesOf({ ...distribution, parameters: parameters() }, 16 * most);
  const chances = outcomes?.map(({ probability }) => valueAt(probability, state));
  if (!outcomes || !chances || !Q.equals(chances.reduce(Q.add), Q.ONE)) throw NOT_ENUMERABLE;
  return outcomes.flatMap(({ value }, index) =>
    Q.isZero(chances[index]!) ? [] : [[valueAt(value, state), chances[index]!] as [Q.Rational, Q.Rational]],
  );
}

function assigned({ state, probability }: Successor, target: string, value: Q.Rational): Successor {
  return { state: new Map(state).set(target, value), probability };
}

function weighted({ state, probability }: Successor, chance: Q.Rational): Successor[] {
  if (Q.sign(chance) < 0) throw NOT_ENUMERABLE;
  return Q.isZero(chance) ? [] : [{ state, probability: Q.multiply(probability, chance) }];
}

function merge(successors: readonly Successor[], walk: Walk): readonly Successor[] {
  const distinct = merged(successors);
  if (distinct.length > Math.max(1, walk.most)) throw NOT_ENUMERABLE;
  return distinct;
}

function valueAt(expression: Expression, state: Valuation): Q.Rational {
  const value = rationalValue(expression, state);
  if (!value) throw NOT_ENUMERABLE;
  return value;
}

function indicator(condition: Condition, state: Valuation): Q.Rational {
  const outcome = holds(condition, state);
  if (outcome === undefined) throw NOT_ENUMERABLE;
  return outcome ? Q.ONE : Q.ZERO;
}
