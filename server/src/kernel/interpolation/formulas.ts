/** Proofs of `prove C`, of `bound e when C`, and of sequences and trees of interpolants. */
import { all, and, compare, FALSE, type Condition } from "../../algebra/condition";
import { number } from "../../algebra/expression";
import { print } from "../../algebra/print";
import { mentionsOnly } from "../../algebra/queries";
import type * as Q from "../../algebra/rational";
import { variablesOf } from "../../algebra/traverse";
import type { Claim } from "../../core/claim";
import type { Context } from "../../core/context";
import {
  sharedAt,
  type BoundGoal,
  type FormulaGoal,
  type FormulaProblem,
  type TreeGoal,
} from "../../core/formula-problem";
import { typedVariables } from "../../core/sides";
import type { Point } from "../../core/variables";
import { derive, type Conclusion, type Theorem } from "../theorem";
import { claimed, refusal, type Failure, type VerificationCondition } from "../verification-condition";
import { claimOn } from "./separation";
import { failsAt, type Witness } from "./witness";

export type FormulaProof =
  | { readonly kind: "valid" }
  /** `witness` is a point of the set, which shows how tight the bound is. */
  | { readonly kind: "bound"; readonly bound: Q.Rational; readonly witness?: Point }
  | { readonly kind: "interpolants"; readonly sequence: readonly Condition[] }
  /** A point where the claim fails, or a common point of all the formulas. */
  | ({ readonly kind: "witness" } & Witness);

export function checkFormula(
  { goal }: FormulaProblem,
  proof: FormulaProof,
  context: Context,
): Promise<Theorem | Failure> {
  return derive({ ...conclusionOf(proof), proof }, formulaConditions(goal, proof), context);
}

function conclusionOf(proof: FormulaProof): Omit<Conclusion, "proof"> {
  switch (proof.kind) {
    case "valid":
      return { kind: "holds" };
    case "bound":
      return { kind: "holds", result: number(proof.bound), witness: proof.witness };
    case "interpolants":
      return { kind: "holds", sequence: proof.sequence };
    case "witness":
      return { ...proof, kind: "fails" };
  }
}

export function formulaConditions(goal: FormulaGoal, proof: FormulaProof): VerificationCondition[] {
  if (goal.kind === "prove" && proof.kind === "valid")
    return [claimed(`${print(goal.claim)} holds at every point.`, claimOn(goal.set, goal.claim))];
  if (goal.kind === "prove" && proof.kind === "witness")
    return [failsAt([claimOn(goal.set, goal.claim)], proof)];
  if (goal.kind === "tree" && proof.kind === "witness") return [failsAt([inconsistency(goal)], proof)];
  if (goal.kind === "tree" && proof.kind === "interpolants") return treeConditions(goal, proof.sequence);
  if (goal.kind !== "bound" || proof.kind !== "bound") return [refusal("The proof is about another query.")];
  const { bound, witness } = proof;
  const claim = boundClaim(goal, bound);
  return [
    claimed(`${print(claim.goal)} holds at every point of the set.`, claim),
    ...(witness ? [failsAt([claimOn(goal.set, FALSE)], { witness })] : []),
  ];
}

function boundClaim({ set, value, relation }: BoundGoal, bound: Q.Rational): Claim {
  return claimOn(set, compare(value, relation, number(bound)));
}

/** Its counterexamples are the common points of all the formulas. */
export function inconsistency({ nodes }: TreeGoal): Claim {
  const formulas = nodes.map(({ formula }) => formula);
  return {
    variables: typedVariables(...formulas),
    assumption: all(formulas.map(({ condition }) => condition)),
    goal: FALSE,
  };
}

function treeConditions(goal: TreeGoal, sequence: readonly Condition[]): VerificationCondition[] {
  if (sequence.length !== goal.nodes.length - 1)
    return [refusal("Each formula but the last needs an interpolant.")];
  if (!sequence.every((interpolant, place) => mentionsOnly(interpolant, sharedAt(goal, place))))
    return [refusal("An interpolant mentions a variable that is not shared.")];
  return goal.nodes.map(({ formula, children }, place) => {
    const given = children.map((child) => `interpolant ${child + 1}`);
    const outcome = place < sequence.length ? `satisfies interpolant ${place + 1}` : "is impossible";
    return claimed(
      `A point of ${[...given, formula.name].join(" and ")} ${outcome}.`,
      stepClaim(goal, sequence, place),
    );
  });
}

/** That a node's formula and its children's interpolants imply its own, which at the root is `false`. */
export function stepClaim({ nodes }: TreeGoal, sequence: readonly Condition[], place: number): Claim {
  const { formula, children } = nodes[place]!;
  const [assumption, goal] = [
    and(...children.map((child) => sequence[child]!), formula.condition),
    sequence[place] ?? FALSE,
  ];
  const mentioned = variablesOf(assumption, goal);
  const variables = new Map(
    [...typedVariables(...nodes.map((node) => node.formula))].filter(([name]) => mentioned.has(name)),
  );
  return { variables, assumption, goal };
}
