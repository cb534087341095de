/** Simulated means of any quantity, which is arithmetic on the means of its measures. */
import { compileExpression } from "../algebra/compile";
import type { Valuation } from "../algebra/evaluate";
import * as Q from "../algebra/rational";
import type { ProgramProblem } from "../core/problem";
import type { Random } from "../core/random";
import type { Variables } from "../core/variables";
import { decompose, type Decomposition } from "../kernel/measures";
import { compileRun } from "../synthesis/expectations/simulation/compile-run";
import { summarise, type Budget, type Summary } from "../synthesis/expectations/simulation/estimate";

export type Simulator = (
  state: Valuation,
  budget: Required<Pick<Budget, "runs" | "iterations">> & Budget,
) => Summary;

/** The interval of a formula comes from its spread over so many batches of runs. */
const BATCHES = 8;
const STUDENT_QUANTILE_95 = 2.365;

/** The measures of a problem, if finite runs can estimate them. For a distribution, that is the mean of its value. */
export function measuresOf(problem: ProgramProblem): Decomposition | undefined {
  const whole = decompose({ ...problem, goal: { kind: "find" } });
  return typeof whole === "string" || problem.horizon === "infinity" ? undefined : whole;
}

export function simulatorOf({ formula, parts, variables }: Decomposition, random: Random): Simulator {
  const measures = [...parts.values()].map((part): Simulator => {
    const run = compileRun(part, random);
    return (state, budget) => summarise(run, vectorOf(state, part.variables), budget);
  });
  if (formula.kind === "variable" && parts.has(formula.name))
    return measures[[...parts.keys()].indexOf(formula.name)]!;
  const combine = compileExpression(formula, [...parts.keys(), ...variables.keys()]);
  return (state, budget) => {
    const share = {
      ...budget,
      runs: Math.ceil(budget.runs / BATCHES),
      iterations: budget.iterations / BATCHES,
    };
    const batches = Array.from({ length: BATCHES }, () => measures.map((measure) => measure(state, share)));
    const valueAt = (means: readonly number[]): number => combine([...means, ...vectorOf(state, variables)]);
    const mean = valueAt(
      measures.map((_, index) => total(batches.map((batch) => batch[index]!.mean)) / BATCHES),
    );
    const squares = batches.map((batch) => (valueAt(batch.map(({ mean }) => mean)) - mean) ** 2);
    return {
      mean,
      margin: STUDENT_QUANTILE_95 * Math.sqrt(total(squares) / (BATCHES - 1) / BATCHES),
      runs: total(batches.flat().map(({ runs }) => runs)),
      cutRuns: total(batches.flat().map(({ cutRuns }) => cutRuns)),
    };
  };
}

/** A variable that the state lacks is assigned before it is read. */
export function vectorOf(state: Valuation, variables: Variables): Float64Array {
  return Float64Array.from(variables.keys(), (name) => Q.toNumber(state.get(name) ?? Q.ZERO));
}

function total(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
