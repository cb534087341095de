/** Writes a bound and its invariant for a reader, before the kernel checks them. */
import { and, compare } from "../../../algebra/condition";
import { multiply, number, type Expression } from "../../../algebra/expression";
import * as Q from "../../../algebra/rational";
import { nodesOf } from "../../../algebra/traverse";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Variables } from "../../../core/variables";
import { decideByArithmetic } from "../../../provers/arithmetic/decide";
import { tidy } from "../tidy/tidy";
import type { ProgramValue } from "../values/program-value";

const LARGEST_TIDIED = 150;
/** Above these a fraction is short enough; below them a decimal is past what the language reads. */
const DECIMAL_LOGARITHMS = { least: -20_000, most: -5 };

export function readableInvariant(invariant: Expression, variables: Variables): Expression {
  return nodesOf(invariant).length <= LARGEST_TIDIED ? tidy(invariant, variables) : invariant;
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
    status !== "established" ||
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
  return verdict.kind === "valid" ? { ...bound, shown: decimal } : bound;
}
