/**
 * Learns an exact invariant without sampling noise. Φ can be computed exactly at any state and is linear
 * in a template's coefficients, so I = Φ(I) at sampled states is an exact linear system.
 */
import { chained, mapped } from "../../../../algebra/collections";
import { and, compare, not, type Condition } from "../../../../algebra/condition";
import { evaluate, holds, type Valuation } from "../../../../algebra/evaluate";
import { expressionOf, polynomialOf } from "../../../../algebra/expand";
import {
  add,
  bracket,
  isTotal,
  multiply,
  subtract,
  ZERO,
  type Expression,
} from "../../../../algebra/expression";
import { factor } from "../../../../algebra/factor";
import * as F from "../../../../algebra/fraction";
import { simplifyCondition } from "../../../../algebra/guarded-sum";
import { print } from "../../../../algebra/print";
import { mentionsOnly } from "../../../../algebra/queries";
import { lengthOf } from "../../../../algebra/readable-fraction";
import { nodesOf, substitute } from "../../../../algebra/traverse";
import type { Context } from "../../../../core/context";
import type { Effort } from "../../../../provers/prove";
import { postAtExit, type LoopTask } from "../../task";
import { tidyWithin } from "../../tidy/tidy";
import type { Guess, Learner } from "../cegis";
import type { Referee } from "../referee";
import { fixedPointsOf, type FixedPoint, type Reach } from "./fixed-points";
import { guessingSetting } from "./inner-loops";
import { subjectOf, type Subject } from "./subject";

export const EXACT_FIT_ROUNDS = 12;

/** Where a guess is rejected without a counterexample, the referee picks among the other fixed points. */
export function exactFitLearner(
  task: LoopTask,
  hints: readonly Expression[],
  referee: Referee,
  effort: Effort,
  context: Context,
): Learner {
  const guesses = guessesFor(withGuessedInnerLoops(task, context), hints, referee, REACHES[effort], context);
  return async (counterexamples) => (await guesses.next(counterexamples)).value ?? [];
}

const REACHES: Readonly<Record<Effort, Reach>> = {
  quick: { mostColumns: 90, totalColumns: 500, isExhaustive: false },
  thorough: { mostColumns: 450, totalColumns: 8000, isExhaustive: true },
};

/** Gives guesses, and is told where they fail. */
type Dialogue<End> = AsyncGenerator<Iterable<Guess>, End, readonly Valuation[]>;

async function* guessesFor(
  task: LoopTask,
  hints: readonly Expression[],
  referee: Referee,
  reach: Reach,
  context: Context,
): Dialogue<undefined> {
  context.progress("fitting an exact invariant");
  const subject = await subjectOf(task, hints, context);
  if (subject === "idle") yield [{ candidate: task.post }];
  if (subject === "idle" || !subject) return undefined;
  const fixedPoints = fixedPointsOf(subject, reach);
  const offered = new Set<string>();
  const offer = async function* (
    inside: Expression,
    { template }: FixedPoint,
  ): Dialogue<readonly Valuation[]> {
    if (offered.size === offered.add(print(inside)).size) return [];
    const { first, others } = invariantForms(subject, inside);
    return yield mapped(chained([first], others), (candidate) => ({ candidate, features: template.terms }));
  };
  let counterexamples: readonly Valuation[] = [];
  for (let found; (found = (await fixedPoints.next(counterexamples)).value);) {
    let { inside } = found;
    counterexamples = yield* offer(inside, found);
    for (let pole; (pole = poleOf(inside, counterexamples, subject));) {
      const atPole = await firstFit({ ...task, support: and(task.support, pole) }, context);
      if (!atPole) return undefined;
      inside = add(multiply(bracket(not(pole)), inside), multiply(bracket(pole), atPole.inside));
      counterexamples = yield* offer(inside, found);
    }
    if (counterexamples.length > 0 || !referee.hasObjected) continue;
    const freedoms = await found.freedoms();
    if (freedoms.length > 0) counterexamples = yield* offer(referee.choose(inside, freedoms), found);
  }
  return undefined;
}

/** Says that a factor of a divisor is 0: one in the parameters alone, which leaves one of the states without a value. */
function poleOf(
  inside: Expression,
  states: readonly Valuation[],
  { parameters }: Subject,
): Condition | undefined {
  const atPoles = states.filter((state) => evaluate(inside, state) === "undefined");
  return (atPoles.length > 0 ? nodesOf(inside) : [])
    .flatMap((node) => (node.kind === "quotient" ? [node.divisor] : node.kind === "power" ? [node.base] : []))
    .flatMap((divisor) => polynomialOf(divisor) ?? [])
    .flatMap((divisor) => (divisor.size > 0 ? factor(divisor).factors : []))
    .map(({ base }) => simplifyCondition(compare(expressionOf(base), "==", ZERO)))
    .find((pole) => mentionsOnly(pole, parameters) && atPoles.some((state) => holds(pole, state)));
}

interface Forms {
  readonly first: Expression;
  readonly others: Iterable<Expression>;
}

/** From `post + [guard] * gain`, unless the gain would only take the post away again. */
function invariantForms({ task, fixed, context }: Subject, inside: Expression): Forms {
  const { loop, post, variables, support } = task;
  const formsOf = (invariant: Expression): Forms => {
    const others = tidyWithin(invariant, variables, support, context.random, { post, program: loop }, false);
    return { first: others.next().value, others };
  };
  const gain = subtract(inside, substitute(post, fixed));
  const withGain = (): Forms => formsOf(add(post, multiply(bracket(loop.guard), gain)));
  const apart = (): Forms => formsOf(add(postAtExit(task), multiply(bracket(loop.guard), inside)));
  if (!isTotal(post)) return apart();
  if (!polynomialOf(post))
    return [apart(), withGain()].reduce((a, b) => (lengthOf(b.first) < lengthOf(a.first) ? b : a));
  const termCount = (value: Expression): number => F.fromExpression(value, new Map()).numerator.size;
  return termCount(gain) <= termCount(inside) + 1 ? withGain() : apart();
}

/** The first fixed point that a quick search finds, unchecked: its value where the guard holds, and the invariant. */
async function firstFit(
  task: LoopTask,
  context: Context,
): Promise<{ inside: Expression; invariant: () => Expression } | undefined> {
  const subject = await subjectOf(task, [], context);
  if (subject === "idle") return { inside: task.post, invariant: () => task.post };
  const found = subject && (await fixedPointsOf(subject, REACHES.quick).next()).value;
  return found && { inside: found.inside, invariant: () => invariantForms(subject, found.inside).first };
}

function withGuessedInnerLoops(task: LoopTask, context: Context): LoopTask {
  const guess = async (inner: LoopTask): Promise<Expression | undefined> =>
    (await firstFit(inner, context))?.invariant();
  return { ...task, setting: guessingSetting(task.setting, guess, context) };
}
