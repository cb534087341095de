/** Piecewise values in terms of few kinds of bracket, so that equal ones look equal. */
import { compare, not, truth, type Condition } from "../../../algebra/condition";
import * as E from "../../../algebra/expression";
import type { Expression } from "../../../algebra/expression";
import { choiceOf } from "../../../algebra/piecewise";
import { print } from "../../../algebra/print";
import { comparisonsIn } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { rewrite } from "../../../algebra/traverse";
import type { Variables } from "../../../core/variables";
import { isIntegerValued } from "../../../program/form/evident";
import type { CountedLoop } from "./counted-loop";

/** The bracket of a condition in normal form, as a polynomial in those of `>=` and, between reals, `>` and `==`. */
export function indicatorOf(condition: Condition, variables: Variables): Expression {
  const of = (part: Condition): Expression => indicatorOf(part, variables);
  const unless = (part: Condition): Expression => E.subtract(E.ONE, of(part));
  if (condition.kind === "truth") return E.bracket(condition);
  if (condition.kind === "and") return E.product(condition.operands.map(of));
  if (condition.kind === "or") return E.subtract(E.ONE, E.product(condition.operands.map(unless)));
  const { left, relation, right } = condition;
  if (relation[0] === "<" || relation === "!=") return unless(not(condition));
  const level = E.constantOf(right);
  if (!isIntegerValued(left, variables) || !(level || isIntegerValued(right, variables)))
    return E.bracket(condition);
  if (relation === "==")
    return E.subtract(of({ ...condition, relation: ">=" }), of({ ...condition, relation: ">" }));
  if (!level) return E.bracket(compare(left, ">=", relation === ">" ? E.add(right, E.ONE) : right));
  return E.bracket(compare(left, ">=", E.number(relation === ">" ? Q.floor(level) + 1n : Q.ceil(level))));
}

export function decided(value: Expression, test: Condition, outcome: boolean): Expression {
  return rewrite(value, { condition: (node) => (print(node) === print(test) ? truth(outcome) : node) });
}

/** Without those of the chosen comparisons that only mark where two formulas meet, as in `[x < m] * (m - x)` for x <= m. */
export function withoutSeams(
  value: Expression,
  { isSure }: CountedLoop,
  isChosen: (test: Condition) => boolean,
): Expression {
  return comparisonsIn(value)
    .filter(isChosen)
    .reduce((current, test) => {
      for (const outcome of [false, true]) {
        const other = decided(current, test, outcome);
        if (isSure(compare(current, "==", other), outcome ? not(test) : test)) return other;
      }
      return current;
    }, value);
}

/** `abs`, `min` or `max` by brackets. */
export function forked(node: Expression): Expression {
  const choice = choiceOf(node);
  if (!choice) return node;
  return choice.options.reduce((best, next) =>
    E.add(best, E.multiply(E.bracket(compare(next, choice.relation, best)), E.subtract(next, best))),
  );
}
