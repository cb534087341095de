/** What the methods for one query share. */
import { compare, TRUE } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { ZERO } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import type { Effort } from "../../../provers/prove";
import { isNonNegative } from "../../../kernel/calculus/evident";
import { NO_PROOF_NEEDED, type Proof } from "../proof";
import { establish } from "../rules/establish";
import { sampleAtScales } from "../simulation/sample-states";
import { postAndCost, type Setting } from "../task";
import type { BoundSide, Target } from "./constraints";

export interface Query {
  readonly problem: ExpectationProblem;
  readonly setting: Setting;
  readonly context: Context;
  /** Answers from the exact value, if it is found; by default with little effort. */
  readonly exactly: (effort?: Effort) => Promise<Answer>;
  /** Proves that the post is never negative. */
  readonly nonNegative: Proof | undefined;
}

const STATES_PER_SCALE = 3;

export async function signOfPost(
  { quantity, variables }: ExpectationProblem,
  context: Context,
): Promise<Proof | undefined> {
  if (quantity.kind === "ert" || isNonNegative(quantity.post, variables)) return NO_PROOF_NEEDED;
  return establish(
    { variables, condition: TRUE },
    compare(quantity.post, ">=", ZERO),
    "The post is never negative.",
    context,
  );
}

export function targetOf({ problem, setting, nonNegative }: Query, direction: BoundSide): Target {
  const { program, quantity, initial, options } = problem;
  return {
    setting,
    program,
    ...postAndCost(quantity),
    initial,
    direction,
    isNonNegative: nonNegative !== undefined,
    hints: options.features,
  };
}

/** A few allowed initial states, the small ones first. */
export function someStates({ problem: { variables, initial, options }, context }: Query): Valuation[] {
  return sampleAtScales(
    { variables, condition: initial },
    [2, options.sampleUpTo],
    STATES_PER_SCALE,
    context.random,
  );
}
