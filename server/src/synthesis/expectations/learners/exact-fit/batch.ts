/** The fixed-point equation at a batch of states, modulo the prime, one column for each term of a template. */
import { holds, type Valuation } from "../../../../algebra/evaluate";
import { subtract, type Expression } from "../../../../algebra/expression";
import { print } from "../../../../algebra/print";
import { reduce, residueOf } from "../../../../provers/linear-systems/modular";
import { stepFrom, type Step } from "../../../../program/successors";
import { residueAt, residuesAt } from "./residues";
import type { Subject } from "./subject";

export interface Batch {
  readonly states: readonly Valuation[];
  /** For each term, `term - meanInside(term)` at each state, or nothing where the term is unusable at one of them. */
  readonly columnsOf: (terms: readonly Expression[]) => Promise<(Float64Array | undefined)[]>;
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
  const columnsOf: Batch["columnsOf"] = async (terms) => {
    const keys = terms.map(print);
    for (let place = 0; place < terms.length; place++) {
      if (columns.has(keys[place]!)) continue;
      const computing = compute(terms[place]!);
      const values = computing instanceof Promise ? await computing : computing;
      columns.set(keys[place]!, values?.includes(NaN) ? undefined : values);
    }
    return keys.map((key) => columns.get(key));
  };
  return {
    states,
    columnsOf,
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
  const weights = new Float64Array(points.map(({ weight }) => weight));
  const rows = new Int32Array(points.map(({ row }) => row));
  const valuesOf = residuesAt(points.map(({ state }) => state));
  return (term) => {
    const values = valuesOf(term);
    const column = new Float64Array(states.length);
    for (let point = 0; point < weights.length; point++)
      column[rows[point]!] = reduce(column[rows[point]!]! + weights[point]! * values[point]!);
    return column;
  };
}

function byCalculus(
  { meanInside }: Subject,
  states: readonly Valuation[],
): (term: Expression) => Promise<Float64Array | undefined> {
  const valuesOf = residuesAt(states);
  return async (term) => {
    const mean = await meanInside(term);
    return mean && valuesOf(subtract(term, mean));
  };
}
