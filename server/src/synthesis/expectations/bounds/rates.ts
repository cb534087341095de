/** The functions of a loop's parameters by which its template multiplies each monomial. */
import { compare, conjunctsOf } from "../../../algebra/condition";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import { divide, ONE, subtract, variable, ZERO, type Expression } from "../../../algebra/expression";
import * as P from "../../../algebra/polynomial";
import { primitive } from "../../../algebra/polynomial-division";
import { distinct } from "../../../algebra/queries";
import { variablesOf } from "../../../algebra/traverse";
import { changedBy, loopsOf, operandsOf, statementsOf } from "../../../core/program";
import type { Zone } from "../../../provers/arithmetic/zone";
import { afterIteration } from "../../../kernel/calculus/pre-expectation";
import { relevantVariables, slicedLoop } from "../slice";
import type { LoopTask } from "../task";

export interface Rates {
  /** 1 / d, for each mean step d towards the guard's boundary that depends on parameters alone and is never 0. */
  readonly ofDrifts: readonly Expression[];
  /** p, 1 / p and 1 / (1 - p), for each parameter of the type `prob`. */
  readonly ofChances: readonly Expression[];
}

export async function ratesOf(task: LoopTask, running: Zone): Promise<Rates> {
  const { body, guard } = slicedLoop(task);
  const read = variablesOf(
    ...statementsOf(body).flatMap((part) => (part.kind === "if" ? [] : operandsOf(part))),
  );
  const changed = changedBy(body);
  const parameters = [...relevantVariables(task)].filter((name) => !changed.has(name));
  const drifts: Expression[] = [];
  const mayHaveDrift = parameters.some((name) => read.has(name)) && loopsOf(body).length === 0;
  for (const test of mayHaveDrift ? conjunctsOf(guard) : []) {
    if (test.kind !== "comparison") continue;
    const distance = subtract(test.left, test.right);
    const step = await afterIteration({ ...task, cost: "none" }, distance);
    const drift = step && polynomialOf(subtract(step.value, distance));
    if (
      !drift ||
      P.constantOf(drift) ||
      ![...P.indeterminatesOf(drift)].every((name) => parameters.includes(name))
    )
      continue;
    const speed = expressionOf(primitive(drift));
    if (!running.where(compare(speed, "==", ZERO))) drifts.push(divide(ONE, speed));
  }
  const chances = parameters.filter((name) => task.variables.get(name) === "prob").map(variable);
  return {
    ofDrifts: distinct(drifts),
    ofChances: chances.flatMap((p) => [p, divide(ONE, p), divide(ONE, subtract(ONE, p))]),
  };
}
