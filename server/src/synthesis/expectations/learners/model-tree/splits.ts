/** Boundaries that a model tree finds in simulated runs, for loops whose text does not show them. */
import { pairsOf } from "../../../../algebra/collections";
import { compare, type Comparison } from "../../../../algebra/condition";
import { add, multiply, number, variable } from "../../../../algebra/expression";
import type { Context } from "../../../../core/context";
import { isIntegerType } from "../../../../core/variables";
import { sampleStates } from "../../simulation/sample-states";
import { decidingVariables } from "../../slice";
import { runningSpace, type LoopTask } from "../../task";
import { featuresOf } from "../features";
import { leafFitter } from "./leaves";
import { createObserver } from "./observations";
import { growTree } from "./tree";

/** The tree may split at thresholds, and along lines between two of the integers that decide a guard. */
export function treeSplits(task: LoopTask, context: Context): Comparison[] {
  const { variables, loop } = task;
  const deciding = decidingVariables(loop);
  const counters = [...variables]
    .filter(([name, type]) => deciding.has(name) && isIntegerType(type) && type !== "bool")
    .map(([name]) => variable(name))
    .slice(0, MOST_COUNTERS);
  const splits = [
    ...counters.flatMap((x) => THRESHOLDS.map((threshold) => compare(x, "<=", number(threshold)))),
    ...pairsOf(counters).flatMap(([x, y]) => [
      ...OFFSETS.map((offset) => compare(x, "<=", add(y, number(offset)))),
      ...SLOPES.flatMap((slope) => [
        compare(x, "<=", multiply(number(slope), y)),
        compare(y, "<=", multiply(number(slope), x)),
      ]),
    ]),
  ];
  if (splits.length === 0) return [];
  context.progress("looking for pieces in simulated runs");
  const names = [...variables.keys()];
  const { linear, product } = featuresOf(task, []);
  const space = runningSpace(task, SAMPLE_UP_TO);
  const observations = createObserver(
    task,
    context,
    PATIENCE,
  )(sampleStates(space, STATES, context.random), RUNS);
  const fitLeaf = leafFitter({ linear: linear.slice(0, MOST_FEATURES), product, splits }, names, 3);
  const tree = growTree({ fitLeaf, splits, names, deadline: context.deadline }, observations, 2);
  return tree.splits.filter((split) => split.kind === "comparison");
}

const MOST_COUNTERS = 3;
const MOST_FEATURES = 20;
const THRESHOLDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15];
const OFFSETS = [-5, -3, -2, -1, 0, 1, 2, 3, 5];
const SLOPES = [2, 3, 4];
const SAMPLE_UP_TO = 20;
const STATES = 300;
const RUNS = 100;
const PATIENCE = 0.2;
