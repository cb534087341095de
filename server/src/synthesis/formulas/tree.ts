/** Sequences and trees of interpolants, one node at a time. An interpolant stands in for its subtree from then on. */
import { all, FALSE, isTruth, type Condition } from "../../algebra/condition";
import type { Context } from "../../core/context";
import { type FormulaProblem, type TreeGoal } from "../../core/formula-problem";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { formulaOver } from "../../core/sides";
import { inconsistency } from "../../kernel/interpolation/formulas";
import { decide } from "../../kernel/verification-condition";
import { witnessAgainst } from "../interpolants/common-point";
import { solveInterpolation } from "../interpolants/solve";
import { checked } from "./checked";

export async function solveTree(problem: FormulaProblem<TreeGoal>, context: Context): Promise<Answer> {
  const { nodes } = problem.goal;
  const whole = inconsistency(problem.goal);
  const sequence: Condition[] = [];
  for (const [place, { formula, children }] of nodes.slice(0, -1).entries()) {
    if (children.some((child) => isTruth(sequence[child]!, false))) {
      sequence.push(FALSE);
      continue;
    }
    context.progress(`Interpolant ${place + 1} of ${nodes.length - 1}`);
    const answer = await solveInterpolation(cutAt(problem, sequence), { ...context, offer: () => undefined });
    if (answer.status === "proved") sequence.push(answer.result as Condition);
    else {
      // Only at the first cut are the two sides all the formulas.
      const { witness, witnessRadius } = answer;
      const common =
        place === 0 && witness
          ? { witness, witnessRadius }
          : witnessAgainst(whole, await decide(whole, context, "quick"), context);
      if (common) return checked(problem, { kind: "witness", ...common }, context);
      return {
        status: "unknown",
        reason: `No interpolant was proved after ${formula.name}. ${answer.reason ?? ""}`.trim(),
      };
    }
  }
  return checked(problem, { kind: "interpolants", sequence }, context);
}

/** The next node with its children's interpolants, against the later nodes and the interpolants that those wait for. */
function cutAt(
  { goal, options }: FormulaProblem<TreeGoal>,
  sequence: readonly Condition[],
): InterpolationProblem {
  const { nodes } = goal;
  const place = sequence.length;
  const { variables } = inconsistency(goal);
  const conditionsOf = ({ formula, children }: (typeof nodes)[number]): Condition[] => [
    ...children.flatMap((child) => (child < place ? sequence[child]! : [])),
    formula.condition,
  ];
  return {
    kind: "interpolation",
    phi: formulaOver("phi", all(conditionsOf(nodes[place]!)), variables),
    psi: formulaOver("psi", all(nodes.slice(place + 1).flatMap(conditionsOf)), variables),
    options: { shape: "any", ...options },
    needsProof: true,
  };
}
