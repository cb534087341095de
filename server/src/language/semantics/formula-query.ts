/** Lowers `prove C`, `bound e when C` and `interpolate A, B, C` in a .pint file. */
import { all } from "../../algebra/condition";
import { sequenceOf, type FormulaGoal, type FormulaProblem } from "../../core/formula-problem";
import type { InterpolationOptions } from "../../core/problem";
import { fail } from "../syntax/diagnostic";
import type { QueryNode } from "../syntax/tree";
import { measured, type Environment } from "./environment";
import { formulaOf, lowerFormula } from "./interpolation-query";
import { lowerOptions } from "./options";
import type { QueryContext } from "./queries";
import { lowerCondition, lowerExpression } from "./terms";

export function isFormulaQuery({ verb, operands, separates }: QueryNode): boolean {
  if (separates) return false;
  return verb.text === "interpolate" ? operands.length > 2 : verb.text !== "find" && operands.length === 1;
}

export function lowerFormulaQuery(query: QueryNode, context: QueryContext): FormulaProblem {
  const { verb, conditions } = query;
  const isSequence = verb.text === "interpolate";
  if (isSequence && conditions[0]) fail(conditions[0], "query", "Add this condition to the formulas.");
  const allowed = [...(isSequence ? ["degree", "shape"] : []), "seed", "timeout"];
  const options = lowerOptions<InterpolationOptions>(query, context, allowed);
  return { kind: "formula", goal: goalOf(query, context.environment), options, reportsSlips: true };
}

function goalOf(
  { verb, operands, conditions, isFromBelow }: QueryNode,
  environment: Environment,
): FormulaGoal {
  if (verb.text === "interpolate") {
    return sequenceOf(
      operands.map((term, place) =>
        lowerFormula(term.kind === "name" ? term.text : `formula ${place + 1}`, term, environment),
      ),
    );
  }
  const { value, extent } = measured(environment, () => ({
    goal:
      verb.text === "prove"
        ? ({ kind: "prove", claim: lowerCondition(operands[0]!, environment) } as const)
        : ({
            kind: "bound",
            value: lowerExpression(operands[0]!, environment),
            relation: isFromBelow ? ">=" : "<=",
          } as const),
    given: all(conditions.map((term) => lowerCondition(term, environment))),
  }));
  return { ...value.goal, set: formulaOf("the set", value.given, extent, environment) };
}
