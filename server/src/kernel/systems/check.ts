/** The kernel for systems: an invariant proves a query, and a run refutes it. */
import { and, FALSE, not, type Condition } from "../../algebra/condition";
import { complement } from "../../algebra/definedness";
import type { Context } from "../../core/context";
import type { SystemDetails, SystemProblem } from "../../core/system";
import type { Point } from "../../core/variables";
import { isCounterexample } from "../../provers/points/point-check";
import type { Effort } from "../../provers/prove";
import { derive, type Theorem } from "../theorem";
import { judged, type Failure, type VerificationCondition } from "../verification-condition";
import { systemClaims } from "./claims";
import { invariantConditions, invariantOf, type InvariantProof } from "./invariant";
import { Run, type Move } from "./run";

export type SystemProof =
  | InvariantProof
  | { readonly kind: "run"; readonly start: Point; readonly moves: readonly Move[] }
  /** An unsafe state at which the query's separator is not false. */
  | { readonly kind: "point"; readonly point: Point };

export async function checkSystem(
  problem: SystemProblem,
  proof: SystemProof,
  context: Context,
  effort: Effort = "thorough",
): Promise<(Theorem & { readonly details: SystemDetails }) | Failure> {
  const { system, phi, psi, separator } = problem;
  const concluded = async (
    conclusion: Parameters<typeof derive>[0],
    conditions: readonly VerificationCondition[],
    details: SystemDetails,
  ): ReturnType<typeof checkSystem> => {
    const outcome = await derive(conclusion, conditions, context, effort);
    return outcome.kind === "theorem" ? { ...outcome, details } : outcome;
  };
  const fails = (condition: Condition, goal: Condition, point: Point): boolean =>
    isCounterexample({ variables: system.variables, assumption: and(system.ranges, condition), goal }, point);
  switch (proof.kind) {
    case "invariant": {
      const invariant = invariantOf(proof.modes);
      const conditions = [...exclusionClaims(problem), ...invariantConditions(problem, proof)];
      const details = { strengthening: separator && invariant, withinRangesOnly: !proof.staysInRanges };
      return concluded({ kind: "holds", result: separator ?? invariant, proof }, conditions, details);
    }
    case "run": {
      const run = fails(phi.condition, FALSE, proof.start)
        ? new Run(system, proof.start, context.deadline)
        : undefined;
      const isUnsafe =
        run && proof.moves.every((move) => run.take(move)) && run.satisfies(forbidden(problem));
      const isShown = judged(
        "validated run",
        "The run starts at an initial state and breaks the claim.",
        !!isUnsafe,
      );
      return concluded({ kind: "fails", result: separator, witness: proof.start, proof }, [isShown], {
        run: run?.steps,
      });
    }
    case "point": {
      const isWrong = separator !== undefined && fails(psi.condition, not(separator), proof.point);
      const conditions = [
        judged("exact evaluation", "The condition is not false at an unsafe state.", isWrong),
      ];
      return concluded({ kind: "fails", result: separator, witness: proof.point, proof }, conditions, {});
    }
  }
}

/** The states that no run may reach. */
export function forbidden({ psi, separator }: SystemProblem): Condition {
  return separator ? complement(separator) : psi.condition;
}

/** That the query's separator, if it has one, is false on the unsafe states. */
export function exclusionClaims({ system, psi, separator }: SystemProblem): VerificationCondition[] {
  return separator
    ? systemClaims(system, `The condition is false on ${psi.name}.`, psi.condition, not(separator))
    : [];
}
