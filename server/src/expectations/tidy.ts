/** Writes an expectation as a person would. */
import { all, and, compare, conjunctsOf, not, truth, type Comparison, type Condition } from "../algebra/condition";
import { rationalValue, holds, type Valuation } from "../algebra/evaluate";
import { expand, expressionOf, type Atoms } from "../algebra/expand";
import * as E from "../algebra/expression";
import type { Expression } from "../algebra/expression";
import * as P from "../algebra/polynomial";
import { print } from "../algebra/print";
import * as Q from "../algebra/rational";
import { readable } from "../algebra/readable";
import { shortest } from "../algebra/readable-fraction";
import { nodesOf, rewrite, substitute, variablesOf } from "../algebra/traverse";
import type { Random } from "../core/random";
import type { Variables } from "../core/variables";
import { distinct } from "./learners/features";
import { fixedValues, nearBoundaries, spaceAround } from "./learners/samples";
import { sampleStates } from "./simulation/states";

/** The same value wherever the expression has one and the variables have their types. */
export function tidy(expression: Expression, variables: Variables): Expression {
  const chances = [...variables].filter(([, type]) => type === "prob").map(([name]) => name);
  return rewrite(readable(expression, new Set(chances)), {
    condition: (condition) => (condition.kind === "comparison" ? asEquation(condition, variables) : condition),
  });
}

/**
 * Forms of an expression for the states that satisfy a condition, the shortest first. Only samples
 * say that the first has the right value there, so the caller must check it. The last is `tidy`'s.
 */
export function tidyWithin(
  expression: Expression,
  variables: Variables,
  condition: Condition,
  random: Random,
): Expression[] {
  const plain = tidy(expression, variables);
  const space = spaceAround(variablesOf(expression), variables, condition, SAMPLE_UP_TO);
  const comparisons = comparisonsIn(expression);
  const drawn = sampleStates(space, SAMPLES, random);
  if (drawn.length === 0) return [plain];
  const states = [...drawn, ...nearBoundaries(drawn, comparisons, space, SAMPLES, random)];
  for (const comparison of comparisons.slice(0, MOST_COMPARISONS)) {
    for (const side of [comparison, not(comparison)]) {
      if (states.some((state) => holds(side, state))) continue;
      states.push(...sampleStates({ ...space, condition: and(space.condition, side) }, 4, random));
    }
  }
  const fixed = substitute(expression, fixedValues(states));
  const starts = distinct([fixed, withoutFlagBrackets(fixed, variables)]);
  const forms = starts.map((start) => {
    const pruned = withoutIdleGuards(start === expression ? plain : tidy(start, variables), states);
    return pruned === plain ? plain : tidy(pruned, variables);
  });
  return distinct([shortest(forms), plain]);
}

const SAMPLES = 24;
const SAMPLE_UP_TO = 9;
const MOST_COMPARISONS = 12;

function comparisonsIn(expression: Expression): Comparison[] {
  return distinct(nodesOf(expression).filter((node) => node.kind === "comparison"));
}

/** `flag == 1` for `flag != 0`, and `n == 0` for a natural `n <= 0`. */
function asEquation(comparison: Comparison, variables: Variables): Condition {
  const { left, relation, right } = comparison;
  const type = left.kind === "variable" && variables.get(left.name);
  if (type === "nat" && ["<= 0", "< 1"].includes(`${relation} ${print(right)}`)) return compare(left, "==", E.ZERO);
  const values = flagValues(comparison, variables);
  return values?.length === 1 ? compare(left, "==", values[0]!) : comparison;
}

/** For a comparison of a `bool` with a number, the values of the `bool` that satisfy it. */
function flagValues(condition: Condition, variables: Variables): Expression[] | undefined {
  if (condition.kind !== "comparison") return undefined;
  const { left, relation, right } = condition;
  if (left.kind !== "variable" || variables.get(left.name) !== "bool" || !E.constantOf(right)) return undefined;
  return [E.ZERO, E.ONE].filter((value) => holds(compare(value, relation, right), new Map()));
}

/** With `flag` in the place of `[flag == 1]`, and of its own powers. */
function withoutFlagBrackets(expression: Expression, variables: Variables): Expression {
  const factorFor = (guard: Condition): Expression => {
    const isSet = flagValues(guard, variables)?.map(print).join() === "1";
    return isSet ? (guard as Comparison).left : E.bracket(guard);
  };
  const isFlagged = comparisonsIn(expression).some((guard) => factorFor(guard).kind === "variable");
  if (!isFlagged) return expression;
  const atoms: Atoms = new Map();
  const replaced = rewrite(expression, {
    expression: (node) => (node.kind === "bracket" ? E.product(conjunctsOf(node.condition).map(factorFor)) : node),
  });
  const terms = [...expand(replaced, atoms).values()].map(({ monomial, coefficient }) => ({
    monomial: monomial.map(([name, exponent]) => [name, variables.get(name) === "bool" ? 1 : exponent] as const),
    coefficient,
  }));
  return expressionOf(P.fromTerms(terms), atoms);
}

/** Drops guards one by one, as long as no state's value changes. */
function withoutIdleGuards(expression: Expression, states: readonly Valuation[]): Expression {
  if (comparisonsIn(expression).length > MOST_COMPARISONS) return expression;
  const values = new Map<Valuation, Q.Rational | undefined>();
  const valueAt = (state: Valuation): Q.Rational | undefined =>
    values.get(state) ?? values.set(state, rationalValue(expression, state)).get(state);
  const isUnchanged = ({ form, guard }: Pruning): boolean =>
    states.every((state) => {
      if (holds(guard, state)) return true;
      const [before, after] = [valueAt(state), rationalValue(form, state)];
      return before && after ? Q.equals(before, after) : before === after;
    });
  let current = expression;
  for (let next; (next = prunings(current).find(isUnchanged)); ) current = next.form;
  return current;
}

/** A form that has the same value wherever `guard` holds. */
interface Pruning {
  readonly form: Expression;
  readonly guard: Condition;
}

/** Each comparison taken as true or as false throughout, and each guard of each bracket left out. */
function prunings(expression: Expression): Pruning[] {
  const throughout = comparisonsIn(expression)
    .flatMap((comparison) => [comparison, not(comparison)])
    .map((guard) => {
      const decided = new Map([guard, not(guard)].map((side) => [print(side), truth(side === guard)]));
      return { guard, form: rewrite(expression, { condition: (node) => decided.get(print(node)) ?? node }) };
    });
  const single = nodesOf(expression)
    .filter((node) => node.kind === "bracket")
    .flatMap((own) =>
      conjunctsOf(own.condition)
        .filter((guard) => guard.kind !== "truth")
        .map((guard) => {
          const rest = E.bracket(all(conjunctsOf(own.condition).filter((other) => other !== guard)));
          return { guard, form: rewrite(expression, { expression: (node) => (node === own ? rest : node) }) };
        }),
    );
  return [...throughout, ...single];
}
