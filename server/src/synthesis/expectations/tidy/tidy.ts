/** Writes an expectation as a person would. */
import { entryOf } from "../../../algebra/collections";
import type { Condition } from "../../../algebra/condition";
import { withShortNumbers } from "../../../algebra/decimal";
import type { Valuation } from "../../../algebra/evaluate";
import { polynomialOf } from "../../../algebra/expand";
import { add, constantOf, negate, subtract, termsOf, type Expression } from "../../../algebra/expression";
import { mergedPowers } from "../../../algebra/power-forms";
import { print } from "../../../algebra/print";
import { comparisonsIn } from "../../../algebra/queries";
import { readableWriter } from "../../../algebra/readable";
import { lengthOf, shortest } from "../../../algebra/readable-fraction";
import { substitute, variablesOf } from "../../../algebra/traverse";
import type { Statement } from "../../../core/program";
import type { Random } from "../../../core/random";
import { probabilitiesIn, type Variables } from "../../../core/variables";
import { nearBoundaries } from "../simulation/boundary-states";
import { sampleStates, spaceAround } from "../simulation/sample-states";
import { fixedValues } from "../../../program/states";
import { asCases } from "./cases";
import { agreeAt, flipped, MOST_COMPARISONS, unified, withoutIdleGuards } from "./guards";
import { cancelledForms, hasSpecialTerms, withSpecialValues } from "./special-values";
import {
  dividedByWholeBases,
  respelled,
  withFlagsAsFactors,
  withoutUnitDividends,
  withWholeBases,
} from "./spelling";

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
 * Forms of an expression for the states that satisfy a condition, the shortest first, each made when it is asked for.
 * Only samples say that the first has the right value there, so the caller must check it. The last is `tidy`'s.
 * A result gets more effort than an invariant.
 */
export function* tidyWithin(
  expression: Expression,
  variables: Variables,
  condition: Condition,
  random: Random,
  source?: Source,
  isResult = true,
): Generator<Expression> {
  const states = tellingStates(expression, variables, condition, random);
  const forms = function* (): Generator<Expression> {
    const best = states.length > 0 && shortestAt(states, expression, variables, source);
    if (best && isResult) yield* textbookForms(best, variables, states);
    if (best) yield best;
    const plain = factored(expression, variables);
    if (best && isResult && print(best) !== print(plain))
      yield asCases(plain, states, (form) => factored(form, variables));
    yield plain;
  };
  const given = new Set<string>();
  for (const form of forms()) {
    const spelled = withShortNumbers(
      respelled(withoutUnitDividends(form), variables, source ? [source.program] : []),
    );
    if (given.size < given.add(print(spelled)).size) yield spelled;
  }
}

function shortestAt(
  states: readonly Valuation[],
  expression: Expression,
  variables: Variables,
  source?: Source,
): Expression {
  const fixed = fixedValues(states);
  const plain = factored(substitute(expression, fixed), variables);
  const refactored = (form: Expression): Expression => (form === plain ? plain : factored(form, variables));
  const pruned = (form: Expression): Expression => {
    const shorter = withoutIdleGuards(form, states);
    return shorter === form ? form : factored(shorter, variables);
  };
  let best = pruned(refactored(unified(plain, states)));
  best = shortest([best, ...flipped(best).map(refactored)]);
  const flagged = source && withFlagsAsFactors(best, variables, variablesOf(source.post));
  const withFlags = flagged && pruned(refactored(flagged));
  if (withFlags && lengthOf(withFlags) < FLAG_FORM_SHARE * lengthOf(best)) best = withFlags;
  const inverted = withWholeBases(best);
  if (inverted !== best)
    best =
      lengthOf(refactored(inverted)) < REGROUPED_SHARE * lengthOf(best)
        ? refactored(inverted)
        : dividedByWholeBases(best);
  return source && variablesOf(best).size > 0
    ? withPostFirst(best, substitute(source.post, fixed), variables)
    : best;
}

/** With cases for brackets that cancel, and special terms simplified. These take longer to find and to prove. */
function textbookForms(
  expression: Expression,
  variables: Variables,
  states: readonly Valuation[],
): Expression[] {
  const written = (value: Expression): Expression => {
    const plain = factored(withSpecialValues(value, variables, states), variables);
    if (!hasSpecialTerms(plain)) return plain;
    const [whole, byTerms] = cancelledForms(plain);
    const finished = (form: Expression): Expression =>
      withSpecialValues(mergedPowers(form), variables, states);
    const fits = (form: Expression): boolean => states.every(agreeAt(plain, form));
    const merged = shortest([finished(plain)].filter(fits).concat(plain));
    const cancelled = (whole ? [factored(whole, variables), byTerms!] : []).map(finished).filter(fits);
    const best = shortest([
      merged,
      ...cancelled.filter((form) => lengthOf(form) < CANCELLED_SHARE * lengthOf(merged)),
    ]);
    return dividedByWholeBases(best);
  };
  const isSpecial =
    withSpecialValues(expression, variables, states) !== expression || hasSpecialTerms(expression);
  const simplified = isSpecial
    ? shortest([expression, withoutIdleGuards(written(expression), states)])
    : expression;
  return [asCases(simplified, states, written), simplified];
}

/** Powers of primes are harder to read than the bases that the program gives, unless much cancels. */
const CANCELLED_SHARE = 0.85;
const SAMPLES = 16;
const SAMPLE_UP_TO = 9;
/** `[flag == 1] * e` is easier to read than `flag * e`, unless the second is much shorter. */
const FLAG_FORM_SHARE = 0.5;
/** A sum of powers over one divisor is harder to read, unless it is much shorter. */
const REGROUPED_SHARE = 0.7;
/** `post + gain` is easier to read than other forms, unless it is more than a few signs longer. */
const POST_FIRST_ALLOWANCE = 3;

const writers = new WeakMap<Variables, (expression: Expression) => Expression>();

/** Terms follow the order of declaration. */
function factored(expression: Expression, variables: Variables): Expression {
  return entryOf(writers, variables, () => readableWriter([...variables.keys()], probabilitiesIn(variables)))(
    expression,
  );
}

/** As `post + gain`, if the post is a polynomial and that form is about as short. */
function withPostFirst(expression: Expression, post: Expression, variables: Variables): Expression {
  const isPlain = !constantOf(post) && (polynomialOf(post)?.size ?? 0) >= termsOf(post).length;
  if (!isPlain || print(expression).startsWith(`${print(post)} + `)) return expression;
  const gain = factored(subtract(expression, post), variables);
  const takesBack = termsOf(post).some((term) =>
    termsOf(gain)
      .map(print)
      .includes(print(negate(term))),
  );
  const form = add(post, gain);
  return takesBack || lengthOf(form) > POST_FIRST_ALLOWANCE + lengthOf(expression) ? expression : form;
}

/** States that satisfy the condition, many of them beside the boundaries of the expression's comparisons. */
function tellingStates(
  expression: Expression,
  variables: Variables,
  condition: Condition,
  random: Random,
): Valuation[] {
  const space = spaceAround(variablesOf(expression), variables, condition, SAMPLE_UP_TO);
  const comparisons = comparisonsIn(expression);
  const drawn = sampleStates(space, space.variables.size > 0 ? SAMPLES : 1, random);
  if (fixedValues(drawn).size === space.variables.size) return drawn.slice(0, 1);
  const count = SAMPLES * Math.min(comparisons.length, MOST_COMPARISONS);
  return [...drawn, ...nearBoundaries(drawn, comparisons, space, count, random)];
}
