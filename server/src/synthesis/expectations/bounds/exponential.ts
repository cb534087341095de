/**
 * Guesses exponential upper bounds on probabilities, which no polynomial can follow. With f >= 0 a test of the
 * post and g > 0 a test of the guard, θ^f * ρ^g is a super-invariant if no iteration raises its mean. This is
 * Chernoff's bound for a loop that counts down, and Lundberg's for a walk that drifts away from its exit.
 * The logarithms of the bases that pass form a convex set, so the best of the family is found by bisection.
 */
import { linearDifference } from "../../../algebra/comparison";
import { compileExpression } from "../../../algebra/compile";
import { conjunctsOf, not } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import { valueAt } from "../../../algebra/polynomial";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { substitute, type Node } from "../../../algebra/traverse";
import { SKIP, statementsOf, withParts, type Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import { isIntegerType, type Variables } from "../../../core/variables";
import { preExpectation } from "../../../kernel/calculus/pre-expectation";
import { toVector } from "../../../program/states";
import { shapeOf } from "../../../provers/arithmetic/formula";
import { distanceOf, isInequality } from "../distances";
import { sampleAtScales } from "../simulation/sample-states";
import { stepFrom, type Step } from "../../../program/successors";
import { runningSpace, type LoopTask } from "../task";
import { whileRunning } from "./template";

export interface ExponentialGuess {
  readonly invariant: Expression;
  /** Its natural logarithm at the entry state. */
  readonly logarithm: number;
}

/** What one iteration does to a pair of tests. */
interface Motion {
  /** The greatest factor by which it multiplies the mean of θ^f * ρ^g, from the logarithms. It is convex in each. */
  readonly growth: (tilt: number, slope: number) => number;
  /** The most by which g falls, where its steps are listed. */
  readonly fall: number;
}

const STATES = 8;
const MOST_SUCCESSORS = 256;
const STEEPEST = 8;
const TOLERANCE = 1e-12;

/** Those that are below the post's largest value at the entry state, the smallest first. */
export function exponentialGuesses(task: LoopTask, entry: Valuation, random: Random): ExponentialGuess[] {
  const { variables, loop, post, cost } = task;
  // A drift that grows is weakest at the smallest states.
  const states = sampleAtScales(runningSpace(task, 1), [1, 20], STATES, random);
  const asserted = statementsOf(loop.body).flatMap((part) =>
    part.kind === "assert" && cost === "failures" ? conjunctsOf(part.condition) : [],
  );
  const height = heightOf(asserted.length > 0 ? E.ONE : post);
  if (!height || states.length === 0) return [];
  const body = withoutAssertions(loop.body);
  const steps = states.map((state) => stepFrom(body, state, MOST_SUCCESSORS));
  const isListed = steps.every((step) => step !== undefined);
  const isInteger = (form: P.Polynomial): boolean =>
    Q.isInteger(P.content(form)) &&
    [...P.indeterminatesOf(form)].every((name) => isIntegerType(variables.get(name)!));
  const formsOf = (tests: readonly Node[]): P.Polynomial[] =>
    tests.flatMap((test) =>
      test.kind === "comparison" && isInequality(test) && linearDifference(test)
        ? [polynomialOf(distanceOf(test, variables))!]
        : [],
    );
  const goals = formsOf([...comparisonsIn(post).map(not), ...asserted]).map(P.negate);
  const distances = formsOf(conjunctsOf(loop.guard));
  const pairs = [
    ...[...distances, ...goals.map(P.negate)].map((g) => [P.ZERO, g] as const),
    ...goals.flatMap((f) =>
      distances
        .filter((g) => shapeOf(g).key !== shapeOf(f).key)
        // An assertion on a count fails in the iteration that starts one short of its limit.
        .map((g) => [asserted.length > 0 ? P.add(f, P.ONE) : f, g] as const),
    ),
  ];
  const guesses = pairs.flatMap(([f, g]) => {
    const motion = isListed
      ? listedMotion(states, steps, f, g)
      : integratedMotion(states, body, variables, f, g);
    if (!motion) return [];
    const overshoot = Math.max(0, Math.ceil(motion.fall) - Number(isInteger(g)));
    const shiftedFor = (rho: number): P.Polynomial => (rho > 1 ? P.add(g, P.constant(Q.of(overshoot))) : g);
    const logarithmFor = (theta: number, rho: number | undefined): number =>
      rho ? at(f, entry) * Math.log(theta) + at(shiftedFor(rho), entry) * Math.log(rho) : Infinity;
    const bestFor = (tilt: number): number => logarithmFor(Math.exp(tilt), leastBase(motion, tilt));
    const tilt = f.size === 0 ? 0 : bisect(0, STEEPEST, 20, (own) => bestFor(own * 1.001) < bestFor(own));
    const theta = Q.simplestNear(Math.exp(0.98 * tilt), Math.expm1(tilt) / 50);
    const least = leastBase(motion, Math.log(Q.toNumber(theta)));
    if (!least) return [];
    // The higher its power will be, the nearer to the least base its short fraction must lie.
    const most = least * (1 + 0.02 / Math.max(1, Math.abs(at(g, entry))));
    const rho = Q.simplestBetween(Q.fromNumber(least * (1 + (isListed ? -1e-9 : 1e-9))), Q.fromNumber(most));
    const logarithm = logarithmFor(Q.toNumber(theta), Q.toNumber(rho));
    if (
      logarithm >= 0 ||
      motion.growth(Math.log(Q.toNumber(theta)), Math.log(Q.toNumber(rho))) > 1 + TOLERANCE
    )
      return [];
    const value = E.multiply(
      E.number(height),
      E.power(E.number(theta), expressionOf(f)),
      E.power(E.number(rho), expressionOf(shiftedFor(Q.toNumber(rho)))),
    );
    // Under a bracket, the mean over a draw that is not listed has terms that no prover can compare.
    const invariant = isListed ? whileRunning(task, value) : value;
    return [{ invariant, logarithm: logarithm + Math.log(Q.toNumber(height)) }];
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

function withoutAssertions(statement: Statement): Statement {
  return statement.kind === "assert" ? SKIP : withParts(statement, withoutAssertions);
}

function at(form: P.Polynomial, state: Valuation): number {
  return Q.toNumber(valueAt(form, (name) => state.get(name)!));
}

function listedMotion(
  states: readonly Valuation[],
  steps: readonly Step[],
  f: P.Polynomial,
  g: P.Polynomial,
): Motion {
  const moves = steps.map(({ successors }, index) =>
    successors.map(({ probability, state }) => ({
      chance: Q.toNumber(probability),
      f: at(f, state) - at(f, states[index]!),
      g: at(g, state) - at(g, states[index]!),
    })),
  );
  const growth: Motion["growth"] = (tilt, slope) =>
    Math.max(
      ...moves.map((own) =>
        own.reduce((total, move) => total + move.chance * Math.exp(tilt * move.f + slope * move.g), 0),
      ),
    );
  return { growth, fall: Math.max(...moves.flat().map((move) => -move.g)) };
}

/** By the moment generating function of the steps. */
function integratedMotion(
  states: readonly Valuation[],
  body: Statement,
  variables: Variables,
  f: P.Polynomial,
  g: P.Polynomial,
): Motion | undefined {
  const added = ["'tilt", "'slope", "'start"];
  const [a, b, start] = added.map(E.variable) as [Expression, Expression, Expression];
  const types = new Map([...variables, ...added.map((name) => [name, "real"] as const)]);
  const exponent = E.add(E.multiply(a, expressionOf(f)), E.multiply(b, expressionOf(g)));
  const mean = preExpectation(body, E.call("exp", [E.subtract(exponent, start)]), {
    variables: types,
    cost: "none",
  });
  if (!mean) return undefined;
  const meanAt = compileExpression(simplify(substitute(mean, new Map([["'start", exponent]]))), [
    ...types.keys(),
  ]);
  const points = states.map((state) => toVector(state, variables));
  const growth: Motion["growth"] = (tilt, slope) =>
    Math.max(...points.map((point) => meanAt([...point, tilt, slope, 0]) || Infinity));
  return { growth, fall: 0 };
}

/** The least ρ with which no mean rises. */
function leastBase({ growth }: Motion, tilt: number): number | undefined {
  const logarithm = bisect(-STEEPEST, 4 * STEEPEST, 44, (own) => {
    const here = growth(tilt, own);
    return here > 1 && (here < Infinity ? growth(tilt, own + 1e-7) < here : own < 0);
  });
  return growth(tilt, logarithm) <= 1 + TOLERANCE ? Math.exp(logarithm) : undefined;
}

/** A point just past those that are too low. */
function bisect(low: number, high: number, steps: number, isTooLow: (point: number) => boolean): number {
  if (steps === 0) return high;
  const middle = (low + high) / 2;
  return isTooLow(middle)
    ? bisect(middle, high, steps - 1, isTooLow)
    : bisect(low, middle, steps - 1, isTooLow);
}
