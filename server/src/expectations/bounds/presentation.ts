/** Writes a bound and its invariant for a reader. */
import { compare, isTruth } from "../../algebra/condition";
import { number } from "../../algebra/expression";
import * as Q from "../../algebra/rational";
import { nodesOf } from "../../algebra/traverse";
import type { Context } from "../../core/context";
import type { ExpectationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { answerFrom } from "../conclusion";
import type { ProgramValue } from "../program-value";
import { tidy } from "../tidy";

const LARGEST_TIDIED = 150;
const LONGEST_FRACTION_BITS = 24;
const DIGITS = 4;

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
