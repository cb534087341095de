/** Guesses the value of a loop with few states whose parameters matter only at its end: one linear system over those states. */
import { entryOf } from "../../../algebra/collections";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { expressionOf } from "../../../algebra/expand";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import * as F from "../../../algebra/fraction";
import { simplify } from "../../../algebra/guarded-sum";
import * as P from "../../../algebra/polynomial";
import * as Q from "../../../algebra/rational";
import { substitute } from "../../../algebra/traverse";
import { changedBy } from "../../../core/program";
import { Random } from "../../../core/random";
import { toPoint } from "../../../core/variables";
import { fixedValues, isAt, stateKey } from "../../../program/states";
import { stepFrom } from "../../../program/successors";
import { Elimination, FRACTIONS, RIGHT_SIDE } from "../../../provers/linear-systems/elimination";
import { whileRunning } from "../bounds/template";
import { afterIteration } from "../calculus";
import { sampleStates } from "../simulation/sample-states";
import { relevantVariables } from "../slice";
import { postAtExit, runningSpace, type LoopTask } from "../task";

const MOST_ROWS = 40;
const SAMPLES = 60;

export async function listedTable(task: LoopTask): Promise<Expression | undefined> {
  const { loop } = task;
  const names = [...relevantVariables(task)].filter((name) => changedBy(loop).has(name));
  const rowOf = (state: Valuation): Valuation => new Map(names.map((name) => [name, state.get(name)!]));
  const samples = sampleStates(runningSpace(task, 50), SAMPLES, new Random(1));
  const exit = await afterIteration(task, postAtExit(task));
  const rows = new Map<string, { index: number; state: Valuation }>();
  const indexOf = (state: Valuation): number =>
    entryOf(rows, stateKey(rowOf(state)), () => ({ index: rows.size, state })).index;
  samples.forEach(indexOf);
  const elimination = new Elimination(FRACTIONS, Infinity);
  const exits = new Map<string, Expression>();
  for (const { index, state } of rows.values()) {
    const step = stepFrom(loop.body, state);
    if (!step || !exit || rows.size > MOST_ROWS) return undefined;
    const weights = new Map([[index, Q.ONE]]);
    for (const next of step.successors.filter((own) => holds(loop.guard, own.state)))
      weights.set(
        indexOf(next.state),
        Q.subtract(weights.get(indexOf(next.state)) ?? Q.ZERO, next.probability),
      );
    const name = `#exit ${index}`;
    exits.set(
      name,
      simplify(substitute(exit.value, new Map([...fixedValues(samples), ...toPoint(rowOf(state))]))),
    );
    const equation = new Map([...weights].map(([other, weight]) => [other, F.of(P.constant(weight))]));
    elimination.add(equation.set(RIGHT_SIDE, F.of(P.indeterminate(name))));
  }
  const values = elimination.solution();
  const pieces = [...rows.values()].map(({ index, state }) => {
    const { numerator, denominator } = values.get(index) ?? F.ZERO;
    const value = substitute(E.divide(expressionOf(numerator), expressionOf(denominator)), exits);
    return E.multiply(E.bracket(isAt(rowOf(state))), simplify(value));
  });
  return whileRunning(task, E.sum(pieces));
}
