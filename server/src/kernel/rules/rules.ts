/**
 * The proof rules. With T the number of iterations and X(n) the state after n of them,
 * Φ^n(I) = Φ^n(0) + E([T > n] * I(X(n))) + a term for the runs that end just then, and Φ^n(0) tends to the
 * true value. So an inductive I stands to the true value as it does to Φ(I), once that remainder is shown
 * to vanish or to have the right sign. Runs that stay in an inner loop for ever add nothing to it.
 */
import { boundedDifferences } from "./bounded-differences";
import { boundedInvariant } from "./bounded-invariant";
import { boundedIterations } from "./bounded-iterations";
import { contraction } from "./contraction";
import { costlyIterations } from "./costly-iterations";
import { exponentialTail } from "./exponential-tail";
import { nonNegative } from "./non-negative";
import { park } from "./park";
import { polynomialMoments } from "./polynomial-moments";
import type { Rule } from "./rule";
import { stoppedAtZero } from "./stopped-at-zero";
import { vanishingInvariant } from "./vanishing-invariant";

const RULES = {
  "park-induction": park,
  "non-negative": nonNegative,
  "bounded-iterations": boundedIterations,
  "exponential-tail": exponentialTail,
  "polynomial-moments": polynomialMoments,
  "bounded-invariant": boundedInvariant,
  "bounded-differences": boundedDifferences,
  contraction,
  "costly-iterations": costlyIterations,
  "stopped-at-zero": stoppedAtZero,
  "vanishing-invariant": vanishingInvariant,
} as const;

export type RuleName = keyof typeof RULES;
export type ConstantsOf<Name extends RuleName> = Parameters<(typeof RULES)[Name]["conditions"]>[0];

/** A rule with its constants. */
export type RuleUse = { [Name in RuleName]: { readonly name: Name } & ConstantsOf<Name> }[RuleName];

export function ruleFor({ name }: Pick<RuleUse, "name">): Rule<RuleUse> {
  return RULES[name] as Rule<RuleUse>;
}
