/** What the methods for one query share. */
import { compare, TRUE } from "../../../algebra/condition";
import type { Valuation } from "../../../algebra/evaluate";
import { ZERO } from "../../../algebra/expression";
import type { Context } from "../../../core/context";
import type { ExpectationProblem } from "../../../core/problem";
import type { Answer } from "../../../core/result";
import type { Effort } from "../../../provers/prove";
import { decide } from "../../../kernel/verification-condition";
import { sampleAtScales } from "../simulation/sample-states";
import { postAndCost, type Setting } from "../task";
import type { BoundSide, Target } from "./constraints";

export interface Query {
  readonly problem: ExpectationProblem;
  readonly setting: Setting;
  readonly context: Context;
  /** Answers from the exact value, if it is found; by default with little effort. */
  readonly exactly: (effort?: Effort) => Promise<Answer>;
  /** Whether the post is never negative. */
  readonly nonNegative: boolean;
}

const STATES_PER_SCALE = 3;

export async function signOfPost(
  { quantity, variables }: ExpectationProblem,
  context: Context,
): Promise<boolean> {
  const goal = compare(postAndCost(quantity).post, ">=", ZERO);
  return (await decide({ variables, assumption: TRUE, goal }, context, "quick")).kind === "valid";
}

export function targetOf(
  { problem, setting, nonNegative }: Omit<Query, "context" | "exactly">,
  direction: BoundSide,
): Target {
  const { program, quantity, initial, options } = problem;
  return {
    setting,
    program,
    ...postAndCost(quantity),
    initial,
    direction,
    isNonNegative: nonNegative,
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
