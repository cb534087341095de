/**
 * Where each iteration costs at least ε in the mean and the post is not negative, bounded differences need no
 * termination: if the mean of T is infinite, so is the true value, and every I is below it. For an exact I, Park
 * induction gives the upper bound.
 */
import { ZERO } from "../../algebra/expression";
import { contains } from "../../core/program";
import { rewardOf } from "../liveness/divergence";
import { staysPositive, type Limit } from "../magnitudes";
import { changesLittle, type Changes } from "./bounded-differences";
import { parkConditions } from "./park";
import type { Rule } from "./rule";

export const costlyIterations: Rule<{ readonly changes: Changes; readonly least: Limit }> = {
  conditions({ changes, least }, candidate) {
    const { invariant, question, view } = candidate;
    const cost = contains(view.loop.body, "while") ? undefined : rewardOf(view, ZERO, question.cost);

    return [
      ...parkConditions(candidate),
      ...staysPositive(least, "the mean cost of an iteration", cost, view.running),
      ...changesLittle(changes, invariant, view),
    ];
  },
};
