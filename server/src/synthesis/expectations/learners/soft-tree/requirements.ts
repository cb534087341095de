/** The two conditions on a sub-invariant, I <= Φ(I) and claim <= I, at single states. */
import { compileExpression } from "../../../../algebra/compile";
import type { Valuation } from "../../../../algebra/evaluate";
import type { Expression } from "../../../../algebra/expression";
import * as Q from "../../../../algebra/rational";
import type { Statement } from "../../../../core/program";
import type { Random } from "../../../../core/random";
import { compileRun } from "../../simulation/compile-run";
import { stepFrom } from "../../../../program/successors";
import { toVector } from "../../../../program/states";
import type { LoopTask } from "../../task";
import type { Requirement } from "./training-set";

export type RequirementAt = (state: Valuation) => Requirement;

/** For a state where the guard holds. */
export function inductionRequirement(task: LoopTask, runs: number, random: Random): RequirementAt {
  const after = negatedMeanAfter(task.loop.body, task, runs, random);
  return (state) => {
    const { terms, constant } = after(state);
    return {
      terms: [{ state: toVector(state, task.variables), weight: 1 }, ...terms],
      constant: constant - Number(task.cost === "iterations"),
    };
  };
}

/** For an initial state, from which `prefix` leads to the loop. */
export function claimRequirement(
  task: LoopTask,
  prefix: Statement,
  claim: Expression,
  runs: number,
  random: Random,
): RequirementAt {
  const after = negatedMeanAfter(prefix, task, runs, random);
  const claimAt = compileExpression(claim, [...task.variables.keys()]);
  return (state) => {
    const { terms, constant } = after(state);
    return { terms, constant: constant + claimAt(toVector(state, task.variables)) };
  };
}

const MOST_SUCCESSORS = 64;
const ITERATIONS_PER_RUN = 1000;

/** Minus the cost of a statement and the mean of I after it. Successors are sampled unless they are few. */
function negatedMeanAfter(
  program: Statement,
  { variables, cost }: LoopTask,
  runs: number,
  random: Random,
): RequirementAt {
  const quantity = { kind: "ert", counts: cost === "none" ? "ticks" : cost } as const;
  const run = compileRun({ variables, program, quantity }, random);
  const count = Math.min(runs, MOST_SUCCESSORS);
  return (start) => {
    const step = stepFrom(program, start, MOST_SUCCESSORS, cost);
    if (step) {
      const terms = step.successors.map(({ state, probability }) => ({
        state: toVector(state, variables),
        weight: -Q.toNumber(probability),
      }));
      return { terms, constant: -Q.toNumber(step.cost) };
    }
    const vector = toVector(start, variables);
    const samples = Array.from({ length: count }, () => {
      const record = run(vector, ITERATIONS_PER_RUN);
      return { ...record, state: record.state.slice() };
    });
    return {
      terms: samples.filter(({ isCut }) => !isCut).map(({ state }) => ({ state, weight: -1 / count })),
      constant: cost === "none" ? 0 : samples.reduce((total, { value }) => total - value / count, 0),
    };
  };
}
