/** The fixed-point equation at a batch of states, modulo the prime, one column for each term of a template. */
import { holds, type Valuation } from "../../../../algebra/evaluate";
import { factorsOf, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { reduce, residueOf } from "../../../../provers/linear-systems/modular";
import { stepFrom, type Step } from "../../../../program/successors";
import { residueAt } from "./residues";
import type { Subject } from "./subject";

export interface Batch {
  readonly states: readonly Valuation[];
  /** `term - meanInside(term)` at each state, or nothing where the term is unusable at one of them. */
  readonly column: (term: Expression) => Promise<Float64Array | undefined>;
  readonly exitValues: Float64Array;
  /** Whether each column needs the calculus, which is much dearer than listing successors. */
  readonly isSymbolic: boolean;
}

export function createBatch(subject: Subject, candidates: readonly Valuation[]): Batch {
  const steps = stepsFrom(subject, candidates);
  const usable = candidates
    .map((state, index) => ({ state, step: steps?.[index], exitValue: residueAt(subject.exitValue, state) }))
    .filter(({ step, exitValue }) => (step || !steps) && !Number.isNaN(exitValue));
  const states = usable.map(({ state }) => state);
  const compute = steps
    ? bySuccessors(
        subject,
        states,
        usable.map(({ step }) => step!),
      )
    : byCalculus(subject, states);
  const columns = new Map<string, Float64Array | undefined>();
  const column = async (term: Expression): Promise<Float64Array | undefined> => {
    const key = print(term);
    if (!columns.has(key)) {
      const values = await compute(term);
      columns.set(key, values?.some(Number.isNaN) ? undefined : values);
    }
    return columns.get(key);
  };
  return {
    states,
    column,
    exitValues: Float64Array.from(usable, ({ exitValue }) => exitValue),
    isSymbolic: !steps,
  };
}

const MOST_SUCCESSORS = 40;
const TRIAL_STATES = 3;

/** A state may have no step because the support is wider than the states that a run can reach. */
function stepsFrom({ task }: Subject, states: readonly Valuation[]): (Step | undefined)[] | undefined {
  const steps: (Step | undefined)[] = [];
  let failures = 0;
  for (const state of states) {
    const step = stepFrom(task.loop.body, state, MOST_SUCCESSORS);
    if (!step && ++failures >= TRIAL_STATES + steps.length / 2) return undefined;
    steps.push(step);
  }
  return failures < steps.length ? steps : undefined;
}

function bySuccessors(
  { task }: Subject,
  states: readonly Valuation[],
  steps: readonly Step[],
): (term: Expression) => Float64Array {
  const points = states.flatMap((state, row) => [
    { state, row, weight: 1 },
    ...steps[row]!.successors.filter((successor) => holds(task.loop.guard, successor.state)).map(
      (successor) => ({ state: successor.state, row, weight: -residueOf(successor.probability) }),
    ),
  ]);
  const weights = Float64Array.from(points, ({ weight }) => weight);
  const rows = Int32Array.from(points, ({ row }) => row);
  const known = new Map<string, Float64Array>();
  const valuesOf = (factor: Expression): Float64Array => {
    const key = print(factor);
    if (!known.has(key))
      known.set(
        key,
        Float64Array.from(points, ({ state }) => residueAt(factor, state)),
      );
    return known.get(key)!;
  };
  return (term) => {
    const factors = factorsOf(term).map(valuesOf);
    const column = new Float64Array(states.length);
    for (let point = 0; point < weights.length; point++) {
      let value = weights[point]!;
      // Brackets come first, and a false one cancels a factor that has no value.
      for (let index = 0; index < factors.length && value !== 0; index++)
        value = reduce(value * factors[index]![point]!);
      column[rows[point]!] = reduce(column[rows[point]!]! + value);
    }
    return column;
  };
}

function byCalculus(
  { meanInside }: Subject,
  states: readonly Valuation[],
): (term: Expression) => Promise<Float64Array | undefined> {
  return async (term) => {
    const mean = await meanInside(term);
    return (
      mean && Float64Array.from(states, (state) => reduce(residueAt(term, state) - residueAt(mean, state)))
    );
  };
}
