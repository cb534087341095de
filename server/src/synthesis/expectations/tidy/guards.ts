/** Fewer and shorter brackets. Where sampled states are the evidence, the result is only a guess. */
import { entryOf, once } from "../../../algebra/collections";
import { all, conjunctsOf, not, truth, type Condition } from "../../../algebra/condition";
import { complement } from "../../../algebra/definedness";
import { evaluate, holds, type Valuation } from "../../../algebra/evaluate";
import type { ExactValue } from "../../../algebra/exact-power";
import { bracket, isTotal, multiply, ONE, subtract, type Expression } from "../../../algebra/expression";
import { print, withoutMinus } from "../../../algebra/print";
import { comparisonsIn, rememberedByValue } from "../../../algebra/queries";
import * as Q from "../../../algebra/rational";
import { nodesOf, rewrite, variablesOf } from "../../../algebra/traverse";
import { approximator } from "./special-values";

/** An expression with more comparisons keeps them all. */
export const MOST_COMPARISONS = 12;

/** With one spelling for comparisons of the same variables that agree, or disagree, at every state. */
export function unified(expression: Expression, states: readonly Valuation[]): Expression {
  const keyOf = rememberedByValue((condition: Condition): string =>
    [...[...variablesOf(condition)].sort(), ...states.map((state) => holds(condition, state))].join(),
  );
  const spellings = new Map<string, Condition>();
  return rewrite(expression, {
    condition: (node) => {
      if (node.kind !== "comparison") return node;
      const known = spellings.get(keyOf(node));
      if (!known) spellings.set(keyOf(node), node).set(keyOf(not(node)), not(node));
      return known && print(known) !== print(node) ? known : node;
    },
  });
}

/** Drops guards one by one, as long as no state's value changes. */
export function withoutIdleGuards(expression: Expression, states: readonly Valuation[]): Expression {
  if (comparisonsIn(expression).length > MOST_COMPARISONS) return expression;
  const isUnchanged = ({ form, guard }: Pruning): boolean =>
    states.every((state) => holds(guard, state) || agreeAt(expression, form())(state));
  let current = expression;
  for (let next; (next = prunings(current).find(isUnchanged));) current = next.form();
  return current;
}

/** Whether two expressions have one value at a state: exactly, or else to twelve digits. */
export function agreeAt(first: Expression, second: Expression): (state: Valuation) => boolean {
  return (state) => {
    const [before, after] = [
      entryOf(valuesOf(first), state, () => evaluate(first, state)),
      evaluate(second, state),
    ];
    if (before === "undefined" || after === "undefined") return false;
    if (before !== "inexact" && after !== "inexact") return Q.equals(before, after);
    const [near, other] = [approximator(first)(state), approximator(second)(state)];
    return Math.abs(near - other) <= 1e-12 * Math.abs(near) + 1e-14;
  };
}

const values = new WeakMap<Expression, Map<Valuation, ExactValue>>();

function valuesOf(expression: Expression): Map<Valuation, ExactValue> {
  return entryOf(values, expression, () => new Map());
}

/** For a short sum, the same with `1 - [!c]` in the place of one guard `c` of a term that is subtracted. */
export function flipped(expression: Expression): Expression[] {
  if (expression.kind !== "sum" || expression.terms.length > MOST_TERMS_TO_FLIP) return [];
  const subtracted = expression.terms.filter((term) => withoutMinus(term) && isTotal(term));
  return nodesOf(...subtracted)
    .filter((node) => node.kind === "bracket")
    .flatMap((own) =>
      conjunctsOf(own.condition).map((guard) => {
        const rest = bracket(all(conjunctsOf(own.condition).filter((other) => other !== guard)));
        const opposite = multiply(rest, subtract(ONE, bracket(complement(guard))));
        return rewrite(expression, { expression: (node) => (node === own ? opposite : node) });
      }),
    );
}

const MOST_TERMS_TO_FLIP = 4;

/** A form that has the same value wherever `guard` holds. */
interface Pruning {
  readonly form: () => Expression;
  readonly guard: Condition;
}

/** Each comparison taken as true or as false throughout, and each guard of each bracket left out. */
function prunings(expression: Expression): Pruning[] {
  const throughout = comparisonsIn(expression)
    .flatMap((comparison) => [comparison, not(comparison)])
    .map((guard) => {
      const decided = new Map([guard, not(guard)].map((side) => [print(side), truth(side === guard)]));
      return {
        guard,
        form: once(() => rewrite(expression, { condition: (node) => decided.get(print(node)) ?? node })),
      };
    });
  const single = nodesOf(expression)
    .filter((node) => node.kind === "bracket")
    .flatMap((own) =>
      conjunctsOf(own.condition)
        .filter((guard) => guard.kind !== "truth")
        .map((guard) => {
          const rest = bracket(all(conjunctsOf(own.condition).filter((other) => other !== guard)));
          return {
            guard,
            form: once(() => rewrite(expression, { expression: (node) => (node === own ? rest : node) })),
          };
        }),
    );
  return [...throughout, ...single];
}
