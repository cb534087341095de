/**
 * Guesses exponential upper bounds on probabilities, which no polynomial can follow. With f >= 0 a test of the
 * post and g > 0 a test of the guard, θ^f * ρ^g is a super-invariant if no iteration raises its mean. This is
 * Chernoff's bound for a loop that counts down, and Lundberg's for a walk that drifts away from its exit.
 */
import { linearDifference } from "../../../algebra/comparison";
import { conjunctsOf, type Condition } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { valueAt } from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import type { Random } from "../../../core/random";
import { isIntegerType } from "../../../core/variables";
import { shapeOf } from "../../../provers/arithmetic/formula";
import { sampleStates } from "../simulation/sample-states";
import { stepFrom } from "../simulation/successors";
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
/** The values of log θ to try. */
const TILTS = Array.from({ length: 48 }, (_, index) => STEEPEST * 0.85 ** index);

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
  const formOf = (test: Condition, isStrict: boolean): P.Polynomial[] => {
    if (test.kind !== "comparison" || !"<>".includes(test.relation[0]!)) return [];
    const difference = linearDifference(test);
    if (!difference) return [];
    const form = test.relation[0] === ">" ? difference : P.negate(difference);
    const shift = isInteger(form) ? Number(isStrict) - Number(test.relation.length === 1) : 0;
    return [P.add(form, P.constant(Q.of(shift)))];
  };
  const goals = nodesOf(post).flatMap((node) => (node.kind === "comparison" ? formOf(node, false) : []));
  const distances = conjunctsOf(loop.guard).flatMap((test) => formOf(test, true));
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
    const tries = (f.size === 0 ? [0] : TILTS).flatMap((tilt) => {
      const theta = Q.simplestNear(Math.exp(tilt), Math.expm1(tilt) / 20);
      const rho = leastBase(moves, Q.toNumber(theta), Math.max(1, at(g, entry)));
      if (!rho) return [];
      const distance = Q.compare(rho, Q.ONE) > 0 ? P.add(g, P.constant(Q.of(overshoot))) : g;
      const logarithm =
        at(f, entry) * Math.log(Q.toNumber(theta)) + at(distance, entry) * Math.log(Q.toNumber(rho));
      return [{ theta, rho, distance, logarithm }];
    });
    const [best] = tries.sort((a, b) => a.logarithm - b.logarithm);
    if (!best || best.logarithm >= 0) return [];
    const value = E.multiply(
      E.number(height),
      E.power(E.number(best.theta), expressionOf(f)),
      E.power(E.number(best.rho), expressionOf(best.distance)),
    );
    return [{ value, logarithm: best.logarithm + Math.log(Q.toNumber(height)) }];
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

/** A short fraction near the least ρ with which no mean rises. The higher its power will be, the nearer it is. */
function leastBase(moves: Moves, theta: number, power: number): Q.Rational | undefined {
  const growth = (logarithm: number): number =>
    Math.max(
      ...moves.map((outcomes) =>
        outcomes.reduce(
          (total, { chance, f, g }) => total + chance * theta ** f * Math.exp(logarithm * g),
          0,
        ),
      ),
    );
  // The growth is convex in log ρ, so each step can tell on which side the least value that passes lies.
  let [low, high] = [-STEEPEST, 4 * STEEPEST];
  for (let step = 0; step < 44; step++) {
    const middle = (low + high) / 2;
    const here = growth(middle);
    if (here > 1 && growth(middle + 1e-7) < here) low = middle;
    else high = middle;
  }
  const least = Math.exp(high);
  const rho = Q.simplestBetween(Q.fromNumber(least * (1 - 1e-9)), Q.fromNumber(least * (1 + 0.02 / power)));
  return growth(Math.log(Q.toNumber(rho))) <= 1 + TOLERANCE ? rho : undefined;
}
