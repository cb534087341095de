/** Splits a condition at its disjunctions and at the corners of `abs`, `min`, `max` and brackets. */
import * as C from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import { bracket, constantOf, type Expression } from "../../algebra/expression";
import { choiceOf } from "../../algebra/piecewise";
import { print } from "../../algebra/print";
import { isCondition, nodesOf, rewrite } from "../../algebra/traverse";

/**
 * About `most` conditions at the most, one of which holds wherever this one does. The last parts of a
 * conjunction are split first, since a claim's goal comes last.
 */
export function casesOf(condition: C.Condition, most: number): C.Condition[] {
  if (condition.kind === "truth") return condition.value ? [condition] : [];
  if (condition.kind === "comparison") {
    const split = splitAtSide(condition) ?? splitInside(condition, most);
    return split ? casesOf(split, most) : [condition];
  }
  if (condition.kind === "or") {
    return condition.operands.flatMap((operand) => casesOf(operand, most / condition.operands.length));
  }
  let cases: C.Condition[][] = [[]];
  for (const operand of condition.operands.toReversed()) {
    const split = casesOf(operand, most / cases.length);
    if (split.length !== 1 && cases.length * split.length <= most) {
      cases = cases.flatMap((parts) => split.map((part) => [...parts, part]));
    } else for (const parts of cases) parts.push(split.length === 1 ? split[0]! : operand);
  }
  return cases.map((parts) => C.all(parts.reverse()));
}

/** A maximum is above a value if any operand is, and below it if all are. */
function splitAtSide(comparison: C.Comparison): C.Condition | undefined {
  const { left, relation, right } = comparison;
  if (relation === "!=") return C.or(C.compare(left, "<", right), C.compare(left, ">", right));
  if (relation === "==") return undefined;
  const choice = choiceOf(left);
  if (!choice) return choiceOf(right) && C.compare(right, C.MIRRORED[relation], left);
  const parts = choice.options.map((option) => C.compare(option, relation, right));
  return choice.relation[0] === relation[0] ? C.any(parts) : C.all(parts);
}

/** Nothing, if splitting at every corner would give more than `most` cases. */
function splitInside(comparison: C.Comparison, most: number): C.Condition | undefined {
  const terms = nodesOf(comparison).filter((node): node is Expression => !isCondition(node));
  const corners = terms.filter((term) => choiceOf(term) || (term.kind === "bracket" && !constantOf(term)));
  if (2 ** new Set(corners.map(print)).size > most) return undefined;
  const given = (term: Expression, value: Expression): C.Condition =>
    rewrite(comparison, {
      expression: (node) => (node.kind === term.kind && print(node) === print(term) ? value : node),
    });
  // Brackets go first, since a false one hides whether the rest of its term is defined.
  const guard = corners.find(({ kind }) => kind === "bracket");
  if (guard?.kind === "bracket") {
    const { condition } = guard;
    return C.or(
      C.and(condition, given(guard, bracket(C.TRUE))),
      C.and(complement(condition), given(guard, bracket(C.FALSE))),
    );
  }
  const [corner] = corners;
  if (!corner) return undefined;
  const { options, relation } = choiceOf(corner)!;
  return C.any(
    options.map((chosen) => {
      const beaten = options
        .filter((other) => other !== chosen)
        .map((other) => C.compare(chosen, relation, other));
      return C.and(...beaten, given(corner, chosen));
    }),
  );
}
