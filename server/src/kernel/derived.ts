import type { Condition } from "../algebra/condition";
import { ZERO, type Expression } from "../algebra/expression";
import { refusal, type VerificationCondition } from "./verification-condition";

/** How an expression stands to the true value: `lower` is at most it, and `upper` at least. */
export type Direction = "exact" | "lower" | "upper";

/** If the program is safe and the conditions hold, the value stands so to the true one at each allowed initial state. */
export interface Derived {
  readonly value: Expression;
  readonly direction: Direction;
  /** Whether a bound differs from the true value. */
  readonly isStrict?: boolean;
  /** Narrows those states. */
  readonly where?: Condition;
  readonly conditions: readonly VerificationCondition[];
}

/** The proof object does not fit its problem. */
export function noValue(description: string): Derived {
  return { value: ZERO, direction: "exact", conditions: [refusal(description)] };
}
