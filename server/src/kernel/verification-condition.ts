/** What a proof rests on, and the one function that discharges it. */
import { conjunctsOf, signSatisfies } from "../algebra/condition";
import { definedWhere } from "../algebra/definedness";
import { print } from "../algebra/print";
import { mentionsOnly, namesIn } from "../algebra/queries";
import { nodesOf } from "../algebra/traverse";
import type { Claim, Verdict, VerificationCondition } from "../core/claim";
import type { Context } from "../core/context";
import type { Variables } from "../core/variables";
import { isEvident } from "../program/form/evident";
import { holdsAt } from "../provers/points/point-check";
import { prove, type Effort } from "../provers/prove";
import { memoised } from "./memoised";

export type { VerificationCondition };
export type ClaimCondition = Extract<VerificationCondition, { kind: "claim" }>;

/** Each description is a sentence that a user reads in a certificate. */
export function claimed(description: string, claim: Claim): ClaimCondition {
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

export function isRefused(condition: VerificationCondition): boolean {
  return condition.kind === "judgement" && !condition.holds;
}

export interface Discharged {
  readonly kind: "discharged";
  readonly provers: readonly string[];
}

export interface Failure {
  readonly kind: "failure";
  readonly condition: VerificationCondition;
  /** Nothing where no prover was asked. */
  readonly verdict?: Exclude<Verdict, { kind: "valid" }>;
}

/** Stops at the first condition that fails, and looks at the judgements before it asks a prover. */
export async function discharge(
  conditions: readonly VerificationCondition[],
  context: Context,
  effort: Effort = "thorough",
): Promise<Discharged | Failure> {
  const refused = conditions.find(isRefused);
  if (refused) return { kind: "failure", condition: refused };
  const provers = new Set<string>();
  for (const condition of conditions) {
    if (condition.kind !== "claim") continue;
    if (!isWellFormed(condition.claim)) return { kind: "failure", condition };
    const verdict = await decide(condition.claim, context, effort);
    if (verdict.kind !== "valid") return { kind: "failure", condition, verdict };
    for (const prover of verdict.provers) provers.add(prover);
  }
  return { kind: "discharged", provers: [...provers] };
}

/** Any other name could be one that the kernel makes up. And the constant pi is printed like a variable of that name. */
function isWellFormed({ variables, assumption, goal }: Claim): boolean {
  const isAmbiguous = variables.has("pi") && nodesOf(assumption, goal).some(({ kind }) => kind === "pi");
  return !isAmbiguous && mentionsOnly(assumption, variables) && mentionsOnly(goal, variables);
}

/** The provers' verdict, remembered for the job. A search that asks through this makes the last check free. */
export async function decide(claim: Claim, context: Context, effort: Effort): Promise<Verdict> {
  const key = claimKey(claim);
  const known = context.verdicts.get(key);
  if (known && (known.verdict.kind !== "unknown" || known.isThorough || effort === "quick"))
    return known.verdict;
  const verdict = isPlain(claim) ? BY_FORM : await prove(claim, context, effort);
  if (verdict.kind === "valid") {
    for (const weaker of inequalitiesOf(claim))
      context.verdicts.set(claimKey(weaker), { verdict, isThorough: true });
  }
  context.verdicts.set(key, { verdict, isThorough: effort === "thorough" });
  return verdict;
}

export function isDecided(claim: Claim, context: Context): boolean {
  return isPlain(claim) || context.verdicts.has(claimKey(claim));
}

const BY_FORM: Verdict = { kind: "valid", provers: [] };

/** Whether the types show the goal, or it is about constants and true, or it compares an expression with itself where that has a value. */
function isPlain({ variables, assumption, goal }: Claim): boolean {
  if (isEvident(goal, variables) || (namesIn(goal).size === 0 && holdsAt(goal, new Map()))) return true;
  if (
    goal.kind !== "comparison" ||
    !signSatisfies(0, goal.relation) ||
    print(goal.left) !== print(goal.right)
  )
    return false;
  const assumed = new Set(conjunctsOf(assumption).map(print));
  return conjunctsOf(definedWhere(goal.left)).every((need) => assumed.has(print(need)));
}

/** The two halves of an equation. */
function inequalitiesOf(claim: Claim): Claim[] {
  const { goal } = claim;
  if (goal.kind !== "comparison" || goal.relation !== "==") return [];
  return (["<=", ">="] as const).map((relation) => ({ ...claim, goal: { ...goal, relation } }));
}

/** Equal only for claims that say the same. */
export function claimKey({ variables, assumption, goal }: Claim): string {
  return `${print(goal)}\n${print(assumption)}\n${declarationsOf(variables)}`;
}

const declarationsOf = memoised((variables: Variables) => [...variables].join(";"));
