/** The prover for claims that are linear in pieces, or valid whatever their nonlinear terms are. */
import { number } from "../../algebra/expression";
import { Budget, OutOfWork } from "../../core/budget";
import type { Claim, Verdict } from "../../core/claim";
import type { Deadline } from "../../core/deadline";
import type { Point } from "../../core/variables";
import { failureOf, isCounterexample } from "../points/point-check";
import type { Model } from "./affine";
import { LinearSolver } from "./solver";

const LINEAR_WORK = { quick: 300_000, thorough: 5_000_000 } as const;

/** Nothing, where nonlinear terms may matter. */
export function decideLinearly(
  claim: Claim,
  deadline: Deadline,
  effort: keyof typeof LINEAR_WORK,
): Verdict | undefined {
  const solver = new LinearSolver(claim.variables, new Budget(LINEAR_WORK[effort], deadline));
  try {
    const model = solver.solve(failureOf(claim));
    if (!model) return { kind: "valid", provers: ["arithmetic"] };
    const point = pointOf(solver, model);
    return isCounterexample(claim, point) ? { kind: "counterexample", point } : undefined;
  } catch (error) {
    if (!(error instanceof OutOfWork)) throw error;
    return solver.isExact ? { kind: "unknown", reason: "The claim has too many cases." } : undefined;
  }
}

export function pointOf({ variables }: LinearSolver, model: Model): Point {
  return new Map([...variables.keys()].map((name, column) => [name, number(model(column))]));
}
