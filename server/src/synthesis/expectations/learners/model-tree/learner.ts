/** Learns an exact invariant from simulated runs, as Bao et al. do (CAV 2022). */
import { holds } from "../../../../algebra/evaluate";
import { add, bracket, multiply } from "../../../../algebra/expression";
import { distinct } from "../../../../algebra/queries";
import type { Context } from "../../../../core/context";
import type { ExpectationOptions } from "../../../../core/problem";
import { sampleStates } from "../../simulation/sample-states";
import { runningSpace, type LoopTask } from "../../task";
import { tidy } from "../../tidy/tidy";
import { featuresOf } from "../features";
import type { Guess, Learner } from "../cegis";
import { leafFitter } from "./leaves";
import { createObserver, type Observation } from "./observations";
import { growTree } from "./tree";

export const MODEL_TREE_ROUNDS = 6;

/**
 * The candidate is `post + [guard] * tree`, and its loss is the mean squared error in units of the
 * sampling noise. Each round adds fresh states, and the counterexamples with many more runs.
 */
export function modelTreeLearner(task: LoopTask, options: ExpectationOptions, context: Context): Learner {
  const { variables, loop, post } = task;
  const names = [...variables.keys()];
  const features = featuresOf(task, options.features);
  const shown = distinct([...features.linear, ...features.product]);
  const space = runningSpace(task, options.sampleUpTo);
  const observe = createObserver(task, context);
  const fitters = ROUNDING_TOLERANCES.map((tolerance) => leafFitter(features, names, tolerance));
  let observations: Observation[] = [];
  return (counterexamples): Guess[] => {
    context.progress("simulating the loop");
    const inside = counterexamples.filter((state) => holds(space.condition, state));
    observations = observations.concat(
      observe(sampleStates(space, options.states, context.random), options.runs),
      observe(inside, COUNTEREXAMPLE_EMPHASIS * options.runs),
    );
    context.progress("fitting a model tree");
    return fitters
      .map((fitLeaf) =>
        growTree(
          { fitLeaf, splits: features.splits, names, deadline: context.deadline },
          observations,
          DEPTH,
        ),
      )
      .sort((a, b) => a.score - b.score)
      .map(({ value, error }) => ({
        candidate: tidy(add(post, multiply(bracket(loop.guard), value)), variables),
        loss: error / Math.max(1, observations.length),
        features: shown,
      }));
  };
}

/** In standard errors. */
const ROUNDING_TOLERANCES = [3, 8];
const COUNTEREXAMPLE_EMPHASIS = 10;
const DEPTH = 3;
