/** Sequences and trees of interpolants, one node at a time. An interpolant stands in for its subtree from then on. */
import { all, conjunctsOf, FALSE, isTruth, type Condition } from "../../algebra/condition";
import type { Context } from "../../core/context";
import { type FormulaProblem, type TreeGoal } from "../../core/formula-problem";
import type { InterpolationProblem } from "../../core/problem";
import type { Answer } from "../../core/result";
import { formulaOver } from "../../core/sides";
import { inconsistency, stepClaim } from "../../kernel/interpolation/formulas";
import { decide } from "../../kernel/verification-condition";
import { boundsAtCuts } from "../../provers/cuts";
import { byElimination, byLinearArithmetic } from "../interpolants/combinations";
import { witnessAgainst } from "../interpolants/common-point";
import { solveInterpolation } from "../interpolants/solve";
import { checked } from "./checked";

export async function solveTree(problem: FormulaProblem<TreeGoal>, outer: Context): Promise<Answer> {
  const context = { ...outer, offer: () => undefined };
  const { goal, options } = problem;
  const whole = inconsistency(goal);
  const isSequence = goal.nodes.length > 2 && goal.nodes.every(({ children }) => children.length < 2);
  // In a long sequence the second formula is too hard for the learners' checks, so other ways come first.
  if (isSequence && options.degree === undefined && options.shape !== "inequality") {
    const exact = await nodeByNode(problem, (cut) => exactly(cut, context));
    const steps = goal.nodes.map(({ formula }) => formula.condition);
    const sequence =
      "stop" in exact
        ? !exact.stop?.witness &&
          (await boundsAtCuts(steps, whole.variables, (claim) => decide(claim, context, "quick")))
        : exact.sequence;
    if (sequence)
      return checked(
        problem,
        {
          kind: "interpolants",
          sequence: "stop" in exact ? await weakened(goal, sequence, context) : sequence,
        },
        context,
      );
  }
  const outcome = await nodeByNode(problem, (cut) => solveInterpolation(cut, context));
  const { sequence } = outcome;
  if (!("stop" in outcome)) return checked(problem, { kind: "interpolants", sequence }, context);
  // Only at the first cut are the two sides all the formulas.
  const { witness, witnessRadius, reason = "" } = outcome.stop!;
  const common =
    witness && sequence.length === 0
      ? { witness, witnessRadius }
      : witnessAgainst(whole, await decide(whole, context, "quick"), context);
  if (common) return checked(problem, { kind: "witness", ...common }, context);
  const { name } = goal.nodes[sequence.length]!.formula;
  return {
    status: "unknown",
    reason: goal.nodes.length > 2 ? `It stopped after ${name}. ${reason}` : reason,
  };
}

/** `stop` is there if a node got no interpolant, with the answer that it got instead. */
async function nodeByNode(
  problem: FormulaProblem<TreeGoal>,
  interpolate: (cut: InterpolationProblem) => Promise<Answer | undefined>,
): Promise<{ sequence: Condition[]; stop?: Answer }> {
  const sequence: Condition[] = [];
  for (const { children } of problem.goal.nodes.slice(0, -1)) {
    const isOver = children.some((child) => isTruth(sequence[child]!, false));
    const answer = isOver ? undefined : await interpolate(cutAt(problem, sequence));
    if (!isOver && answer?.status !== "proved") return { sequence, stop: answer };
    sequence.push((answer?.result as Condition | undefined) ?? FALSE);
  }
  return { sequence };
}

/** Drops each conjunct that the next step does not need, from the last step back. */
async function weakened(goal: TreeGoal, given: readonly Condition[], context: Context): Promise<Condition[]> {
  let sequence = [...given];
  for (let place = sequence.length - 1; place >= 0; place--) {
    for (const part of conjunctsOf(sequence[place]!).toReversed()) {
      const weaker = sequence.with(place, all(conjunctsOf(sequence[place]!).filter((own) => own !== part)));
      if ((await decide(stepClaim(goal, weaker, place + 1), context, "quick")).kind === "valid")
        sequence = weaker;
    }
  }
  return sequence;
}

async function exactly(cut: InterpolationProblem, context: Context): Promise<Answer | undefined> {
  return (await byLinearArithmetic(cut, context)) ?? byElimination(cut, context, { from: "second" });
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
