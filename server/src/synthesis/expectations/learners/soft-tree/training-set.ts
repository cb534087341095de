/** Turns inequalities about an invariant I = post + [guard] * T at sampled states into ones about T. */
import { entryOf } from "../../../../algebra/collections";
import { compileCondition, compileExpression } from "../../../../algebra/compile";
import type { Expression } from "../../../../algebra/expression";
import type { LoopTask } from "../../task";

/** Says that `constant + Σ weight · I(state)` is not positive. */
export interface Requirement {
  readonly terms: readonly { readonly state: Float64Array; readonly weight: number }[];
  readonly constant: number;
}

export interface TrainingSet {
  /** One for each state where the guard holds: what the leaves combine, and what the splits look at. */
  readonly rows: readonly { readonly features: Float64Array; readonly inputs: Float64Array }[];
  /** Each says that `constant + Σ weight · T(row)` is not positive, and all have about the same size. */
  readonly constraints: readonly Constraint[];
  /** A trained coefficient, divided by this, is the coefficient of the feature itself. */
  readonly featureScales: Float64Array;
}

interface Constraint {
  readonly terms: readonly { readonly row: number; readonly weight: number }[];
  readonly constant: number;
}

/** Features that are undefined at some state count as 0 everywhere. */
export function trainingSetOf(
  task: LoopTask,
  requirements: readonly Requirement[],
  features: readonly Expression[],
  inputs: readonly Expression[],
): TrainingSet {
  const names = [...task.variables.keys()];
  const { states, constraints } = constraintsOf(task, requirements);
  const table = (expressions: readonly Expression[]): Float64Array[] => {
    const compiled = expressions.map((expression) => compileExpression(expression, names));
    return states.map((state) => Float64Array.from(compiled, (value) => value(state)));
  };
  const [featureRows, inputRows] = [table(features), table(inputs)];
  const sizes = Float64Array.from(features, (_, column) => meanSize(featureRows.map((row) => row[column]!)));
  const rows = featureRows.map((row, index) => ({
    features: row.map((value, column) => (Number.isFinite(sizes[column]) ? value / sizes[column]! : 0)),
    inputs: inputRows[index]!,
  }));
  const unit = meanSize(constraints.map(({ constant }) => constant));
  return {
    rows,
    constraints: constraints.map(({ terms, constant }) => {
      const combined = sizes.map((_, column) =>
        terms.reduce((total, { row, weight }) => total + weight * rows[row]!.features[column]!, 0),
      );
      const size = Math.hypot(...combined, constant / unit) || 1;
      return {
        terms: terms.map(({ row, weight }) => ({ row, weight: weight / size })),
        constant: constant / unit / size,
      };
    }),
    featureScales: sizes.map((size) => (Number.isFinite(size) ? size / unit : 1)),
  };
}

function constraintsOf(
  { variables, loop, post }: LoopTask,
  requirements: readonly Requirement[],
): { states: Float64Array[]; constraints: Constraint[] } {
  const names = [...variables.keys()];
  const [isInside, postAt] = [compileCondition(loop.guard, names), compileExpression(post, names)];
  const states: Float64Array[] = [];
  const rowByKey = new Map<string, number>();
  const rowOf = (state: Float64Array): number =>
    entryOf(rowByKey, state.join(), () => states.push(state) - 1);
  const constraints = requirements.map(({ terms, constant }) => ({
    terms: terms
      .filter(({ state }) => isInside(state))
      .map(({ state, weight }) => ({ row: rowOf(state), weight })),
    constant: terms.reduce((total, { state, weight }) => total + weight * postAt(state), constant),
  }));
  return {
    states,
    constraints: constraints.filter(({ terms, constant }) => terms.length > 0 && Number.isFinite(constant)),
  };
}

/** The mean magnitude, or 1 where that is next to nothing. */
function meanSize(values: readonly number[]): number {
  const mean = values.reduce((total, value) => total + Math.abs(value), 0) / values.length;
  return mean < 1e-12 ? 1 : mean;
}
