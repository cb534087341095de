/** Learns a sub-invariant above a claim by gradient descent on a hinge loss, as Bao et al. do (CAV 2022). */
import { and, compare, not, type Condition } from "../../../../algebra/condition";
import { holds, type Valuation } from "../../../../algebra/evaluate";
import * as E from "../../../../algebra/expression";
import type { Expression } from "../../../../algebra/expression";
import { distinct } from "../../../../algebra/queries";
import * as Q from "../../../../algebra/rational";
import type { Context } from "../../../../core/context";
import type { ExpectationOptions } from "../../../../core/problem";
import type { Statement } from "../../../../core/program";
import { isIntegerValued } from "../../../../program/form/evident";
import { sampleStates } from "../../simulation/sample-states";
import { relevantVariables } from "../../slice";
import type { LoopTask } from "../../task";
import { tidy } from "../../tidy/tidy";
import { comparisonsOf, featuresOf } from "../features";
import type { Guess, Learner } from "../cegis";
import { nearBoundaries } from "../../simulation/boundary-states";
import { learnLeaves } from "./leaves";
import { claimRequirement, inductionRequirement } from "./requirements";
import { learnSplits, type Split } from "./splits";
import { trainingSetOf, type Requirement } from "./training-set";

/** Says that `bound` is at most the value of the loop after `prefix`, at the initial states. */
export interface LowerClaim {
  readonly initial: Condition;
  readonly prefix: Statement;
  readonly bound: Expression;
}

export const SOFT_TREE_ROUNDS = 12;

/** The candidate is `post + [guard] * tree`. The tree grows whenever training leaves a loss. */
export function softTreeLearner(
  task: LoopTask,
  { initial, prefix, bound }: LowerClaim,
  options: ExpectationOptions,
  { random, deadline, progress }: Context,
): Learner {
  const { variables, loop, post } = task;
  const sources = [
    { condition: and(task.support, loop.guard), at: inductionRequirement(task, options.runs, random) },
    { condition: initial, at: claimRequirement(task, prefix, bound, options.runs, random) },
  ];
  const requirements: Requirement[] = sources.flatMap(({ condition, at }) => {
    const space = { variables, condition, upTo: options.sampleUpTo };
    const drawn = sampleStates(space, Math.ceil(options.states / 2), random);
    return [...drawn, ...nearBoundaries(drawn, comparisonsOf(task), space, drawn.length / 2, random)].map(at);
  });
  const requirementsAt = (state: Valuation): Requirement[] =>
    sources.filter(({ condition }) => holds(condition, state)).map(({ at }) => at(state));
  const given = distinct([E.ONE, ...options.features, bound, post]);
  const generated = distinct([...given, ...featuresOf(task, []).linear]).slice(0, MOST_FEATURES);
  const inputs = splitInputsOf(task);
  let size = 0;
  return (counterexamples): Guess[] => {
    progress("training a tree with soft splits");
    for (const requirement of counterexamples.flatMap(requirementsAt)) {
      requirements.push(...Array<Requirement>(COUNTEREXAMPLE_EMPHASIS).fill(requirement));
    }
    if (size === DEPTHS.length) return [];
    const features = size === 0 ? given : generated;
    const set = trainingSetOf(task, requirements, features, inputs);
    if (set.constraints.length === 0) return [{ candidate: post, loss: 0, features }];
    const splits = learnSplits(set, inputs.length > 0 ? DEPTHS[size]! : 0, random);
    const { coefficients, loss } = learnLeaves(set, splits, deadline);
    if (loss > 0) size++;
    const leaves = coefficients.map((leaf) =>
      E.sum(
        leaf.flatMap((factor, at) => (Q.isZero(factor) ? [] : E.multiply(E.number(factor), features[at]!))),
      ),
    );
    const tests = splits.map((split) => conditionOf(split, inputs[split.input]!, task));
    const candidate = E.add(post, E.multiply(E.bracket(loop.guard), treeOf(tests, leaves)));
    return [{ candidate: tidy(candidate, variables), loss, features }];
  };
}

/** The depths of the trees, in turn. The first has only the claim, the post and the hints as features. */
const DEPTHS = [0, 0, 1, 1, 2];
const MOST_FEATURES = 30;
const COUNTEREXAMPLE_EMPHASIS = 5;

function splitInputsOf(task: LoopTask): Expression[] {
  const gaps = comparisonsOf(task).flatMap(({ left, right }) =>
    E.constantOf(right) ? [] : E.subtract(left, right),
  );
  return distinct([...[...relevantVariables(task)].map(E.variable), ...gaps.filter(E.isTotal)]);
}

function conditionOf({ threshold }: Split, input: Expression, { variables }: LoopTask): Condition {
  const rounded = isIntegerValued(input, variables)
    ? Q.of(Math.floor(threshold))
    : Q.simplestNear(threshold, 0.01);
  return compare(input, ">", E.number(rounded));
}

function treeOf(tests: readonly Condition[], leaves: readonly Expression[], node = 0): Expression {
  const test = tests[node];
  if (!test) return leaves[node - tests.length]!;
  return E.add(
    E.multiply(E.bracket(not(test)), treeOf(tests, leaves, 2 * node + 1)),
    E.multiply(E.bracket(test), treeOf(tests, leaves, 2 * node + 2)),
  );
}
