/**
 * The only source of the statuses `proved` and `refuted`. The linter refuses them anywhere else, and lets only
 * the kernel call `derive`.
 */
import { distinctBy } from "../algebra/collections";
import type { Context } from "../core/context";
import type { Answer } from "../core/result";
import type { Effort } from "../provers/prove";
import { claimKey, discharge, type Failure, type VerificationCondition } from "./verification-condition";

declare const checked: unique symbol;

/** What the conditions of a proof object show: the fields of an answer that only the kernel may fill. */
export type Conclusion = Pick<Answer, "result" | "witness" | "witnessRadius" | "sequence"> & {
  readonly kind: "holds" | "fails";
  /** The plain data from which the conditions came. */
  readonly proof: unknown;
};

export interface Theorem {
  readonly [checked]: true;
  readonly kind: "theorem";
  readonly conclusion: Conclusion;
  readonly conditions: readonly VerificationCondition[];
  readonly provers: readonly string[];
}

export async function derive(
  conclusion: Conclusion,
  conditions: readonly VerificationCondition[],
  context: Context,
  effort: Effort = "thorough",
): Promise<Theorem | Failure> {
  const outcome = await discharge(conditions, context, effort);
  if (outcome.kind === "failure") return outcome;
  const distinct = distinctBy(conditions, (own) =>
    own.kind === "claim" ? claimKey(own.claim) : own.description,
  );
  const theorem = { kind: "theorem", conclusion, conditions: distinct, provers: outcome.provers } as const;
  return theorem as Omit<Theorem, typeof checked> as Theorem;
}

/** `proved` where the query's claim holds, and `refuted` where it fails. The details only explain. */
export function settled(
  { conclusion: { kind, ...conclusion }, conditions, provers }: Theorem,
  details: Omit<Answer, "status"> = {},
): Answer {
  const status = kind === "holds" ? "proved" : "refuted";
  const { result, witness } = conclusion;
  return { ...details, ...conclusion, result, witness, status, provers, obligations: conditions };
}
