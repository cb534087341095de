/** The form in which a proved value is shown. It is what the answer claims, so it is proved too. */
import { and, compare, type Condition } from "../../../algebra/condition";
import { definedWhere } from "../../../algebra/definedness";
import { constantOf, variable, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { distinct } from "../../../algebra/queries";
import { isWorthExpanding } from "../../../algebra/readable";
import { nodesOf, rewrite, substitute, type Node } from "../../../algebra/traverse";
import type { Claim } from "../../../core/claim";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Variables } from "../../../core/variables";
import { prove } from "../../../provers/prove";
import { NO_PROOF_NEEDED, provedStep, type Derivation } from "../proof";
import { pinnedValues } from "../../../program/states";
import { postAndCost } from "../task";
import { tidyWithin } from "./tidy";

/** The shortest form that is proved to equal the value at every allowed initial state. */
export async function writtenForm(
  value: Expression,
  { variables, initial, program, quantity }: ExpectationProblem,
  context: Context,
): Promise<Derivation> {
  const source = { program, post: postAndCost(quantity).post };
  for (const form of tidyWithin(value, variables, initial, context.random, source)) {
    if (print(form) === print(value)) break;
    const claim = equalityClaim(form, value, variables, initial);
    const verdict = await prove(claim, context, "quick");
    if (verdict.kind !== "valid") continue;
    return {
      value: form,
      ...provedStep("The answer equals the value that the calculus gives.", claim, verdict),
    };
  }
  return { value, ...NO_PROOF_NEEDED };
}

/**
 * Implies that a form equals a value that is defined wherever the assumption holds. High powers count as
 * unknown numbers, so that no prover multiplies them out.
 */
function equalityClaim(
  form: Expression,
  value: Expression,
  variables: Variables,
  assumption: Condition,
): Claim {
  const isHighPower = (node: Node): node is Expression =>
    node.kind === "power" && constantOf(node.exponent) !== undefined && !isWorthExpanding(node);
  const powers = distinct(nodesOf(form).filter(isHighPower));
  if (powers.length === 0) return { variables, assumption, goal: compare(form, "==", value) };
  const names = new Map(powers.map((own, index) => [print(own), `power ${index + 1}`]));
  const named = (expression: Expression): Expression =>
    rewrite(expression, {
      expression: (node) =>
        isHighPower(node) && names.has(print(node)) ? variable(names.get(print(node))!) : node,
    });
  const known = named(substitute(value, pinnedValues(assumption)));
  return {
    variables: new Map([...variables, ...[...names.values()].map((name) => [name, "real"] as const)]),
    assumption: and(assumption, definedWhere(known)),
    goal: and(compare(named(form), "==", known), ...powers.map(definedWhere)),
  };
}
