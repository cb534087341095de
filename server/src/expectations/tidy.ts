/** Writes an expectation as a person would. */
import { and, not, type Condition } from "../algebra/condition";
import { holds, type Valuation } from "../algebra/evaluate";
import { polynomialOf } from "../algebra/expand";
import { add, constantOf, negate, subtract, termsOf, type Expression } from "../algebra/expression";
import { print } from "../algebra/print";
import { readable } from "../algebra/readable";
import { lengthOf, shortest } from "../algebra/readable-fraction";
import { substitute, variablesOf } from "../algebra/traverse";
import type { Statement } from "../core/program";
import type { Random } from "../core/random";
import type { Variables } from "../core/variables";
import { distinct } from "./learners/features";
import { fixedValues, nearBoundaries, spaceAround } from "./learners/samples";
import { sampleStates } from "./simulation/states";
import { comparisonsIn, flipped, MOST_COMPARISONS, unified, withoutIdleGuards } from "./tidy/guards";
import { respelled, withFlagsAsFactors } from "./tidy/spelling";

/** The same value wherever the expression has one and the variables have their types. */
export function tidy(expression: Expression, variables: Variables): Expression {
  return respelled(factored(expression, variables), variables, []);
}

/** What the user wrote, whose order and spelling an answer follows. */
export interface Source {
  readonly post: Expression;
  readonly program: Statement;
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
  source?: Source,
): Expression[] {
  const plain = factored(expression, variables);
  const states = tellingStates(expression, variables, condition, random);
  const spelled = (form: Expression): Expression =>
    respelled(form, variables, source ? [source.program] : []);
  if (states.length === 0) return [spelled(plain)];
  const fixed = fixedValues(states);
  const refactored = (form: Expression): Expression => (form === plain ? plain : factored(form, variables));
  const pruned = (form: Expression): Expression => {
    const shorter = withoutIdleGuards(form, states);
    return shorter === form ? form : factored(shorter, variables);
  };
  let best = pruned(refactored(unified(substitute(plain, fixed), states)));
  best = shortest([best, ...flipped(best).map(refactored)]);
  const flagged = withFlagsAsFactors(best, variables);
  const withFlags = flagged && pruned(refactored(flagged));
  if (withFlags && lengthOf(withFlags) < FLAG_FORM_SHARE * lengthOf(best)) best = withFlags;
  const post = source && substitute(source.post, fixed);
  if (post && !constantOf(post) && polynomialOf(post)) {
    const gain = refactored(subtract(best, post));
    const postFirst = add(post, gain);
    const takesBack = termsOf(post).some((term) =>
      termsOf(gain)
        .map(print)
        .includes(print(negate(term))),
    );
    if (!takesBack && lengthOf(postFirst) <= POST_FIRST_ALLOWANCE * lengthOf(best)) best = postFirst;
  }
  return distinct([best, plain].map(spelled));
}

const SAMPLES = 16;
const SAMPLE_UP_TO = 9;
/** `[flag == 1] * e` is easier to read than `flag * e`, unless the second is much shorter. */
const FLAG_FORM_SHARE = 0.5;
/** `post + gain` is easier to read than other forms, unless it is much longer. */
const POST_FIRST_ALLOWANCE = 1.2;

function factored(expression: Expression, variables: Variables): Expression {
  const chances = [...variables].filter(([, type]) => type === "prob").map(([name]) => name);
  return readable(expression, new Set(chances));
}

/** States on both sides of each of the expression's comparisons, where the condition allows that. */
function tellingStates(
  expression: Expression,
  variables: Variables,
  condition: Condition,
  random: Random,
): Valuation[] {
  const space = spaceAround(variablesOf(expression), variables, condition, SAMPLE_UP_TO);
  const comparisons = comparisonsIn(expression);
  const drawn = sampleStates(space, SAMPLES, random);
  const states = [
    ...drawn,
    ...nearBoundaries(drawn, comparisons, space, SAMPLES * Math.min(comparisons.length, 6), random),
  ];
  for (const side of comparisons.slice(0, MOST_COMPARISONS).flatMap((own) => [own, not(own)])) {
    if (drawn.length === 0 || states.some((state) => holds(side, state))) continue;
    states.push(...sampleStates({ ...space, condition: and(space.condition, side) }, 4, random));
  }
  return states;
}
