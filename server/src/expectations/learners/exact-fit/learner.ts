/**
 * Learns an exact invariant without sampling noise. Φ can be computed exactly at any state and is linear
 * in a template's coefficients, so I = Φ(I) at sampled states is an exact linear system.
 */
import { complement } from "../../../algebra/definedness";
import type { Valuation } from "../../../algebra/evaluate";
import { add, bracket, isTotal, multiply, subtract, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { substitute } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { Effort } from "../../../solvers/prove";
import { simplify } from "../../calculus/guarded-sum";
import type { LoopTask } from "../../task";
import { tidyWithin } from "../../tidy";
import type { Guess, Learner } from "../guess-and-check";
import type { Referee } from "../referee";
import { fixedPointsOf, type FixedPoint, type Reach } from "./fixed-points";
import { guessingSetting } from "./inner-loops";
import { subjectOf, type Subject } from "./subject";

export const EXACT_FIT_ROUNDS = 8;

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
  quick: { mostColumns: 90, totalColumns: 500, asksTree: false },
  thorough: { mostColumns: 450, totalColumns: 8000, asksTree: true },
};

async function* guessesFor(
  task: LoopTask,
  hints: readonly Expression[],
  referee: Referee,
  reach: Reach,
  context: Context,
): AsyncGenerator<Guess[], undefined, readonly Valuation[]> {
  context.progress("fitting an exact invariant");
  const subject = await subjectOf(task, hints, context);
  if (!subject) {
    yield [{ candidate: task.post }];
    return undefined;
  }
  const fixedPoints = fixedPointsOf(subject, reach);
  const offered = new Map<string, readonly Valuation[]>();
  async function* offer(inside: Expression, { template }: FixedPoint): AsyncGenerator<Guess[], readonly Valuation[], readonly Valuation[]> {
    if (offered.has(print(inside))) return [];
    const forms = tidyWithin(invariantOf(subject!, inside), task.variables, task.support, context.random, { post: task.post, program: task.loop });
    offered.set(print(inside), yield forms.map((candidate) => ({ candidate, features: template.terms })));
    return offered.get(print(inside))!;
  }
  let counterexamples: readonly Valuation[] = [];
  for (let found; (found = (await fixedPoints.next(counterexamples)).value); ) {
    counterexamples = yield* offer(found.inside, found);
    if (counterexamples.length > 0 || !referee.hasObjected) continue;
    counterexamples = yield* offer(referee.choose(found.inside, await found.freedoms()), found);
  }
  return undefined;
}

/** As `post + [guard] * gain`, unless the gain would only take the post away again. */
function invariantOf({ task: { loop, post }, fixed }: Subject, inside: Expression): Expression {
  const apart = add(multiply(bracket(complement(loop.guard)), post), multiply(bracket(loop.guard), inside));
  if (!isTotal(post)) return apart;
  const gain = subtract(inside, substitute(post, fixed));
  return print(simplify(gain)).length <= print(simplify(inside)).length + 2 ? add(post, multiply(bracket(loop.guard), gain)) : apart;
}

function withGuessedInnerLoops(task: LoopTask, context: Context): LoopTask {
  const guess = async (inner: LoopTask): Promise<Expression | undefined> => {
    const subject = await subjectOf(inner, [], context);
    const found = subject && (await fixedPointsOf(subject, REACHES.quick).next()).value;
    return found && tidyWithin(invariantOf(subject, found.inside), inner.variables, inner.support, context.random)[0];
  };
  return { ...task, setting: guessingSetting(task.setting, guess) };
}
