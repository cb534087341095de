/** A bound that stands beside an answer, as its `lower` or `upper`. */
import type { Expression } from "../../algebra/expression";
import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";
import { resultCondition } from "../check";
import { safetyConditions, type SafetyProof } from "../safety";
import { discharge } from "../verification-condition";
import { enclosedValue, type EnclosureProof } from "./enclosure";

/** Whether the printed bound holds at every allowed initial state. */
export async function isProvedBound(
  problem: ExpectationProblem,
  { safety, value, result }: { safety: SafetyProof; value: EnclosureProof; result: Expression },
  context: Context,
): Promise<boolean> {
  if (problem.cut?.isLimit || value.isLocal) return false;
  const derived = enclosedValue(problem, value, safety.supports);
  const conditions = [
    ...safetyConditions(problem, safety),
    ...derived.conditions,
    resultCondition(problem, result, derived),
  ];
  return (await discharge(conditions, context)).kind === "discharged";
}
