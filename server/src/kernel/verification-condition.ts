/** What a proof rests on, and the one function that discharges it. */
import { entryOf } from "../algebra/collections";
import { print } from "../algebra/print";
import type { Claim, Verdict, VerificationCondition } from "../core/claim";
import type { Context } from "../core/context";
import type { Variables } from "../core/variables";
import { prove, type Effort } from "../provers/prove";

export type { VerificationCondition };

/** Each description is a sentence that a user reads in a certificate. */
export function claimed(description: string, claim: Claim): VerificationCondition {
  return { kind: "claim", description, claim };
}

/** A theorem of the literature or of the manual, whose premises are the other conditions. */
export function cited(name: string, description: string): VerificationCondition {
  return { kind: "theorem", name, description };
}

/** Something that the kernel has just read off the program's form, or computed exactly. */
export function judged(name: string, description: string, holds: boolean): VerificationCondition {
  return { kind: "judgement", name, description, holds };
}

/** The proof object does not fit its problem, so no conditions can be derived from it. */
export function refusal(description: string): VerificationCondition {
  return judged("well-formed proof", description, false);
}

export interface Discharged {
  readonly kind: "discharged";
  readonly provers: readonly string[];
}

export interface Failure {
  readonly kind: "failure";
  readonly condition: VerificationCondition;
  /** Nothing where the condition is a judgement. */
  readonly verdict?: Exclude<Verdict, { kind: "valid" }>;
}

/** Stops at the first condition that fails, and looks at the judgements before it asks a prover. */
export async function discharge(
  conditions: readonly VerificationCondition[],
  context: Context,
  effort: Effort = "thorough",
): Promise<Discharged | Failure> {
  const refused = conditions.find((condition) => condition.kind === "judgement" && !condition.holds);
  if (refused) return { kind: "failure", condition: refused };
  const provers = new Set<string>();
  for (const condition of conditions) {
    if (condition.kind !== "claim") continue;
    const verdict = await decide(condition.claim, context, effort);
    if (verdict.kind !== "valid") return { kind: "failure", condition, verdict };
    for (const prover of verdict.provers) provers.add(prover);
  }
  return { kind: "discharged", provers: [...provers] };
}

/** The provers' verdict, remembered for the job. A search that asks through this makes the last check free. */
export async function decide(claim: Claim, context: Context, effort: Effort): Promise<Verdict> {
  const key = claimKey(claim);
  const known = context.verdicts.get(key);
  if (known && (known.verdict.kind !== "unknown" || known.isThorough || effort === "quick"))
    return known.verdict;
  const verdict = await prove(claim, context, effort);
  context.verdicts.set(key, { verdict, isThorough: effort === "thorough" });
  return verdict;
}

/** Equal only for claims that say the same. */
export function claimKey({ variables, assumption, goal }: Claim): string {
  const types = entryOf(declarations, variables, () => [...variables].join(";"));
  return `${print(goal)}\n${print(assumption)}\n${types}`;
}

const declarations = new WeakMap<Variables, string>();
