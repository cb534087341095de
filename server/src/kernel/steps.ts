/**
 * What one iteration does to a quantity, without solving inner loops. An inner loop may never end, and the
 * statements behind it may then be dead code, of which safety says nothing. So no value is taken from them
 * without a floor.
 */
import { all, and, compare, conjunctsOf, TRUE, type Condition } from "../algebra/condition";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import { simplify, simplifyWhere } from "../algebra/guarded-sum";
import { print } from "../algebra/print";
import { mentionsAny } from "../algebra/queries";
import { substitute } from "../algebra/traverse";
import type { Optimum } from "../core/problem";
import { changedBy, loopsOf } from "../core/program";
import { boundsOfTypes } from "../core/variables";
import { isNonNegative } from "../program/form/evident";
import { hasBoundedSteps } from "../program/form/ranges";
import { preExpectation, type LoopRequest } from "./calculus/pre-expectation";
import type { LoopView } from "./loop-view";
import { areConstant, type Limit } from "./magnitudes";
import { memoised } from "./memoised";
import { holdsAtEnd } from "./safety";
import { claimed, judged, type VerificationCondition } from "./verification-condition";

/** No program has this name. */
const BEFORE_NAME = "'before";
/** Stands in a post for the value that a quantity had when the iteration began. */
export const BEFORE = E.variable(BEFORE_NAME);

/** Claims that almost every iteration that ends does so where the goal holds. */
export function alwaysAfter(
  { loop, setting, running }: LoopView,
  goal: Condition,
  before: Expression,
  description: string,
): VerificationCondition[] {
  const values = new Map([[BEFORE_NAME, before]]);
  return holdsAtEnd(description, loop.body, { ...setting, assumption: TRUE }, goal).map(({ claim }) =>
    claimed(description, {
      variables: claim.variables,
      assumption: and(running.condition, substitute(claim.assumption, values)),
      goal: substitute(claim.goal, values),
    }),
  );
}

/** That a run which starts where the condition holds stays there. The view's support must have the condition. */
export function isKept(condition: Condition, view: LoopView): VerificationCondition[] {
  return mentionsAny(condition, changedBy(view.loop))
    ? alwaysAfter(view, condition, E.ZERO, `Each iteration keeps ${print(condition)}.`)
    : [];
}

/** That no iteration changes the quantity by more than a constant. */
export function stepsAreBounded(limit: Limit, quantity: Expression, view: LoopView): VerificationCondition[] {
  const statement = `One iteration changes ${print(quantity)} by`;
  if (limit === "by form")
    return [
      judged("bounded steps", `${statement} a bounded amount.`, hasBoundedSteps(quantity, view.ranges)),
    ];
  const goal = and(
    compare(quantity, "<=", E.add(BEFORE, limit)),
    compare(quantity, ">=", E.subtract(BEFORE, limit)),
  );
  return [
    ...areConstant(view.running, limit),
    ...alwaysAfter(view, goal, quantity, `${statement} at most ${print(limit)}.`),
  ];
}

/** Any constant would do. */
const FALL_OF_A_LOST_RUN = 1_000_000;

/** At most the mean fall of a quantity, where a run that stays in an inner loop counts as a fall by a constant. */
export function meanFall(view: LoopView, quantity: Expression): Expression | undefined {
  const rise = meanAfter(view, E.subtract(quantity, BEFORE), E.number(-FALL_OF_A_LOST_RUN));
  return rise && simplify(E.negate(withBefore(rise, quantity)));
}

/** At least the mean absolute or squared change of a quantity, and just that where the body has no loop and no adversary. */
export function meanChange(
  view: LoopView,
  quantity: Expression,
  measure: "absolute" | "squared",
): Expression | undefined {
  const change = E.subtract(quantity, BEFORE);
  const mean = meanAfter(view, measure === "absolute" ? E.call("abs", [change]) : E.power(change, 2), E.ZERO);
  return mean && simplify(withBefore(mean, quantity));
}

/**
 * The greatest or least mean, over adversaries, of a polynomial in a quantity's step and in `BEFORE`. A run that ends
 * inside the body counts as 0. Nothing where the body has a loop.
 */
export function meanOfStep(
  view: LoopView,
  quantity: Expression,
  polynomial: (step: Expression) => Expression,
  optimum: Optimum,
): Expression | undefined {
  return meanOfPost(view, polynomial(E.subtract(quantity, BEFORE)), quantity, optimum);
}

const meanOfPost = memoised(
  ({ loop, setting: { variables } }: LoopView, post: Expression, quantity: Expression, optimum: Optimum) => {
    const mean = preExpectation(loop.body, post, { variables, cost: "none", optimum });
    return mean && simplify(withBefore(mean, quantity));
  },
  (view, post, quantity, optimum) => [view, print(post), print(quantity), optimum],
);

/** A quantity, and the least fall of it that counts as progress. */
export interface Variant {
  readonly value: Expression;
  readonly stride: Expression;
}

const WORK = { firstStep: 100_000, lookahead: 8_000 };

/** At most the chance that within so many iterations the loop stops, or the variant falls by its stride. */
export const chanceOfProgress = memoised(progressWithin, (view, variant, iterations) => [
  view,
  iterations,
  variant && `${print(variant.value)} by ${print(variant.stride)}`,
]);

function progressWithin(
  view: LoopView,
  variant: Variant | undefined,
  iterations: number,
): Expression | undefined {
  const { loop, running, setting } = view;
  const inner = new Set(loopsOf(loop.body).flatMap((own) => [...changedBy(own)]));
  // The calculus holds only where the whole guard does.
  if (!Number.isInteger(iterations) || (iterations > 1 && mentionsAny(loop.guard, inner))) return undefined;
  const isStuck = and(
    all(conjunctsOf(loop.guard).filter((test) => !mentionsAny(test, inner))),
    variant ? compare(variant.value, ">", E.subtract(BEFORE, variant.stride)) : TRUE,
  );
  let stuck: Expression | undefined = E.ONE;
  for (let done = 0; stuck && done < iterations; done++) {
    const mostWork = done === 0 ? WORK.firstStep : WORK.lookahead;
    stuck = meanAfter(view, E.multiply(E.bracket(isStuck), stuck), E.ZERO, { ceiling: E.ONE, mostWork });
  }
  if (!stuck) return undefined;
  const known = and(running.condition, boundsOfTypes(setting.variables));
  return simplifyWhere(known, E.subtract(E.ONE, variant ? withBefore(stuck, variant.value) : stuck));
}

function withBefore(mean: Expression, value: Expression): Expression {
  return substitute(mean, new Map([[BEFORE_NAME, value]]));
}

/**
 * At least the mean of a post after one iteration, under any adversary, where a run that fails,
 * is rejected or stays in an inner loop counts as `floor`, a number that is at most 0. An inner loop that changes nothing in its post gives that post if it ends, so the
 * greater of the two is a bound. Any other gives the post's `ceiling`, if it has one.
 */
export const meanAfter = memoised(
  (
    { loop, setting: { variables } }: LoopView,
    post: Expression,
    floor: Expression,
    { ceiling, mostWork }: { ceiling?: Expression; mostWork?: number } = {},
  ): Expression | undefined => {
    const valueOfLoop = (inner: LoopRequest): Expression | undefined => {
      if (mentionsAny(inner.post, changedBy(inner.loop))) return ceiling;
      if (E.isTotal(inner.post) && isNonNegative(inner.post, variables)) return inner.post;
      return E.add(floor, E.call("max", [E.subtract(inner.post, floor), E.ZERO]));
    };
    const calculus = { variables, cost: "none", optimum: "max", whenStopped: floor, mostWork } as const;
    return preExpectation(loop.body, post, calculus, valueOfLoop);
  },
  (view, post, floor, limits = {}) => [view, print(post), print(floor), limits.ceiling],
);
