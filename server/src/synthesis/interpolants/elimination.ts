/** Candidates that are one of the formulas, once its equations have replaced the variables that are its own. */
import { all, any, conjunctsOf, not, TRUE, type Comparison, type Condition } from "../../algebra/condition";
import type { Expression } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { distinct, mentionsOnly } from "../../algebra/queries";
import { substitute } from "../../algebra/traverse";
import type { InterpolationProblem } from "../../core/problem";
import { hasIntegers, sharedVariables, typedVariables } from "../../core/sides";
import type { Variables } from "../../core/variables";
import { tidied } from "../../provers/linear/conditions";
import { Linearisation } from "../../provers/linear/linearisation";
import { solveEqualities } from "../../provers/points/equalities";

/** Nested substitutions can double a text at every step. */
const LONGEST_VALUE = 400;

/** What the second formula denies of the shared variables, and what the first says. Conjuncts come before the whole. */
export function eliminationCandidates(problem: InterpolationProblem, from: "second" | "both"): Condition[] {
  const shared = new Set(sharedVariables(problem));
  const denied = consequence(problem.psi.condition, shared);
  const said = from === "both" ? consequence(problem.phi.condition, shared) : TRUE;
  const candidates = [...conjunctsOf(denied).map(not), ...conjunctsOf(said), not(denied), said];
  return distinct(candidates.map((candidate) => readableCondition(candidate, problem)));
}

/** A condition on the shared variables that follows from the given one. */
function consequence(condition: Condition, shared: ReadonlySet<string>): Condition {
  if (mentionsOnly(condition, shared)) return condition;
  if (condition.kind === "or") return any(condition.operands.map((operand) => consequence(operand, shared)));
  const parts = conjunctsOf(condition);
  const comparisons = parts.filter((part): part is Comparison => part.kind === "comparison");
  const { definitions, remaining } = solveEqualities(comparisons, (name) => !shared.has(name));
  const values = new Map<string, Expression>();
  for (const [name, definition] of definitions) {
    const value = substitute(definition, values);
    if (print(value).length <= LONGEST_VALUE) values.set(name, value);
  }
  return all(
    [...remaining, ...parts.filter(({ kind }) => kind !== "comparison")].map((part) => {
      const own = substitute(part, values);
      return mentionsOnly(own, shared) ? own : own.kind === "comparison" ? TRUE : consequence(own, shared);
    }),
  );
}

/** Just what the condition says of the shared variables, if conjuncts such as `b == 1` fix all its others. */
export function projected(
  condition: Condition,
  shared: ReadonlySet<string>,
  variables: Variables,
): Condition | undefined {
  const values = new Map<string, Expression>();
  for (const part of conjunctsOf(condition)) {
    if (part.kind !== "comparison" || part.relation !== "==" || part.left.kind !== "variable") continue;
    if (
      variables.get(part.left.name) === "bool" &&
      !shared.has(part.left.name) &&
      /^[01]$/.test(print(part.right))
    )
      values.set(part.left.name, part.right);
  }
  const own = values.size > 0 ? substitute(condition, values) : condition;
  return mentionsOnly(own, shared) ? own : undefined;
}

export function readableCondition(condition: Condition, problem: InterpolationProblem): Condition {
  const tidy = tidied(condition, new Linearisation(typedVariables(problem.phi, problem.psi)));
  return hasIntegers(problem) || print(tidy).length <= 1.2 * print(condition).length ? tidy : condition;
}
