import type { Condition } from "../algebra/condition";
import type { Point, Variables } from "./variables";

/**
 * Says that `goal` holds, and so is defined, at every point where `assumption` holds and each variable
 * has a value of its type.
 */
export interface Claim {
  readonly variables: Variables;
  readonly assumption: Condition;
  readonly goal: Condition;
}

export type Verdict =
  /** `provers` names the methods that were needed. */
  | { readonly kind: "valid"; readonly provers: readonly string[] }
  /** The point gives every variable a value, and was checked exactly. */
  | { readonly kind: "counterexample"; readonly point: Point }
  /** `suspects` are unchecked points near which the claim seems to fail. */
  | {
      readonly kind: "unknown";
      readonly reason: string;
      readonly suspects?: readonly ReadonlyMap<string, number>[];
    };

/** One thing that a proof rests on. Only a claim is a formula that another solver can check. */
export type VerificationCondition = { readonly description: string } & (
  | { readonly kind: "claim"; readonly claim: Claim }
  | { readonly kind: "theorem"; readonly name: string }
  | { readonly kind: "judgement"; readonly name: string; readonly holds: boolean }
);
