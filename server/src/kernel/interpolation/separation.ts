/** Proofs about two formulas: a condition that separates them, or a point at which none or a given one does. */
import { and, FALSE, not, type Condition } from "../../algebra/condition";
import { print } from "../../algebra/print";
import { variablesOf } from "../../algebra/traverse";
import type { Claim } from "../../core/claim";
import type { Context } from "../../core/context";
import type { Formula, InterpolationProblem } from "../../core/problem";
import { sharedVariables, SIDES, typedVariables, type Side } from "../../core/sides";
import type { Effort } from "../../provers/prove";
import { derive, type Theorem } from "../theorem";
import { claimed, refusal, type Failure, type VerificationCondition } from "../verification-condition";
import { failsAt, type Witness } from "./witness";

export type SeparationProof =
  /** A Craig interpolant. Where the query gives a separator, it must be that one. */
  | { readonly kind: "interpolant"; readonly interpolant: Condition }
  /** A common point or, where the query gives a separator, a point at which that is wrong. */
  | ({ readonly kind: "witness" } & Witness);

export function checkSeparation(
  problem: InterpolationProblem,
  proof: SeparationProof,
  context: Context,
  effort: Effort = "thorough",
): Promise<Theorem | Failure> {
  const conclusion =
    proof.kind === "interpolant"
      ? ({ kind: "holds", result: proof.interpolant, proof } as const)
      : ({ ...proof, kind: "fails", result: problem.separator, proof } as const);
  return derive(conclusion, separationConditions(problem, proof), context, effort);
}

export function separationConditions(
  problem: InterpolationProblem,
  proof: SeparationProof,
): VerificationCondition[] {
  const { separator } = problem;
  if (proof.kind === "witness") {
    const claims = separator
      ? SIDES.map((side) => sideClaim(problem, side, separator))
      : [disjointness(problem)];
    return [failsAt(claims, proof)];
  }
  const text = print(proof.interpolant);
  if (separator && print(separator) !== text) return [refusal("The query is about another condition.")];
  const stranger = unsharedVariable(problem, proof.interpolant);
  if (stranger) return [refusal(`The formulas do not share ${stranger}.`)];
  return SIDES.map((side) =>
    claimed(
      `${text} is ${side === "phi"} at every point of ${problem[side].name}.`,
      sideClaim(problem, side, proof.interpolant),
    ),
  );
}

export function unsharedVariable(problem: InterpolationProblem, condition: Condition): string | undefined {
  const shared = new Set(sharedVariables(problem));
  return [...variablesOf(condition)].find((name) => !shared.has(name));
}

/** That the condition is true on phi, or false on psi. */
export function sideClaim(problem: InterpolationProblem, side: Side, condition: Condition): Claim {
  return claimOn(problem[side], side === "phi" ? condition : not(condition));
}

export function claimOn(formula: Formula, goal: Condition): Claim {
  return { variables: typedVariables(formula), assumption: formula.condition, goal };
}

/** Its counterexamples are the common points. */
export function disjointness({ phi, psi }: InterpolationProblem): Claim {
  return { variables: typedVariables(phi, psi), assumption: and(phi.condition, psi.condition), goal: FALSE };
}

export function realClaim(names: readonly string[], assumption: Condition, goal: Condition): Claim {
  return { variables: new Map(names.map((name) => [name, "real"])), assumption, goal };
}
