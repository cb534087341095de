/** Follows all runs from one state exactly, for a limited number of steps. */
import { holds, rationalValue, type Valuation } from "../../../algebra/evaluate";
import type { Condition } from "../../../algebra/condition";
import * as Q from "../../../algebra/rational";
import type { ExpectationProblem } from "../../../core/problem";
import { loopsOf, type Statement } from "../../../core/program";
import { merged, stepFrom, type Successor } from "../../../program/successors";

/** A step on longer numbers counts as several. */
const BITS_PER_STEP = 128;

export interface Unrolling {
  /** The cost so far, and the post of the runs that have ended. */
  readonly value: Q.Rational;
  /** Whether every run has ended, so that this is the true value. */
  readonly isComplete: boolean;
}

/** Gives nothing where a step cannot be listed. Each loop is left after `rounds` iterations, or when `steps` are spent. */
export function unroll(
  { program, quantity }: ExpectationProblem,
  state: Valuation,
  rounds: number,
  steps: number,
): Unrolling | undefined {
  const counts = quantity.kind === "ert" ? quantity.counts : undefined;
  let value = Q.ZERO;
  let isComplete = true;
  let isListed = true;
  let stepsLeft = steps;
  const where = (condition: Condition, outcome: boolean, from: readonly Successor[]): Successor[] =>
    from.filter((start) => {
      const found = holds(condition, start.state);
      isListed &&= found !== undefined;
      return found === outcome;
    });
  const advance = (statement: Statement, from: readonly Successor[]): readonly Successor[] => {
    if (from.length === 0 || !isListed) return [];
    if (loopsOf(statement).length === 0) return merged(from.flatMap((start) => stepOnce(statement, start)));
    switch (statement.kind) {
      case "sequence":
        return statement.statements.reduce((reached, part) => advance(part, reached), from);
      case "if":
        return merged([
          ...advance(statement.consequent, where(statement.condition, true, from)),
          ...advance(statement.alternative, where(statement.condition, false, from)),
        ]);
      case "choice": {
        const share = (isLeft: boolean): Successor[] =>
          from.flatMap(({ state: own, probability }) => {
            const chance = rationalValue(statement.probability, own);
            isListed &&= chance !== undefined;
            const part = Q.multiply(
              probability,
              isLeft ? (chance ?? Q.ZERO) : Q.subtract(Q.ONE, chance ?? Q.ONE),
            );
            return Q.sign(part) > 0 ? [{ state: own, probability: part }] : [];
          });
        return merged([...advance(statement.left, share(true)), ...advance(statement.right, share(false))]);
      }
      case "while": {
        const ended: Successor[] = [];
        for (let current = from, round = 0; current.length > 0; round++) {
          ended.push(...where(statement.guard, false, current));
          const running = where(statement.guard, true, current);
          if (running.length > 0 && (round === rounds || stepsLeft <= 0)) {
            isComplete = false;
            break;
          }
          if (counts === "iterations")
            value = running.reduce((total, own) => Q.add(total, own.probability), value);
          current = advance(statement.body, running);
        }
        return merged(ended);
      }
      default:
        throw new Error("only compound statements hold loops");
    }
  };
  const stepOnce = (statement: Statement, start: Successor): Successor[] => {
    const step = isListed ? stepFrom(statement, start.state) : undefined;
    isListed = step !== undefined;
    if (!step) return [];
    const bits = [...start.state.values()].reduce(
      (most, own) => Math.max(most, Q.size(own)),
      Q.size(start.probability),
    );
    stepsLeft -= step.successors.length * Math.ceil(bits / BITS_PER_STEP) ** 2;
    if (counts === "ticks") value = Q.add(value, Q.multiply(start.probability, step.cost));
    return step.successors.map((next) => ({
      ...next,
      probability: Q.multiply(start.probability, next.probability),
    }));
  };
  const finals = advance(program, [{ state, probability: Q.ONE }]);
  for (const { state: last, probability } of finals) {
    const post = quantity.kind === "wpe" ? rationalValue(quantity.post, last) : Q.ZERO;
    if (!post) return undefined;
    value = Q.add(value, Q.multiply(probability, post));
  }
  return isListed ? { value, isComplete } : undefined;
}
