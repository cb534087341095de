/** Guesses that come from a wanted fact which is true, but too weak to be inductive. */
import { compare, MIRRORED, type Condition } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { distinct, namesIn } from "../../../algebra/queries";
import { isCondition, nodesOf, substitute } from "../../../algebra/traverse";

/** A congruence, or the lesser side of an inequality, with a variable that holds what is still to come. */
export function withReserve(goal: Condition, names: readonly string[]): Condition[] {
  if (goal.kind !== "comparison") return [];
  const { left, relation, right } = goal;
  if (left.kind === "remainder")
    return names.flatMap((name) =>
      [E.add, E.subtract].map((combine) =>
        compare(E.remainder(combine(left.dividend, E.variable(name)), left.divisor), relation, right),
      ),
    );
  if (relation === "==" || relation === "!=") return [];
  if (relation[0] === ">") return withReserve(compare(right, MIRRORED[relation], left), names);
  return names.flatMap((name) =>
    [E.add, E.multiply].map((combine) => compare(combine(left, E.variable(name)), relation, right)),
  );
}

/** The powers and functions of one variable in some goals, and the same of each of the named variables. */
export function specialTerms(goals: readonly Condition[], names: readonly string[]): Expression[] {
  const terms = nodesOf(...goals).flatMap((node) => {
    if (isCondition(node)) return [];
    const operand = node.kind === "power" ? node.exponent : node.kind === "call" && node.operands[0];
    const [own, ...others] = operand ? namesIn(operand) : [];
    return own && others.length === 0 && (node.kind !== "call" || node.operands.length === 1)
      ? [node, ...names.map((name) => substitute(node, new Map([[own, E.variable(name)]])))]
      : [];
  });
  return distinct(terms).slice(0, MOST_TERMS);
}

const MOST_TERMS = 5;
