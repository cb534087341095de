/** Writes a bound and its invariant for a reader. */
import { and, compare, isTruth } from "../../../algebra/condition";
import { multiply, number } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import { decideByArithmetic } from "../../../provers/arithmetic/decide";
import { answerFrom } from "../answers/conclusion";
import { joinProofs, provedStep } from "../proof";
import { tidy } from "../tidy/tidy";
import type { ProgramValue } from "../values/program-value";

const LARGEST_TIDIED = 150;
const LONGEST_FRACTION_BITS = 24;
const DIGITS = 4;
/** Above these a fraction is short enough; below them a decimal is past what the language reads. */
const DECIMAL_LOGARITHMS = { least: -20_000, most: -5 };

export async function answerFromBound(
  bound: ProgramValue,
  problem: ExpectationProblem,
  context: Context,
): Promise<Answer> {
  const answer = await answerFrom(bound, problem, context);
  const { invariant } = answer;
  const isSmall = invariant && nodesOf(invariant).length <= LARGEST_TIDIED;
  return {
    ...answer,
    invariant: isSmall ? tidy(invariant, problem.variables) : invariant,
    result: roundedOutward(answer, problem),
  };
}

/**
 * Where an upper bound is a product of large powers with about one value at all allowed states, a short decimal just
 * above it takes its place. `logarithm` is an estimate at one of those states.
 */
export async function asDecimal(
  bound: ProgramValue,
  logarithm: number,
  { variables, initial }: ExpectationProblem,
  context: Context,
): Promise<ProgramValue> {
  const { value, status } = bound;
  if (
    status !== "proved" ||
    !value ||
    logarithm < DECIMAL_LOGARITHMS.least ||
    logarithm > DECIMAL_LOGARITHMS.most
  )
    return bound;
  const exponent = Math.floor(logarithm / Math.LN10) - 2;
  const digits = Math.ceil(Math.exp(logarithm - exponent * Math.LN10) + 1e-3);
  const decimal = number(Q.multiply(Q.of(digits), Q.power(Q.of(10), exponent)));
  const claim = {
    variables,
    assumption: initial,
    goal: and(compare(value, "<=", decimal), compare(multiply(number(2), value), ">=", decimal)),
  };
  const verdict = decideByArithmetic(claim, context, "quick");
  if (verdict.kind !== "valid") return bound;
  const step = provedStep("The bound is rounded up to a decimal.", claim, verdict);
  return { ...bound, value: decimal, proof: joinProofs(bound.proof, step) };
}

/** A long constant bound gives way to a short and slightly weaker one, if that still gives the claim. */
function roundedOutward({ status, result }: Answer, { goal }: ExpectationProblem): Answer["result"] {
  if (status !== "proved" || result?.kind !== "number" || Q.size(result.value) <= LONGEST_FRACTION_BITS)
    return result;
  const { numerator, denominator } = Q.abs(result.value);
  const magnitude = Math.floor(
    (numerator.toString(2).length - denominator.toString(2).length) * Math.log10(2),
  );
  const unit = Q.power(Q.of(10), magnitude - DIGITS);
  const round = goal.kind === "prove" && goal.relation === ">=" ? Q.floor : Q.ceil;
  const rounded = number(Q.multiply(Q.of(round(Q.divide(result.value, unit))), unit));
  return goal.kind !== "prove" || isTruth(compare(rounded, goal.relation, goal.bound), true)
    ? rounded
    : result;
}
