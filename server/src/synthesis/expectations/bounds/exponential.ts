/**
 * Guesses exponential upper bounds on probabilities, which no polynomial can follow. With f >= 0 a test of the
 * post and g > 0 a test of the guard, θ^f * ρ^g is a super-invariant if no iteration raises its mean. This is
 * Chernoff's bound for a loop that counts down, and Lundberg's for a walk that drifts away from its exit.
 * The logarithms of the bases that pass form a convex set, so the best of the family is found by bisection.
 */
import { linearDifference } from "../../../algebra/comparison";
import { conjunctsOf, not } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { valueAt } from "../../../algebra/polynomial";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import type { Node } from "../../../algebra/traverse";
import type { Random } from "../../../core/random";
import { isIntegerType } from "../../../core/variables";
import { shapeOf } from "../../../provers/arithmetic/formula";
import { distanceOf, isInequality } from "../distances";
import { sampleStates } from "../simulation/sample-states";
import { stepFrom } from "../../../program/successors";
import { runningSpace, type LoopTask } from "../task";

export interface ExponentialGuess {
  /** For the states where the guard holds. */
  readonly value: Expression;
  /** Its natural logarithm at the entry state. */
  readonly logarithm: number;
}

/** For each sampled state, the outcomes of one iteration. */
type Moves = readonly (readonly { readonly chance: number; readonly f: number; readonly g: number }[])[];

const STATES = 8;
const MOST_SUCCESSORS = 256;
const STEEPEST = 8;
const TOLERANCE = 1e-12;

/** Those that are below the post's largest value at the entry state, the smallest first. */
export function exponentialGuesses(task: LoopTask, entry: Valuation, random: Random): ExponentialGuess[] {
  const { variables, loop, post } = task;
  const space = runningSpace(task, 20);
  const steps = sampleStates(space, STATES, random).map((state) => ({
    state,
    step: stepFrom(loop.body, state, MOST_SUCCESSORS),
  }));
  const height = heightOf(post);
  if (!height || steps.length === 0 || steps.some(({ step }) => !step)) return [];
  const at = (form: P.Polynomial, state: Valuation): number =>
    Q.toNumber(valueAt(form, (name) => state.get(name)!));
  const isInteger = (form: P.Polynomial): boolean =>
    Q.isInteger(P.content(form)) &&
    [...P.indeterminatesOf(form)].every((name) => isIntegerType(variables.get(name)!));
  const formsOf = (tests: readonly Node[]): P.Polynomial[] =>
    tests.flatMap((test) =>
      test.kind === "comparison" && isInequality(test) && linearDifference(test)
        ? [polynomialOf(distanceOf(test, variables))!]
        : [],
    );
  const goals = formsOf(comparisonsIn(post).map(not)).map(P.negate);
  const distances = formsOf(conjunctsOf(loop.guard));
  const pairs = [
    ...[...distances, ...goals.map(P.negate)].map((g) => [P.ZERO, g] as const),
    ...goals.flatMap((f) =>
      distances.filter((g) => shapeOf(g).key !== shapeOf(f).key).map((g) => [f, g] as const),
    ),
  ];
  const guesses = pairs.flatMap(([f, g]) => {
    const moves: Moves = steps.map(({ state, step }) =>
      step!.successors.map((next) => ({
        chance: Q.toNumber(next.probability),
        f: at(f, next.state) - at(f, state),
        g: at(g, next.state) - at(g, state),
      })),
    );
    const overshoot = Math.max(
      0,
      Math.ceil(Math.max(...moves.flat().map((move) => -move.g))) - Number(isInteger(g)),
    );
    const shiftedFor = (rho: number): P.Polynomial => (rho > 1 ? P.add(g, P.constant(Q.of(overshoot))) : g);
    const logarithmFor = (theta: number, rho: number | undefined): number =>
      rho ? at(f, entry) * Math.log(theta) + at(shiftedFor(rho), entry) * Math.log(rho) : Infinity;
    const bestFor = (tilt: number): number => logarithmFor(Math.exp(tilt), leastBase(moves, Math.exp(tilt)));
    const tilt = f.size === 0 ? 0 : bisect(0, STEEPEST, 20, (own) => bestFor(own * 1.001) < bestFor(own));
    const theta = Q.simplestNear(Math.exp(0.98 * tilt), Math.expm1(tilt) / 50);
    const least = leastBase(moves, Q.toNumber(theta));
    if (!least) return [];
    // The higher its power will be, the nearer to the least base its short fraction must lie.
    const most = least * (1 + 0.02 / Math.max(1, at(g, entry)));
    const rho = Q.simplestBetween(Q.fromNumber(least * (1 - 1e-9)), Q.fromNumber(most));
    const logarithm = logarithmFor(Q.toNumber(theta), Q.toNumber(rho));
    if (logarithm >= 0 || growthOf(moves, Q.toNumber(theta), Math.log(Q.toNumber(rho))) > 1 + TOLERANCE)
      return [];
    const value = E.multiply(
      E.number(height),
      E.power(E.number(theta), expressionOf(f)),
      E.power(E.number(rho), expressionOf(shiftedFor(Q.toNumber(rho)))),
    );
    return [{ value, logarithm: logarithm + Math.log(Q.toNumber(height)) }];
  });
  return guesses.sort((a, b) => a.logarithm - b.logarithm);
}

/** A bound on a post that is a sum of numbers times brackets. */
function heightOf(post: Expression): Q.Rational | undefined {
  const weights = E.termsOf(post).map((term) =>
    E.constantOf(E.product(E.factorsOf(term).filter(({ kind }) => kind !== "bracket"))),
  );
  if (!weights.every((weight) => weight !== undefined)) return undefined;
  const height = weights.filter((weight) => Q.sign(weight) > 0).reduce(Q.add, Q.ZERO);
  return Q.isZero(height) ? undefined : height;
}

/** The greatest factor by which one iteration multiplies the mean of θ^f * ρ^g. It is convex in log ρ. */
function growthOf(moves: Moves, theta: number, logarithm: number): number {
  const means = moves.map((outcomes) =>
    outcomes.reduce((total, { chance, f, g }) => total + chance * theta ** f * Math.exp(logarithm * g), 0),
  );
  return Math.max(...means);
}

/** The least ρ with which no mean rises. */
function leastBase(moves: Moves, theta: number): number | undefined {
  const logarithm = bisect(-STEEPEST, 4 * STEEPEST, 44, (own) => {
    const here = growthOf(moves, theta, own);
    return here > 1 && growthOf(moves, theta, own + 1e-7) < here;
  });
  return growthOf(moves, theta, logarithm) <= 1 + TOLERANCE ? Math.exp(logarithm) : undefined;
}

/** A point just past those that are too low. */
function bisect(low: number, high: number, steps: number, isTooLow: (point: number) => boolean): number {
  if (steps === 0) return high;
  const middle = (low + high) / 2;
  return isTooLow(middle)
    ? bisect(middle, high, steps - 1, isTooLow)
    : bisect(low, middle, steps - 1, isTooLow);
}
