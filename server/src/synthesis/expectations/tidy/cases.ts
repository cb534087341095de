/** A value as disjoint cases, each with its own formula. Sampled states are the evidence, so it is only a guess. */
import { groupedBy } from "../../../algebra/collections";
import { all, not, truth, type Condition } from "../../../algebra/condition";
import { holds, type Valuation } from "../../../algebra/evaluate";
import { bracket, isTotal, multiply, ONE, sum, termsOf, type Expression } from "../../../algebra/expression";
import { print } from "../../../algebra/print";
import { comparisonsIn } from "../../../algebra/queries";
import { lengthOf } from "../../../algebra/readable-fraction";
import { rewrite, substitute } from "../../../algebra/traverse";
import { pinnedValues } from "../../../program/states";
import { agreeAt } from "./guards";

const MOST_COMPARISONS = 6;
const MOST_CASES = 8;
/** Cases may be this much longer than brackets that cancel, if their formulas are shorter. */
const ALLOWANCE = 1.3;

interface Case {
  /** One side of each comparison. */
  readonly sides: readonly Condition[];
  readonly states: readonly Valuation[];
  readonly formula: Expression;
}

/** The expression itself, unless cases read better. */
export function asCases(
  expression: Expression,
  states: readonly Valuation[],
  written: (value: Expression) => Expression,
): Expression {
  const tests = comparisonsIn(expression);
  if (expression.kind !== "sum" || tests.length === 0 || tests.length > MOST_COMPARISONS) return expression;
  const groups = [...groupedBy(states, (state) => tests.map((test) => holds(test, state)).join()).values()];
  if (groups.length < 2 || groups.length > MOST_CASES) return expression;
  const cases = groups.map((own): Case => {
    const outcomes = new Map(tests.map((test) => [print(test), !!holds(test, own[0]!)]));
    const sides = tests.map((test) => (outcomes.get(print(test)) ? test : not(test)));
    const decided = rewrite(expression, {
      condition: (node) => (outcomes.has(print(node)) ? truth(outcomes.get(print(node))!) : node),
    });
    return { sides, states: own, formula: written(substitute(decided, pinnedValues(all(sides)))) };
  });
  const terms = new Map<Case, Expression>();
  let left = cases
    .toSorted((a, b) => b.states.length - a.states.length)
    .filter(({ formula }) => print(formula) !== "0");
  for (let first; (first = left[0]);) {
    const { formula } = first;
    const covered = (sides: readonly Condition[]): Case[] =>
      cases.filter((own) => holds(all(sides), own.states[0]!));
    // Samples seldom hit the one state at which a formula with a divisor has no value.
    const fits = (own: Case): boolean =>
      (left.includes(own) || print(own.formula) === "0") &&
      (print(own.formula) === print(formula) ||
        (isTotal(formula) && own.states.every(agreeAt(own.formula, formula))));
    const sides = first.sides.reduce((kept, side) => {
      const fewer = kept.filter((other) => other !== side);
      return covered(fewer).every(fits) ? fewer : kept;
    }, first.sides);
    terms.set(first, multiply(bracket(all(sides)), formula));
    left = left.filter((own) => own !== first && !covered(sides).includes(own));
  }
  const bareLength = (value: Expression): number =>
    termsOf(value).reduce(
      (total, term) =>
        total + lengthOf(rewrite(term, { expression: (node) => (node.kind === "bracket" ? ONE : node) })),
      0,
    );
  const rankOf = ({ sides }: Case): string =>
    sides.map((side, place) => Number(side !== tests[place])).join("");
  const result = sum([...terms].sort(([a], [b]) => (rankOf(a) < rankOf(b) ? -1 : 1)).map(([, term]) => term));
  return bareLength(result) < bareLength(expression) && lengthOf(result) <= ALLOWANCE * lengthOf(expression)
    ? result
    : expression;
}
