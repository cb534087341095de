/** The functions of a loop's parameters by which its template multiplies each monomial. */
import { compare } from "../../../algebra/condition";
import { expressionOf, polynomialOf } from "../../../algebra/expand";
import { divide, ONE, subtract, variable, ZERO, type Expression } from "../../../algebra/expression";
import { primitive } from "../../../algebra/polynomial-division";
import { distinct } from "../../../algebra/queries";
import { variablesOf } from "../../../algebra/traverse";
import { changedBy, operandsOf, statementsOf } from "../../../core/program";
import type { Polyhedra } from "../../polyhedra/polyhedra";
import { parametricDriftsOf } from "../distances";
import { relevantVariables, slicedLoop } from "../slice";
import type { LoopTask } from "../task";

export interface Rates {
  /** 1 / d, for each drift d that depends on parameters alone and is never 0. */
  readonly ofDrifts: readonly Expression[];
  /** p, 1 / p and 1 / (1 - p), for each parameter of the type `prob`. */
  readonly ofChances: readonly Expression[];
}

export async function ratesOf(task: LoopTask, running: Polyhedra): Promise<Rates> {
  const { body } = slicedLoop(task);
  const read = variablesOf(
    ...statementsOf(body).flatMap((part) => (part.kind === "if" ? [] : operandsOf(part))),
  );
  const changed = changedBy(body);
  const parameters = [...relevantVariables(task)].filter((name) => !changed.has(name));
  const drifts = parameters.some((name) => read.has(name)) ? await parametricDriftsOf(task) : [];
  const speeds = distinct(drifts.map((drift) => expressionOf(primitive(polynomialOf(drift)!))));
  const chances = parameters.filter((name) => task.variables.get(name) === "prob").map(variable);
  return {
    ofDrifts: speeds.flatMap((speed) =>
      running.where(compare(speed, "==", ZERO)) ? [] : divide(ONE, speed),
    ),
    ofChances: chances.flatMap((p) => [p, divide(ONE, p), divide(ONE, subtract(ONE, p))]),
  };
}
